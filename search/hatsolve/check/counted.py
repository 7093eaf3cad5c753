"""What the certificates for `using counts` share. They go through the tallies, and not through the deals."""

import math

from hatsolve.base import limits
from hatsolve.check.claim import Claim, require
from hatsolve.model.features import CHANCE_GOALS, Feature
from hatsolve.model.game import Game
from hatsolve.model.restrictions import Using

COUNTED = Feature.OTHER_DEMAND | Feature.MAJORITY_GOAL | CHANCE_GOALS | Feature.USING_RESTRICTION


def tally_count(hats: int, colors: int) -> int:
    return math.comb(hats + colors - 1, hats)


def require_countable(game: Game) -> None:
    require(game.complete_sight and len(set(game.colors)) == 1, "counts need complete sight and equal colors")
    what = "counting the hats of each color"
    limits.LAYERS.require(game.players * (game.colors[0] - 1), what)  # Quicker, and never more.
    limits.LAYERS.require(count := tally_count(game.players, game.colors[0]), what)
    limits.LITERALS.require(count * game.colors[0] * min(game.players, game.colors[0]), what)


def counts_anonymously(claim: Claim) -> bool:
    """Require that the claim is about counts and nothing else, and say whether all share one table."""
    options: dict[object, bool] = {(Using("counts", anonymous=shared),): shared for shared in (False, True)}
    require(claim.restrictions in options, "the restriction is not `using counts` alone")
    require_countable(claim.game)
    return options[claim.restrictions]
