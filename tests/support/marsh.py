"""A few invented papers whose titles are easily confused, and a library of them that is hard to write down."""

from peer_revenue.papers.changes import write_papers
from peer_revenue.papers.paper import Paper
from tests.support.world import MONDAY, entry

PAPERS = {
    101: ("Non-tidal probes of shore-to-shore maps", "Ada Nemo"),
    110: ("A* search on marsh maps", "Ada Nemo"),
    111: ("A search on marsh maps", "Ada Nemo"),
    123: ("Fast wakes", "Tove Ulm"),
    124: ("Fast wakes", "Cy Fu"),
    135: ("Sparse marsh attention", "Ada Nemo, Bo Ek"),
    136: ("The reader's share: R&D at 50% cost", "Ada Nemo"),
    145: ("Deep marsh learning", "Cy Fu"),
    147: ("Quill-2.5: a technical report", "Quillon Team, Ada Nemo"),
}
NOTE = '=Unlike 2509.00101, "it"; *works*\n\n@misc{a, eprint = {2509.00145}}\n% <b>&amp;</b>\nTY - a\n1. \\o/'
LIBRARY = [
    {"id": "2509.00136", "saved": "2025-09-01", "read": True, "tags": ["+1", "r&d; 50%"], "note": NOTE},
    {"id": "2509.00110", "saved": None, "read": False, "tags": [], "note": ""},
    {
        "id": "2509.00123",
        "saved": "2025-08-30",
        "read": False,
        "tags": ['c# "à_{x}"', "μ~^$\\"],
        "note": "x" * 2500,
    },
    {"id": "hep-th/9711200", "saved": "2025-08-29", "read": True, "tags": ["old"], "note": "Not here."},
]


def fill(world):
    world.settle(
        [
            entry(id=f"2509.00{n}", title=title, authors=names.split(", "))
            for n, (title, names) in PAPERS.items()
        ]
    )
    published = Paper(
        id="0812.0010",
        title="Soft quills at the collider",
        abstract="We count.",
        authors=["Berthe Lunt"],
        categories=["hep-ph"],
        updated=MONDAY,
        doi="10.1000/JEx.76.013009",
        journal_ref="J.Examples 76:013009,2009",
    )
    write_papers(world.store, [published], bulk=True)
    world.index()
    return world
