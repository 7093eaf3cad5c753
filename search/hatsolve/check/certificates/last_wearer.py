"""A chance in Ebert's game for a queue that hears."""

from hatsolve.base.numbers import product_of
from hatsolve.check.certificate import Kind, Win
from hatsolve.check.claim import Claim, require
from hatsolve.model.features import Feature
from hatsolve.model.game import Earlier, Game
from hatsolve.model.goals import EBERT


def deals_with_first_color(game: Game) -> int:
    return game.deal_space - product_of(colors - 1 for colors in game.colors)


class LastWearer(Kind, Win, frozen=True, tag="last-wearer"):
    """Whoever sees no color 0 on a later player, and has heard only passes, names it. All others pass."""

    allows = Feature.ONE_WAY_SIGHT | Feature.HEARING | Feature.EBERT_GOAL

    def check(self, claim: Claim) -> None:
        game = claim.game
        require(game.goal == EBERT, "the last wearer plays for the goal `ebert`")
        require(isinstance(game.hears, Earlier), "not all hear every earlier player")
        for player, seen in enumerate(game.sees):
            require(set(range(player + 1, game.players)) <= set(seen), "not all see every later player")
        require((claim.wins or 0) <= deals_with_first_color(game), "color 0 is not worn so often")
