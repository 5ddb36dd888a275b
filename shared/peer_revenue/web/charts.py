"""Where the lines, bands and labels of every chart go. templates/parts/chart.html draws them, with no script.

A curve is a share of papers, with its margin of chance. A history is any figure after each listing.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import date, timedelta
from itertools import dropwhile, groupby, pairwise
from math import ceil, floor, log10, sqrt
from typing import NamedTuple, Protocol

from peer_revenue.web.formats import figure

# Standard deviations on each side of a share: a 95% interval.
Z = 1.96
# A part period with less than this of the fullest period's papers is too thin to begin a curve with.
THIN = 0.05
MOST_DOTS = 40
# In days, between neighbouring periods. Listings skip weekends and holidays.
LONGEST_STEP = {"day": 6, "week": 7, "month": 31, "year": 366}
# As many dates as fit along a phone's screen.
MOST_DATES = 5


class PeriodCount(Protocol):
    @property
    def period(self) -> date: ...
    @property
    def papers(self) -> int: ...
    @property
    def total(self) -> int: ...
    @property
    def partial(self) -> bool: ...


class Series(NamedTuple):
    label: str
    points: Sequence[PeriodCount]


class OpeningStep(NamedTuple):
    """Where a new word opened: its line runs to `before` on that day, breaks, and goes on from the day's value."""

    day: date
    before: float
    label: str
    note: str


class DailyValues(NamedTuple):
    label: str
    values: Mapping[date, float]
    dashed: bool = False
    step: OpeningStep | None = None


class Dot(NamedTuple):
    x: float
    y: float
    partial: bool


class Line(NamedTuple):
    label: str
    # SVG paths. On a curve, `dashed` leads to and from part periods.
    solid: str
    dashed: str
    dots: list[Dot]
    band: str = ""
    step: OpeningStep | None = None


@dataclass
class Drawing:
    by: str
    days: list[date]
    # For each of them, its figures in words.
    readings: list[str]
    # The round figures on the upright axis, from its foot to its top.
    levels: list[float]
    is_log: bool = False
    # In percent by default, for a plot that CSS stretches.
    width: float = 100
    height: float = 100
    lines: list[Line] = field(default_factory=list)

    def x(self, day: date) -> float:
        span = self.days[-1] - self.days[0]
        return round(self.width * ((day - self.days[0]) / span if span else 0.5), 2)

    def y(self, value: float) -> float:
        low, high, at = map(log10 if self.is_log else float, (self.levels[0], self.levels[-1], value))
        return round(self.height * (1 - min((at - low) / (high - low), 1)), 2)

    def path(self, spots: Sequence[tuple[date, float]]) -> str:
        return "M" + "L".join(f"{self.x(day):g} {self.y(value):g}" for day, value in spots)

    @property
    def across(self) -> list[tuple[float, str]]:
        """The place and label of each level."""
        return [(self.y(level), f"{level:,.10g}") for level in self.levels]

    @property
    def dates(self) -> list[tuple[float, str]]:
        return [(self.x(day), label) for day, label in axis_dates(self.days[0], self.days[-1], self.by)]

    @property
    def columns(self) -> Iterator[tuple[float, float, str]]:
        """Each day's strip of the plot: its left edge, its width and its reading."""
        edges = [0, *((self.x(left) + self.x(right)) / 2 for left, right in pairwise(self.days)), self.width]
        for (left, right), reading in zip(pairwise(edges), self.readings, strict=True):
            yield round(left, 2), round(right - left, 2), reading

    @property
    def has_part_periods(self) -> bool:
        return any(dot.partial for dot in self.lines[0].dots)


def share(point: PeriodCount) -> float:
    return 1000 * point.papers / point.total


def chance(point: PeriodCount) -> tuple[float, float]:
    """Wilson's interval, in papers per 1,000. Unlike the usual one, it holds for counts near zero."""
    papers, total = point.papers, point.total
    middle, spread = papers + Z**2 / 2, Z * sqrt(papers * (total - papers) / total + Z**2 / 4)
    return max(0, 1000 * (middle - spread) / (total + Z**2)), 1000 * (middle + spread) / (total + Z**2)


def draw(series: Sequence[Series], by: str, width: float = 100, height: float = 100) -> Drawing | None:
    """Curves, which all have the same periods."""
    if not (series and series[0].points):
        return None
    thin = THIN * max(point.total for point in series[0].points)
    shown = [
        list(dropwhile(lambda point: point.partial and point.total < thin, one.points)) for one in series
    ]
    sound = [point for points in shown for point in points if point.total >= thin]
    # A small period's band may run off the top, and no share does.
    top = min(max(chance(point)[1] for point in sound), 1.3 * max(map(share, sound)) or 1000, 1000)
    readings = [_in_words(points, by) for points in zip(*shown, strict=True)]
    drawing = Drawing(
        by, [point.period for point in shown[0]], readings, _levels(0, top), False, width, height
    )
    drawing.lines = [_curve(drawing, one.label, points) for one, points in zip(series, shown, strict=True)]
    return drawing


def _curve(drawing: Drawing, label: str, points: Sequence[PeriodCount]) -> Line:
    solid: list[str] = []
    dashed: list[str] = []
    band, dots = [], []
    for run in _unbroken(points, drawing.by):
        for left, right in pairwise(run):
            stroke = drawing.path([(left.period, share(left)), (right.period, share(right))])
            (dashed if left.partial or right.partial else solid).append(stroke)
        lows, highs = ([(point.period, chance(point)[end]) for point in run] for end in (0, 1))
        band.append(drawing.path(highs + lows[::-1]) + "Z")
        dots += [
            Dot(drawing.x(point.period), drawing.y(share(point)), point.partial)
            for point in run
            if point.partial or len(run) == 1 or len(points) <= MOST_DOTS
        ]
    return Line(label, "".join(solid), "".join(dashed), dots, "".join(band))


def _unbroken(points: Sequence[PeriodCount], by: str) -> Iterator[Sequence[PeriodCount]]:
    """No line crosses a stretch for which no papers are held."""
    steps = enumerate(pairwise(point.period for point in points), 1)
    breaks = [position for position, (left, right) in steps if (right - left).days > LONGEST_STEP[by]]
    return (points[start:end] for start, end in pairwise([0, *breaks, len(points)]))


def _in_words(points: Sequence[PeriodCount], by: str) -> str:
    first = points[0]
    counts = ", ".join(f"{point.papers:,}" for point in points)
    rate = f", or {share(first):,.1f} per 1,000" if len(points) == 1 else ""
    return f"{period_name(first.period, by)}{' (in part)' * first.partial}: {counts} of {first.total:,} papers{rate}"


def draw_histories(histories: Sequence[DailyValues], *, is_log: bool = False) -> Drawing | None:
    if not (days := sorted({day for one in histories for day in one.values})):
        return None
    values = [value for one in histories for value in one.values.values()]
    values += [one.step.before for one in histories if one.step]
    # A log scale has no place for zero.
    values = [value for value in values if value or not is_log] or [1]
    levels = (_log_levels if is_log else _levels)(min(values), max(values))
    # chart.js takes these apart again, for the key.
    readings = [
        " · ".join([period_name(day, "day"), *(figure(one.values.get(day)) for one in histories)])
        for day in days
    ]
    drawing = Drawing("day", days, readings, levels, is_log)
    drawing.lines = [_history(drawing, one) for one in histories]
    return drawing


def _history(drawing: Drawing, history: DailyValues) -> Line:
    spots = [(day, history.values.get(day)) for day in drawing.days]
    if step := history.step:
        opened = drawing.days.index(step.day)
        spots[opened:opened] = [(step.day, step.before), (step.day, None)]
    groups = groupby(spots, lambda spot: spot[1] is not None and (spot[1] > 0 or not drawing.is_log))
    runs = [[(day, value or 0) for day, value in run] for is_drawn, run in groups if is_drawn]
    # A lone value makes no line, and an opening is marked.
    dotted = [run[0] for run in runs if len(run) == 1 or (step and run[0][0] == step.day)]
    dots = [Dot(drawing.x(day), drawing.y(value), False) for day, value in dotted]
    path = "".join(map(drawing.path, runs))
    solid, dashed = ("", path) if history.dashed else (path, "")
    return Line(history.label, solid, dashed, dots, step=step)


def _levels(low: float, high: float) -> list[float]:
    """Round figures, evenly apart, that take in both."""
    if low == high:
        low, high = max(low - 1, min(low, 0)), high + 1
    power = 10.0 ** floor(log10((high - low) / 4))
    step = next(power * times for times in (1, 2, 5, 10, 20) if 4 * power * times >= high - low)
    return [step * n for n in range(floor(low / step), ceil(high / step) + 1)]


def _log_levels(low: float, high: float) -> list[float]:
    powers = range(floor(log10(low)) - 1, floor(log10(high)) + 2)
    levels = [digit * 10.0**power for power in powers for digit in (1, 2, 5)]
    foot, top = max(one for one in levels if one < low), min(one for one in levels if one > high)
    return [level for level in levels if foot <= level <= top]


def period_name(first_day: date, by: str) -> str:
    if by == "year":
        return str(first_day.year)
    if by == "month":
        return f"{first_day:%B %Y}"
    return f"{'Week of ' * (by == 'week')}{first_day.day} {first_day:%b %Y}"


def axis_dates(first: date, last: date, by: str) -> list[tuple[date, str]]:
    """Round dates from `first` to `last`, with their labels."""
    if by in ("day", "week") and (last - first).days < 70:
        step = 7 if by == "week" or (last - first).days > MOST_DATES else 1
        step *= (last - first).days // (step * MOST_DATES) + 1
        days = [first + timedelta(n) for n in range(0, (last - first).days + 1, step)]
        return [(day, f"{day.day} {day:%b}") for day in days]
    months = range(12 * first.year + first.month - (first.day == 1), 12 * last.year + last.month)
    steps = [step for step in (1, 2, 3, 6, 12, 24, 60, 120, 1200) if by != "year" or step >= 12]
    step = next(step for step in steps if sum(month % step == 0 for month in months) <= MOST_DATES)
    days = [date(month // 12, month % 12 + 1, 1) for month in months if month % step == 0]
    if step >= 12:
        return [(day, str(day.year)) for day in days]
    return [(day, f"{day:%b %Y}" if day.month == 1 or day == days[0] else f"{day:%b}") for day in days]
