"""The lines that static/js/chart.js draws."""

from collections.abc import Sequence
from typing import NotRequired, TypedDict

from peer_revenue.papers.stocks import HistoryPoint
from peer_revenue.web.formats import figure, full_date

OpeningStep = TypedDict("OpeningStep", {"day": str, "from": float, "label": str, "note": str})


class ChartLine(TypedDict):
    label: str
    # By day.
    values: dict[str, float]
    dashed: NotRequired[bool]
    step: NotRequired[OpeningStep]


def index_line(label: str, points: Sequence[HistoryPoint]) -> ChartLine:
    values = {str(point.day): float(point.index) for point in points if point.index is not None}
    line = ChartLine(label=label, values=values)
    for point in points:
        if point.stepped_from is not None:
            line["step"] = {
                "day": str(point.day),
                "from": float(point.stepped_from),
                "label": f"${point.ticker} added",
                "note": f"${point.ticker} was added on {full_date(point.day)}. Its papers gave "
                f"{figure(point.stepped_from)}, and it opened at an estimate of {figure(point.index)}.",
            }
    return line


def price_line(points: Sequence[HistoryPoint]) -> ChartLine:
    """Dashed, so that the index shows through while there is no hype."""
    values = {str(point.day): float(point.price) for point in points if point.price is not None}
    return ChartLine(label="Reopening price", values=values, dashed=True)
