"""Invented records of arXiv's catalogue, in the forms in which it is served."""

from datetime import date
from xml.sax.saxutils import escape

from peer_revenue.arxiv.description import Metadata


def record(paper_id="1706.00001", **fields):
    defaults = {
        "as_of": date(2017, 6, 5),
        "title": "An old title",
        "abstract": "On reasoning in $O(n)$ steps.",
        "authors": ["Ada Nemo"],
        "categories": ["cs.DC"],
        "version": 1,
    }
    return Metadata(id=paper_id, **defaults | fields)


def snapshot_line(paper_id="1706.00001", **fields):
    return {
        "id": paper_id,
        "submitter": "Ada Nemo",
        "authors": 'Ada Nemo (Univ. X, Oslo), Kurt G\\"odel and Tobin Quarrel\n  Jr.',
        "title": "Gossip in $O(\\log n)$\n  rounds",
        "comments": None,
        "journal-ref": "J. Rumours 3 (2018) 1--9",
        "doi": "10.5555/gossip.1 10.5555/gossip.2",
        "report-no": "X-17",
        "categories": "cs.DC cs.IT math.IT",
        "license": "http://creativecommons.org/licenses/by-sa/4.0/",
        "abstract": "  On reasoning\nin rounds.\n",
        "versions": [
            {"version": "v1", "created": "Thu, 1 Jun 2017 19:18:42 GMT"},
            {"version": "v2", "created": "Tue, 24 Jul 2018 20:10:27 GMT"},
        ],
        "update_date": "2018-07-26",
        "authors_parsed": [
            ["Nemo", "Ada", "", "Univ. X, Oslo"],
            ["Gödel", "Kurt", ""],
            ["Quarrel", "Tobin", "Jr"],
        ],
    } | fields


def oai_record(paper_id, inner, form="arXivRaw", datestamp="2018-07-26", title="A title"):
    return f"""<record><header><identifier>oai:arXiv.org:{paper_id}</identifier><datestamp>{datestamp}</datestamp>
</header><metadata><{form} xmlns="http://arxiv.org/OAI/{form}/"><id>{paper_id}</id>{inner}
<title>{escape(title)}</title><categories>math.CO</categories><abstract>Text.</abstract></{form}></metadata></record>"""


def oai_answer(inner):
    return f'<OAI-PMH xmlns="http://www.openarchives.org/OAI/2.0/">{inner}</OAI-PMH>'.encode()
