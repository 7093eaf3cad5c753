"""A loss by Shearer's bound."""

from hatsolve.check.certificate import Kind, Refutation
from hatsolve.check.chances import chances, share_to_win
from hatsolve.check.claim import Claim, require
from hatsolve.check.shearer import shearer_bound
from hatsolve.check.subgames import Players
from hatsolve.model.features import SIGHT_AND_GUESSES, TABLE_RESTRICTIONS, Feature


class Polynomial(Kind, Refutation, frozen=True, tag="polynomial"):
    """The independence polynomial stays positive as the players are added in this order."""

    allows = SIGHT_AND_GUESSES | Feature.BOUNDARY | TABLE_RESTRICTIONS

    order: Players

    def check(self, claim: Claim) -> None:
        game = claim.game
        require(sorted(self.order) == list(range(game.players)), "the order must list each player once")
        nobody = shearer_bound(game.neighbors, chances(game), self.order)
        enough = nobody is not None and nobody > 0 and 1 - nobody < share_to_win(claim)
        require(enough, "the independence polynomial does not rule out a win")
