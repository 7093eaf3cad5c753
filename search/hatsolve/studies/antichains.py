"""Lists of colors, in the order in which more colors can only make a game harder."""

import math
from collections.abc import Iterable, Sequence
from itertools import islice
from operator import le
from typing import Self

from hatsolve.model.game import Game
from hatsolve.model.limits import Limit
from hatsolve.symmetry.generators import automorphisms

FRONTIER_PLAYERS = Limit("FRONTIER_PLAYERS", 12, "players")
AUTOMORPHISMS = Limit("AUTOMORPHISMS", 5040, "automorphisms")

ANY = math.inf
Vector = tuple[float, ...]  # Whole numbers of colors, or ANY.
FEWEST = 2


def below(easier: Vector, harder: Vector) -> bool:
    return all(map(le, easier, harder))


def changed(vector: Vector, player: int, colors: float) -> Vector:
    return (*vector[:player], colors, *vector[player + 1 :])


class Border:
    """The maximal lists that are known to win, and the minimal lists that they leave out."""

    def __init__(self, symmetries: Sequence[Sequence[int]]) -> None:
        self.symmetries = symmetries
        self.won: set[Vector] = set()
        self.lost: set[Vector] = set()
        self.beyond: set[Vector] = {(FEWEST,) * len(symmetries[0])}

    @classmethod
    def of(cls, game: Game) -> Self:
        """The border of this game's graph and guesses, before anything is known."""
        FRONTIER_PLAYERS.require(game.players, "this frontier")
        plain = game.replace(colors=FEWEST, color_names=None)
        symmetries = list(islice(automorphisms(plain), AUTOMORPHISMS.value + 1))
        AUTOMORPHISMS.require(len(symmetries), "this frontier, at the least,")
        return cls(symmetries)

    def images(self, vector: Vector) -> set[Vector]:
        return {tuple(vector[player] for player in symmetry) for symmetry in self.symmetries}

    def classes(self, vectors: Iterable[Vector]) -> list[Vector]:
        """The least list of each class."""
        waiting, least = set(vectors), []
        while waiting:
            waiting -= (images := self.images(waiting.pop()))
            least.append(min(images))
        return sorted(least)

    def outcome(self, vector: Vector) -> bool | None:
        """Whether it wins, if that follows from what is known."""
        if any(below(vector, won) for won in self.won):
            return True
        return False if any(below(lost, vector) for lost in self.lost) else None

    def add_loss(self, vector: Vector) -> None:
        self.lost |= self.images(vector)

    def add_win(self, vector: Vector) -> None:
        wins, beyond = self.won, self.beyond
        for won in () if self.outcome(vector) else self.images(vector):
            wins = {old for old in wins if not below(old, won)} | {won}
            covered = {least for least in beyond if below(least, won)}
            raised = {changed(least, p, q + 1) for least in covered for p, q in enumerate(won) if q != ANY}
            beyond = beyond - covered
            for least in sorted(raised):
                if not any(below(other, least) for other in beyond):
                    beyond.add(least)
        # Only now, so that an alarm cannot leave a list out.
        self.won, self.beyond = wins, beyond
