"""A win within a clique."""

from hatsolve.check.certificate import Kind, Win
from hatsolve.check.chances import total_chance
from hatsolve.check.claim import Claim, require
from hatsolve.check.subgames import MONOTONE, Players, require_players


class Clique(Kind, Win, frozen=True, tag="clique"):
    """These players see each other, and their chances add up to 1."""

    allows = MONOTONE

    players: Players

    def check(self, claim: Claim) -> None:
        game = claim.game
        require_players(game, self.players)
        inside = game.induced(self.players)
        require(inside.complete_sight, "the players of the clique do not all see each other")
        require(
            total_chance(inside.guesses, inside.colors) >= 1, "the clique's chances add up to less than 1"
        )
