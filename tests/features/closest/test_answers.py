from urllib.parse import urlencode

import pytest
from lxml import html

from peer_revenue.features.closest.answers import QUESTIONS, search_then_closest
from peer_revenue.search.opening import current_index
from peer_revenue.search.question import read_question
from tests.support.closest import DRAFT, PAPERS, WALKING, ask, embed, numbers
from tests.support.stores import contents
from tests.support.world import entry


def post(world, path="/closest", **fields):
    return world.request("POST", path, urlencode(fields).encode())


def test_a_question_in_other_words_is_answered_by_meaning(embedded):
    answer = ask(embedded, WALKING + " and stairs")
    assert (set(numbers(answer)[:2]), answer["by_meaning"]) == ({1, 2}, 1)
    assert (answer["searched"], answer["back_to"]) == (12, "2025-09-01")
    assert numbers(ask(embedded, "is there life on other worlds"))[0] == 7


def test_with_no_model_words_answer_and_feedback_finds_a_paper_that_has_none_of_them(held):
    answer = ask(held, "how can copyrighted books be erased", limit=100)
    assert (numbers(answer)[:2], answer["by_meaning"]) == ([3, 4], 0)


def test_vectors_without_their_model_are_not_claimed(embedded, monkeypatch):
    monkeypatch.setenv("PEER_REVENUE_MODEL", "none")
    answer = ask(embedded, "colouring graphs")
    assert (numbers(answer)[0], answer["by_meaning"]) == (9, 0)


def test_a_paper_with_no_vector_is_not_left_out(embedded):
    embedded.settle([entry(embedded.next_day, id="2509.90013", title="Rough ground", abstract=WALKING)])
    answer = ask(embedded, WALKING)
    assert (numbers(answer)[0], answer["by_meaning"]) == (13, 12 / 13)
    assert set(numbers(answer)[1:3]) == {1, 2}
    assert ask(embedded, WALKING, to="2025-09-01")["by_meaning"] == 1


def test_nor_is_it_when_the_sample_of_a_large_store_has_missed_it(embedded, monkeypatch):
    monkeypatch.setattr("peer_revenue.search.closest.Nearness.share", 1)
    embedded.settle([entry(embedded.next_day, id="2509.90013", title="Rough ground", abstract=WALKING)])
    assert numbers(ask(embedded, WALKING))[0] == 13


def test_every_title_finds_its_paper_first(embedded):
    assert [numbers(ask(embedded, paper["title"]))[0] for paper in PAPERS] == list(range(1, 13))


@pytest.mark.parametrize("with_vectors", [False, True])
def test_operators_category_and_dates_are_obeyed(held, with_vectors, request):
    if with_vectors:
        request.getfixturevalue("embedded")
    question = "erasing what a language model has read"
    assert 3 not in numbers(ask(held, f"{question} -copyrighted"))
    assert numbers(ask(held, f'{question} "membership inference"')) == [4]
    assert numbers(ask(held, f"{DRAFT} cat:cs.CR")) == numbers(ask(held, question, category="cs.cr")) == [4]
    assert numbers(ask(held, question, **{"from": "2025-09-02"})) == []


@pytest.mark.parametrize(
    ("text", "prose", "rules"),
    [
        ("robots (with legs) that walk", "robots (with legs) that walk", []),
        ("robots “on stairs” NOT wheels", "robots “on stairs”", ["“on stairs”", "-wheels"]),
        ("Has anyone tried robots on ice?", "robots on ice?", []),
        (f'"{"long " * 70}"', f'"{"long " * 70}"', []),
        ("fast LoRA OR adapter au:Hu", "fast LoRA adapter", ["LoRA OR adapter", "au:Hu"]),
        ('a -0.5 loss on 5" disks', 'a -0.5 loss on 5" disks', []),
        ("tiny quantiz* -(image OR video)", "tiny quantiz*", ["quantiz*", "-(image OR video)"]),
    ],
)
def test_a_question_is_prose_and_rules(text, prose, rules):
    question = read_question(text)
    assert (question.prose.split(), question.typed_rules) == (prose.split(), rules)


def test_a_result_shows_its_nearest_sentence_with_the_shared_terms(embedded):
    (paper, *_) = ask(embedded, "forgetting a copyrighted book")["papers"]
    assert paper["sentence"] == "We erase copyrighted books from a trained language model by gradient ascent."
    assert paper["shared_terms"] == ["copyrighted", "book"]
    page = html.fromstring(post(embedded, q="Which are least useful, and should be evicted? " * 5).text)
    why = page.xpath("//p[@class='why']")[0]
    assert why.xpath("mark/text()") == ["evict", "least useful"]
    assert why.text_content().startswith("We evict") and why.text_content().endswith("memory.")
    assert why.xpath("math") and not why.xpath("b | strong")


@pytest.mark.parametrize("with_vectors", [False, True])
def test_a_weak_match_is_called_so_and_nonsense_finds_nothing(held, with_vectors, request):
    if with_vectors:
        request.getfixturevalue("embedded")
    assert not ask(held, "water in the atmosphere of a planet")["weak"]
    far = ask(held, "how much water goes into sourdough bread dough")
    assert far["weak"] and far["papers"]
    assert ask(held, "qzxv wkkj")["papers"] == []


def test_a_draft_is_kept_nowhere(embedded, caplog, capsys):
    before = contents(embedded.store)
    replies = [embedded.api("POST", "/closest", {"text": DRAFT}), post(embedded, q=DRAFT)]
    assert {(reply.status, reply.headers["Cache-Control"]) for reply in replies} == {(200, "no-store")}
    page = html.fromstring(replies[1].text)
    assert page.xpath("//article/@data-id")[0] == "2509.90003"
    assert page.xpath("//main//textarea[@name='q']/text()") == [DRAFT.strip()]
    assert "xylophone" not in " ".join([*page.xpath("//@href | //@action | //title/text()"), caplog.text])
    assert "xylophone" not in "".join(capsys.readouterr()) and contents(embedded.store) == before


def test_a_short_text_that_is_posted_goes_to_its_address(held):
    reply = post(held, q=" Gödel\r\nproofs ", category="cs.DC")
    assert reply.headers["Location"] == "/search?q=G%C3%B6del+proofs&category=cs.DC"


def test_a_text_past_the_limit_is_refused_and_stays_in_the_box(held):
    assert ask(held, "gossip " * 571)["papers"]
    assert held.api("POST", "/closest", {"text": "x" * 4001}).refusal == (422, "text_too_long")
    assert held.api("POST", "/closest", {"text": " "}).refusal == (422, "invalid_request")
    reply = post(held, q="y" * 4001)
    assert (reply.status, "4,000 characters" in reply.text, "y" * 4001 in reply.text) == (422, True, True)


def test_each_address_has_a_rate_limit(held):
    def status(address):
        return held.api("POST", "/closest", {"text": " "}, address=address).status

    assert {status("192.0.2.7") for _ in range(QUESTIONS.most)} == {422}
    assert (status("192.0.2.7"), status("192.0.2.8")) == (429, 422)


def test_a_search_goes_on_with_the_closest_of_the_other_papers(embedded):
    found = search_then_closest("humanoid gait motion")
    assert (found.total, found.matches[0].id[-2:], found.closest.results[0].paper.id[-2:]) == (1, "02", "01")
    assert search_then_closest(DRAFT).closest.results[0].paper.id == "2509.90003"
    assert search_then_closest("robots on stairs of marble 2024").closest is None
    assert search_then_closest("robots on stairs of marble 2025").closest
    assert [one.paper.id for one in search_then_closest("erase books (cs.CR)").closest.results] == [
        "2509.90004"
    ]
    assert search_then_closest("Ada Nemo").closest is None


def test_a_watched_question_finds_tomorrows_paper_on_the_page_and_in_the_feed(embedded):
    search = urlencode({"q": f"closest:{WALKING}"})
    embedded.settle(
        [
            entry(embedded.next_day, id="2509.90013", title="A biped robot that walks on gravel"),
            entry(embedded.next_day, id="2509.90014", title="Prime gaps", abstract="We sieve for primes."),
        ]
    )
    embed(embedded)
    assert numbers(embedded.get(f"/search?{search}&from=2025-09-02")) == [13]
    assert set(numbers(embedded.get(f"/search?{search}"))) == {1, 2, 13}
    assert "A biped robot" in embedded.request("GET", f"/search/feed.atom?{search}").text


def test_related_papers_that_are_alike_in_words_are_ordered_by_meaning(held, request):
    def related():
        return [one for one in numbers(held.get("/papers/2509.90013/related")) if one > 13]

    texts = ["Zork: a cat chases a mouse", "Zork: the bank raised interest", "Zork: one kitten hunts rats"]
    held.settle([entry(held.next_day, id=f"2509.{n}", title=one) for n, one in enumerate(texts, 90_013)])
    assert related() == [14, 15]
    request.getfixturevalue("embedded")
    assert related() == [15, 14]


BIB = """@article{a, title={Bipedal locomotion on uneven terrain}, eprint={2509.90001}}
@book{b, title={The atmosphere of a giant planet}, author={Sky, Ann}}
@misc{c, title={Colouring sparse graphs}, author={Nemo, Ada}}"""


@pytest.mark.parametrize("with_vectors", [False, True])
def test_each_subject_of_a_bibliography_gets_what_it_lacks(held, with_vectors, request):
    if with_vectors:
        request.getfixturevalue("embedded")
    answer = held.api("POST", "/closest/missing", {"text": BIB, "limit": 3}).json
    assert dict(zip(numbers(answer), (paper["near"] for paper in answer["papers"]), strict=True)) == {
        2: "Bipedal locomotion on uneven terrain",
        8: "The atmosphere of a giant planet",
        10: "Colouring sparse graphs",
    }
    assert "Of its 3 references, 2 are held here" in post(held, "/closest/missing", references=BIB).text
    assert held.api("POST", "/closest/missing", {"text": "\n"}).refusal == (422, "no_references")


def test_what_was_typed_is_not_remembered_after_its_request(held):
    assert held.request("GET", "/search?q=Quokkas+dig+burrows+in+sand+2025").status == 200
    assert "Quokkas dig" not in repr(current_index().lexicon._remembered)
