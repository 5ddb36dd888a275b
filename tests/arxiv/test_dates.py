from datetime import date

import pytest

from peer_revenue.arxiv.ids import id_month
from peer_revenue.arxiv.schedule import read_day


@pytest.mark.parametrize(
    "text",
    [
        *("2025-10-31", " 20251031", "2025/10/31", "2025.10.31", "31 Oct 2025", "31-OCT-2025", "31/10/2025"),
        *("10/31/2025", "October 31st, 2025", "Friday 31 October 2025", "Fri, 31 Oct 2025 00:00:00 -0400"),
        *("2025-10-31T00:00:00.000Z", "2025-10-31 00:00:00"),
    ],
)
def test_a_date_that_can_mean_one_day_is_read(text):
    assert read_day(text) == date(2025, 10, 31)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("03/04/2025", "could be 2025-03-04 or 2025-04-03"),
        ("Thu, 31 Oct 2025", "is a Friday"),
        ("2025-10-30T20:00:00-04:00", "not a date"),
        ("31/10/25", "not a date"),
        ("2025-02-30", "not a date"),
    ],
)
def test_any_other_is_refused_with_the_cause(text, cause):
    with pytest.raises(ValueError, match=cause):
        read_day(text)


def test_an_id_names_its_month():
    months = [
        id_month(one) for one in ("1706.03762", "0704.0001", "hep-th/9108001", "math/0309136", "2513.00001")
    ]
    assert months == [date(2017, 6, 1), date(2007, 4, 1), date(1991, 8, 1), date(2003, 9, 1), None]
