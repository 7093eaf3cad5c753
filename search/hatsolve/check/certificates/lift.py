"""A win that is passed up from a harder game."""

from hatsolve.check.certificate import Kind, Premise, Win
from hatsolve.check.claim import Claim
from hatsolve.check.subgames import MONOTONE, Players, Shape, require_embedding


class Lift(Kind, Win, frozen=True, tag="lift"):
    """A harder game is won. Its player i is `players[i]` here."""

    allows = MONOTONE

    game: Shape
    players: Players
    win: Win

    def premises(self, claim: Claim) -> list[Premise]:
        harder = self.game.game(claim.game)
        require_embedding(harder, claim.game, self.players)
        names = claim.game.player_names
        harder = harder.replace(player_names=[names[p] for p in self.players]) if names else harder
        return [(Claim(harder), self.win)]
