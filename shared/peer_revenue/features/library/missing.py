"""What a bibliography is missing. It is read here, as a file that is brought in is, and answered by `closest`."""

from typing import Annotated

from pydantic import Field

from peer_revenue.features.closest.api import ClosestPapers, Most, closest_view
from peer_revenue.features.closest.bibliography import missing_from
from peer_revenue.features.library.references import cited_papers
from peer_revenue.papers.paper import Paper
from peer_revenue.web.api import Body


class Bibliography(Body):
    text: Annotated[str, Field(repr=False, description="As for /recommendations/references.")]
    limit: Most = 25


def read_bibliography(text: str) -> tuple[list[Paper], list[str], int]:
    """The papers that are held, the titles of the other entries, and how many entries there are."""
    matches = cited_papers(text)
    others = (one.reference.title or one.reference.citation for one in matches if not one.paper)
    return [one.paper for one in matches if one.paper], list(filter(None, others)), len(matches)


def post_missing(body: Bibliography) -> ClosestPapers:
    """The closest papers that a bibliography lacks. Nothing is stored."""
    papers, titles, _ = read_bibliography(body.text)
    return closest_view(missing_from(papers, titles, body.limit))
