"""A loss under a restriction, because the game is lost without it."""

from dataclasses import replace

from hatsolve.check.certificate import Kind, Premise, Refutation
from hatsolve.check.claim import Claim
from hatsolve.model.features import CHANCE_GOALS, GUARANTEES, TABLE_RESTRICTIONS
from hatsolve.model.restrictions import RULE_RESTRICTIONS


class Unrestricted(Kind, Refutation, frozen=True, tag="unrestricted"):
    """No strategy at all does so well:"""

    allows = GUARANTEES | CHANCE_GOALS | TABLE_RESTRICTIONS | RULE_RESTRICTIONS

    loss: Refutation

    def premises(self, claim: Claim) -> list[Premise]:
        return [(replace(claim, restrictions=()), self.loss)]
