"""Ranks a span of days for a reader."""

from collections import defaultdict
from collections.abc import Sequence
from datetime import date
from functools import cache, cached_property

import numpy as np

from peer_revenue.arxiv.taxonomy import with_archives
from peer_revenue.errors import NotReady
from peer_revenue.features.for_you.background import read_background
from peer_revenue.features.for_you.beyond import worth_a_look
from peer_revenue.features.for_you.bonuses import WATCHED_CATEGORY, bonuses_for
from peer_revenue.features.for_you.examples import Example, PaperExamples, topic_example
from peer_revenue.features.for_you.interests import DISMISSED_COUNTED, SAVED_COUNTED, Interests
from peer_revenue.features.for_you.keywords import Wanted, each_among, matching_ids, phrases_in, wanted_by
from peer_revenue.features.for_you.ranking import Ranking
from peer_revenue.features.for_you.scoring import score
from peer_revenue.features.for_you.span import (
    day_lists,
    ids_in,
    read_span,
    watched_category,
    watched_list,
    watched_ticker,
)
from peer_revenue.features.for_you.stored_terms import listing_terms
from peer_revenue.features.for_you.terms import count_papers
from peer_revenue.features.for_you.vectors import AnyPostings, JoinedPostings
from peer_revenue.papers.paper import Paper, read_papers
from peer_revenue.search.index import SearchIndex
from peer_revenue.search.opening import open_index
from peer_revenue.search.query import Scope
from peer_revenue.store.base import Store
from peer_revenue.store.files import Files


class ForYou:
    """It remembers each paper and keyword that it has looked at, so a run of many readers should share one."""

    def __init__(
        self, store: Store, files: Files | None, since: date, until: date, after: "ForYou | None" = None
    ) -> None:
        """`after` passes on what it has learnt of saved papers."""
        self._store, self._files, self._background = store, files, read_background(store)
        self.span = span = read_span(store, self._background, since, until)
        self._ids = span.ids
        self._postings = self._background.kept_postings(
            tuple(self._ids), lambda: listing_terms(store, span.listings)
        )
        self._examples: PaperExamples = after._examples if after else PaperExamples(store, self._background)
        self._topic = cache(self._make_topic)
        self._matching = cache(self._find_matching)
        self._listed = cache(lambda name: ids_in(day_lists(store, watched_list(name), since, until)))

    def rank(self, interests: Interests, within: Sequence[str] = ()) -> Ranking:
        """With `within`, only the papers of those categories and words."""
        dismissed = set(interests.dismissed)
        counted = [one for one in dict.fromkeys(interests.saved) if one not in dismissed][:SAVED_COUNTED]
        liked = self._examples.of(counted)
        needs_index = bool(
            interests.keywords or interests.authors or interests.searches or self.span.rest_until
        )
        wanted = wanted_by(interests, self._index) if needs_index and self._index else []
        examples = [*liked.values(), *filter(None, map(self._topic, wanted))]
        further = self._further(examples, wanted, within or interests.watch)
        ids = [*self._ids, *further]
        matched = self._matched(wanted, further)
        watched = self._watched(interests.watch, further)
        unwanted = list(self._examples.of(interests.dismissed[:DISMISSED_COUNTED]).values())
        # A late cross-list is in two listings, and is ranked once.
        rows = {paper_id: row for row, paper_id in enumerate(ids)}
        if within:
            rows = {one: rows[one] for one in self._watched(within, further) if one in rows}
        saved = set(interests.saved) - dismissed
        ranked = np.zeros(len(ids), bool)
        ranked[[row for one, row in rows.items() if one not in saved and one not in dismissed]] = True
        bonuses = bonuses_for(rows, len(ids), matched, watched, only_watches=not examples)
        postings = self._postings_with(further)
        if not examples:
            # With nothing better to go by, the subjects that these papers are most about come first.
            theme = self._background.theme_of(watched.keys() & rows.keys() or rows)
            bonuses.score[:] += WATCHED_CATEGORY * postings.likeness(theme)
        return Ranking(
            store=self._store,
            ids=ids,
            scored=score(postings, examples, unwanted, bonuses, ranked),
            examples=examples,
            matched=matched,
            watched=watched,
            saved=sorted(saved & rows.keys()),
            dismissed=sorted(dismissed & rows.keys()),
            unknown=[one for one in counted if one not in liked],
            whole=not further or self._count_all() <= len(set(ids)),
            lacks_index=needs_index and not (self._index and not self._index.looked_back_to),
        )

    @cached_property
    def _index(self) -> SearchIndex | None:
        try:
            return open_index(self._store, self._files, self.span.since, self.span.until)
        except NotReady:
            return None

    def _make_topic(self, one: Wanted) -> Example | None:
        phrases = phrases_in(one.query, self._index) if self._index and one.kind != "title" else []
        return topic_example(self._background, one.text, phrases) if phrases else None

    def _further(
        self, examples: list[Example], wanted: list[Wanted], lists: Sequence[str]
    ) -> dict[str, Paper]:
        if not (self.span.rest_until and self._index):
            return {}
        scope, listed = Scope(since=self.span.since, until=self.span.rest_until), set(self._ids)
        found = worth_a_look(
            self._index, scope, examples, wanted, list(filter(None, map(watched_category, lists)))
        )
        return read_papers(self._store, (one for one in found if one not in listed))

    def _count_all(self) -> int:
        return (
            self._index.totals(Scope(since=self.span.since, until=self.span.until)).total
            if self._index
            else 0
        )

    def _postings_with(self, further: dict[str, Paper]) -> AnyPostings:
        if not further:
            return self._postings
        return JoinedPostings(self._postings, self._background.postings_of(count_papers(further.values())))

    def _find_matching(self, one: Wanted) -> list[str]:
        days = self.span.listings
        return (
            matching_ids(self._index, one.query, min(days), max(days), self.span.older)
            if days and self._index
            else []
        )

    def _matched(self, wanted: list[Wanted], further: dict[str, Paper]) -> dict[str, list[Wanted]]:
        matched = defaultdict(list)
        beyond = (
            each_among(self._index, [one.query for one in wanted], further) if wanted and self._index else []
        )
        for one, more in zip(wanted, beyond, strict=True):
            for paper_id in {*self._matching(one), *more}:
                matched[paper_id].append(one)
        return matched

    def _watched(self, names: Sequence[str], further: dict[str, Paper]) -> dict[str, str]:
        """By id, one of the lists that has the paper. A word says more than a category."""
        watched: dict[str, str] = {}
        for name in sorted(names, key=lambda name: not watched_category(name)):
            category, ticker = watched_category(name), watched_ticker(name)
            more = (
                paper.id
                for paper in further.values()
                if (category in with_archives(paper.categories) if category else ticker in paper.words)
            )
            watched |= dict.fromkeys([*self._listed(name), *more], name)
        return watched
