"""A bound on the chance in Ebert's game."""

from collections import Counter
from collections.abc import Sequence
from fractions import Fraction

from hatsolve.check.certificate import Kind, Refutation
from hatsolve.check.chances import require_below
from hatsolve.check.claim import Claim, require
from hatsolve.model.features import SIGHT_AND_GUESSES, TABLE_RESTRICTIONS, Feature
from hatsolve.model.game import Game
from hatsolve.model.goals import EBERT


def sphere_bound(game: Game) -> Fraction:
    """Every right guess is paid for with wrong ones, and those all fall on lost deals."""
    require(game.goal == EBERT, "the sphere bound is for the goal `ebert`")
    left: Sequence[int] = game.colors
    if game.deals == "proper":
        left = [colors - len(near) for colors, near in zip(game.colors, game.neighbors, strict=True)]
    kinds = Counter(zip(game.guesses, left, strict=True))
    require(all(g < q for g, q in kinds), "the sphere bound needs every guess to risk being wrong")
    odds = sum((count * Fraction(g, q - g) for (g, q), count in kinds.items()), Fraction())
    return odds / (1 + odds)


class Sphere(Kind, Refutation, frozen=True, tag="sphere"):
    """In Ebert's game, the lost deals cannot hold the wrong guesses that so many right ones bring."""

    allows = SIGHT_AND_GUESSES | Feature.PROPER_DEALS | Feature.EBERT_GOAL | TABLE_RESTRICTIONS

    def check(self, claim: Claim) -> None:
        require_below(claim, sphere_bound(claim.game))
