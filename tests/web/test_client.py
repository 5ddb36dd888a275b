import pytest

from peer_revenue.web.request import (
    CURRENT_REQUEST,
    EDGE_SECRET_HEADER,
    VIEWER_ADDRESS_HEADER,
    Request,
    client_address,
    site_origin,
)

CLAIMS = {VIEWER_ADDRESS_HEADER: "203.0.113.9", "x-forwarded-for": "203.0.113.8"}


def asked(headers, address="192.0.2.1"):
    CURRENT_REQUEST.set(Request("GET", "/", headers, {}, [], address, None))


def address_of(*request):
    asked(*request)
    return client_address()


def test_the_viewer_is_believed_beside_cloudfronts_secret(world):
    world.set(edge_secret="s3cret")
    assert address_of(CLAIMS | {EDGE_SECRET_HEADER: "s3cret"}) == "203.0.113.9"


@pytest.mark.parametrize("secret", ["s3cret", "", None])
@pytest.mark.parametrize("sent", [{}, {EDGE_SECRET_HEADER: ""}, {EDGE_SECRET_HEADER: "güess"}])
def test_without_the_secret_no_header_changes_the_address(world, secret, sent):
    world.set(edge_secret=secret)
    assert address_of(CLAIMS | sent) == "192.0.2.1"


@pytest.mark.parametrize(
    ("address", "counted"), [("2001:db8:1:2:3:4:5:6", "2001:db8:1:2::/64"), ("::ffff:192.0.2.7", "192.0.2.7")]
)
def test_an_ipv6_subscriber_counts_once(world, address, counted):
    assert address_of({}, address) == counted


def test_the_public_address_outranks_the_host_header(world):
    asked({"host": "localhost:8000", "x-forwarded-proto": "http"})
    assert site_origin() == "http://localhost:8000"
    world.set(public_url="https://papers.example.org/")
    assert site_origin() == "https://papers.example.org"
