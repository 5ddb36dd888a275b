import pytest


@pytest.mark.parametrize(
    ("asked", "limited"),
    [
        ("/bibtex/?ids=2509.00001", "/bibtex?ids=2509.00001"),
        ("/%62ibtex", "/bibtex"),
        ("/papers%2Fcs.DC/feed.atom", "/papers/cs.DC/feed.atom"),
        ("/words/$RSNG/feed.atom//", "/words/%24RSNG/feed.atom"),
    ],
)
def test_another_spelling_of_a_costly_path_leads_to_the_one_that_is_rate_limited(world, asked, limited):
    world.settle(reasoning=3)
    reply = world.request("GET", asked)
    assert (reply.status, reply.headers["Location"]) == (308, limited)
    assert world.request("GET", limited).status != 308


@pytest.mark.parametrize("path", ["/bibtex%0A", "/feed-atom"])
def test_a_near_miss_of_a_costly_path_is_not_served(world, path):
    assert world.request("GET", path).status == 404
