from lxml import html

from peer_revenue.search.state import STATE
from peer_revenue.store.base import Delete
from tests.support.closest import PAPERS, WALKING, embed
from tests.support.mail import SITE, first_link, text_of
from tests.support.world import entry, listing

HOSTILE = 'x\r\nBcc: b@example.org\r\n\r\n.\r\n<img src="//x.example"> =?utf-8?q?=0ABcc:_b?='
HEADERS = [
    *("From", "To", "Subject", "Date", "Message-ID", "Auto-Submitted"),
    *("List-Unsubscribe", "List-Unsubscribe-Post", "MIME-Version", "Content-Type"),
]


def test_a_mail_has_authors_searches_and_changes_in_both_forms(mailing, monkeypatch):
    day, subject = mailing.next_day, "Prefix caching for speculative decoding servers."
    saved = [
        entry(day, title="Warm prefixes", abstract=subject),
        entry(day, title="Doubtful", abstract="Gossip."),
    ]
    mailing.settle(saved + listing(day))
    mailing.subscriber(
        reading_list=[one.id for one in saved], authors=["Kurt Gödel"], searches=["quokka", "wombat"]
    )

    day = mailing.next_day
    by_author = [entry(day, title=f"Proof {n}", authors=['Kurt G\\"odel']) for n in range(2)]
    found = [entry(day, abstract=f"A quokka {'and a wombat' * (n == 0)}.") for n in range(6)]
    replaced = [
        saved[0].model_copy(update={"type": "replace", "announced": day, "title": "Warmer prefixes"}),
        saved[1].model_copy(
            update={"type": "replace", "announced": day, "comments": "This paper has been withdrawn"}
        ),
    ]
    mailing.settle([*by_author, *found, *replaced, *listing(day)])
    monkeypatch.setattr("peer_revenue.features.mail.composing.BEST", 0)
    (mail,) = mailing.send()
    page = html.fromstring(text_of(mail, "html"))
    for text in (text_of(mail), page.text_content()):
        words = " ".join(text.split())
        assert words.count("you follow Kurt Gödel") == 2
        assert all(
            part in words
            for part in ("New for “quokka”", "All 6 new papers", "with a new title", "withdrawn")
        )
    links = page.xpath("//@href")
    assert {link.startswith(f"{SITE}/") for link in links} == {True} and not page.xpath(
        "//@src|//link|//script"
    )
    assert {
        mailing.request("GET", link.removeprefix(SITE)).status for link in links if "/library" not in link
    } == {200, 303}


def test_best_papers_come_with_reasons_and_formulas_in_unicode_and_none_is_shown_twice(mailing):
    subject = "Prefix caching for speculative decoding servers."
    saved = entry(mailing.next_day, title="Warm prefixes", abstract=subject)
    mailing.settle([saved, *listing(mailing.next_day)])
    mailing.subscriber(reading_list=[saved.id], searches=["caching"])
    like = entry(mailing.next_day, title="Caching in $O(n^2)$ and $\\alpha$", abstract=subject)
    mailing.settle([like, *listing(mailing.next_day)])
    (mail,) = mailing.send()
    for text in (text_of(mail), html.fromstring(text_of(mail, "html")).text_content()):
        assert "Caching in O(n²) and α" in text and "matches “caching”" in text
    assert text_of(mail).count("/abs/") == 1


def test_a_player_is_told_each_nights_result_once_and_nothing_after_they_have_sold(mailing):
    mailing.settle(reasoning=3)
    token = mailing.subscriber(keywords=["quokka"])
    assert mailing.order(token, "buy", 5).json["status"] == "filled"
    mailing.settle(reasoning=10)
    (first,) = mailing.send()
    assert all(words in text_of(first) for words in ("last night", "$RSNG +", "provisionally 1st"))
    mailing.settle(), mailing.settle()
    page = html.fromstring(text_of(*mailing.send(), "html"))
    assert "over the last two listings" in page.text_content()
    mailing.order(token, "sell", 5)
    mailing.settle()
    assert mailing.send() == []


def test_the_result_of_a_call_is_worth_a_mail_though_its_position_is_closed(mailing):
    mailing.settle(reasoning=3)
    token = mailing.subscriber(keywords=["quokka"])
    mailing.order(token, "buy", 5)
    call = mailing.api("POST", "/calls", {"ticker": "RSNG", "reason": "Why not?"}, token).json
    mailing.order(token, "sell", 5)
    for _ in range(19):
        mailing.settle(reasoning=9)
    mailing.send()
    mailing.settle(reasoning=9)
    (mail,) = mailing.send()
    assert "Your call that $RSNG will rise was right: it rose" in text_of(mail)
    assert f"{SITE}/calls/{call['id']}" in text_of(mail, "html")
    mailing.settle()
    assert mailing.send() == []


def test_a_first_mail_tells_the_result_of_its_own_day(mailing):
    mailing.settle(reasoning=3)
    token = mailing.sign_up()
    mailing.order(token, "buy", 5)
    for papers in (9, 2, 6):
        mailing.settle(reasoning=papers)
    mailing.ask(token, "ada@example.org")
    mailing.request("POST", first_link(text_of(*mailing.send())))
    mailing.settle(reasoning=10)
    before, after = (float(one["worth"]) for one in mailing.get("/me/history", token)["history"][-2:])
    assert f"+{after - before:,.0f} last night." in text_of(*mailing.send())


def test_a_late_cross_list_is_mailed_only_to_those_who_have_not_had_it(mailing):
    token = mailing.subscriber(keywords=["quokka"])
    paper = entry(mailing.next_day, title="A quokka", abstract="On the quokka.")
    mailing.settle([paper, *listing(mailing.next_day)])
    assert paper.id in text_of(*mailing.send())
    mailing.subscriber("bea", keywords=["quokka"])
    crossed = {"type": "cross", "announced": mailing.next_day, "categories": [*paper.categories, "math.CO"]}
    mailing.settle([paper.model_copy(update=crossed), *listing(mailing.next_day)])
    assert [mail["To"] for mail in mailing.send() if paper.id in text_of(mail)] == ["bea@example.org"]
    feed = mailing.api("POST", "/me/feed", token=token).json["url"].partition("example.org")[2]
    assert mailing.request("GET", feed).text.count("<entry") == 1


def test_a_reader_who_only_watches_a_category_gets_its_papers_with_their_gists(mailing):
    mailing.subscriber(watch=["math.CO"])
    abstract = r"Knots are old. We prove that each has $n^2$ ends, if it is cut often enough."
    paper = entry(mailing.next_day, categories=["math.CO"], abstract=abstract)
    mailing.settle([paper, *listing(mailing.next_day)])
    (mail,) = mailing.send()
    for text in (text_of(mail), text_of(mail, "html")):
        assert paper.id in text and "We prove that each has n² ends" in text and "Knots are old" not in text


def test_no_control_character_reaches_a_mail(mailing):
    odd = "\x1b\x07\x00\x9b\u202e"
    mailing.subscriber(keywords=[f"quokka{odd}"], searches=[f"wombat{odd}"])
    mailing.settle([entry(mailing.next_day, abstract=f"A {name}.") for name in ("quokka", "wombat")])
    (mail,) = mailing.send()
    for text in (text_of(mail), text_of(mail, "html")):
        assert "“quokka”" in text and not set(odd) & set(text)


def test_with_nothing_to_say_no_mail_is_sent_and_without_an_index_it_waits(mailing):
    mailing.subscriber()
    mailing.settle()
    assert mailing.send() == []
    mailing.settle(reasoning=1)
    mailing.store.write([Delete(STATE)])
    assert (mailing.send(), "index" in mailing.failure) == ([], True)
    mailing.index()
    assert [mail["Subject"] for mail in mailing.send()] == ["Your papers for Wednesday 3 September"]


def test_what_authors_and_players_write_stays_text(mailing):
    mailing.subscriber(searches=[f"quokka OR {HOSTILE}", "quokka", "a" * 550])
    mailing.settle([entry(mailing.next_day, title=HOSTILE, abstract=f"quokka {HOSTILE}", authors=[HOSTILE])])
    (mail,) = mailing.send()
    page = html.fromstring(text_of(mail, "html"))
    assert (mail.keys(), page.xpath("//img")) == (HEADERS, [])
    assert "Bcc: b@example.org" in page.text_content() and "Unsubscribe" in text_of(mail)


def test_only_the_demo_has_a_preview(mailing):
    mailing.settle(memory=2)
    assert mailing.request("GET", "/mail-preview").status == 404
    mailing.set(demo=True)
    assert "About memory" in mailing.request("GET", "/mail-preview").text


def test_a_watched_question_has_its_closest_new_papers_in_the_mail(mailing, sentence_model, monkeypatch):
    mailing.settle([entry(mailing.next_day, **paper) for paper in PAPERS])
    mailing.subscriber(searches=[f"closest:{WALKING}"])
    titles = ("A biped robot that walks on gravel", "Prime gaps")
    mailing.settle([entry(mailing.next_day, title=title) for title in titles])
    embed(mailing)
    monkeypatch.setattr("peer_revenue.features.mail.composing.BEST", 0)
    (mail,) = mailing.send()
    assert [title in text_of(mail) for title in titles] == [True, False]
    assert f"New for “{WALKING[:20]}" in text_of(mail)
