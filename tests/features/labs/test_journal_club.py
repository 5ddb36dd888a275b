from peer_revenue.features.labs import journal_club
from tests.features.labs.conftest import OTHER_PAPER, PAPER


def listed(lab, token=None):
    return [
        (one["id"], one["votes"], one["voted"], bool(one["discussed"])) for one in lab.read(token)["papers"]
    ]


def test_members_add_vote_discuss_and_export(lab):
    member = lab.join("bo")
    lab.send(lab.owner, "POST", "/papers", paper=f"https://arxiv.org/abs/{PAPER}v2", note="<i>Why</i>\r\nnot")
    lab.send(member, "POST", "/papers", paper=OTHER_PAPER)
    for _ in range(2):
        lab.send(lab.owner, "POST", "/votes", paper=OTHER_PAPER)
    assert listed(lab, member) == [(OTHER_PAPER, 2, True, False), (PAPER, 1, False, False)]

    assert not lab.send(member, "POST", "/papers", paper=PAPER, note="Mine now").json["yours"]
    lab.send(member, "POST", "/votes", paper=OTHER_PAPER, vote=False)
    first = lab.read()["papers"][0]
    assert (first["added_by"], first["note"], first["votes"]) == ("ada", "<i>Why</i> not", 2)
    lab.send(member, "POST", "/discussions", paper=PAPER)
    assert listed(lab, member) == [(OTHER_PAPER, 1, False, False), (PAPER, 2, True, True)]

    public = lab.world.request("GET", f"/bibtex?ids={OTHER_PAPER},{PAPER}").text
    assert lab.send(member, "GET", "/papers.bib").text == public
    assert lab.send(member, "POST", "/removals", paper=OTHER_PAPER).status == 204
    assert lab.world.get("/labs", member)["labs"][0]["papers"] == [PAPER]


def test_what_cannot_be_added_is_refused_with_the_cause(lab, monkeypatch):
    assert lab.send(lab.owner, "POST", "/papers", paper="2508.99999").refusal == (404, "unknown_paper")
    assert lab.send(lab.owner, "POST", "/votes", paper=PAPER).refusal == (404, "unknown_paper")
    assert lab.send(lab.owner, "POST", "/papers", paper=PAPER, note="x" * 281).json["field"] == "note"
    monkeypatch.setattr(journal_club, "MAX_PAPERS", 1)
    statuses = [
        lab.send(lab.owner, "POST", "/papers", paper=one).status for one in (PAPER, OTHER_PAPER, PAPER)
    ]
    assert statuses == [201, 409, 201]
