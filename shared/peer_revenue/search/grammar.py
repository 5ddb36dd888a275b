"""The grammar of searches and keywords: words, "phrases", stars*, -not, OR, brackets, and prefixes such as ti:."""

import re
from collections.abc import Iterator
from datetime import date
from itertools import accumulate
from unicodedata import normalize

from peer_revenue.arxiv import marks
from peer_revenue.arxiv.ids import parse_id
from peer_revenue.arxiv.taxonomy import ARCHIVES, archive_of, canonical_category, categories, is_known
from peer_revenue.errors import Invalid
from peer_revenue.search import habits
from peer_revenue.search.authors import parse_name, without_umlauts
from peer_revenue.search.query import (
    COMPLETIONS_A_SEARCH,
    EVERY_FIELD,
    EVERY_PAPER,
    NO_PAPER,
    PHRASE_FIELDS,
    STARRED,
    TEXT_FIELDS,
    ByAuthor,
    CloseTo,
    Dated,
    Dating,
    InCategory,
    Numbered,
    Query,
    Starred,
    Term,
    Typed,
    WithId,
    WithMark,
    Written,
    all_of,
    any_of,
    phrase_of,
    phrase_query,
    sharing_completions,
)
from peer_revenue.search.text import runs_of, without_tex, written_forms
from peer_revenue.text.folding import fold

MAX_CHARACTERS = 500
MAX_WORDS = 64
# A citation may pass both, for its authors.
LONGEST_CITATION = 2000

_PREFIXES = {"ti": ("title",), "abs": ("abstract",), "co": ("comments",), "all": EVERY_FIELD}
_TIGHT_PREFIX = r"(?:ti|au|abs|cat|co|all|id|doi|rn|date|has|venue):(?=\S)"
_SPACED_PREFIX = r"(?:ti|au|abs|cat|venue):\s+"
# A prefix in capitals and before a space is a title's own: "CAT: Contrastive Adapter Training".
_PREFIX = rf"(?:(?i:{_TIGHT_PREFIX})|{_SPACED_PREFIX})"
# What makes a keyword a search. "Ti:sapphire" and "controlled NOT gate" are phrases.
_SYNTAX = re.compile(rf'"|\sOR\s|(?<!\S)(?:-\w|{_TIGHT_PREFIX}|{_SPACED_PREFIX})')
_ITEM = re.compile(
    rf"""(?P<minus>(?<!\S)-(?=\(*(?:[^\W\d_]|\d\w*[^\W\d_]|")))?\(*(?P<prefix>{_PREFIX})?
    (?:(?P<exactly>=)?"(?P<quoted>[^"]*)"|(?P<bare>[^\s"]+))""",
    re.VERBOSE,
)
# It takes all that follows it.
CLOSEST = re.compile(r"(?<!\S)closest:(?=\S)")
_OPERATORS = ("OR", "AND", "ANDNOT", "NOT")
_OPERATOR = rf"(?:{'|'.join(_OPERATORS)})\s"
# What `narrowed` puts before a search. It changes nothing in how the rest is read.
_NARROWING = re.compile(
    rf'(?:(?:cat:[\w.-]{{1,30}}|has:(?:code|venue)|au:=?"[^"]{{1,200}}")'
    rf"\s+(?!{_OPERATOR})(?=\S)){{1,8}}"
)
_UNKNOWN_PREFIXES = {
    "jr:": "Write the reference without it, as in “Phys. Rev. D 76, 013009 (2007)”.",
    "lastupdateddate:": "Write submittedDate: in its place, for when a paper first appeared.",
}
_WRITTEN_AS_A_NAME = re.compile(r"\b[^\W\d_]\.|,\s*[^\W\d_]\b")


def is_a_search(keyword: str) -> bool:
    return bool(_SYNTAX.search(habits.tidied(keyword)))


def parse_keyword(text: str, fields: tuple[str, ...] = PHRASE_FIELDS) -> Query:
    """A phrase in one of the fields, unless it is written as a search."""
    if is_a_search(text):
        return parse_query(text)
    starred = _starred(plain := without_tex(text), fields)
    forms = [one for one in _written(plain) if one.is_another_word]
    return all_of([starred or _unwrapped(phrase_query(text, fields)), *forms])


def narrowed(term: str, text: str) -> str:
    """The search for those of a search's papers that a cat:, has: or au: term has too."""
    return f"{term} {_without_first_operator(text)}".strip()


def _without_first_operator(text: str) -> str:
    """At the start of a search it is a word."""
    return re.sub(f"^{_OPERATOR}", lambda word: word[0].lower(), text)


def parse_query(text: str) -> Query:
    if narrowing := _NARROWING.match(text):
        terms = _combine(list(_ITEM.finditer(without_tex(narrowing[0]))))
        return Query((*terms.groups, (_read(text[narrowing.end() :]),)))
    return _read(text)


def _read(text: str) -> Query:
    is_citation = len(text) <= LONGEST_CITATION and habits.CITATION.match(text)
    if len(text) > MAX_CHARACTERS and not is_citation:
        raise _too_long(MAX_CHARACTERS, "characters")
    if question := CLOSEST.search(text):
        before = parse_query(text[: question.start()])
        return all_of([CloseTo(CLOSEST.sub("", text[question.end() :])), before])
    if paper_id := parse_id(text):
        return any_of([WithId(paper_id)])
    plain = _without_first_operator(habits.tidied(text))
    if len(text) > MAX_CHARACTERS or sum(map(len, runs_of(plain))) > MAX_WORDS:
        if not is_citation:
            raise _too_long(MAX_WORDS, "words")
        return Typed(NO_PAPER.groups, text=plain)
    items = list(_ITEM.finditer(plain))
    for prefix, instead in _UNKNOWN_PREFIXES.items():
        if any((item["bare"] or "").lower().startswith(prefix) for item in items):
            raise Invalid("unknown_prefix", f"That prefix of arXiv’s is not known here. {instead}", field="q")
    if (query := _word_for_word(plain)) == EVERY_PAPER:
        return NO_PAPER if text.strip() else query
    return Typed(query.groups, query.excluded, plain, any(item["prefix"] for item in items), _dating(plain))


def _word_for_word(plain: str) -> Query:
    items = list(_ITEM.finditer(plain))
    [query] = sharing_completions([_combine(items)], COMPLETIONS_A_SEARCH)
    if any(item[0] == "NOT" for item in items[1:-1]):
        # Unless it is a title: "Attention is NOT All You Need".
        return any_of([query, phrase_query(plain, ("title",))])
    return query


def _dating(plain: str) -> Dating | None:
    for found in reversed(list(habits.DATE.finditer(plain))):
        before, after = plain[: found.start()], plain[found.end() :]
        if before.count("(") <= before.count(")") and (days := habits.days_in_words(found)):
            pairs = [f"{word.rpartition(':')[2]} {found[0]}" for word in before.split()[-1:]]
            pairs += [f"{found[0]} {word}" for word in after.split()[:1]]
            beside = any_of(phrase_query(pair, TEXT_FIELDS) for pair in pairs)
            rest = re.sub(r"(?:^| )AND *$|^ *AND ", " ", before + after).strip(" ,")
            return Dating(Dated(*days, found[0].rstrip(".,")), _word_for_word(rest), beside)
    return None


def _too_long(limit: int, unit: str) -> Invalid:
    return Invalid("query_too_long", f"A search can have up to {limit} {unit}.", field="q", limit=limit)


def _combine(items: list[re.Match[str]], entered: int = 0, prefix: str | None = None) -> Query:
    """`entered`: how many of the first item's brackets are around these items. Its minus goes with them."""
    groups: list[tuple[Term, ...]] = []
    excluded: list[Term] = []
    operator, end = None, 0
    for place, item in enumerate(items):
        if place < end:
            continue
        if item[0] in _OPERATORS and 0 < place < len(items) - 1:
            operator = item[0]
            continue
        outer = 0 if place else entered
        if _opened(item) > outer:
            depths = enumerate(accumulate(map(_opened, items[place:])), place + 1)
            end = next((after for after, depth in depths if depth <= outer), len(items))
            # The prefix of ti:(graph OR tree) holds for the whole bracket, unlike that of (ti:graph OR tree).
            holds = item["prefix"] and item[0].partition(":")[0].count("(") <= outer
            whole: Term = _combine(items[place:end], outer + 1, item["prefix"] if holds else prefix)
        elif not prefix and operator in (None, "AND") and (words := _plain_words(items[place:], outer)):
            end, whole = place + len(words), _words_or_names(" ".join(words).lstrip("("))
        else:
            whole = all_of(_terms(item, item["prefix"] or prefix))
        if (whole := _unwrapped(whole)) == EVERY_PAPER:
            continue
        if (item["minus"] and not outer) or operator in ("ANDNOT", "NOT"):
            excluded.append(whole)
        elif operator == "OR" and groups:
            groups[-1] += (whole,)
        else:
            groups.append((whole,))
        operator = None
    return Query(tuple(groups), tuple(excluded))


def _plain_words(items: list[re.Match[str]], entered: int) -> list[str]:
    """The first of these, as far as they are words that no syntax governs."""
    words: list[str] = []
    for item, following in zip(items, [*(one[0] for one in items[1:]), ""], strict=True):
        if item["prefix"] or not item["bare"] or item[0] in _OPERATORS or following == "OR":
            break
        if ((item["minus"] or _opened(item) > 0) and (words or not entered)) or _bare_category(item["bare"]):
            break
        words.append(item["bare"])
    return words


def _words_or_names(text: str) -> Query:
    def words(piece: str) -> Query:
        return all_of(term for word in piece.split() for term in _word(word, EVERY_FIELD))

    pieces = habits.WITH_INITIALS.split(text := habits.ET_AL.sub("", text))
    if len(pieces) == 1:
        return _or_author(words(text), text)
    each = (_or_author(words(one), one) if place % 2 else words(one) for place, one in enumerate(pieces))
    return _or_author(all_of(one for one in each if one != EVERY_PAPER), text)


def _unwrapped(query: Term) -> Term:
    match query:
        case Query(((only,),), ()):
            return only
    return query


def _opened(item: re.Match[str]) -> int:
    """How many more brackets it opens than it closes."""
    outside_quotes = item[0].partition('"')[0]
    return outside_quotes.count("(") - outside_quotes.count(")")


def _terms(item: re.Match[str], typed_prefix: str | None) -> Iterator[Term]:
    prefix = (typed_prefix or "all").lower().rstrip().rstrip(":")
    text = item["bare"] or item["quoted"]
    if not (runs := runs_of(text)):
        return
    if prefix == "cat":
        yield _categories(text.strip("(.,)"))
    elif prefix == "au":
        yield ByAuthor(parse_name(text), exactly=bool(item["exactly"]))
    elif prefix in ("id", "doi", "rn"):
        yield WithId(one) if (one := parse_id(text.strip("(,)"))) else Numbered(habits.number_key(text))
    elif prefix == "has":
        yield _having(text.strip("(.,)").lower())
    elif prefix == "venue":
        wanted, unwanted = marks.keys_asked(text)
        yield Query(tuple((WithMark(key),) for key in wanted), tuple(map(WithMark, unwanted)))
    elif prefix == "date":
        yield _dated(text.strip("()"))
    elif not item["bare"]:
        phrase = _starred(text, _PREFIXES[prefix]) or phrase_of(runs, _PREFIXES[prefix])
        words = all_of([phrase, *_written(text)])
        yield _or_author(words, text) if prefix == "all" else _unwrapped(words)
    elif not typed_prefix and (category := _bare_category(text)):
        yield InCategory(category, text.strip("()[].,"))
    else:
        yield from _word(text, _PREFIXES[prefix])


def _word(text: str, fields: tuple[str, ...]) -> list[Term]:
    if starred := _starred(text.strip("(),"), fields):
        return [starred]
    spellings = filter(None, (text, without_umlauts(text)))
    words = [[phrase_of([run], fields) for run in runs_of(one)] for one in spellings]
    return [*([any_of(map(all_of, words))] if words[1:] else words[0]), *_written(text)]


def _written(text: str) -> list[Written]:
    upright = re.sub(r"\b[a-z]\*", lambda star: star[0].upper(), normalize("NFKC", text))
    return list(map(Written, sorted(written_forms(upright))))


def _bare_category(text: str) -> str | None:
    """Such as cs.RO or hep-th, but not "physics"."""
    category = canonical_category(text := text.strip("()[].,"))
    return category if category and is_known(category) and not text.isalpha() else None


def _categories(text: str) -> Term:
    start = text.lower().removesuffix("*").removesuffix(".")
    names = (*ARCHIVES, *categories()) if text.endswith("*") else ()
    alike = [name for name in names if name.lower().startswith(start)]
    widest = [InCategory(name) for name in alike if "." not in name or archive_of(name) not in alike]
    return (
        any_of(widest)
        if widest and not text.endswith(".*")
        else InCategory(canonical_category(start) or text)
    )


def _having(mark: str) -> WithMark:
    if mark not in ("code", "venue"):
        raise Invalid("invalid_query", "Write has:code, or has:venue for accepted papers.", field="q")
    return WithMark(f"has:{mark}")


def _dated(text: str) -> Dated:
    ends = [(date.min, date.max) if end == "*" else habits.days_of(end) for end in text.split("..", 1)]
    if not (ends[0] and ends[-1] and ends[0][0] <= ends[-1][1]):
        sentence = "Write dates as submittedDate:[20250902 TO 20250903], the earlier first."
        raise Invalid("invalid_day", sentence, field="q")
    return Dated(ends[0][0], ends[-1][1])


def _starred(text: str, fields: tuple[str, ...]) -> Starred | None:
    return Starred(fold(text).strip(), fields) if STARRED.search(fold(text)) else None


def _or_author(query: Query, text: str) -> Query:
    # "Levine S", as PubMed writes it.
    name = parse_name(re.sub(r"^(\w\w+) ([A-Z]\.?)$", r"\1, \2", text))
    if query == EVERY_PAPER or not 2 <= len(name.parts) <= 5:
        return query
    return any_of([query, ByAuthor(name, tentative=not _WRITTEN_AS_A_NAME.search(text))])
