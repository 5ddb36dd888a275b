"""Format 2 lists replacements, shows aliased categories in both their archives, and lets corrections move a paper."""

from collections import defaultdict
from collections.abc import Iterator
from datetime import date

from peer_revenue import typeset
from peer_revenue.arxiv.authors import says_et_al, tidy_names
from peer_revenue.arxiv.taxonomy import SECOND_NAMES, archive_of
from peer_revenue.papers.intake import lists_showing, read_manifest
from peer_revenue.papers.lists import DayList, ListEdits, category_list, word_list
from peer_revenue.papers.paper import DatedText, Paper, read_papers
from peer_revenue.store.base import Store
from peer_revenue.store.retry import batched, retried, write_all

# Format 1 did not record that a page had cut a list of authors, which it does at this length.
CUT_AT = 100


def mend_listings(store: Store, after: str | None) -> Iterator[str]:
    for day, names in sorted(_lists_by_day(store).items()):
        if day.isoformat() > (after or ""):
            _mend_day(store, day, names)
            yield day.isoformat()


def _lists_by_day(store: Store) -> dict[date, list[str]]:
    """Only a scan finds the list of a mistyped category."""
    found: dict[date, list[str]] = defaultdict(list)
    for item in store.scan():
        if item.key.pk == "manifest" or item.key.pk.startswith("list#"):
            found[date.fromisoformat(item.key.sk)] += item.key.pk.split("#", 1)[1:]
    return found


def _mend_day(store: Store, day: date, names: list[str]) -> None:
    lists_of = defaultdict(list)
    for day_list in DayList.get_many(store, (DayList.key_of(name, day) for name in names)).values():
        for paper_id in (*day_list.new, *day_list.cross):
            lists_of[paper_id].append(day_list.name)
    edits = ListEdits()
    for batch in batched(read_manifest(store, day).ids, 100):
        for paper in _mend_papers(store, batch, day):
            _remove_strays(edits, paper, day, lists_of[paper.id])
            for name in lists_showing(paper.categories) if _was_replaced_on(paper, day) else ():
                edits.mark_replaced(name, day, paper.id, True)
    edits.save(store)
    _add_aliased(store, day)


@retried
def _mend_papers(store: Store, ids: list[str], day: date) -> list[Paper]:
    stored = read_papers(store, ids)
    papers = [_mended(paper.model_copy(), day) for paper in stored.values()]
    write_all(store, [paper.put() for paper in papers if paper != stored[paper.id]])
    return papers


def _mended(paper: Paper, day: date) -> Paper:
    paper.authors_cut |= len(paper.authors) == CUT_AT or says_et_al(paper.authors)
    if (authors := tidy_names(paper.authors)) != paper.authors:
        paper.authors = authors
        if paper.rendering:
            typeset_names = enumerate(map(typeset.plain_name, authors))
            names = {position: name for position, name in typeset_names if name != authors[position]}
            paper.rendering = paper.rendering.model_copy(update={"names": names})
    # The abstract that it voted with is its text before a replacement, if there has been only the one.
    if paper.first_abstract and paper.announced and _was_replaced_on(paper, day) and not paper.text_since:
        if day < paper.updated:
            paper.text_since = day
        else:
            paper.earlier_texts = [
                DatedText(since=paper.announced, title=paper.title, abstract=paper.first_abstract)
            ]
    return paper


def _was_replaced_on(paper: Paper, day: date) -> bool:
    return paper.replaced and day not in paper.crossed and not paper.is_new_on(day)


def _remove_strays(edits: ListEdits, paper: Paper, day: date, names: list[str]) -> None:
    for name in names:
        if name.startswith(word_list("")):
            belongs = paper.announced == day
        else:
            # Its categories are that day's only if no later listing has shown it.
            has_category = paper.updated > day or name in lists_showing(paper.categories)
            belongs = has_category and (paper.announced == day or day in paper.crossed)
        if not belongs:
            edits.place(name, day, paper.id, None)


def _add_aliased(store: Store, day: date) -> None:
    for second_name, category in SECOND_NAMES.items():
        archive, edits = category_list(archive_of(second_name)), ListEdits()
        if aliased := DayList.get(store, DayList.key_of(category_list(category), day)):
            known = DayList.get(store, DayList.key_of(archive, day))
            for paper_id in set(aliased.cross).difference(known.new if known else ()):
                edits.place(archive, day, paper_id, "cross")
            for paper_id in aliased.new:
                edits.place(archive, day, paper_id, "new")
            edits.save(store)
