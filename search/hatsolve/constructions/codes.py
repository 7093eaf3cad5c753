"""The Hamming code strategy for Ebert's game with two colors."""

from fractions import Fraction
from functools import cached_property

import numpy as np

from hatsolve.constructions.base import Construction, Names
from hatsolve.constructions.winkler import BLUE, RED
from hatsolve.model import families
from hatsolve.model.deals import Ints
from hatsolve.model.game import Game
from hatsolve.model.strategy import NO_COLOR


class Hamming(Construction):
    """The first 2^k - 1 players bet that their hats are no word of the Hamming code. The rest pass."""

    name = "hamming"

    def __init__(self, players: int) -> None:
        super().__init__(players, 2)
        self.length = 2 ** ((self.players + 1).bit_length() - 1) - 1

    @cached_property
    def game(self) -> Game:
        return families.ebert(self.players)

    @property
    def chance(self) -> Fraction:
        """The share of deals that the rule wins."""
        return Fraction(self.length, self.length + 1)

    @cached_property
    def labels(self) -> Ints:
        """Player i has the label i + 1, or 0 if they stand aside."""
        labels = np.arange(1, self.players + 1, dtype=np.int32)
        return np.where(labels <= self.length, labels, 0)

    def syndrome(self, deal: Ints) -> int:
        """The XOR of the labels of all red hats. It is 0 on the words of the code."""
        return int(np.bitwise_xor.reduce(self.labels * deal))

    def _seen(self, player: int, views: Ints) -> Ints:
        syndromes: Ints = np.bitwise_xor.reduce(np.delete(self.labels, player)[:, None] * views, axis=0)
        return syndromes

    def guesses(self, player: int, views: Ints) -> Ints:
        return _bets(self._seen(player, views), self.labels[player])

    def guesses_on(self, deal: Ints) -> Ints:
        return _bets(self.syndrome(deal) ^ (self.labels * deal), self.labels)

    def _explain(self, player: int, view: Ints, names: Names) -> str:
        label, seen = self.labels[player], self._seen(player, view[:, None])[0]
        if not label:
            return f"is not among the first {self.length}, and always passes"
        completing = names.blue if seen == 0 else names.red if seen == label else "neither color"
        total = f"the {names.red} labels in sight XOR to {seen}"
        return f"has label {label}; {total}, so {completing} makes a code word"


def _bets(seen: Ints, labels: Ints) -> Ints:
    return np.select([labels == 0, seen == 0, seen == labels], [NO_COLOR, RED, BLUE], NO_COLOR)


def hamming(players: int) -> Hamming:
    """Wins Ebert's game with the chance m/(m+1), where m is the largest 2^k - 1 that is at most n."""
    return Hamming(players)
