"""Who may sign up, on a site that is invitation-only."""

from peer_revenue.accounts.links import is_invitation
from peer_revenue.errors import Forbidden
from peer_revenue.features.labs.membership import is_lab_invitation
from peer_revenue.runtime import Runtime


def require_invitation(runtime: Runtime, invite: str) -> None:
    """`invite` is the code, or the whole link."""
    code = invite.strip().rpartition("=")[2]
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
