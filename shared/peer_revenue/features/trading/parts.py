"""The chart on a portfolio. The function that knows the player has no templates, so their browser sends its figures."""

from datetime import date
from typing import Annotated

from pydantic import Field

from peer_revenue.model import Model
from peer_revenue.web.api import Body
from peer_revenue.web.charts import DailyValues, draw_histories
from peer_revenue.web.rendering import templates

Day = Annotated[date, Field(ge=date(1991, 1, 1), le=date(2400, 1, 1))]
Worth = Annotated[float, Field(ge=-1e12, le=1e12)]


class Worths(Body):
    worth: dict[Day, Worth] = Field(min_length=1, max_length=1000, repr=False)


class Chart(Model):
    html: str


def worth_chart(body: Worths) -> Chart:
    chart = draw_histories([DailyValues("Worth", {day: round(one, 2) for day, one in body.worth.items()})])
    return Chart(html=templates.get_template("parts/worth.html").render(chart=chart))
