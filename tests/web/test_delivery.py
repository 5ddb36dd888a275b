import gzip
from base64 import b64decode

import pytest

from tests.support.library import change, many_ids

FEED = "/feed.atom"


@pytest.fixture(autouse=True)
def _a_listing(world):
    world.settle(reasoning=3)


@pytest.mark.parametrize("path", [FEED, "/words/RSNG/feed.atom", "/papers/cs.DC", "/api/v1/papers"])
def test_a_reader_that_holds_the_newest_copy_gets_no_body_until_it_changes(world, path):
    held = {"If-None-Match": f'"older", {world.request("GET", path).headers["ETag"]}'}
    again = world.request("GET", path, headers=held)
    assert (again.status, again.text) == (304, "")
    world.settle(reasoning=5)
    assert world.request("GET", path, headers=held).status == 200


def test_what_is_personal_or_wrong_has_no_tag(world):
    assert "ETag" not in world.api("GET", "/me", token=world.sign_up()).headers
    assert world.request("GET", "/papers/no.such/feed.atom", headers={"If-None-Match": "*"}).status == 404


def test_a_feed_leaves_its_function_gzipped_since_cloudfront_would_not_do_it(world):
    plain, small = (
        world.request("GET", FEED),
        world.request("GET", FEED, headers={"Accept-Encoding": "br,gzip"}),
    )
    assert gzip.decompress(b64decode(small.text)).decode() == plain.text
    assert small.headers == plain.headers | {"Content-Encoding": "gzip"}
    assert plain.headers["Vary"] == "Accept-Encoding"


@pytest.mark.parametrize(
    ("method", "path", "body"),
    [
        ("GET", "/api/v1/me/library", None),
        ("POST", "/api/v1/recommendations", {"keywords": ["reasoning"]}),
        ("GET", "/bibtex?ids={ids}", None),
    ],
)
def test_so_does_what_is_personal_or_uncached_or_of_a_type_that_it_passes_over(world, method, path, body):
    change(world, token := world.sign_up(), *(("paper", one, True) for one in many_ids(50)))
    path = path.format(ids=",".join(paper["id"] for paper in world.get("/papers")["papers"]))
    small = world.request(method, path, body, token, {"Accept-Encoding": "gzip"})
    assert (small.status, small.headers["Content-Encoding"]) == (200, "gzip")
    assert gzip.decompress(b64decode(small.text)).decode() == world.request(method, path, body, token).text


@pytest.mark.parametrize("path", ["/papers/cs.DC", "/api/v1/papers"])
def test_what_cloudfront_keeps_is_left_for_it_to_compress(world, path):
    assert "Content-Encoding" not in world.request("GET", path, headers={"Accept-Encoding": "gzip"}).headers


@pytest.mark.parametrize("offer", ["identity", "gzip;q=0", "br, gzip; q=0.0"])
def test_a_client_that_declines_gzip_gets_text(world, offer):
    assert world.request("GET", FEED, headers={"Accept-Encoding": offer}).text.startswith("<?xml")
