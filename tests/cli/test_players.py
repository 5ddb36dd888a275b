"""What a host needs: who may sign up, who has, and helping one who is locked out."""

from datetime import UTC, datetime, timedelta

from peer_revenue.features.account.admission import is_common_password, is_reserved
from tests.support.server import call
from tests.support.world import PASSWORD


def players(world, *arguments):
    result = call("players", *arguments, "--data", world.store.path.parent)
    world.set()
    return result


def sign_up(world, handle="ada", password=PASSWORD, **more):
    return world.api("POST", "/accounts", {"handle": handle, "password": password, **more})


def test_official_looking_handles_are_reserved_and_ordinary_ones_are_not(world):
    official = (
        "admin ADMIN adm1n admin2 a.d.m.i.n site-admin TheAdmin Peer_Revenue peerrevenue-team root arXiv"
    )
    ordinary = "ada badminton square-root staffan modest arxiv-fan helper owner systematic"
    assert [handle for handle in f"{official} {ordinary}".split() if is_reserved(handle)] == official.split()
    assert sign_up(world, "Admin").json["field"] == "handle"


def test_the_commonest_passwords_are_refused_wherever_one_is_chosen(world):
    assert all(map(is_common_password, ("password", "Password123", "qwertyuiop", "00000000", "abcdefgh")))
    assert not any(map(is_common_password, (PASSWORD, "tr4m-fjord", "ünïcödé wörds " * 18)))
    assert sign_up(world, password="12345678").json["field"] == "password"
    session = sign_up(world).json
    change = {"password": PASSWORD, "new_password": "iloveyou"}
    assert world.api("POST", "/me/password", change, session["token"]).json["field"] == "new_password"
    recovery = {"handle": "ada", "recovery_code": session["recovery_code"], "password": "football"}
    assert world.api("POST", "/recoveries", recovery).json["field"] == "password"


def test_an_invitation_only_site_admits_those_with_a_live_invitation(world):
    world.now = datetime.now(UTC)
    world.sign_up("early")
    world.set(invite_only=True, contact="ops@example.org")
    link = players(world, "invite", "--days", 2).stdout.strip()
    code = link.removeprefix("/portfolio#invite=")
    assert "ops@example.org" in sign_up(world).json["detail"]
    assert sign_up(world, invite=code[:-1]).refusal == (403, "invitation_required")
    assert [sign_up(world, name, invite=given).status for name, given in (("ada", code), ("bea", link))] == [
        201,
        201,
    ]
    assert world.api("POST", "/sessions", {"handle": "early", "password": PASSWORD}).status == 201
    world.now += timedelta(days=3)
    assert sign_up(world, "cy", invite=code).status == 403
    world.now -= timedelta(days=3)
    players(world, "invite", "--revoke-all")
    assert sign_up(world, "cy", invite=code).status == 403


def test_the_operator_lists_players_and_lets_one_back_in(world):
    old_code = sign_up(world, "Zoe").json["recovery_code"]
    world.sign_up("ada")
    world.api("POST", "/me/deletion", {"password": PASSWORD}, world.sign_up("gone"))
    rows = [line.split() for line in players(world, "list").stdout.splitlines()[1:]]
    assert rows == [
        [handle, f"{world.now.astimezone(UTC):%Y-%m-%d}", "0", "active"] for handle in ("ada", "Zoe")
    ]
    codes = old_code, players(world, "recover", "zoe").stdout.strip()
    tries = [{"handle": "Zoe", "recovery_code": code, "password": "another horse"} for code in codes]
    assert [world.api("POST", "/recoveries", body).status for body in tries] == [401, 201]
    assert "No account has the handle 'nobody'" in players(world, "recover", "nobody").output
