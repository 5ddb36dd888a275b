"""Making, joining, reading and running a lab. No answer here may be cached."""

import unicodedata
from typing import Annotated

from aws_lambda_powertools.event_handler.openapi.params import Header
from pydantic import AfterValidator, Field

from peer_revenue.features.labs import joining, managing
from peer_revenue.features.labs.lab import MAX_MEMBERS, lab_for_member, read_own_labs
from peer_revenue.features.labs.views import LabView, view_of
from peer_revenue.model import Model
from peer_revenue.runtime import current
from peer_revenue.web.api import Body
from peer_revenue.web.auth import account_id, caller

OptionalKey = Annotated[str | None, Header(alias="Idempotency-Key", max_length=255)]


def one_line(text: str) -> str:
    line = unicodedata.normalize("NFC", " ".join(text.split()))
    if any(unicodedata.category(character) == "Cc" for character in line):
        raise ValueError("The text has a control character in it.")
    return line


def _visible(name: str) -> str:
    if not any(unicodedata.category(character)[0] in "LNPS" for character in name):
        raise ValueError("A lab needs a name.")
    return name


class LabName(Body):
    name: Annotated[
        str, Field(min_length=1, max_length=60), AfterValidator(one_line), AfterValidator(_visible)
    ]


class LabInvite(Body):
    invite: Annotated[
        str, Field(min_length=1, max_length=500, repr=False, description="The code, or the whole link.")
    ]


class NewOwner(Body):
    handle: Annotated[str, Field(min_length=1, max_length=60)]


class LabSummary(Model):
    id: str
    name: str
    # The ids of the papers on its list.
    papers: list[str]


class OwnLabsView(Model):
    labs: list[LabSummary]


class InviteView(Model):
    id: str
    invite: str


class InvitePreview(Model):
    name: str
    members: int
    full: bool


def own_labs() -> OwnLabsView:
    """Your labs."""
    _, labs = read_own_labs(current().store, caller().account.id)
    return OwnLabsView(labs=[LabSummary(id=lab.id, name=lab.name, papers=lab.papers) for lab in labs])


def create(body: LabName, key: OptionalKey = None) -> InviteView:
    """Make a lab."""
    lab = joining.create_lab(current().store, account_id(), body.name, current().clock(), key)
    return InviteView(id=lab.id, invite=lab.invite)


# A POST, so that the invitation is in no address and no log.
def preview(body: LabInvite) -> InvitePreview:
    """What an invitation is to."""
    lab = joining.invited_to(current().store, body.invite)
    return InvitePreview(name=lab.name, members=len(lab.members), full=len(lab.members) >= MAX_MEMBERS)


def join(body: LabInvite) -> LabSummary:
    """Join a lab."""
    lab = joining.join_lab(current().store, account_id(), body.invite, current().clock())
    return LabSummary(id=lab.id, name=lab.name, papers=lab.papers)


def read(id: str) -> LabView:
    """A lab's table and list."""
    store, who = current().store, caller()
    return view_of(store, lab_for_member(store, id, who.account.id), who)


def rename(id: str, body: LabName) -> None:
    """Rename a lab."""
    managing.rename_lab(current().store, id, account_id(), body.name)


def replace_invite(id: str) -> InviteView:
    """Replace its link."""
    lab = managing.replace_invite(current().store, id, account_id())
    return InviteView(id=lab.id, invite=lab.invite)


def hand_on(id: str, body: NewOwner) -> None:
    """Hand a lab on."""
    managing.hand_on(current().store, id, account_id(), body.handle)


def remove_member(id: str, handle: str) -> None:
    """Leave, or remove a member."""
    managing.remove_member(current().store, id, account_id(), handle)


def delete(id: str) -> None:
    """Delete a lab."""
    managing.delete_lab(current().store, id, account_id())
