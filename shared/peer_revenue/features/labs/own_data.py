"""What labs hold about one account, for the download of a player's data."""

from peer_revenue.features.labs.journal_club import traces_of
from peer_revenue.features.labs.lab import Member, read_own_labs
from peer_revenue.features.labs.league import Call, MonthWinner, read_honours
from peer_revenue.model import Model
from peer_revenue.store.base import Store


class OwnPartInLab(Model):
    id: str
    name: str
    owner: bool
    member: Member
    # By paper, the line that they added it with.
    added: dict[str, str]
    votes: list[str]
    best_call: Call | None
    months_won: list[MonthWinner]


def own_parts_in_labs(store: Store, account_id: str) -> dict[str, OwnPartInLab]:
    parts = {}
    for lab in read_own_labs(store, account_id)[1]:
        theirs = traces_of(store, lab.id, account_id)
        honours = read_honours(store, lab.id)
        parts[lab.id] = OwnPartInLab(
            id=lab.id,
            name=lab.name,
            owner=lab.owner == account_id,
            member=lab.members[account_id],
            added={one.paper_id: one.note for one in theirs if one.added_by == account_id},
            votes=[one.paper_id for one in theirs if account_id in one.votes],
            best_call=honours.best_calls.get(account_id),
            months_won=[one for one in honours.winners if one.account_id == account_id],
        )
    return parts
