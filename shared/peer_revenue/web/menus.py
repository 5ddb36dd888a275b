"""arXiv's taxonomy, arranged for choosing from."""

from functools import cache

from peer_revenue.arxiv.taxonomy import ARCHIVES, GROUPS, archive_of, archives_of, categories
from peer_revenue.web.formats import category_name


def group_of(category: str) -> str:
    """Every archive that is not itself a group is part of physics."""
    return archive if (archive := archive_of(category)) in GROUPS else "physics"


@cache
def menu() -> dict[str, list[str]]:
    """For each group, its whole archives and then its categories, by name. One with two names is in two groups."""
    names = [*ARCHIVES, *sorted(categories(), key=category_name)]
    return {group: [name for name in names if group in map(group_of, archives_of(name))] for group in GROUPS}
