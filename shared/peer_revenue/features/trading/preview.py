"""What a player may do in a word, and what an order would do, by the rules that will judge the order."""

from contextlib import suppress
from typing import get_args

from peer_revenue.accounts.account import Account
from peer_revenue.errors import Refusal, Rejected
from peer_revenue.features.trading.trading import check_active, check_queue_room
from peer_revenue.market.portfolio import STARTING_CASH, Portfolio, Side
from peer_revenue.market.trade import OPENING_SIDES, Terms, Trade, check_priced, check_word, movement, price
from peer_revenue.papers.stocks import Stock


def newcomer() -> Account:
    """The account that someone would have on signing up."""
    return Account(id="", handle="", portfolio=Portfolio(cash=STARTING_CASH))


def why_not_open(stock: Stock) -> Refusal | None:
    """Why nobody can open a position in the word, if that is so."""
    terms = Terms(ticker=stock.ticker, side="buy")
    try:
        check_priced(terms, stock.quote)
        check_word(terms, stock.quote, halted=stock.halted)
    except Rejected as refusal:
        return refusal
    return None


def allowed_sides(stock: Stock, portfolio: Portfolio) -> list[Side]:
    held, can_open = portfolio.position(stock.ticker).shares, not why_not_open(stock)
    allowed = {
        "buy": can_open and held >= 0,
        "sell": held > 0,
        "short": can_open and held <= 0,
        "cover": held < 0,
    }
    return [side for side in get_args(Side) if allowed[side]]


def obstacle(trade: Trade, stock: Stock, account: Account, *, is_open: bool) -> Refusal | None:
    """Why this account's order would be refused. Short of cash, its figures add the shares `affordable`."""
    try:
        check_active(account)
        if not is_open:
            check_queue_room(account)
        movement(trade, account.portfolio, stock.quote, halted=stock.halted)
    except Refusal as refusal:
        if refusal.code == "insufficient_cash" and trade.terms.side in OPENING_SIDES:
            everything = Terms(ticker=stock.ticker, side=trade.terms.side, amount=account.portfolio.cash)
            with suppress(Rejected):
                refusal.figures["affordable"] = price(everything, stock.quote).shares
        return refusal
    return None
