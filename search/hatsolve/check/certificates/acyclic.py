"""A bound on the chance that everyone is right."""

import math
from collections.abc import Sequence
from fractions import Fraction

from hatsolve.check.certificate import Kind, Refutation
from hatsolve.check.chances import require_below
from hatsolve.check.claim import Claim, require
from hatsolve.check.subgames import Players
from hatsolve.model.features import SIGHT_AND_GUESSES, TABLE_RESTRICTIONS, Feature
from hatsolve.model.game import Game
from hatsolve.model.goals import EVERYONE


def acyclic_bound(game: Game, players: Sequence[int]) -> Fraction:
    """The chance that all of these players are right, where none of them sees a later one."""
    require(game.goal == EVERYONE, "an acyclic set bounds only the goal `everyone`")
    later = set(players)
    require(len(later) == len(players), "the acyclic set repeats a player")
    require(all(0 <= player < game.players for player in players), "the acyclic set names no player")
    for player in players:
        later.remove(player)
        require(later.isdisjoint(game.sees[player]), f"player {player} sees a later one in the acyclic set")
    chances = (Fraction(min(game.guesses[p], game.colors[p]), game.colors[p]) for p in players)
    return math.prod(chances, start=Fraction(1))


class Acyclic(Kind, Refutation, frozen=True, tag="acyclic"):
    """None of these players sees a later one, so their chances to be right multiply."""

    allows = SIGHT_AND_GUESSES | Feature.EVERYONE_GOAL | TABLE_RESTRICTIONS

    players: Players

    def check(self, claim: Claim) -> None:
        require_below(claim, acyclic_bound(claim.game, self.players))
