"""A bound on the chance that everyone is right, from Shannon's inequalities."""

import math
from collections import Counter
from collections.abc import Iterable

from hatsolve.base.limits import Limit
from hatsolve.check.certificate import Kind, Refutation
from hatsolve.check.chances import deals_to_win
from hatsolve.check.claim import Claim, require
from hatsolve.check.subgames import Players
from hatsolve.model.features import SIGHT_AND_GUESSES, SOME_DEALS, Feature
from hatsolve.model.game import Game

ENTROPY_BITS = Limit("ENTROPY_BITS", 2**24, "bits")


def closure(game: Game, players: Iterable[int]) -> frozenset[int]:
    """These players, and all whose hats follow from theirs in a deal where everyone is right."""
    known = set(players)
    require(all(0 <= player < game.players for player in known), "an entropy term names no player")
    sure = [player for player, guesses in enumerate(game.guesses) if guesses == 1]
    while fresh := [player for player in sure if player not in known and known.issuperset(game.sees[player])]:
        known.update(fresh)
    return frozenset(known)


class Entropy(Kind, Refutation, frozen=True, tag="entropy"):
    """Weighted inequalities for the hats of a random won deal, which add up to a bound on all the hats."""

    allows = SIGHT_AND_GUESSES | SOME_DEALS | Feature.EVERYONE_GOAL

    pairs: list[tuple[int, Players, Players]]
    sizes: list[tuple[int, Players]]

    def bound(self, game: Game) -> tuple[int, int]:
        """Numbers m and b such that the m-th power of the number of won deals is at most b."""
        weights = [pair[0] for pair in self.pairs] + [size[0] for size in self.sizes]
        require(min(weights, default=0) >= 0, "an entropy term has a negative weight")
        ENTROPY_BITS.require(sum(weights) * game.deal_space.bit_length(), "this bound")
        left = Counter[frozenset[int]]()
        for weight, one, other in self.pairs:
            for players in ({*one, *other}, {*one} & {*other}):
                left[closure(game, players)] += weight
            for players in ({*one}, {*other}):
                left[closure(game, players)] -= weight
        for weight, some in self.sizes:
            left[closure(game, some)] += weight
        require(min(left.values(), default=0) >= 0, "the entropy terms do not cancel")
        most = math.prod(game.colors[player] ** weight for weight, some in self.sizes for player in set(some))
        return left[frozenset(range(game.players))], most

    def check(self, claim: Claim) -> None:
        wins = deals_to_win(claim)
        power, most = self.bound(claim.game)
        require(wins > 0 and wins**power > most, "the bound does not rule out this chance")
