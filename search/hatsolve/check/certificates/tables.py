"""Tables inside a certificate."""

from hatsolve.base.errors import InputError, LimitError
from hatsolve.check.certificate import Kind, Win
from hatsolve.check.claim import Claim, Rejected
from hatsolve.check.elimination import bags_of, score_by_elimination
from hatsolve.check.strategies import check_score, check_strategy
from hatsolve.check.subgames import MONOTONE, Players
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
    order: Players = ()  # On a narrow graph, the hats are summed out in this order, and no deal is played.

    def check(self, claim: Claim) -> None:
        if not self.order:
            check_strategy(claim, fitted(claim.game, self.tables))
            return
        claim.admit("summing out the hats", MONOTONE)
        bags = bags_of(claim.game, self.order)
        tables = fitted(claim.game, self.tables)
        check_score(claim, tables, score_by_elimination(claim.game, tables, bags))
