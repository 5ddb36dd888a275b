"""A question in the reader's own words: its prose, which papers should be near, and the rules that they must obey."""

import re
from dataclasses import dataclass
from itertools import takewhile

from peer_revenue.errors import Invalid
from peer_revenue.search.grammar import CLOSEST, MAX_WORDS, is_a_search, parse_query
from peer_revenue.search.query import Query
from peer_revenue.search.text import without_tex

LONGEST_QUESTION = 4000
# A whole abstract may be pasted between quotation marks.
LONGEST_RULE = 300

_PIECE = r"""-?(?:\w+:|(?:ti|au|abs|cat):\s+)?
    (?:["“„«][^"“”«»]*["“”»]|\((?:[^()]|\([^()]*\))*\)|\[[^\[\]]*\]|\S+)"""
# What one operator governs is one part.
_PART = re.compile(rf"(?:(?<=\s)(?:AND)?NOT\s+)?{_PIECE}(?:\s+OR\s+{_PIECE})*", re.VERBOSE)
# It asks, and says nothing of the subject.
_ASKING = re.compile(
    r"""^(?:(?:has|have|did|does)\ (?:any|some)(?:one|body)(?:\ ever|\ already)?
    (?:\ (?:done|made|built|tried|used|studied|written|worked|looked|thought))?
    |(?:(?:is|are)\ there|i(?:\ am|['’]m)\ looking\ for)(?:\ any|\ a)?\ (?:work|papers?|research))\ """,
    re.VERBOSE | re.IGNORECASE,
)
_NOT = re.compile(r"^(?:AND)?NOT\s+")
_STAR = re.compile(r"[^\W\d_]{3}\*")
# "(the so-called "aha" moment)", a stray quotation mark and "-0.5" are prose.
_PROSE = re.compile(r"""-[\d.]+\W*|\((?!.*(?:\sOR\s|\w:\S)).*\)|[^"“”«»:]*["“”«»][^"“”«»]*""", re.DOTALL)


@dataclass(frozen=True)
class Question:
    prose: str
    typed_rules: list[str]

    @property
    def rules(self) -> Query:
        return parse_query(" ".join(self.typed_rules))


def read_question(text: str) -> Question:
    """In a paragraph only what stands before or after the prose is a rule, as abstracts have quotations too."""
    if len(text.replace("\r\n", "\n")) > LONGEST_QUESTION:
        sentence = f"A question can have up to {LONGEST_QUESTION:,} characters. Its abstract is enough."
        raise Invalid("text_too_long", sentence, field="text", limit=LONGEST_QUESTION)
    parts = [
        _NOT.sub("-", part)
        for part in _PART.findall(without_tex(CLOSEST.sub("", text.replace("\ufeff", ""))))
    ]
    if len(parts) > MAX_WORDS // 2:
        rules = [*takewhile(_is_rule, parts), *takewhile(_is_rule, reversed(parts))]
    else:
        rules = list(filter(_is_rule, parts))
    # A phrase that is demanded also says what the question is about.
    prose = (part for part in parts if part not in rules or not re.match(r"-|(?!ti:|abs:|all:)\w+:", part))
    words = re.sub(r"\b(?:ti|abs|all):|\b(?:OR|AND)\b", "", " ".join(prose))
    return Question(_ASKING.sub("", words.strip()), list(dict.fromkeys(rules)))


def _is_rule(part: str) -> bool:
    looks_so = is_a_search(part) or _STAR.search(part) or part.startswith("-(")
    return bool(
        looks_so and len(part) <= LONGEST_RULE and any(map(str.isalnum, part)) and not _PROSE.fullmatch(part)
    )
