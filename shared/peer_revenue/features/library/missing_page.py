"""The page of what a bibliography is missing. It is apart from `missing`, which functions without templates import."""

from peer_revenue.errors import Refusal
from peer_revenue.features.closest.bibliography import missing_from
from peer_revenue.features.closest.pages import PAPERS_SHOWN, Listed, closest_page
from peer_revenue.features.library.missing import read_bibliography
from peer_revenue.web.rendering import Page
from peer_revenue.web.request import parameter


def missing_page() -> Page:
    text = parameter("references")
    try:
        papers, titles, entries = read_bibliography(text)
        answer = missing_from(papers, titles, PAPERS_SHOWN)
    except Refusal as error:
        return closest_page(error=error, entries=0)
    return closest_page(Listed(answer), entries=entries, held=len(papers), references=text)
