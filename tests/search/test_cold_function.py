"""A function that starts with no files, on S3."""

from datetime import date

import boto3
import pytest
from moto import mock_aws

from peer_revenue.errors import NotReady
from peer_revenue.papers.changes import write_papers
from peer_revenue.search.indexing import update_index
from peer_revenue.search.opening import open_index
from peer_revenue.search.query import EVERY_PAPER, Scope
from peer_revenue.search.state import read_index_state
from peer_revenue.store.s3 import PREFIX, S3Files
from tests.support.memory import MemoryStore
from tests.support.searching import paper
from tests.support.world import World


@pytest.fixture
def cloud(tmp_path):
    """A store with a paper in each of four years, a way to start a function, and S3."""
    with mock_aws():
        client, store = boto3.client("s3", region_name="us-east-1"), MemoryStore()
        client.create_bucket(Bucket="index")

        def function(name):
            return S3Files("index", tmp_path / name, client=client)

        write_papers(
            store,
            [
                paper(id=f"{year % 100}03.00001", day=date(year, 3, 1), listed=False)
                for year in range(2021, 2025)
            ],
            bulk=True,
        )
        update_index(store, function("indexer"))
        yield store, function, client


def test_it_fetches_the_newest_within_its_budget_and_more_with_each_request(cloud, tmp_path):
    store, function, _ = cloud
    files, budget = function("search"), int(2.5 * sum(read_index_state(store).segments[0].sizes.values()))
    first = open_index(store, files, budget=budget)
    assert sum(path.stat().st_size for path in (tmp_path / "search").iterdir()) <= budget
    assert (first.count(EVERY_PAPER), first.looked_back_to, first.years) == (
        2,
        date(2022, 4, 1),
        (2021, 2024),
    )
    second = open_index(store, files, budget=budget)
    assert (second.count(EVERY_PAPER), second.looked_back_to) == (4, None)


def test_a_search_of_old_years_fetches_those(cloud):
    store, function, _ = cloud
    scope = Scope(until=date(2021, 12, 31))
    index = open_index(store, function("search"), until=scope.until, budget=1)
    assert (index.searcher.num_docs, index.count(EVERY_PAPER, scope), index.looked_back_to) == (1, 1, None)


def test_an_object_that_is_lost_is_noticed_by_an_indexer_that_has_its_copy(cloud):
    store, function, client = cloud
    client.delete_object(Bucket="index", Key=PREFIX + min(read_index_state(store).file_names))
    with pytest.raises(NotReady):
        open_index(store, function("search"))
    update_index(store, function("indexer"), lambda: False)
    assert read_index_state(store).generation == 1


@pytest.fixture
def cold(cloud, monkeypatch):
    """Each request fetches one more year."""
    store, function, _ = cloud
    monkeypatch.setattr("peer_revenue.search.opening.COLD_BYTES", 1)
    return World(store, files=function("search"))


@pytest.mark.parametrize(
    ("target", "warning"),
    [
        ("/search?q=title", "from 1 April 2023 on"),
        ("/search/watched?searches=title", "from 1 April 2023 on"),
        ("/authors/Bo_Roe", "from 1 April 2023 on"),
        ("/curve?q=title", "from 1 April 2023 on"),
        ("/curve/chart.svg?q=title", "from before 1 April 2023"),
        ("/api/v1/search?q=title", '"looked_back_to":"2023-04-01"'),
        ("/api/v1/curve?q=title", '"looked_back_to":"2023-04-01"'),
        ("/api/v1/papers/2403.00001/related", '"looked_back_to":"2023-04-01"'),
    ],
)
def test_an_answer_says_what_it_lacks_and_is_cached_only_once_it_is_whole(cold, target, warning):
    replies = [cold.request("GET", target) for _ in range(4)]
    assert [one.status for one in replies] == [200] * 4
    assert ["public" in one.headers["Cache-Control"] for one in replies] == [False, False, False, True]
    assert warning in replies[0].text
    assert "being fetched" not in replies[3].text
    assert '"looked_back_to":"' not in replies[3].text


def test_a_cold_answer_leaves_no_mark_on_the_next_request(cold):
    assert cold.request("GET", "/search/feed.atom?q=title").headers["Cache-Control"] == "no-store"
    assert "being fetched" not in cold.request("GET", "/about").text


def test_a_curves_data_waits_for_every_year(cold):
    assert [cold.request("GET", "/curve/data.csv?q=title").status for _ in range(4)] == [503, 503, 503, 200]
