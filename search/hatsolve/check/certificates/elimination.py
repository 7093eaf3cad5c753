"""Tables on a narrow graph."""

from hatsolve.check.certificate import Kind, Win
from hatsolve.check.certificates.tables import Rows, fitted
from hatsolve.check.claim import Claim
from hatsolve.check.elimination import bags_of, score_by_elimination
from hatsolve.check.strategies import check_score
from hatsolve.check.subgames import MONOTONE, Players


class Elimination(Kind, Win, frozen=True, tag="elimination"):
    """Tables, and an order in which to sum out the hats."""

    allows = MONOTONE

    order: Players
    tables: Rows

    def check(self, claim: Claim) -> None:
        bags = bags_of(claim.game, self.order)
        tables = fitted(claim.game, self.tables)
        check_score(claim, tables, score_by_elimination(claim.game, tables, bags))
