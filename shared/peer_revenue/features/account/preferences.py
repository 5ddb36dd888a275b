"""What a reader watches and has saved."""

from typing import Annotated

from aws_lambda_powertools.event_handler.openapi.params import Query
from pydantic import Field

from peer_revenue.accounts.preferences import (
    Phrase,
    Preferences,
    change_preferences,
    read_preferences,
    replace_preferences,
)
from peer_revenue.arxiv.ids import parse_id
from peer_revenue.errors import Invalid
from peer_revenue.features.library.editing import replace_saved_ids
from peer_revenue.features.library.saved import MOST_PAPERS
from peer_revenue.features.library.stored import saved_ids
from peer_revenue.runtime import current
from peer_revenue.web.api import ChangeResults, Changes
from peer_revenue.web.auth import caller

WithLibrary = Annotated[bool, Query(description="False leaves out `reading_list`, which may be long.")]


class PreferencesView(Preferences):
    reading_list: Annotated[list[Phrase], Field(max_length=MOST_PAPERS, repr=False)] = Field(
        [],
        description="The library's ids, newest first. A PUT that leaves it out leaves the library as it is.",
    )


def _view(account_id: str) -> PreferencesView:
    store = current().store
    lists = read_preferences(store, account_id).model_dump()
    return PreferencesView(**lists, reading_list=saved_ids(store, account_id))


def get_preferences(reading_list: WithLibrary = True) -> PreferencesView | Preferences:
    """What you watch and have saved."""
    account_id = caller().account.id
    return _view(account_id) if reading_list else read_preferences(current().store, account_id)


def put_preferences(body: PreferencesView) -> PreferencesView:
    """Replace your preferences."""
    runtime, account_id = current(), caller().account.id
    _require_ids(body, account_id)
    if "reading_list" in body.model_fields_set:
        replace_saved_ids(runtime.store, account_id, body.reading_list, runtime.clock())
    replace_preferences(runtime.store, account_id, body)
    return _view(account_id)


def _require_ids(body: PreferencesView, account_id: str) -> None:
    """What is stored already may come back, so that a program can send what it was given."""
    for field in ("reading_list", "dismissed"):
        odd = {one for one in getattr(body, field) if not parse_id(one)}
        if new := odd and odd.difference(getattr(_view(account_id), field)):
            raise Invalid("invalid_id", f"“{min(new)}” is not an arXiv id, such as 2507.06261.", field=field)


def post_changes(body: Changes) -> ChangeResults:
    """Add to your lists, or take things off them."""
    account_id = caller().account.id
    return ChangeResults(refusals=change_preferences(current().store, account_id, body.changes))
