from itertools import product

import pytest

from tests.support.world import entry

# Each subject's category, and what its papers say.
SUBJECTS = {
    "gossip protocols": ("cs.DC", "Peers spread rumours between replicas, round after round"),
    "Gröbner bases": ("cs.SC", "An ideal of a polynomial ring has monomials in some order"),
    "tidal turbines": ("cs.DC", "Blades under the sea turn with the current of an estuary"),
}


def day_of_subjects(day):
    """Five papers on each subject, and one on none."""
    papers = [
        entry(
            day,
            title=f"{name.title()} for {place}",
            abstract=f"{background}. We propose to use {name} in {place.lower()}. See https://github.com/a/b.",
            categories=[category],
        )
        for (name, (category, background)), place in product(
            SUBJECTS.items(), ("Oslo", "Lima", "Bern", "Doha", "Suva")
        )
    ]
    papers = [
        paper.model_copy(update={"title": f"{paper.title}{'x' * number}"})
        for number, paper in enumerate(papers)
    ]
    return [*papers, entry(day, title="<b>Owls</b> & Moths", abstract="Feathers are quiet.")]


@pytest.fixture
def sorted_day(world, few_launch_words):
    world.settle(papers := day_of_subjects(world.next_day))
    world.index()
    return [paper.id for paper in papers]
