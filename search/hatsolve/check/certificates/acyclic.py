"""A bound on a chance, from players whose guesses are as good as independent."""

from collections.abc import Sequence
from fractions import Fraction

from hatsolve.base.limits import Limit
from hatsolve.check.certificate import Kind, Refutation
from hatsolve.check.chances import ANY_CHANCE, Aim, best_chances, hats_known, require_below
from hatsolve.check.claim import Claim, require
from hatsolve.check.subgames import Players
from hatsolve.model.features import SOME_DEALS, TABLE_RESTRICTIONS
from hatsolve.model.game import Game

ACYCLIC_TERMS = Limit("ACYCLIC_TERMS", 2**20, "terms")


def acyclic_bound(game: Game, players: Sequence[int]) -> Fraction:
    """The chance that enough of these players are right, where none of them knows a later one's hat."""
    aim, later = Aim.of(game), set(players)
    require(len(later) == len(players), "the acyclic set repeats a player")
    require(all(0 <= player < game.players for player in players), "the acyclic set names no player")
    known, misses = hats_known(game), game.players - aim.right[0]
    for player in players:
        require(later.isdisjoint(known[player]), f"player {player} sees a later one in the acyclic set")
        later.remove(player)
    if misses >= len(players):
        return Fraction(1)
    ACYCLIC_TERMS.require(len(players) * misses, "this bound")
    chances, ways, whole = best_chances(game), [1] + [0] * misses, 1
    for player in players:
        right, out_of = chances[player].as_integer_ratio()
        ways = [
            now * right + before * (out_of - right) for now, before in zip(ways, [0, *ways], strict=False)
        ]
        whole *= out_of
    return Fraction(sum(ways), whole)


class Acyclic(Kind, Refutation, frozen=True, tag="acyclic"):
    """None of these players sees a later one, so their chances to be right multiply."""

    allows = ANY_CHANCE & ~SOME_DEALS | TABLE_RESTRICTIONS

    players: Players

    def check(self, claim: Claim) -> None:
        require_below(claim, acyclic_bound(claim.game, self.players))
