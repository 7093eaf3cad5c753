"""What evidence is about."""

import math
from dataclasses import dataclass

from hatsolve.model.game import Game
from hatsolve.model.restrictions import Restriction


class Rejected(Exception):
    """The evidence does not prove the claim. The message says why."""


class Unproved(Rejected):
    """The evidence falls short, but nothing in it is known to be wrong."""


def require(condition: object, reason: str) -> None:
    if not condition:
        raise Rejected(reason)


@dataclass(frozen=True)
class Claim:
    """Some strategy within the restrictions wins the game. Evidence proves this or refutes it.

    Under a probability goal, to win is to win at least `wins` deals. With a `boundary`, it is to find
    `wins` colorings of those players' hats on which the goal is met whatever the other hats are.
    """

    game: Game
    restrictions: tuple[Restriction, ...] = ()
    wins: int | None = None
    boundary: tuple[int, ...] | None = None

    @property
    def is_guarantee(self) -> bool:
        """Whether every deal must meet its demand."""
        return self.wins is None and self.game.is_guarantee

    @property
    def is_plain(self) -> bool:
        """Whether this is a guarantee with no restriction."""
        return self.is_guarantee and not self.restrictions

    @property
    def is_classic(self) -> bool:
        return self.is_plain and self.game.is_classic

    @property
    def boundary_colorings(self) -> int:
        return math.prod(self.game.colors[player] for player in self.boundary or ())
