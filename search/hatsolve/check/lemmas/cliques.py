"""Wins within a clique. docs/certificates.md has the proofs."""

from hatsolve.check.certificate import Kind, Win
from hatsolve.check.chances import total_chance
from hatsolve.check.claim import Claim, require
from hatsolve.check.subgames import MONOTONE, Players, require_players
from hatsolve.model.game import Game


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


# A win within a clique whose hats are all different.


def most_colors(game: Game, clique: Players) -> int:
    return (min(game.guesses[player] for player in clique) + 1) * len(clique) - 1


class ProperClique(Kind, Win, frozen=True, tag="proper-clique"):
    """These n players see each other, and have g guesses and fewer than (g + 1)n colors."""

    allows = MONOTONE

    players: Players

    def check(self, claim: Claim) -> None:
        game = claim.game
        require(game.deals == "proper", "this clique wins only on proper deals")
        require_players(game, self.players)
        inside = game.induced(self.players)
        require(inside.complete_sight, "the players of the clique do not all see each other")
        require(max(inside.colors) <= most_colors(game, self.players), "the clique has too many colors")
