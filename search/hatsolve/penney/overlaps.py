"""The first method: Conway's correlations, and the linear system of Guibas and Odlyzko."""

from collections.abc import Sequence
from dataclasses import dataclass

from flint import fmpq, fmpq_mat

from hatsolve.penney.alphabet import Coin


@dataclass(frozen=True)
class Endings:
    """How a game ends: the chance of each set of words to appear first, and the expected flips."""

    chances: dict[frozenset[str], fmpq]  # Only those above 0.
    length: fmpq

    def alone(self, word: str) -> fmpq:
        return self.chances.get(frozenset([word]), fmpq(0))


class Pattern:
    """A word, prepared for finding where the end of another word overlaps its start."""

    def __init__(self, word: str) -> None:
        self.word = word
        # border[k] is the longest proper overlap of the first k letters with themselves.
        self.border = [0, 0]
        for letter in word[1:]:
            self.border.append(self._extend(self.border[-1], letter))

    def _extend(self, matched: int, letter: str) -> int:
        while matched and self.word[matched] != letter:
            matched = self.border[matched]
        return matched + (self.word[matched] == letter)

    def longest_overlap(self, other: str) -> int:
        matched = 0
        for letter in other[-len(self.word) :]:
            matched = self._extend(matched, letter)
        return matched

    def overlaps(self, other: str) -> list[int]:
        """Every k for which the last k letters of `other` are the first k of this word."""
        found = []
        size = self.longest_overlap(other)
        while size:
            found.append(size)
            size = self.border[size]
        return found


class Bet(Pattern):
    """Before each flip a new gambler stakes 1 on this word, letter by letter, at fair odds."""

    def __init__(self, word: str, coin: Coin) -> None:
        super().__init__(word)
        # After the first k letters, the gambler who saw them all holds stake[k], and all hold fortune[k].
        self.stake = [fmpq(1)]
        self.fortune = [fmpq(0)]
        for size, letter in enumerate(word, 1):
            self.stake.append(self.stake[-1] / coin.chance[letter])
            self.fortune.append(self.stake[-1] + self.fortune[self.border[size]])
        self.wait = self.fortune[-1]

    def after(self, other: str) -> fmpq:
        """Conway's correlation: what the gamblers hold when `other` has just appeared."""
        return self.fortune[self.longest_overlap(other)]

    def moment(self, other: str) -> fmpq:
        """The same sum, with each gambler counted once for every flip that they have seen."""
        return sum((size * self.stake[size] for size in self.overlaps(other)), fmpq(0))


def contenders(words: Sequence[str]) -> list[str]:
    """Drop each word that has another inside it before its last letter, since it can never finish."""
    return [word for word in words if not any(other in word[:-1] for other in words)]


def _balance(rows: list[list[fmpq]], offsets: Sequence[fmpq], total: fmpq) -> tuple[list[fmpq], fmpq]:
    """Solve row * x = level + offset, for every row, and sum(x) = total. Give x and the level."""
    system = fmpq_mat([[*row, fmpq(-1)] for row in rows] + [[fmpq(1)] * len(rows) + [fmpq(0)]])
    *shares, level = system.solve(fmpq_mat([[value] for value in (*offsets, total)])).entries()
    return shares, level


def solve(words: Sequence[str], coin: Coin, past: str = "") -> Endings:
    """The bets are fair, so the expected fortune on each word grows by the expected length.

    A word's unknown is the chance that it is the longest word to appear on the last flip.
    """
    live = contenders([word for word in words if coin.can_spell(word)])
    rows, held = [], []
    for word in live:
        bet = Bet(word, coin)
        rows.append([bet.after(last) for last in live])
        held.append(bet.after(past))
    shares, length = _balance(rows, held, fmpq(1))
    chances = {
        frozenset(filter(word.endswith, live)): share
        for word, share in zip(live, shares, strict=True)
        if share
    }
    return Endings(chances, length)


def mean_and_variance(words: Sequence[str], coin: Coin, past: str) -> tuple[fmpq, fmpq]:
    """Of the flips T until any word appears. The derivative of the same equations gives E[T(T - 1)/2]."""
    possible = [word for word in words if coin.can_spell(word)]
    live = [word for word in possible if not any(other in word for other in possible if other != word)]
    bets = [Bet(word, coin) for word in live]
    rows = [[bet.after(last) for last in live] for bet in bets]
    shares, mean = _balance(rows, [bet.after(past) for bet in bets], fmpq(1))
    offsets = [
        sum((share * bet.moment(last) for last, share in zip(live, shares, strict=True)), -bet.moment(past))
        for bet in bets
    ]
    _, pairs = _balance(rows, offsets, mean)
    return mean, 2 * pairs + mean - mean**2
