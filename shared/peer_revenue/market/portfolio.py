"""What a player has, the movements that change it, what it is worth, and its return under Foresight."""

from collections.abc import Mapping
from decimal import Decimal
from typing import Literal

from peer_revenue.market.quote import FEE, Quote
from peer_revenue.model import Model

STARTING_CASH = 1_000_000
# A short opens at about half the index at which it ends. From here on, it has lost half of its stake.
WARNING_SHARE = Decimal("0.75")
Side = Literal["buy", "sell", "short", "cover"]
MovementKind = Side | Literal["grant", "reserve", "release", "forfeit", "leave"]

WORD_CAP = Decimal("0.2")
RANKED_AFTER = 10
# A short's collateral is about twice the player's own cash in it. One that is sold into a price that a ring has sunk
# has far less, and would be a bet that can win but hardly lose. So it counts as having at least this many times.
LEAST_COLLATERAL = Decimal("1.9")


class Position(Model):
    # Negative for a short.
    shares: int = 0
    collateral: int = 0
    # The player's own cash in it, fees included, against which profit is shown.
    cost: int = 0

    @property
    def ends_at(self) -> Decimal | None:
        """The index at which a short fails."""
        return Decimal(self.collateral) / (-100 * self.shares) if self.shares < 0 else None

    def nears_its_end(self, quote: Quote) -> bool:
        return self.ends_at is not None and quote.index >= WARNING_SHARE * self.ends_at

    def has_failed(self, quote: Quote) -> bool:
        """Only the index can end a short. If the price could, a ring could pump its own debts away."""
        return self.shares < 0 and -self.shares * quote.index * 100 >= self.collateral

    def liquidation_value(self, quote: Quote) -> int:
        """The cash that closing it would bring, after impact and fee. Hype can make a short's negative."""
        if self.has_failed(quote):
            return 0
        value, fee, _ = quote.fill(-self.shares)
        return value - fee if self.shares > 0 else self.collateral - value - fee


class Hold(Model):
    """What a queued order has set aside."""

    ticker: str
    cash: int = 0
    shares: int = 0


class Movement(Model):
    """A change to a portfolio. The five sums of money add up to zero; the house is the other side of the shares."""

    kind: MovementKind
    ticker: str | None = None
    shares: int = 0
    reserved_shares: int = 0
    cash: int = 0
    reserved: int = 0
    collateral: int = 0
    house: int = 0
    fee: int = 0


class Portfolio(Model):
    # Free to spend: cash that queued orders have reserved is in `holds`.
    cash: int = 0
    positions: dict[str, Position] = {}
    holds: dict[str, Hold] = {}
    # Every share traded so far, valued at the index of its day.
    turnover: int = 0

    @property
    def reserved(self) -> int:
        return sum(hold.cash for hold in self.holds.values())

    def position(self, ticker: str) -> Position:
        return self.positions.get(ticker) or Position()

    def reserved_shares(self, ticker: str) -> int:
        return sum(hold.shares for hold in self.holds.values() if hold.ticker == ticker)

    def worth(self, quotes: Mapping[str, Quote]) -> int:
        fetched = sum(
            position.liquidation_value(quotes[ticker]) for ticker, position in self.positions.items()
        )
        return self.cash + self.reserved + fetched

    def apply(self, movement: Movement) -> None:
        self.cash += movement.cash
        if not (movement.ticker and movement.shares):
            return
        old = self.position(movement.ticker)
        shares = old.shares + movement.shares
        grew = abs(shares) > abs(old.shares)
        cost = old.cost - movement.cash if grew else old.cost * shares // old.shares
        if shares:
            collateral = old.collateral + movement.collateral
            self.positions[movement.ticker] = Position(shares=shares, collateral=collateral, cost=cost)
        else:
            del self.positions[movement.ticker]

    def reserve(self, order_id: str, hold: Hold) -> Movement:
        self.holds[order_id] = hold
        return _hold_movement("reserve", hold, 1)

    def release(self, order_id: str) -> Movement:
        return _hold_movement("release", self.holds.pop(order_id), -1)


def _hold_movement(kind: MovementKind, hold: Hold, sign: int) -> Movement:
    cash = sign * hold.cash
    return Movement(
        kind=kind, ticker=hold.ticker, reserved_shares=sign * hold.shares, cash=-cash, reserved=cash
    )


def forfeit(ticker: str, position: Position) -> Movement:
    """The house takes the position over, with its collateral. The hype does not move."""
    return Movement(
        kind="forfeit",
        ticker=ticker,
        shares=-position.shares,
        collateral=-position.collateral,
        house=position.collateral,
    )


def _stakes(portfolio: Portfolio, indexes: Mapping[str, Decimal]) -> dict[str, Decimal]:
    return {
        ticker: 100 * position.shares * indexes[ticker] for ticker, position in portfolio.positions.items()
    }


def capital_of(portfolio: Portfolio, indexes: Mapping[str, Decimal]) -> Decimal:
    """A short that has failed is worth nothing, and no less."""
    held = (
        max(Decimal(0), portfolio.positions[ticker].collateral + stake)
        for ticker, stake in _stakes(portfolio, indexes).items()
    )
    return sum(held, Decimal(portfolio.cash + portfolio.reserved))


def _as_far_as_it_counts(position: Position, index: Decimal) -> Decimal:
    """A short's loss stops at its collateral."""
    if position.shares > 0:
        return index
    collateral = max(Decimal(position.collateral), LEAST_COLLATERAL * position.cost)
    return min(index, collateral / (-100 * position.shares))


def daily_return(
    portfolio: Portfolio,
    before: Mapping[str, Decimal],
    after: Mapping[str, Decimal],
    turnover: int,
    last_capital: int,
) -> Decimal:
    """Foresight over one settlement: the return with everything at the index, so that hype counts for nothing.

    It is on the holdings at the close. `turnover` is what was traded since the last.
    The gain depends only on how capital is spread over words. All words together count for at most the
    capital, so shorts sold into a price that a ring has sunk give no leverage.
    """
    capital = capital_of(portfolio, before)
    if capital <= 0:
        return Decimal(0)
    stakes = _stakes(portfolio, before)
    weights = {
        ticker: max(-WORD_CAP, min(WORD_CAP, stake / capital)) for ticker, stake in stakes.items() if stake
    }
    leverage = max(Decimal(1), sum(map(abs, weights.values()), Decimal(0)))
    reached = {ticker: _as_far_as_it_counts(portfolio.positions[ticker], after[ticker]) for ticker in weights}
    gain = sum(
        (weight * (reached[ticker] / before[ticker] - 1) for ticker, weight in weights.items()), Decimal(0)
    )
    # Selling into a pump swells the capital, which must not thin that sale's fee.
    paid_from = min(capital, Decimal(last_capital)) if last_capital > 0 else capital
    return max(Decimal(-1), gain / leverage - FEE * turnover / paid_from)
