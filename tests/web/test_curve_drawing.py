from datetime import date, timedelta
from typing import NamedTuple

import pytest
from hypothesis import given
from hypothesis import strategies as st

from peer_revenue.web.curve_drawing import Series, chance, draw
from peer_revenue.web.periods import MOST_DATES, axis_dates


class Point(NamedTuple):
    period: date
    papers: int
    total: int
    partial: bool = False


def months(*counts):
    return [Point(date(2025, n, 1), *count) for n, count in enumerate(counts, 1) if count]


def drawn(*counts):
    return draw([Series("a", months(*counts))], "month")


def test_the_band_is_wilsons_interval():
    assert chance(Point(date.min, 10, 100)) == pytest.approx((55.2, 174.4), abs=0.1)
    assert chance(Point(date.min, 0, 100)) == pytest.approx((0, 37.0), abs=0.1)


def test_a_share_is_drawn_against_a_round_axis_from_zero():
    drawing = drawn((100, 10_000), (300, 10_000))
    assert [tick.label for tick in drawing.shares] == ["0", "10", "20", "30", "40"]
    assert drawing.lines[0].solid == "M0 75L100 25"
    assert drawing.columns[1].text == "February 2025: 300 of 10,000 papers, or 30.0 per 1,000"


def test_a_part_period_is_marked_and_a_gap_is_not_bridged():
    (line,) = drawn((1, 100), (1, 100), None, (1, 100), (1, 50, True)).lines
    assert (line.solid.count("M"), line.dashed.count("M"), line.band.count("M")) == (1, 1, 2)
    assert [dot.partial for dot in line.dots] == [False, False, False, True]


def test_stray_old_papers_neither_start_the_curve_nor_set_its_scale():
    drawing = drawn((1, 2, True), (100, 10_000), (300, 10_000), (3, 3, True))
    assert (drawing.first, drawing.shares[-1].label) == (date(2025, 2, 1), "40")


@given(
    st.lists(st.tuples(st.integers(0, 10**6), st.integers(1, 10**6), st.booleans()), min_size=1, max_size=12)
)
def test_any_counts_stay_inside_the_plot(counts):
    drawing = drawn(*((min(papers, total), total, partial) for papers, total, partial in counts))
    assert all(0 <= dot.x <= 100 and 0 <= dot.y <= 100 for dot in drawing.lines[0].dots)
    assert 2 <= len(drawing.shares) <= 5


@given(st.dates(date(1991, 1, 1), date(2030, 1, 1)), st.integers(0, 400) | st.integers(0, 15_000))
def test_an_axis_has_a_few_dates_within_its_span(first, days):
    last = first + timedelta(days)
    ticks = [day for day, _ in axis_dates(first, last, "day")]
    assert 1 <= len(ticks) <= MOST_DATES
    assert first <= ticks[0] <= ticks[-1] <= last
