"""arXiv's groups, archives and categories. Ids and full names are arXiv's; short names are this project's."""

import csv
import re
from collections.abc import Iterable
from functools import cache
from pathlib import Path
from typing import NamedTuple

GROUPS = {
    "cs": "Computer Science",
    "math": "Mathematics",
    "physics": "Physics",
    "stat": "Statistics",
    "eess": "Electrical Engineering",
    "q-bio": "Biology",
    "econ": "Economics",
    "q-fin": "Finance",
}
# Archives that hold several categories. Each can be read as a whole.
ARCHIVES = GROUPS | {
    "physics": "General and Applied Physics",
    "astro-ph": "Astrophysics",
    "cond-mat": "Condensed Matter",
    "nlin": "Nonlinear Sciences",
}
# A category with a second name belongs to both names' archives.
SECOND_NAMES = {
    "cs.NA": "math.NA",
    "cs.SY": "eess.SY",
    "math.IT": "cs.IT",
    "math.MP": "math-ph",
    "q-fin.EC": "econ.GN",
    "stat.TH": "math.ST",
}
# The archives of the 1990s that a category took over.
FORMER_ARCHIVES = {
    "acc-phys": "physics.acc-ph",
    "adap-org": "nlin.AO",
    "alg-geom": "math.AG",
    "ao-sci": "physics.ao-ph",
    "atom-ph": "physics.atom-ph",
    "bayes-an": "physics.data-an",
    "chao-dyn": "nlin.CD",
    "chem-ph": "physics.chem-ph",
    "cmp-lg": "cs.CL",
    "comp-gas": "nlin.CG",
    "dg-ga": "math.DG",
    "funct-an": "math.FA",
    "mtrl-th": "cond-mat.mtrl-sci",
    "patt-sol": "nlin.PS",
    "plasm-ph": "physics.plasm-ph",
    "q-alg": "math.QA",
    "solv-int": "nlin.SI",
    "supr-con": "cond-mat.supr-con",
}
ALIASES = SECOND_NAMES | FORMER_ARCHIVES
_SECOND_NAME_OF = {category: name for name, category in SECOND_NAMES.items()}
_SHAPE = re.compile(r"([a-z][a-z-]{1,19})(?:\.([a-z][a-z-]{1,19}))?")
PHYSICS = "grp_physics"
# The eight whose /catchup pages cover all of arXiv, as a page's heading names them.
SUBJECTS = {
    "cs": "Computer Science",
    PHYSICS: "Physics",
    "math": "Mathematics",
    "stat": "Statistics",
    "eess": "Electrical Engineering and Systems Science",
    "q-bio": "Quantitative Biology",
    "econ": "Economics",
    "q-fin": "Quantitative Finance",
}


class Category(NamedTuple):
    id: str
    group: str
    name: str
    short_name: str


@cache
def categories() -> dict[str, Category]:
    lines = Path(__file__).with_name("categories.tsv").read_text(encoding="utf-8").splitlines()
    return {
        row["id"]: Category(row["id"], row["group"], row["name"], row["short_name"] or row["name"])
        for row in csv.DictReader(lines, delimiter="\t")
    }


@cache
def _spellings() -> dict[str, str]:
    return {name.lower(): ALIASES.get(name, name) for name in (*categories(), *ALIASES)}


def canonical_category(text: str) -> str | None:
    """The one spelling of a category or archive, or None if the text cannot be one.

    A category that arXiv has added since is kept, spelled by arXiv's rule: `cs.XY`, but `physics.new-ph`.
    """
    lowered = text.strip().lower()
    if known := _spellings().get(lowered):
        return known
    if not (match := _SHAPE.fullmatch(lowered)):
        return None
    return f"{match[1]}.{match[2].upper()}" if len(match[2] or "") == 2 else lowered


def is_known(category: str) -> bool:
    return category in categories() or category in ARCHIVES


def archive_of(category: str) -> str:
    return category.partition(".")[0]


def second_name(category: str) -> str | None:
    return _SECOND_NAME_OF.get(category)


def archives_of(category: str) -> list[str]:
    """Every archive that shows the category: cs.IT is also math.IT, so it is in both cs and math."""
    return [archive_of(name) for name in (category, second_name(category)) if name]


def with_archives(categories: Iterable[str]) -> set[str]:
    """The categories and archives whose lists show a paper that has these categories."""
    return {name for category in categories for name in (category, *archives_of(category))}


def subject_of(category: str) -> str:
    archive = archive_of(category)
    return archive if archive in SUBJECTS else PHYSICS


def archives_in(subject: str) -> list[str]:
    return sorted({archive_of(category) for category in categories() if subject_of(category) == subject})


def categories_in(archive: str) -> list[str]:
    return [category for category in categories() if archive_of(category) == archive]
