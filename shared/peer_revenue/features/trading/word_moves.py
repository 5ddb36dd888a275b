"""The ledger's movements of shares, regrouped by word. Years of them would not fit in memory, so they go to disk."""

import sqlite3
from collections.abc import Iterator
from typing import NamedTuple


class WordMove(NamedTuple):
    ticker: str
    number: int
    # The last listing in the index at the time, as YYYY-MM-DD.
    day: str
    kind: str
    shares: int
    house: int
    fee: int
    # How it changed the shares held long or short.
    held: int


class WordMoves:
    def __init__(self) -> None:
        # An empty name makes a temporary file, which goes when it is closed.
        self._db = sqlite3.connect("")
        self._db.execute(f"CREATE TABLE moves ({', '.join(WordMove._fields)})")
        self._db.execute("CREATE INDEX in_turn ON moves (ticker, number)")

    def add(self, move: WordMove) -> None:
        self._db.execute(f"INSERT INTO moves VALUES ({', '.join('?' * len(move))})", move)

    def of(self, ticker: str, last: int) -> Iterator[WordMove]:
        query = "SELECT * FROM moves WHERE ticker = ? AND number <= ? ORDER BY number"
        return map(WordMove._make, self._db.execute(query, (ticker, last)))

    def close(self) -> None:
        self._db.close()
