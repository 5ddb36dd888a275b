from datetime import date, timedelta
from typing import NamedTuple

import pytest
from hypothesis import given
from hypothesis import strategies as st

from peer_revenue.web.charts import (
    MOST_DATES,
    DailyValues,
    OpeningStep,
    Series,
    axis_dates,
    chance,
    draw,
    draw_histories,
)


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
    assert [label for _, label in drawing.across] == ["0", "10", "20", "30", "40"]
    assert drawing.lines[0].solid == "M0 75L100 25"
    assert drawing.readings[1] == "February 2025: 300 of 10,000 papers, or 30.0 per 1,000"


def test_a_part_period_is_marked_and_a_gap_is_not_bridged():
    (line,) = drawn((1, 100), (1, 100), None, (1, 100), (1, 50, True)).lines
    assert (line.solid.count("M"), line.dashed.count("M"), line.band.count("M")) == (1, 1, 2)
    assert [dot.partial for dot in line.dots] == [False, False, False, True]


def test_stray_old_papers_neither_start_the_curve_nor_set_its_scale():
    drawing = drawn((1, 2, True), (100, 10_000), (300, 10_000), (3, 3, True))
    assert (drawing.days[0], drawing.across[-1][1]) == (date(2025, 2, 1), "40")


@given(
    st.lists(st.tuples(st.integers(0, 10**6), st.integers(1, 10**6), st.booleans()), min_size=1, max_size=12)
)
def test_any_counts_stay_inside_the_plot(counts):
    drawing = drawn(*((min(papers, total), total, partial) for papers, total, partial in counts))
    assert all(0 <= dot.x <= 100 and 0 <= dot.y <= 100 for dot in drawing.lines[0].dots)
    assert 2 <= len(drawing.levels) <= 5


@given(st.dates(date(1991, 1, 1), date(2030, 1, 1)), st.integers(0, 400) | st.integers(0, 15_000))
def test_an_axis_has_a_few_dates_within_its_span(first, days):
    last = first + timedelta(days)
    ticks = [day for day, _ in axis_dates(first, last, "day")]
    assert 1 <= len(ticks) <= MOST_DATES
    assert first <= ticks[0] <= ticks[-1] <= last


def daily(*values):
    return {date(2025, 9, n): value for n, value in enumerate(values, 1) if value is not None}


def test_a_history_fills_a_round_axis_and_is_read_day_by_day():
    drawing = draw_histories(
        [DailyValues("a", daily(10_050, 10_400, 10_200)), DailyValues("b", daily(None, 10_100, 10_100), True)]
    )
    assert [label for _, label in drawing.across] == ["10,000", "10,100", "10,200", "10,300", "10,400"]
    assert [(line.solid, line.dashed) for line in drawing.lines] == [
        ("M0 87.5L50 0L100 50", ""),
        ("", "M50 75L100 75"),
    ]
    assert drawing.readings[0] == "1 Sep 2025 · 10,050.00 · –"


def test_a_history_breaks_at_its_step_and_has_a_dot_where_it_opened():
    (line,) = draw_histories(
        [DailyValues("a", daily(0, 4, 3), step=OpeningStep(date(2025, 9, 2), 1, "", ""))]
    ).lines
    assert (line.solid, line.dots) == ("M0 100L50 75M50 0L100 25", [(50, 0, False)])


def test_a_log_scale_makes_equal_ratios_equal_steps_and_leaves_a_gap_for_zero():
    drawing = draw_histories([DailyValues("a", daily(1.5, 15, 150, 0, 150))], is_log=True)
    assert drawing.levels == [1, 2, 5, 10, 20, 50, 100, 200]
    assert drawing.lines[0].solid == "M0 92.35L25 48.89L50 5.43M100 5.43"


@given(st.lists(st.integers(0, 10**9), min_size=1, max_size=9), st.booleans())
def test_any_history_stays_inside_the_plot(values, is_log):
    drawing = draw_histories([DailyValues("a", daily(*(value / 10**4 for value in values)))], is_log=is_log)
    assert all(0 <= drawing.y(value / 10**4) <= 100 for value in values if value)
    assert drawing.levels[0] >= 0
    assert drawing.levels[-1] >= max(values) / 10**4 - 1e-9
    assert len({label for _, label in drawing.across}) == len(drawing.levels) >= 2


def test_a_portfolios_chart_is_drawn_from_the_figures_sent(world):
    def chart(worth):
        return world.api("POST", "/portfolio/chart", {"worth": worth})

    assert "2 Sep 2025 · 9,950.25" in chart({"2025-09-01": "10000.00", "2025-09-02": "9950.25"}).json["html"]
    for worth in ({}, {"2025-09-01": "NaN"}, {"0001-01-01": "1", "9999-01-01": "2"}):
        assert chart(worth).json["code"] == "invalid_request"
