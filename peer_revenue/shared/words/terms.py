"""The terms that a paper puts forward: phrases of its title, names, and whatever it defines an acronym for.

Authors name their subject in these places and keep their style for the rest, so only these can nominate a word.
Every function takes plain text (see `text.plain`).
"""

import re
from collections.abc import Iterator

MAX_WORDS = 4
DEFINES = "="
# English's closed classes. No term starts or ends with one.
FUNCTION_WORDS = frozenset(
    """a about above across after against all along also am among an and another any are around as at be because
    been before behind being below between beyond both but by can cannot could did do does during each either every
    for from had has have he her here his how however i if in inside into is it its just like may me might more most
    much must my neither no nor not of off on only onto or our out over per s same shall she should since so some
    such t than that the their them then there these they this those through throughout thus to too toward towards
    under unlike until up upon us using versus very via vs was we were what when where whereas whether which while
    who whose why will with within without would yet you your""".split()  # noqa: SIM905
)
# Function words that may stand inside a term: "mixture of experts", "text to image".
_LINKS = frozenset({"of", "to"})

_TOKEN = r"[^\W_]+(?:\.\d[^\W_]*)*"
_TOKENS = re.compile(_TOKEN)
_RUNS = re.compile(rf"{_TOKEN}(?:[- ]{_TOKEN})*")
# Starts at a capital, so that the search skips the rest quickly. "GPT-5", "Gemini 2.5", "RLVR", "Qwen3".
_NAME = re.compile(r"([A-Z][A-Za-z0-9]*(?:\.\d+)*)(?:[- ](\d{1,2}(?:\.\d)?[a-z]?)(?![\w%]|[.,]\d))?")
_BRACKETED = re.compile(r" \(([A-Za-z][A-Za-z0-9-]{1,9})\)")


def singular(token: str) -> str:
    """Of a lower-case token. It need only be the same for a noun and its plural, and is never shown."""
    if len(token) < 4 or token[-1] != "s" or token.endswith(("ss", "us", "sis")):
        return token
    if token.endswith("ies"):
        return token[:-3] + "y"
    return token[:-2] if token.endswith(("sses", "ches", "shes", "xes")) else token[:-1]


def tokens_of(text: str) -> list[str]:
    return _TOKENS.findall(text)


def term_of(phrase: str) -> str:
    """What a phrase shares with its plural and with its other hyphenations and letter cases."""
    *first, last = tokens_of(phrase.lower()) or [""]
    return " ".join([*first, singular(last)])


def letters_of(term: str) -> str:
    return term.replace(" ", "")


def terms_of(title: str, abstract: str) -> set[str]:
    """Besides terms, each definition as `acronym=expansion`, from which variants are joined."""
    # Only an abstract votes, and most of a title's runs of words are accidents that it does not repeat.
    repeated = abstract.lower().replace("-", " ")
    terms = {term for term in _title_terms(title) if term.removesuffix("y") in repeated}
    terms.update(_names(abstract))
    for acronym, expansion in _definitions(abstract):
        term = term_of(expansion)
        terms.add(f"{term_of(acronym.removesuffix('s'))}{DEFINES}{term}")
        if term.count(" ") < MAX_WORDS:
            terms.add(term)
    return terms


def _title_terms(title: str) -> Iterator[str]:
    for run in _RUNS.findall(title.lower()):
        tokens = run.replace("-", " ").split()
        for start, first in enumerate(tokens):
            if first in FUNCTION_WORDS or not first[0].isalpha():
                continue
            before = ""
            for token in tokens[start : start + MAX_WORDS]:
                if token not in FUNCTION_WORDS:
                    yield before + singular(token)
                elif token not in _LINKS:
                    break
                before += token + " "


def _names(abstract: str) -> Iterator[str]:
    """Each name alone, and with the capitalised word before it: "Sonnet 4.5" and "Claude Sonnet 4.5"."""
    previous, joins_at = "", -1
    for match in _NAME.finditer(abstract):
        written, version = match.groups()
        name = written.lower()
        if name in FUNCTION_WORDS:
            continue
        names = [f"{name} {version}"] if version else []
        if len(name) > 1 and not (written.isalpha() and written[1:].islower()):
            names.append(singular(written.removesuffix("s").lower()))
        yield from names
        if match.start() == joins_at and abstract[joins_at - 1] in "- ":
            yield from (f"{previous} {name}" for name in names)
        previous, joins_at = name, match.end(1) + 1


def _definitions(text: str) -> Iterator[tuple[str, str]]:
    """Each (acronym, expansion) written as "expansion (acronym)"."""
    for match in _BRACKETED.finditer(text):
        acronym = match[1]
        before = text[max(0, match.start() - 100) : match.start()]
        if sum(map(str.isupper, acronym)) > 1 and (expansion := _expansion(acronym, before)):
            yield acronym, expansion


def _expansion(acronym: str, before: str) -> str | None:
    """The shortest run of words that ends `before` and spells the acronym (Schwartz and Hearst, 2003)."""
    letters = acronym.removesuffix("s").replace("-", "").lower()
    lower, position = before.lower(), len(before)
    for letter in letters[:0:-1]:
        position = lower.rfind(letter, 0, max(position, 0))
    position = max(position, 0)
    while (position := lower.rfind(letters[0], 0, position)) > 0:
        if not lower[position - 1].isalnum() and tokens_of(lower[position:])[0] not in FUNCTION_WORDS:
            break
    expansion = before[position:]
    return expansion if position >= 0 and _RUNS.fullmatch(expansion) else None
