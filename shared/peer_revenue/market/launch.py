"""The words that every market starts with."""

from functools import cache
from pathlib import Path

from pydantic import TypeAdapter

from peer_revenue.market.word import Word


@cache
def launch_words() -> tuple[Word, ...]:
    return TypeAdapter(tuple[Word, ...]).validate_json(Path(__file__).with_name("launch.json").read_bytes())
