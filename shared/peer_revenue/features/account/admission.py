"""Who may sign up, and the handles and passwords that nobody may choose. An account that has one already keeps it."""

import re

from zxcvbn import zxcvbn
from zxcvbn.frequency_lists import FREQUENCY_LISTS

from peer_revenue.accounts.links import code_in, is_invitation
from peer_revenue.errors import Forbidden
from peer_revenue.features.labs.membership import is_lab_invitation
from peer_revenue.runtime import Runtime

# Reserved as any word of a handle, as in `site-admin`.
OFFICIAL_WORDS = {
    "admin", "admins", "administrator", "administration", "sysadmin", "siteadmin", "moderator", "moderators",
    "official", "operator", "support", "helpdesk", "staff", "webmaster", "postmaster", "hostmaster",
}  # fmt: skip
# Reserved only as the whole handle: `square-root` claims nothing.
OFFICIAL_NAMES = OFFICIAL_WORDS | {
    "root", "system", "mod", "mods", "help", "security", "abuse", "privacy", "noreply", "house", "thehouse",
    "arxiv", "arxivorg", "arxivteam", "anonymous", "deleted",
}  # fmt: skip
_LOOKALIKES = str.maketrans("01l345", "oiieas")
_WORDS = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z0-9]+")
# zxcvbn's time grows fast with length, and nothing longer is common.
LONGEST_ESTIMATED = 20


def is_reserved(handle: str) -> bool:
    whole = re.sub(r"[_.-]", "", handle)
    words = [*re.split(r"[_.-]", handle), *_WORDS.findall(handle)]
    return (
        _is_among(whole, OFFICIAL_NAMES)
        or any(_is_among(word, OFFICIAL_WORDS) for word in words)
        or "peerrevenue" in _shape(whole)
    )


def _is_among(text: str, names: set[str]) -> bool:
    return not {_shape(text), _shape(text.rstrip("0123456789"))}.isdisjoint(map(_shape, names))


def _shape(text: str) -> str:
    """The same for `Admin`, `adm1n` and `admln`."""
    return text.lower().translate(_LOOKALIKES)


def is_common_password(password: str) -> bool:
    """Among the 30,000 of zxcvbn's list, or a run such as `abcdefgh`, which that list leaves to its estimate."""
    if password.strip().lower() in FREQUENCY_LISTS["passwords"]:
        return True
    return len(password) <= LONGEST_ESTIMATED and zxcvbn(password)["score"] == 0


def require_invitation(runtime: Runtime, invite: str) -> None:
    """`invite` is the code, or the whole link."""
    code = code_in(invite)
    if not runtime.invite_only:
        return
    if code and (
        is_invitation(runtime.store, code, runtime.clock()) or is_lab_invitation(runtime.store, code)
    ):
        return
    problem = (
        "This invitation has ended."
        if code
        else "Sign-up here is by invitation. Open the link that you were sent."
    )
    raise Forbidden(
        "invitation_required", f"{problem} For one, ask {runtime.contact or 'a colleague'}.", field="invite"
    )
