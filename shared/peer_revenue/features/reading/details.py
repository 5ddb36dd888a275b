"""What arxiv.org shows under an abstract, made ready for the paper's page."""

import re
from typing import NamedTuple
from urllib.parse import quote

from peer_revenue import typeset
from peer_revenue.papers.paper import Paper
from peer_revenue.papers.replacements import Replacement, last_replacement

# An address from a file is linked only if it is one of those that arXiv uses.
_LICENCE = re.compile(
    r"https?://(?P<address>arxiv\.org/licenses/(?P<arxiv>[\w./-]+)"
    r"|creativecommons\.org/(?:licenses|publicdomain)/(?P<terms>[a-z-]+)/(?P<edition>\d\.\d)?/?)"
)


class Shown(NamedTuple):
    text: str
    address: str | None = None


class PaperDetails(NamedTuple):
    # By heading, those that are known.
    rows: dict[str, list[Shown]]
    # Its last change of title or abstract, if the text before is known.
    change: Replacement | None


def paper_details(paper: Paper) -> PaperDetails:
    rows = {
        "Published in": _typed(paper.journal_ref),
        "DOI": [Shown(doi, f"https://doi.org/{quote(doi)}") for doi in paper.dois] or _typed(paper.doi),
        "Report number": _typed(paper.report_number),
        "MSC classes": _typed(paper.msc_class),
        "ACM classes": _typed(paper.acm_class),
        "Licence": [_licence(paper.license)] if paper.license else [],
    }
    change = last_replacement(paper)
    return PaperDetails(
        {heading: shown for heading, shown in rows.items() if shown},
        change if change.title or change.abstract else None,
    )


def _typed(source: str | None) -> list[Shown]:
    return [Shown(typeset.plain(source))] if source else []


def _licence(address: str) -> Shown:
    if not (match := _LICENCE.fullmatch(address)):
        return Shown(address)
    if match["arxiv"]:
        name = "arXiv’s licence to distribute"
    else:
        terms = {"zero": "CC0", "publicdomain": "Public domain"}.get(
            match["terms"], f"CC {match['terms'].upper()}"
        )
        name = f"{terms} {match['edition'] or ''}".strip()
    return Shown(name, f"https://{match['address']}")
