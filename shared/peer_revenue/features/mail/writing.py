"""A mail's words, from the templates beside this file."""

from datetime import date
from functools import lru_cache
from pathlib import Path
from textwrap import fill
from typing import Any

from jinja2 import Environment, FileSystemLoader, StrictUndefined, select_autoescape

from peer_revenue.features.mail.digest import Digest

# Past this, as for someone who confirmed before the first settlement, a first day would only puzzle.
LONGEST_NAMED_SPAN_DAYS = 300

_templates = Environment(
    loader=FileSystemLoader(Path(__file__).with_name("templates")),
    autoescape=select_autoescape(),
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    auto_reload=False,
)


def _day(day: date) -> str:
    return f"{day.day} {day:%B}"


def subject_of(digest: Digest) -> str:
    if digest.since >= digest.until:
        return f"Your papers for {digest.until:%A} {_day(digest.until)}"
    if (digest.until - digest.since).days > LONGEST_NAMED_SPAN_DAYS:
        return f"Your papers up to {_day(digest.until)}"
    return f"Your papers from {_day(digest.since)} to {_day(digest.until)}"


@lru_cache(maxsize=10_000)
def _wrapped(text: str) -> str:
    """Kept, since many readers get the same papers, and this is the slowest part of writing a mail."""
    return fill(
        text, 72, initial_indent="  ", subsequent_indent="  ", break_long_words=False, break_on_hyphens=False
    )


def render(template: str, **context: Any) -> str:
    return _templates.get_template(template).render(context, subject_of=subject_of, wrapped=_wrapped)
