"""Where a paper was accepted and where its code is, as far as its authors say. When in doubt, no mark."""

import re
from html import unescape

from peer_revenue.text.sentences import sentences, words_of

_LINK = re.compile(r'<a href="([^"]+)"[^>]*>.*?</a>', re.DOTALL)
_REPOSITORY = re.compile(
    r"https?://(?:www\.)?(?:(?:github\.com|gitlab\.[\w.-]+|bitbucket\.org|codeberg\.org"
    r"|gitee\.com)/[\w.-]+/[\w.-]"
    r"|anonymous\.4open\.science/r/|pypi\.org/project/|cran\.r-project\.org/)",
    re.IGNORECASE,
)
_NEVER_CODE = re.compile(
    r"//(?:[\w.]+\.)?(?:arxiv\.org|youtu|doi\.org/(?!10\.5281))|/datasets/", re.IGNORECASE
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
_YEAR = r"(?:\)?,?[ _-]?(?P<year>(?:19|20)\d\d)|[ -]?['’‘`]?(?P<short>[12]\d))(?!\d| pages)"
_KNOWN_NAME = re.compile(rf"\b(?P<name>{'|'.join(_KNOWN)})(?P<w>W)?(?P<asia> ?Asia)?(?![a-z])", re.IGNORECASE)
_ACRONYM = re.compile(
    rf"\b(?!IEEE\b|ACM\b|LNCS|CEUR)(?P<name>(?:ACM )?\d?[A-Za-z][a-z]*[A-Z][A-Za-z&-]*?){_YEAR}"
)
_IN_BRACKETS = re.compile(r"\((?:IEEE |ACM )?([A-Z][a-z]*[A-Z][A-Za-z&-]*)\)")
_ACCEPTED = re.compile(
    r"\b(?:accept(?:ed)?|to (?:be )?appear(?:ed)?|appear(?:s|ed|ing)|published|presented|forthcoming"
    r"|in press|camera[- ]ready"
    r"|(?:in|to) (?:the )?proceedings|^proceedings)\b",
    re.IGNORECASE,
)
_UNDECIDED = re.compile(
    r"\b(?:submi(?:t|tted|tting|ssion)|(?:under|in|for) (?:\w+[ -])?(?:review|revision|consideration)"
    r"|reject\w*|not (?:\w+ ){0,6}(?:accepted|published)"
    r"|(?:prepared|intended) for|if accepted|withdrawn)\b",
    re.IGNORECASE,
)
# What was accepted is another paper, or no paper.
_OF_ANOTHER = re.compile(
    r"\b(?:(?:preliminary|earlier|previous|prior|short(?:er|ened)?|abridged|conference) (?:\w+ )?(?:version"
    r"|work|paper) (?:of|was|has|is|appear|in)"
    r"|extension of|extends|builds? (?:up)?on|based on|follow-?up|comment on|reply to|parts? of this"
    r"|template|format|style|challenge|competition)",
    re.IGNORECASE,
)
_LEAD_IN = re.compile(
    r"(?:[\s:,]|\b(?:for|publication|presentation|to|at|in|by|on|of|as|an?|the|appear|be|published|version"
    r"|paper|manuscript"
    r"|oral|poster|full|short|regular|proceedings|journal(?! of| [A-Z]))\b|\d+(?:st|nd|rd|th)\b|20\d\d\b)*",
    re.IGNORECASE,
)
_TITLE = re.compile(r"[A-Z][\w&.'’/-]*(?: (?:(?:of|on|and|in|for|the|&|de) )*[A-Z][\w&.'’/-]*)*")
_NO_NAME = re.compile(
    r"(?:IEEE|ACM|Springer|Elsevier|GitHub|arXiv|Open Access|\w+ Conference|Conference|Workshop|Journal"
    r"|Main)\.?",
    re.IGNORECASE,
)
_SIDE_EVENT = re.compile(r"workshop|findings|tutorial|doctoral|\bdemo(?:nstration)?s? track|@", re.IGNORECASE)
LONGEST_READ = 1000


def venue(comments: str, journal_ref: str = "") -> str | None:
    """`ICML 2025`, `NeurIPS 2025 workshop` or `ApJ`, from plain text."""
    text = re.sub(r"https?://\S*[^\s.,;]|\S+@\S+\.\w+", "", comments[:LONGEST_READ])
    clauses = [clause for sentence in sentences(text.replace("<", " ")) for clause in sentence.split(";")]
    for clause in clauses:
        cue = _ACCEPTED.search(clause)
        if not cue or _OF_ANOTHER.search(clause[: cue.end()]):
            continue
        before, after = clause[: cue.start()], _UNDECIDED.split(clause[cue.end() :])[0]
        if re.search(r"\bnot\b|\bif\b", before[-40:]):
            continue
        if (
            name := _short_name(after)
            or _title(after)
            or (not _UNDECIDED.search(before) and _short_name(before))
        ):
            return _with_event(name, text)
    if journal_ref:
        name = _short_name(journal_ref) or _title(journal_ref, cited=True)
        return name and _with_event(name, journal_ref)
    if _UNDECIDED.search(text) or _OF_ANOTHER.search(text):
        return None
    return next(
        (_with_event(name, text) for clause in clauses if (name := _short_name(clause, sure=False))), None
    )


def _short_name(text: str, *, sure: bool = True) -> str | None:
    if known := _KNOWN_NAME.search(text):
        dated = re.match(_YEAR, text[known.end() :]) or re.search(r"\b(?P<year>20\d\d)\b", text)
        if dated or sure:
            name = _KNOWN[known["name"].lower()] + " Asia" * bool(known["asia"])
            return name + _year(dated) + " workshop" * bool(known["w"])
    acronym = _ACRONYM.search(text)
    if acronym and (
        sure or re.search(r"(?i)conference|symposium|workshop", text) or acronym[0] == text.strip(" .")
    ):
        return acronym["name"].rstrip("-") + _year(acronym)
    if sure and (bracketed := _IN_BRACKETS.search(text)):
        return bracketed[1] + _year(re.search(r"\b(?P<year>20\d\d)\b", text))
    return None


def _year(found: re.Match[str] | None) -> str:
    return f" {found['year'] or '20' + found['short']}" if found else ""


def _title(text: str, *, cited: bool = False) -> str | None:
    text = re.sub(r"[\"“”]", "", text)
    lead_in = _LEAD_IN.match(text)
    found = _TITLE.match(text, lead_in.end() if lead_in else 0)
    name = found[0] if found else ""
    if cited:
        name = re.sub(r"\d.*| Vol(?:ume|\.)?\b.*", "", name)
    name = name.removesuffix(".") if name.count(".") == 1 else name
    return name[:100] if len(name) > 1 and not _NO_NAME.fullmatch(name) else None


def _with_event(name: str, text: str) -> str:
    """A workshop is not its conference, and neither are the Findings."""
    side = _SIDE_EVENT.search(text)
    if not side or _SIDE_EVENT.search(name):
        return name
    return f"{name} {'Findings' if side[0].lower() == 'findings' else 'workshop'}"
