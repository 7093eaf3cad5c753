"""Tables inside a certificate."""

from hatsolve.base.errors import InputError, LimitError
from hatsolve.check.certificate import Kind, Win
from hatsolve.check.claim import Claim, Rejected
from hatsolve.check.strategies import check_strategy
from hatsolve.model.features import GUARANTEES
from hatsolve.model.game import Game
from hatsolve.model.strategy import Tables

Rows = list[list[int | tuple[int, ...] | None]]


def fitted(game: Game, rows: Rows) -> Tables:
    try:
        return Tables(game, rows)
    except LimitError:
        raise
    except InputError as error:
        raise Rejected(f"the certificate's tables do not fit: {error}") from None


class Lookup(Kind, Win, frozen=True, tag="tables"):
    """Tables, as a leaf of a larger certificate."""

    allows = GUARANTEES

    tables: Rows

    def check(self, claim: Claim) -> None:
        check_strategy(claim, fitted(claim.game, self.tables))
