"""A loss by the Lovász local lemma."""

from fractions import Fraction

from hatsolve.check.certificate import Kind, Refutation
from hatsolve.check.chances import chances
from hatsolve.check.claim import Claim, require
from hatsolve.model.features import SIGHT_AND_GUESSES


class LocalLemma(Kind, Refutation, frozen=True, tag="local-lemma"):
    """Every player's chance is small against the largest number of neighbors."""

    allows = SIGHT_AND_GUESSES

    def check(self, claim: Claim) -> None:
        degree = max(1, *map(len, claim.game.neighbors))
        allowed = Fraction(degree, degree + 1) ** degree / (degree + 1)
        require(max(chances(claim.game)) <= allowed, "a player's chance is too large for the local lemma")
