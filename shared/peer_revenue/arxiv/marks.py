"""Where a paper was accepted and where its code is, as far as its authors say. When in doubt, no mark."""

import re
from functools import lru_cache
from html import unescape
from itertools import filterfalse

from peer_revenue import typeset
from peer_revenue.text.folding import fold
from peer_revenue.text.sentences import sentences, words_of

_LINK = re.compile(r'<a href="([^"]+)"[^>]*>.*?</a>', re.DOTALL)
_REPOSITORY = re.compile(
    r"https?://(?:www\.)?(?:(?:github\.com|gitlab\.[\w.-]+|bitbucket\.org|codeberg\.org"
    r"|gitee\.com)/[\w.-]+/[\w.-]"
    r"|anonymous\.4open\.science/r/|pypi\.org/project/|cran\.r-project\.org/)",
    re.IGNORECASE,
)
_NEVER_CODE = re.compile(
    r"//(?:[\w.]+\.)?(?:arxiv\.org|youtu|github(?:\.com)?/?$|doi\.org/(?!10\.5281))|/datasets/", re.IGNORECASE
)
_CODE = re.compile(r"\b(?:codes?|codebase|implementations?|software|package|library|toolkit|scripts)\b")
_NOT_CODE = re.compile(r"\b(?:data ?sets?|data|videos?|demos?|list|papers|collection|awesome|curated)\b")
_PROMISED = re.compile(
    r"\b(?:will|would|shall|soon|to be (?:released|made|published|available)|upon (?:\w+ )?(?:acceptance"
    r"|publication)|plan to)\b"
)


def code_url(*texts_html: str) -> str | None:
    """A repository, or failing that any address that is said to hold code. A promise is neither."""
    elsewhere = None
    for sentence in (sentence for html in texts_html if "<a " in html for sentence in sentences(html)):
        since = 0
        for link in _LINK.finditer(sentence):
            url = unescape(link[1])
            # What is said of this address: its clause since the last one, and its label.
            before = sentence[since : link.start()]
            said = words_of(
                unescape(before).rpartition(";")[2] + (link[0] if "/" not in words_of(link[0]) else "")
            ).lower()
            after = words_of(_LINK.split(sentence[link.end() :])[0]).lower()
            since = link.end()
            if _PROMISED.search(said) or _PROMISED.search(after[:25]) or _NEVER_CODE.search(url):
                continue
            if _REPOSITORY.match(url) and (
                _CODE.search(said) or not _NOT_CODE.search(f"{said[-80:]} {url.lower()}")
            ):
                return url
            if _CODE.search(said[-80:]):
                elsewhere = elsewhere or url
    return elsewhere


# As each is spelt. Only these count without a word such as "accepted".
_VENUES = """
    AAAI AACL AAMAS ACCV ACL ACML AIES AISTATS ASE ASPLOS ASRU BIBM BMVC CCS CDC CHI CIKM COLING COLM COLT CoNLL
    CoRL CSCW CVPR DAC EACL ECAI ECCV ECIR ECML EMNLP EuroSys FAccT FOCS FSE HPCA ICAIF ICALP ICASSP ICCAD ICCV
    ICDE ICDM ICIP ICLR ICME ICML ICPR ICRA ICSE IJCAI IJCNN INFOCOM Interspeech IROS ISBI ISCA ISMIR ISSTA KDD
    LICS LREC MICCAI MLSys NAACL NDSS NeurIPS NSDI OOPSLA OSDI PLDI POPL RecSys RSS SIGCOMM SIGGRAPH SIGIR
    SIGMOD SODA SOSP STOC TACL TMLR TPAMI UAI UIST VLDB WACV WSDM WWW
"""
_KNOWN = {name.lower(): name for name in _VENUES.split()} | {"nips": "NeurIPS"}
_SPELT_OUT = {
    "Neural Information Processing Systems": "NeurIPS",
    "Transactions on Machine Learning Research": "TMLR",
    "Monthly Notices of the Royal Astronomical Society": "MNRAS",
    "Astronomy & Astrophysics": "A&A",
    "Astronomy and Astrophysics": "A&A",
}
_YEAR = r"(?:\)?,?[ _-]?(?P<year>(?:19|20)\d\d)|(?: ?['’‘`]|[ -]?(?=2))(?P<short>[012]\d))(?![\d-]|\s*pages)"
_ACRONYM = (
    r"(?!(?:IEEE|ACM|CVF|RSJ|LNCS|LNAI|CEUR|PMLR|MDPI|Wiley|USA|AI|ML|arXiv)\b)"
    r"\d?[A-Za-z]{1,12}[&-]?[A-Z][A-Za-z&-]{0,12}?"
)
# A name and its year. `W` is how authors shorten "ICCV workshop".
_NAME = re.compile(
    rf"(?<![\w&-])(?:(?P<known>(?i:{'|'.join(_KNOWN)}))(?P<w>W|-W)?(?P<asia> ?Asia)?|(?P<other>{_ACRONYM}))"
    rf"(?:{_YEAR}|(?![\w&-]))"
)
_ACCEPTED = re.compile(
    r"(?i)\b(?:(?<!to be )accept(?:ed)?|to (?:be )?appear(?:ed)?|appear(?:s|ed|ing)|published|presented|forthcoming"
    r"|in press|camera[- ]ready|(?:in|to) (?:the )?proceedings|^proceedings)\b"
)
_UNDECIDED = re.compile(
    r"(?i)\b(?:submi(?:t|tted|tting|ssion)|(?:under(?: \w+)?|in|for)(?: peer)?[ -](?:review|revision|consideration)"
    r"|reject\w*|(?:not|never) (?:\w+ ){0,6}(?:accepted|published)"
    r"|to be accepted|(?:prepared|intended) for|withdrawn)\b"
)
# What was accepted is another paper, or no paper.
_OF_ANOTHER = re.compile(
    r"(?i)\b(?:(?:preliminary|earlier|previous|prior|short(?:er|ened)?|abridged) (?:\w+ )?(?:version|work)"
    r"|extension of|extends|builds? (?:up)?on|based on|follow-?up|comment on|reply to|parts? of this"
    r"|template|format|style|challenge|competition|cup|winner)\b"
)
_LEAD_IN = re.compile(
    r"(?i)(?:[\s:,\"“]|\b(?:for|publication|presentation|to|at|in|by|on|of|as|an?(?!&)|the|appear|be|published"
    r"|version|paper|manuscript|oral|poster|full|short|regular|proceedings|(?-i:journal)"
    r"|\d+(?:st|nd|rd|th)|20\d\d)\b)*"
)
_WORD = r"[A-Z][\w&.'’/-]*"
_TITLE = re.compile(rf"{_WORD}(?:(?:,(?=[\w ,]* and [A-Z]))? (?:(?:of|on|and|in|for|the|&|de) )*{_WORD})*")
_NO_NAME = re.compile(r"(?i)(?:(?:IEEE|ACM|Springer|Elsevier|GitHub|Main|Conference|Workshop|Journal)\W*)+|.")
_MEETING = re.compile(r"Conference|Symposium|Workshop|Transactions on")
_WORKSHOP = re.compile(
    rf"(?i:work?shop|\btutorial\b|doctoral)|\w ?@|{_ACRONYM}(?: ?\d+)? at (?:{'|'.join(_KNOWN.values())})"
    rf"|\b(?:{'|'.join(_KNOWN.values())})(?: ?20\d\d)? (?!Asia|(?i:main|oral|spot)|PKDD)[A-Z][a-z]*[A-Z]\w"
)
LONGEST_READ = 1000


@lru_cache(maxsize=1024)
def venue(comments: str, journal_ref: str = "") -> str | None:
    """`ICML 2025`, `NeurIPS 2025 workshop` or `ApJ`."""
    text = re.sub(r"https?://\S*[^\s.,;]|\S+@\S+\.\w+|<", "", typeset.plain(comments[:LONGEST_READ]))
    text, journal_ref = _shortened(text), _shortened(typeset.plain(journal_ref))
    clauses = [clause for sentence in sentences(text) for clause in sentence.split(";")]
    for clause in clauses:
        cue = _ACCEPTED.search(clause)
        if not cue or _OF_ANOTHER.search(before := clause[: cue.start()]):
            continue
        if re.search(r"(?i)\b(?:not|never|if)\b|\bsubmi\w+ (?:\w+ )?$", before[-60:]):
            continue
        after = _UNDECIDED.split(clause[cue.end() :])[0]
        # "Phys. Rev. B (accepted)"
        before = "" if _UNDECIDED.search(before) else re.split(r"(?:pages|figures?|tables?)\W+", before)[-1]
        name = _short_name(after) or _title(after) or _short_name(before) or _title(before, whole=True)
        if name:
            # Not what is said of another version, or of another venue.
            rest = [one for one in clauses if not (_ACCEPTED.search(one) or _UNDECIDED.search(one))]
            return _with_event(name, "; ".join([clause, *filterfalse(_OF_ANOTHER.search, rest)]))
    if journal_ref:
        name = _short_name(journal_ref) or _title(re.split(r"(?<=\D)\d| Vol(?:ume)?\b", journal_ref)[0])
        return name and _with_event(name, journal_ref)
    if _UNDECIDED.search(text) or _OF_ANOTHER.search(text):
        return None
    # Authors also name a conference and say no more.
    for clause in clauses:
        name = _short_name(clause) or ""
        alone = re.search(rf"(?:^|,) ?(?:IEEE |ACM )?{_ACRONYM}{_YEAR}\W*$", clause)
        if re.search(r" 20\d\d", name) and (
            name.split()[0].lower() in _KNOWN or alone or _MEETING.search(clause)
        ):
            return _with_event(name, text)
    return None


def _short_name(text: str) -> str | None:
    """The first with a year, or in brackets, or well known. Of a workshop, the conference that holds it."""
    names = list(_NAME.finditer(text))
    known = [name for name in names if name["known"] and not name["known"].islower()]
    dated = [name for name in names if name["year"] or name["short"]]
    bracketed = [name for name in names if text[: name.start()].endswith("(")]
    found = next(iter(known * bool(_WORKSHOP.search(text)) + dated + bracketed + known), None)
    if not found:
        return None
    name = _KNOWN[found["known"].lower()] if found["known"] else found["other"].rstrip("-")
    year = found["year"] or (found["short"] and f"20{found['short']}")
    year = year or next(iter(re.findall(r"\b20\d\d\b", text)), "")
    return " ".join(filter(None, [name, found["asia"] and "Asia", year, found["w"] and "workshop"]))


def _title(text: str, *, whole: bool = False) -> str | None:
    """The capitalised words with which it begins."""
    text = text.strip(" ,(:")
    lead_in = _LEAD_IN.match(text)
    found = (_TITLE.fullmatch if whole else _TITLE.match)(text, lead_in.end() if lead_in else 0)
    if not found or _NO_NAME.fullmatch(found[0]) or (whole and re.fullmatch("[A-Z][a-z]*", found[0])):
        return None
    name = re.split(r" Published|(?<=[a-z] [A-Z])\. ", found[0])[0]
    return (name.removesuffix(".") if name.count(".") == 1 else name)[:100]


def _with_event(name: str, text: str) -> str:
    """A workshop is not its conference, and neither are the Findings."""
    if re.search(r"(?i)\bfindings\b", text) and re.search("ACL|EMNLP", name):
        return f"{name} Findings"
    return f"{name} workshop" if _WORKSHOP.search(text) and "workshop" not in name.lower() else name


def keys_of(venue: str | None, code_url: str | None) -> set[str]:
    """What the index holds of a paper's marks."""
    has = {f"has:{name}" for name, mark in (("venue", venue), ("code", code_url)) if mark}
    return has | {f"venue:{word}" for word in _words(venue or "")}


def keys_asked(typed: str) -> tuple[list[str], list[str]]:
    """Those that `venue:` wants, and those that it leaves out: ICML is not its workshops."""
    words = _words(_shortened(typed))
    beside = [word for word in ("workshop", "findings") if word not in words and _KNOWN.keys() & words]
    return [f"venue:{word}" for word in words or [""]], [f"venue:{word}" for word in beside]


def _words(name: str) -> list[str]:
    words = re.findall(r"\d?[^\W\d_]+(?:&\w+)?|\d+", fold(name).replace("workshops", "workshop"))
    return [f"20{one}" if re.fullmatch(r"\d\d", one) else _KNOWN.get(one, one).lower() for one in words]


def _shortened(text: str) -> str:
    for full, short in _SPELT_OUT.items():
        text = re.sub(full, short, text, flags=re.IGNORECASE)
    return text
