import pytest
from lxml import html

from tests.support.world import entry

pytestmark = pytest.mark.usefixtures("few_launch_words")

CODE = "https://github.com/nemo/queues"
COMMENTS = ["ICML'25", "ICML 2025 Workshop on Queues", "Submitted to ICML 2025", rf"\href{{{CODE}}}{{Code}}"]


@pytest.fixture
def marked(world):
    abstract = r"Queues are long. We prove that $\alpha$ of them end, sooner or later, in the rain."
    world.settle(
        [entry(id=f"2509.0000{n}", comments=one, abstract=abstract) for n, one in enumerate(COMMENTS, 1)]
        + [entry(id="2509.00005", categories=["hep-th", "astro-ph.CO"], comments="Accepted in A&A")]
    )
    return world


def read(world, target):
    return html.fromstring(world.request("GET", target).text)


def test_a_paper_has_its_gist_and_marks_in_the_api_and_on_a_list(marked):
    first, fourth = (marked.api("GET", f"/papers/2509.0000{n}").json for n in (1, 4))
    assert first["gist"] == "We prove that α of them end, sooner or later, in the rain."
    assert "<math" in first["gist_html"]
    assert [(one["venue"], one["code_url"]) for one in (first, fourth)] == [("ICML 2025", None), (None, CODE)]
    badges = read(marked, "/papers/cs.DC").xpath("//a[@class='badge']")
    assert [badge.text for badge in badges] == ["ICML 2025", "ICML 2025 workshop", "Code"]
    assert badges[2].get("href") == CODE
    for number, badge in enumerate(badges[:2], 1):
        assert read(marked, badge.get("href")).xpath("//article/@data-id") == [f"2509.0000{number}"]


def test_operators_find_marks_and_a_workshop_is_not_its_conference(marked):
    for query, numbers in {
        "has:code": "4",
        "queues has:venue": "12",
        "queues -has:venue": "34",
        "has:code OR venue:ICML": "14",
        "venue:icml'25": "1",
        "venue:ICML2024": "",
        'venue:"icml workshops"': "2",
        "venue:A%26A": "5",
        'venue:"Astronomy and Astrophysics"': "5",
    }.items():
        papers = marked.api("GET", f"/search?q={query}").json["papers"]
        assert "".join(sorted(paper["id"][-1] for paper in papers)) == numbers, query
    assert "has:code" in marked.api("GET", "/search?q=has:data").text


def test_a_list_and_a_search_offer_the_marks_as_filters(marked):
    for target in ("/papers/cs.DC", "/?watch=cs.DC,cs.LG", "/search?q=queues"):
        for name, papers in (("With code", 1), ("Accepted", 2)):
            [address] = read(marked, target).xpath(f"//a[.='{name}']/@href")
            assert len(read(marked, address).xpath("//article")) == papers


def test_a_papers_page_leads_to_the_indexes_of_its_field(marked):
    links = "//p[@class='links']/a[not(starts-with(@href, '/'))]"
    assert [one.text for one in read(marked, "/abs/2509.00001").xpath(links)] == ["arXiv", "Semantic Scholar"]
    assert read(marked, "/abs/2509.00005").xpath(f"{links}/@href")[1:] == [
        "https://api.semanticscholar.org/arXiv:2509.00005",
        "https://inspirehep.net/arxiv/2509.00005",
        "https://ui.adsabs.harvard.edu/abs/arXiv:2509.00005",
    ]
