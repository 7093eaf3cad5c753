"""A win by shares that a formula gives, for any number of players. docs/winkler.md has the proofs."""

from hatsolve.check.certificate import Kind, Win
from hatsolve.check.claim import Claim, require
from hatsolve.check.layers import LAYERED, has_layers, total_excess
from hatsolve.model.goals import AtLeast, Majority


class ClosedForm(Kind, Win, frozen=True, tag="closed-form"):
    """A fractional strategy spreads the right guesses so evenly that counting is the only obstacle."""

    allows = LAYERED

    def check(self, claim: Claim) -> None:
        game = claim.game
        require(has_layers(game), "the formula for shares needs complete sight among equal players")
        players, colors = game.players, game.colors[0]
        if isinstance(game.goal, AtLeast):
            enough = game.goal.correct * colors <= players * min(game.guesses[0], colors)
            require(enough, "equal shares do not meet the demand")
        else:
            loss = game.goal.loss if isinstance(game.goal, Majority) and colors == 2 else None
            require(loss is not None, "the formula for shares needs two colors and a loss")
            require(total_excess(players) <= (loss or 0) << players, f"the formula needs a loss above {loss}")
