import random

import pytest

from peer_revenue.features.discovery.rules import opening
from peer_revenue.features.trends.census import measure
from peer_revenue.features.trends.nightly import MIN_STRENGTH
from peer_revenue.market.bursts import Share, surprise

TOTALS = [1000] * 60


def test_surprise_is_the_g_statistic():
    # 2·(30·ln(30/20) + 70·ln(70/80) + 10·ln(10/20) + 90·ln(90/80))
    assert surprise(Share(30, 100), Share(10, 100)) == pytest.approx(12.972, abs=0.001)
    assert surprise(Share(0, 0), Share(0, 100)) == 0


def test_a_steady_word_opens_at_its_rate():
    assert opening.latest_rate([4] * 60, TOTALS) == pytest.approx(4)
    assert opening.forecast([4] * 60, TOTALS) == pytest.approx(4)


def test_a_sure_burst_opens_at_its_new_rate_and_a_doubtful_one_nearer_its_old():
    assert opening.forecast([9] * 20 + [1] * 40, TOTALS) == pytest.approx(9)
    assert 1 < opening.forecast([2] * 20 + [1] * 40, TOTALS) < 1.5


def test_forecasts_that_proved_low_raise_the_next_within_a_limit():
    assert opening.corrected(3, []) == 3
    assert 3 < opening.corrected(3, [(1.5, 20)]) < opening.corrected(3, [(1.5, 20)] * 10) < 4.5
    assert opening.corrected(3, [(40, 20)]) == 6
    assert opening.corrected(0.6, [(0.1, 20)] * 10) == opening.LOWEST


def test_a_lasting_move_is_a_trend_and_one_busy_day_is_not():
    totals = [100] * 60
    assert measure([10] * 20 + [5] * 40, totals, 20).strength > MIN_STRENGTH
    assert measure([5] * 20 + [10] * 40, totals, 20).strength < -MIN_STRENGTH
    assert 0 < measure([100] + [5] * 59, totals, 20).strength < MIN_STRENGTH


def test_chance_is_seldom_a_trend():
    rng = random.Random(1)

    def strength():
        return measure(
            [sum(rng.random() < 0.05 for _ in range(100)) for _ in range(60)], [100] * 60, 20
        ).strength

    assert sum(abs(strength()) >= MIN_STRENGTH for _ in range(300)) <= 1


def test_a_proposed_word_opens_near_its_usual_rate_unless_it_has_surely_moved():
    assert opening.for_proposal([4] * 60, TOTALS) == pytest.approx(4)
    assert opening.for_proposal([0] * 60, TOTALS) == 0
    # One lucky week, one unlucky week, and a tenfold rise.
    assert opening.for_proposal([3] * 5 + [1] * 55, TOTALS) < 1.4
    assert opening.for_proposal([0] * 5 + [2] * 55, TOTALS) > 1.7
    assert opening.for_proposal([10] * 20 + [1] * 40, TOTALS) > 8.5
