"""What holds for every script and template, whichever feature it belongs to."""

import re
from graphlib import TopologicalSorter

from peer_revenue.web.assets import static_files
from peer_revenue.web.routing import folders

SCRIPTS = {name[3:]: text.decode() for name, text in static_files().items() if name.startswith("js/")}


def test_scripts_import_only_each_other_and_never_in_a_circle():
    imports = {name: re.findall(r'"\./([\w-]+\.js)"', text) for name, text in SCRIPTS.items()}
    assert {"dom.js", "ticket.js"} <= set(imports["main.js"])
    assert set(TopologicalSorter(imports).static_order()) == set(SCRIPTS)


def test_every_link_to_sign_in_opens_that_form():
    templates = [path.read_text() for folder in folders("templates") for path in folder.rglob("*.html")]
    links = re.findall(r'href="([^"]*)"[^>]*>Sign in', "".join(templates))
    assert set(links) == {"/portfolio#sign-in"}
