"""A win around a directed cycle."""

from hatsolve.check.certificate import Kind, Win
from hatsolve.check.claim import Claim, require
from hatsolve.check.subgames import MONOTONE, Players, require_players


class Ring(Kind, Win, frozen=True, tag="ring"):
    """Each of these players sees the next, and has two colors."""

    allows = MONOTONE

    players: Players

    def check(self, claim: Claim) -> None:
        game = claim.game
        require_players(game, self.players)
        for player, following in zip(self.players, (*self.players[1:], self.players[0]), strict=True):
            require(following in game.sees[player], "a player of the ring does not see the next")
            require(game.colors[player] == 2, "a player of the ring does not have two colors")
