"""What is left of a game partway through a chain of losing lemmas."""

from collections.abc import Sequence
from dataclasses import dataclass

from hatsolve.check.certificate import Refutation
from hatsolve.check.claim import require
from hatsolve.check.subgames import Players, Shape
from hatsolve.model.game import Game


@dataclass(frozen=True)
class Piece:
    """Players who have been taken off, and must lose a game of this shape."""

    players: Players
    shape: Shape
    loss: Refutation


class Remainder:
    """The players who are left, with their present colors and guesses."""

    def __init__(self, whole: Game) -> None:
        self.whole, self.proper = whole, whole.deals == "proper"
        self.left = set(range(whole.players))
        self.colors, self.guesses = list(whole.colors), list(whole.guesses)

    def remove(self, players: Sequence[int]) -> None:
        distinct = len(set(players)) == len(players) > 0
        require(distinct and self.left.issuperset(players), "a step must take off players who are left")
        self.left.difference_update(players)
        require(self.left, "no player is left")

    def shape(self, players: Sequence[int]) -> Shape:
        """The game of these players alone, numbered in this order. A hub costs no more than the rest."""
        place = {player: index for index, player in enumerate(players)}
        members, sees = frozenset(players), [list[int]() for _ in players]
        for index, player in enumerate(players):
            for watcher in self.whole.seen_by[player] & members:
                sees[place[watcher]].append(index)
        colors, guesses = (tuple(numbers[p] for p in players) for numbers in (self.colors, self.guesses))
        return Shape(colors, tuple(map(tuple, sees)), guesses)

    def game(self, players: Sequence[int], shape: Shape) -> Game:
        game, names = shape.game(self.whole), self.whole.player_names
        return game.replace(player_names=[names[p] for p in players]) if names else game

    def is_idle(self, player: int) -> bool:
        """Whether this is a leaf with so many colors that it changes nothing."""
        near = (self.whole.neighbors if self.proper else self.whole.seen_by)[player] & self.left
        colors, guesses = self.colors[player], self.guesses[player]
        if len(near) != 1:
            return not near and colors > guesses
        # With proper deals, the neighbor's color is ruled out too.
        return colors > (guesses + self.proper) * (self.guesses[min(near)] + 1)
