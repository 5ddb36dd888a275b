"""Where the lines, bands and labels of a curve go. templates/parts/curve.html draws them, with no script."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from datetime import date
from itertools import dropwhile, pairwise
from math import floor, log10, sqrt
from typing import NamedTuple, Protocol

from peer_revenue.web.periods import LONGEST_STEP, axis_dates, period_name

# Standard deviations on each side of a share: a 95% interval.
Z = 1.96
# A part period with less than this of the fullest period's papers is too thin to begin a curve with.
THIN = 0.05
MOST_DOTS = 40


class Counted(Protocol):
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
    points: Sequence[Counted]


class Dot(NamedTuple):
    x: float
    y: float
    partial: bool


class Line(NamedTuple):
    label: str
    # SVG paths. `dashed` leads to and from part periods.
    solid: str
    dashed: str
    band: str
    dots: list[Dot]


class Tick(NamedTuple):
    at: float
    label: str


class Column(NamedTuple):
    """One period's strip of the plot, and its counts in words."""

    x: float
    width: float
    text: str


@dataclass(frozen=True)
class Drawing:
    by: str
    width: float
    height: float
    lines: list[Line]
    shares: list[Tick]
    dates: list[Tick]
    columns: list[Column]
    first: date
    last: date
    has_part_periods: bool


def share(point: Counted) -> float:
    return 1000 * point.papers / point.total


def chance(point: Counted) -> tuple[float, float]:
    """Wilson's interval, in papers per 1,000. Unlike the usual one, it holds for counts near zero."""
    papers, total = point.papers, point.total
    middle, spread = papers + Z**2 / 2, Z * sqrt(papers * (total - papers) / total + Z**2 / 4)
    return max(0, 1000 * (middle - spread) / (total + Z**2)), 1000 * (middle + spread) / (total + Z**2)


def draw(series: Sequence[Series], by: str, width: float = 100, height: float = 100) -> Drawing | None:
    """Every series has the same periods. The default size is in percent, for a plot that CSS stretches."""
    if not (series and series[0].points):
        return None
    thin = THIN * max(point.total for point in series[0].points)
    shown = [
        list(dropwhile(lambda point: point.partial and point.total < thin, one.points)) for one in series
    ]
    periods = [point.period for point in shown[0]]
    first, span = periods[0], (periods[-1] - periods[0]).days
    top, step = _scale([point for points in shown for point in points if point.total >= thin])

    def x(day: date) -> float:
        return round(width * ((day - first).days / span if span else 0.5), 2)

    def y(value: float) -> float:
        return round(height * (1 - min(value / top, 1)), 2)

    edges = [0, *((x(left) + x(right)) / 2 for left, right in pairwise(periods)), width]
    return Drawing(
        by=by,
        width=width,
        height=height,
        lines=[_line(one.label, points, by, x, y) for one, points in zip(series, shown, strict=True)],
        shares=[Tick(y(step * n), f"{step * n:,g}") for n in range(round(top / step) + 1)],
        dates=[Tick(x(day), label) for day, label in axis_dates(first, periods[-1], by)],
        columns=[
            Column(round(left, 2), round(right - left, 2), _in_words(points, by))
            for (left, right), *points in zip(pairwise(edges), *shown, strict=True)
        ],
        first=first,
        last=periods[-1],
        has_part_periods=any(point.partial for point in shown[0]),
    )


def _scale(points: Sequence[Counted]) -> tuple[float, float]:
    """The top of the axis, and a round step. A small period's band may run off it, and no share does."""
    highest = max(map(share, points))
    wanted = min(max(chance(point)[1] for point in points), 1.3 * highest or 1000, 1000)
    power = 10.0 ** floor(log10(wanted / 4))
    step = next(power * times for times in (1, 2, 5, 10) if 4 * power * times >= wanted)
    return step * -(-wanted // step), step


def _line(
    label: str, points: Sequence[Counted], by: str, x: Callable[[date], float], y: Callable[[float], float]
) -> Line:
    solid: list[str] = []
    dashed: list[str] = []
    band, dots = [], []
    for run in _unbroken(points, by):
        spots = [f"{x(point.period):g} {y(share(point)):g}" for point in run]
        for (left, start), (right, end) in pairwise(zip(run, spots, strict=True)):
            (dashed if left.partial or right.partial else solid).append(f"M{start}L{end}")
        bounds = [(x(point.period), *map(y, chance(point))) for point in run]
        outline = [(at, high) for at, _, high in bounds] + [(at, low) for at, low, _ in reversed(bounds)]
        band.append("M" + "L".join(f"{at:g} {level:g}" for at, level in outline) + "Z")
        dots += [
            Dot(x(point.period), y(share(point)), point.partial)
            for point in run
            if point.partial or len(run) == 1 or len(points) <= MOST_DOTS
        ]
    return Line(label, "".join(solid), "".join(dashed), "".join(band), dots)


def _unbroken(points: Sequence[Counted], by: str) -> Iterator[Sequence[Counted]]:
    """No line crosses a stretch for which no papers are held."""
    steps = enumerate(pairwise(point.period for point in points), 1)
    breaks = [position for position, (left, right) in steps if (right - left).days > LONGEST_STEP[by]]
    return (points[start:end] for start, end in pairwise([0, *breaks, len(points)]))


def _in_words(points: Sequence[Counted], by: str) -> str:
    first = points[0]
    counts = ", ".join(f"{point.papers:,}" for point in points)
    rate = f", or {share(first):,.1f} per 1,000" if len(points) == 1 else ""
    return f"{period_name(first.period, by)}{' (in part)' * first.partial}: {counts} of {first.total:,} papers{rate}"
