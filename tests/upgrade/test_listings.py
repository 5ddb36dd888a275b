"""Lists and papers as format 1 left them, with each of its faults."""

import json
from contextlib import suppress
from datetime import date
from itertools import count

from peer_revenue.papers.lists import DayList
from peer_revenue.papers.paper import read_papers
from peer_revenue.store.base import Item, Key
from peer_revenue.upgrade.listings import mend_listings
from tests.support.memory import MemoryStore
from tests.support.stores import Killed, contents, dying

MON, TUE = "2025-09-01", "2025-09-02"
ALIASED, CORRECTED, REDATED, REPLACED = (f"2508.0000{number}" for number in range(1, 5))


def item(pk, sk, **body):
    return Item(Key(pk, sk), 1, json.dumps(body), format=1)


def paper(paper_id, category, **fields):
    text = {"title": "T", "abstract": "A", "authors": ["Ada Nemo"], "categories": [category]}
    days = {"announced": MON, "announced_as": "new", "updated": MON}
    return item(f"paper#{paper_id}", "-", id=paper_id, **text | days | fields)


def released():
    lists = {
        ("all", MON): [ALIASED, CORRECTED, REDATED, REPLACED],
        ("all", TUE): [REDATED],
        ("category#cs.IT", MON): [ALIASED],
        ("category#cs.DX", MON): [CORRECTED],
        ("category#cs.DC", MON): [CORRECTED, REDATED, REPLACED],
        ("category#cs.DC", TUE): [REDATED],
        ("word#RSNG", TUE): [REDATED],
    }
    return MemoryStore(
        [
            paper(ALIASED, "cs.IT", authors=[f"Author {number}" for number in range(100)]),
            paper(
                CORRECTED,
                "cs.DC",
                authors=["Lab", ":", 'G\\"odel'],
                rendering={"typesetter": 1, "vocabulary": 1, "names": {2: "Gödel"}},
            ),
            paper(REDATED, "cs.DC", updated=TUE),
            paper(REPLACED, "cs.DC", updated=TUE, replaced=True, first_abstract="Before"),
            item("manifest", MON, day=MON, ids=lists["all", MON]),
            item("manifest", TUE, day=TUE, ids=[REDATED, REPLACED]),
            *(item(f"list#{name}", day, name=name, day=day, new=ids) for (name, day), ids in lists.items()),
        ]
    )


def mended():
    store = released()
    assert list(mend_listings(store, None)) == [MON, TUE]
    return store


def test_lists_are_mended():
    lists = [DayList.of(one) for one in mended().scan() if one.key.pk.startswith("list#")]
    assert {(one.name, str(one.day)): (one.new, one.replaced) for one in lists} == {
        ("all", MON): ([ALIASED, CORRECTED, REDATED, REPLACED], []),
        ("category#cs.IT", MON): ([ALIASED], []),
        ("category#math", MON): ([ALIASED], []),
        ("category#cs.DC", MON): ([CORRECTED, REDATED, REPLACED], []),
        **{(name, TUE): ([], [REPLACED]) for name in ("all", "category#cs", "category#cs.DC")},
    }


def test_papers_are_mended():
    papers = read_papers(mended(), [ALIASED, CORRECTED, REPLACED])
    assert [one.authors_cut for one in papers.values()] == [True, False, False]
    assert papers[CORRECTED].names == ["Lab", "Gödel"]
    assert [text.abstract for text in papers[REPLACED].change_on(date.fromisoformat(TUE))] == ["Before", "A"]


def test_a_kill_at_any_write_loses_nothing():
    for write in count(1):
        store, places = released(), [None]
        with suppress(Killed):
            for place in mend_listings(dying(store, write), None):
                places.append(place)
        list(mend_listings(store, places[-1]))
        assert contents(store) == contents(mended())
        if places[-1] == TUE:
            break
    assert write > 4
