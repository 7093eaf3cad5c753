"""Conway's formula for all words of one length at once, in whole numbers."""

import math
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

import numpy as np
from numpy.typing import NDArray

from hatsolve.penney.alphabet import Coin

Integers = NDArray[Any]  # int64, or Python's own integers where those could overflow.


@dataclass(frozen=True)
class Ratios:
    """Odds of `wins` to `losses`, for many matchups. A word against itself has 1 to 1."""

    wins: Integers
    losses: Integers

    def chance(self, index: int) -> Fraction:
        return Fraction(int(self.wins[index]), int(self.wins[index] + self.losses[index]))

    def decimals(self) -> NDArray[np.float64]:
        return np.asarray(self.wins / (self.wins + self.losses), dtype=np.float64)

    def lowest_terms(self) -> list[str]:
        common = np.gcd(self.wins, self.losses)
        tops, bottoms = self.wins // common, (self.wins + self.losses) // common
        return [f"{top}/{bottom}" for top, bottom in zip(tops.tolist(), bottoms.tolist(), strict=True)]

    def worst(self, skip: int) -> tuple[Fraction, list[int]]:
        """The least chance outside the index `skip`, and every index that has it."""
        decimals = self.decimals()
        decimals[skip] = np.inf
        close = np.flatnonzero(decimals <= decimals.min() * (1 + 1e-9)).tolist()
        least = min(map(self.chance, close))
        return least, [index for index in close if self.chance(index) == least]


class Matchups:
    """All words of one length, each known by its place in `Coin.all_words`. No letter has chance 0."""

    def __init__(self, coin: Coin, length: int) -> None:
        self.coin, self.length = coin, length
        self.base = len(coin.letters)
        self.size: int = self.base**length
        # Scaling every stake by unit**length makes it whole.
        unit = math.lcm(*(chance.numerator for chance in coin.chances))
        factors = [int(unit / chance) for chance in coin.chances]
        self._dtype = np.int64 if 2 * length * max(factors) ** length < 2**63 else object
        # _stakes[k][i] is 1 over the chance of the i-th word of k letters.
        self._stakes: list[Integers] = [np.array([unit**length], dtype=self._dtype)]
        for _ in range(length):
            longer = np.outer(self._stakes[-1] // unit, np.array(factors, dtype=self._dtype))
            self._stakes.append(longer.ravel())
        self.indices = np.arange(self.size)
        self._waits = self._correlations(self.indices, self.indices)

    @property
    def rows_to_check(self) -> int:
        """How many rows a cross-check can afford. Python's own integers are much slower than numpy's."""
        cells = 2**21 if self._dtype is object else 2**25
        return max(4, min(256, cells // self.size))

    def word(self, index: int) -> str:
        places = (index // self.base**power % self.base for power in reversed(range(self.length)))
        return "".join(self.coin.letters[place] for place in places)

    def index(self, word: str) -> int:
        index = 0
        for letter in word:
            index = index * self.base + self.coin.letters.index(letter)
        return index

    def _correlations(self, ending: Integers, starting: Integers) -> Integers:
        total = np.zeros(len(ending), dtype=self._dtype)
        for size in range(1, self.length + 1):
            start = starting // self.base ** (self.length - size)
            overlap = ending % self.base**size == start
            total[overlap] += self._stakes[size][start[overlap]]
        return total

    def each_against(self, opponents: Integers) -> Ratios:
        """Every word against an opponent of its own."""
        wins = self._waits[opponents] - self._correlations(opponents, self.indices)
        losses = self._waits - self._correlations(self.indices, opponents)
        wins[opponents == self.indices] = losses[opponents == self.indices] = 1
        return Ratios(wins, losses)

    def row(self, word: int) -> Ratios:
        """One word against every word. Those that overlap it by a given size form a slice."""
        wins = self._waits.copy()
        losses = np.full(self.size, self._waits[word], dtype=self._dtype)
        for size in range(1, self.length):
            count, rest = self.base**size, self.base ** (self.length - size)
            start, end = word // rest, word % count
            wins[start::count] -= self._stakes[size][start]
            losses[end * rest : (end + 1) * rest] -= self._stakes[size][end]
        wins[word] = losses[word] = 1
        return Ratios(wins, losses)
