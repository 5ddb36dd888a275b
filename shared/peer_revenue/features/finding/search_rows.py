"""The rows of a search, with what it matched marked and in view."""

import re
from collections.abc import Sequence

from peer_revenue.arxiv.taxonomy import with_archives
from peer_revenue.papers.paper import Paper, read_papers
from peer_revenue.search.marking import mark
from peer_revenue.search.matching import matching_authors
from peer_revenue.search.query import Query
from peer_revenue.store.base import Store
from peer_revenue.web.first_uses import first_uses
from peer_revenue.web.paper_list import Marked, PaperRow

MATCH = '<mark class="match">'
# A closed abstract shows about this many characters on a phone.
IN_VIEW = 150
_TAG = re.compile(r"<[^>]*>")
_SENTENCE_END = re.compile(r"(?<=[a-z)>]{2}[.?!] )(?<!\bal\. )(?=[A-Z<])")


def search_rows(
    store: Store, ids: Sequence[str], query: Query, category: str | None = None
) -> list[PaperRow]:
    papers = read_papers(store, ids)
    return [_row(papers[one], query, category) for one in ids if one in papers]


def _row(paper: Paper, query: Query, category: str | None) -> PaperRow:
    marked = Marked(
        title=mark(query, paper.title_html, "title"),
        abstract=from_first_match(mark(query, first_uses(paper.abstract_html), "abstract")),
        comments=comments if MATCH in (comments := mark(query, paper.comments_html, "comments")) else "",
        authors=matching_authors(query, paper.names),
    )
    asked = (one for one in paper.categories if category in with_archives([one]))
    return PaperRow(paper, next(asked, paper.categories[0]), marked=marked)


def from_first_match(html: str) -> str:
    """Wraps the paragraphs and sentences before the first match, which a closed abstract then skips."""
    before, found, _ = html.partition(MATCH)
    if not found or len(_TAG.sub("", before)) < IN_VIEW:
        return html
    if (paragraph := before.rfind("<p>")) > 0:
        return f'<div class="lead-in">{html[:paragraph]}</div>{from_first_match(html[paragraph:])}'
    start = len("<p>") if html.startswith("<p>") else 0
    for end in reversed([sentence.start() for sentence in _SENTENCE_END.finditer(before + "<")]):
        lead = html[start:end]
        # Only between elements, and within the first paragraph.
        if lead.count("<") == 2 * lead.count("</") + lead.count("/>") and "</p>" not in lead:
            return f'{html[:start]}<span class="lead-in">{lead}</span>{html[end:]}'
    return html
