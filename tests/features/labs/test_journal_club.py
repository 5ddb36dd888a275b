from peer_revenue.features.labs import journal_club
from tests.features.labs.conftest import OTHER_PAPER, PAPER
from tests.support.stores import contents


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


def test_adding_a_paper_again_keeps_its_first_note(lab):
    sent = ("", "First", "Second")
    kept = [lab.send(lab.owner, "POST", "/papers", paper=PAPER, note=note).json["note"] for note in sent]
    assert (kept, lab.read()["papers"][0]["note"]) == (["", "First", "First"], "First")


def test_a_paper_that_was_taken_off_can_be_put_back_as_it_was(lab):
    adder, other = lab.join("bo"), lab.join("cy")
    lab.send(adder, "POST", "/papers", paper=PAPER, note="Why")
    lab.send(other, "POST", "/votes", paper=PAPER)
    before = lab.read()["papers"]
    lab.send(lab.owner, "POST", "/removals", paper=PAPER)
    assert (lab.read()["papers"], lab.send(adder, "GET", "/papers.bib").text) == ([], "")
    assert lab.send(other, "POST", "/votes", paper=PAPER).status == 404
    undone = [
        lab.send(token, "POST", "/removals", paper=PAPER, removed=False).status
        for token in (other, lab.owner, lab.owner)
    ]
    assert (undone, lab.read()["papers"]) == ([403, 204, 204], before)

    lab.send(adder, "POST", "/removals", paper=PAPER)
    lab.send(adder, "POST", "/papers", paper=PAPER, note="A better reason")
    assert [(one["note"], one["votes"]) for one in lab.read()["papers"]] == [("A better reason", 2)]


def test_what_is_kept_for_undo_goes_with_its_author_and_is_limited(lab, monkeypatch):
    def stored():
        return str(contents(lab.world.store))

    monkeypatch.setattr(journal_club, "KEPT_FOR_UNDO", 1)
    member = lab.join("bo")
    for token, paper, note in ((lab.owner, PAPER, "Kelp first"), (member, OTHER_PAPER, "Kelp second")):
        lab.send(token, "POST", "/papers", paper=paper, note=note)
        lab.send(token, "POST", "/removals", paper=paper)
    assert ("Kelp first" in stored(), "Kelp second" in stored()) == (False, True)
    assert lab.send(lab.owner, "POST", "/removals", paper=PAPER, removed=False).status == 404
    lab.send(member, "DELETE", "/members/bo")
    assert "Kelp second" not in stored()
