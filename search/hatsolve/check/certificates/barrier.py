"""A bound on the right guesses that are sure. With two colors it is the Tutte-Berge bound on a matching."""

import math

from hatsolve.check.certificate import Kind, Refutation
from hatsolve.check.chances import total_chance
from hatsolve.check.claim import Claim, require
from hatsolve.check.subgames import Players, require_partition
from hatsolve.model.features import SIGHT_AND_GUESSES, Feature
from hatsolve.model.game import Game


class Barrier(Kind, Refutation, frozen=True, tag="barrier"):
    """Fix these players' hats. Each part, which sees no later one, is held to its average, rounded down."""

    allows = SIGHT_AND_GUESSES | Feature.OTHER_DEMAND

    players: Players
    parts: tuple[Players, ...]

    def most_right(self, game: Game) -> int:
        averages = (
            total_chance((game.guesses[p] for p in part), (game.colors[p] for p in part))
            for part in self.parts
        )
        return len(self.players) + sum(map(math.floor, averages))

    def check(self, claim: Claim) -> None:
        game = claim.game
        require_partition(game, [*self.parts, *((player,) for player in self.players)])
        so_far = set(self.players)
        for part in self.parts:
            so_far.update(part)
            require(all(so_far.issuperset(game.sees[p]) for p in part), "a part sees into a later one")
        demand = game.goal.demand_by_count(game.players, game.players)
        require(self.most_right(game) < demand, "the barrier leaves enough right guesses")
