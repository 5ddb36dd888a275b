"""What a word is, and the words that every market starts with."""

from functools import cache
from pathlib import Path

from pydantic import TypeAdapter

from peer_revenue.model import Model

FIELDS = {
    "ai": "AI",
    "computing": "Computing",
    "physics": "Physics",
    "astronomy": "Astronomy",
    "maths": "Maths",
    "statistics": "Statistics",
    "biology": "Biology",
    "economics": "Economics",
    "habits": "Academia’s habits",
}


class Word(Model, frozen=True):
    ticker: str
    name: str
    forms: tuple[str, ...]
    field: str
    # An acronym (two or more capitals in one run of letters) asks for its capitals, so that RAG is not a
    # rag. A word whose acronyms cannot be mistaken for anything else, such as LLM, waives that.
    any_case: bool = False


@cache
def launch_words() -> tuple[Word, ...]:
    return TypeAdapter(tuple[Word, ...]).validate_json(Path(__file__).with_name("launch.json").read_bytes())
