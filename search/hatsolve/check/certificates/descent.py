"""A loss that is passed down from an easier game."""

from hatsolve.check.certificate import Kind, Premise, Refutation
from hatsolve.check.claim import Claim
from hatsolve.check.subgames import MONOTONE, Players, Shape, require_embedding


class Descent(Kind, Refutation, frozen=True, tag="descent"):
    """An easier game is lost. Player i here is its `players[i]`."""

    allows = MONOTONE

    game: Shape
    players: Players
    loss: Refutation

    def premises(self, claim: Claim) -> list[Premise]:
        easier = self.game.game(claim.game)
        require_embedding(claim.game, easier, self.players)
        return [(Claim(easier), self.loss)]
