"""What the features declare is there, and no two of them claim the same thing."""

from collections import Counter

import pytest

from peer_revenue.accounts.account import personal_key
from peer_revenue.store.base import Put
from peer_revenue.web.declaration import ANYONE
from peer_revenue.web.routing import features, folders, function_named, routes


def repeated(names):
    return [name for name, count in Counter(names).items() if count > 1]


def test_all_the_code_that_is_named_is_there():
    named = [(served.feature, served.route.handler) for served in routes()]
    named += [(name, code) for name, one in features().items() for code in (one.download, one.erase) if code]
    assert all(callable(function_named(*pair)) for pair in named)


def test_no_route_or_personal_record_is_declared_twice():
    assert repeated((served.route.method, served.route.path) for served in routes()) == []
    assert repeated(name for one in features().values() for name in one.personal) == []


def test_a_path_belongs_to_one_function():
    assert repeated(path for path, _ in {(served.route.path, served.function) for served in routes()}) == []


def test_only_orders_and_assistant_ask_who_is_calling():
    assert {served.function for served in routes() if served.route.access != ANYONE} == {
        "orders",
        "assistant",
    }


def test_no_file_hides_another_of_the_same_name():
    templates = (path.relative_to(folder) for folder in folders("templates") for path in folder.rglob("*.*"))
    assert repeated(templates) == []
    assert repeated(path.name for folder in folders("static") for path in folder.rglob("*.[jc]s*")) == []


def test_a_personal_record_that_is_not_declared_fails_the_test_that_writes_it(store):
    with pytest.raises(LookupError, match="diary"):
        store.write([Put(personal_key("someone", "diary#1"), "{}", 0)])


def test_a_page_does_not_see_a_parameter_that_it_has_not_declared(site):
    text = site.request("GET", "/curve?q=reasoning&sort=date").text
    assert "<code>sort=date</code>, which this page cannot apply" in text
