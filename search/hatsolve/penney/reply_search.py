"""Exact searches for all the best replies."""

import heapq
from collections.abc import Sequence
from fractions import Fraction

from flint import fmpq

from hatsolve.penney import limits, overlaps
from hatsolve.penney.alphabet import Coin, as_fraction
from hatsolve.penney.overlaps import Bet


class _Best:
    """The highest score so far, and every word that has it."""

    def __init__(self) -> None:
        self.score = fmpq(0)
        self.words: list[str] = []

    def offer(self, word: str, score: fmpq) -> None:
        if score > self.score:
            self.score, self.words = score, [word]
        elif score == self.score:
            self.words.append(word)


def by_full_search(words: Sequence[str], length: int, coin: Coin) -> tuple[Fraction, list[str]]:
    """The best chance to win alone against all of `words`, and the replies that have it."""
    trials = coin.count_words(length) * len(words)
    limits.REPLIES.require(trials, f"a full search for replies of length {length}")
    best = _Best()
    for candidate in coin.all_words(length):
        if candidate not in words:
            can_win = coin.can_spell(candidate)
            best.offer(
                candidate, overlaps.solve([candidate, *words], coin).alone(candidate) if can_win else fmpq(0)
            )
    return as_fraction(best.score), best.words


def by_bounded_search(word: str, coin: Coin) -> tuple[Fraction, list[str]]:
    """The same for one word and replies of its length, of any size. No letter has chance 0.

    A reply B beats A with the odds (AA - AB) / (BB - BA), in Conway's correlations. If the longest end of
    B that starts A has k letters, then BA depends on k alone, and BB is at least 1 / P(B). So the odds are
    at most AA / floor, where floor = 1 / P(B) - BA. For each k, the search fills the free places with the
    likeliest letter and then changes them from right to left, which can only raise the floor. It takes
    the lowest floor first, and stops when no reply that is left could equal the best.
    """
    length, target = len(word), Bet(word, coin)
    likeliest = max(coin.letters, key=coin.chance.__getitem__)
    top = coin.chance[likeliest]
    changes = [(letter, top / chance) for letter, chance in coin.chance.items() if letter != likeliest]
    # An entry is the floor, k, how the replies end, and the letter to try in each place before that end.
    heap = [
        (target.stake[k] / top ** (length - k) - target.fortune[k], k, word[:k], "") for k in range(length)
    ]
    heapq.heapify(heap)
    best, tried = _Best(), {word}
    while heap and heap[0][0] * best.score <= target.wait:
        floor, k, end, letter = heapq.heappop(heap)
        ends = [letter + likeliest * gap + end for gap in range(length - len(end))] if letter else [end]
        stake = floor + target.fortune[k]
        floors = [(stake * factor - target.fortune[k], other) for other, factor in changes]
        for end in ends:
            candidate = end.rjust(length, likeliest)
            if candidate not in tried:
                tried.add(candidate)
                # A long reply costs as much as several short ones.
                limits.REPLIES.require(len(tried) * (1 + length // 20), "the search for every best reply")
                bet = Bet(candidate, coin)
                best.offer(candidate, (target.wait - bet.after(word)) / (bet.wait - target.after(candidate)))
            for raised, other in floors:
                if len(end) < length and raised * best.score <= target.wait:
                    heapq.heappush(heap, (raised, k, end, other))
    in_order = sorted(best.words, key=lambda reply: [coin.letters.index(letter) for letter in reply])
    return as_fraction(best.score / (1 + best.score)), in_order
