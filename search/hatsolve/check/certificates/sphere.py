"""A bound on a chance, by weighing right guesses against wrong ones."""

from collections import Counter
from fractions import Fraction

from hatsolve.check.certificate import Kind, Refutation
from hatsolve.check.chances import Aim, best_chances, require_below
from hatsolve.check.claim import Claim, require
from hatsolve.model.features import SIGHT_AND_GUESSES, TABLE_RESTRICTIONS, Feature
from hatsolve.model.game import Game
from hatsolve.model.goals import FROM_PARTS


def sphere_bound(game: Game) -> Fraction:
    """Every right guess is paid for with wrong ones, and few of those fall on won deals."""
    aim = Aim.of(game)
    if game.deals == "proper":
        require(not game.weights and not game.answers, "with proper deals, the sphere bound needs plain hats")
        left = (colors - len(near) for colors, near in zip(game.colors, game.neighbors, strict=True))
        kinds = Counter(zip(game.guesses, left, strict=True))
        chances = Counter[Fraction]()
        for (guesses, colors), count in kinds.items():
            chances[Fraction(guesses, max(guesses, colors))] += count
    else:
        chances = Counter(best_chances(game))
    require(max(chances) < 1, "the sphere bound needs every guess to risk being wrong")
    odds, excused, spare = Fraction(), Fraction(), aim.most_wrong
    for chance, count in sorted(chances.items(), reverse=True):
        odds += count * chance / (1 - chance)
        excused += min(count, spare) * chance / (1 - chance)
        spare = max(0, spare - count)
    return odds / (odds + aim.right[0] - excused) if aim.right[0] > excused else Fraction(1)


class Sphere(Kind, Refutation, frozen=True, tag="sphere"):
    """The lost deals cannot hold the wrong guesses that so many right ones bring."""

    allows = (
        (SIGHT_AND_GUESSES | Feature.PROPER_DEALS | Feature.WEIGHTS | Feature.SETS_AS_ANSWERS)
        | (Feature.EBERT_GOAL | FROM_PARTS | Feature.OTHER_DEMAND)
        | TABLE_RESTRICTIONS
    )

    def check(self, claim: Claim) -> None:
        require_below(claim, sphere_bound(claim.game))
