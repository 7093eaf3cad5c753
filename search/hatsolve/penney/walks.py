"""The flips of one coin as a linear map, built in two ways that check each other.

Each flip multiplies the weight of a run by its letter's share of the coin's denominator, and by a gain that
depends on the words that it completes. A gain of 0 ends a race, and a power of x keeps a score.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from itertools import compress

from flint import fmpz, fmpz_mat, fmpz_poly

from hatsolve.penney import limits
from hatsolve.penney.alphabet import Coin
from hatsolve.penney.chain import Automaton
from hatsolve.penney.overlaps import Pattern
from hatsolve.penney.players import Watch

Gain = Callable[[frozenset[str]], fmpz_poly]
Form = dict[int, fmpz_poly]  # A linear form in the weights of the states.


def stop_at_a_word(completed: frozenset[str]) -> fmpz_poly:
    return fmpz_poly([0 if completed else 1])


@dataclass(frozen=True)
class Walk:
    coin: Coin
    start: list[int]
    step: list[Form]  # Each state's weight after a flip, from the weights before it.
    total: list[int]  # 1 for the states whose weights add up to that of all runs, else 0.

    def matrix(self) -> fmpz_mat:
        """The step, where every gain is a number."""
        matrix = fmpz_mat(len(self.step), len(self.step))
        for state, form in enumerate(self.step):
            for source, factor in form.items():
                matrix[state, source] = factor[0]
        return matrix

    def _squaring_pays(self, flips: int) -> bool:
        numbers = all(factor.degree() < 1 for form in self.step for factor in form.values())
        return numbers and 40 * len(self.step) ** 2 < flips

    def require_time(self, flips: int, *, weights: int = 1) -> None:
        """Refuse too many flips, after which each state holds so many weights."""
        terms = sum(map(len, self.step))
        # A step is one machine word of one term. Even a short weight costs some hundreds of them.
        size = 300 + weights * (1 + flips * (self.coin.denominator - 1).bit_length() // 64)
        passes = 40 * len(self.step) ** 2 if self._squaring_pays(flips) else flips
        limits.STEPS.require(passes * terms * size, "this game, with so many flips,")
        self.coin.require_digits(flips)

    def weight_after(self, flips: int) -> fmpz_poly:
        if self._squaring_pays(flips):
            ends = fmpz_mat([self.total]) * self.matrix() ** flips * fmpz_mat([self.start]).transpose()
            return fmpz_poly(ends.entries())
        # A polynomial is one integer, with x = 256**width: far quicker than a number for each coefficient.
        width = (self.coin.denominator**flips).bit_length() // 8 + 1
        step = [
            [
                (source, int(multiple), 8 * width * power)
                for source, factor in form.items()
                for power, multiple in enumerate(factor.coeffs())
                if multiple
            ]
            for form in self.step
        ]
        weights = list(map(fmpz, self.start))
        for _ in range(flips):
            weights = [_apply(terms, weights) for terms in step]
        total = int(sum(compress(weights, self.total)))
        packed = total.to_bytes(total.bit_length() // 8 + 1, "little")
        return fmpz_poly(
            [int.from_bytes(packed[at : at + width], "little") for at in range(0, len(packed), width)]
        )


def _apply(terms: Iterable[tuple[int, int, int]], weights: Sequence[fmpz]) -> fmpz:
    """The time goes into copying weights, so no step is taken that changes nothing."""
    total = fmpz(0)
    for source, multiple, shift in terms:
        term = weights[source] if multiple == 1 else weights[source] * multiple
        term = term << shift if shift else term
        total = total + term if total else term
    return total


def _combine(terms: Iterable[tuple[Form, fmpz_poly | int]]) -> Form:
    total: Form = defaultdict(fmpz_poly)
    for form, multiple in terms:
        for state, factor in form.items():
            total[state] += factor * multiple
    return {state: factor for state, factor in total.items() if factor}


def _shares(coin: Coin) -> dict[str, int]:
    return {letter: int((chance * coin.denominator).p) for letter, chance in coin.chance.items()}


def by_automaton(watch: Watch, coin: Coin, gain: Gain) -> Walk:
    """A state holds the runs that lead to it in the prefix automaton."""
    shares = _shares(coin)
    automaton = Automaton(list(filter(coin.can_spell, watch.words)), shares, endless=True)
    gains = list(map(gain, automaton.winners))
    places = {automaton.state_after(watch.past): 0}
    reached = list(places)
    step: list[Form] = [defaultdict(fmpz_poly)]
    for source, state in enumerate(reached):
        for target, share in zip(automaton.moves[state], shares.values(), strict=True):
            if gains[target]:
                if target not in places:
                    places[target] = len(reached)
                    reached.append(target)
                    step.append(defaultdict(fmpz_poly))
                step[places[target]][source] += gains[target] * share
    return Walk(coin, [1] + [0] * (len(step) - 1), step, [1] * len(step))


def by_overlaps(watch: Watch, coin: Coin, gain: Gain) -> Walk:
    """State 0 holds all runs, and each proper start of a word has a state for all runs that end with it.

    Those runs gain what the start itself shows, unless they complete a longer word that overlaps it.
    """
    shares = _shares(coin)
    words = sorted(filter(coin.can_spell, watch.words), key=len, reverse=True)
    starts = [("", 0), *((word, size) for word in words for size in range(1, len(word)))]
    places = {start: place for place, start in enumerate(starts)}

    def shown(word: str, size: int) -> fmpz_poly:
        return gain(frozenset(other for other in words if word.endswith(other, 0, size)))

    def arriving(word: str, size: int) -> Form:
        return {places[word, size - 1] if size > 1 else 0: fmpz_poly([shares[word[size - 1]]])}

    # The runs in which each word is the longest that the flip completes.
    longest: dict[str, Form] = {}
    for word in words:
        longer = [(longest[other], -1) for other in longest if other.endswith(word)]
        longest[word] = _combine([(arriving(word, len(word)), 1), *longer])
    gains = {word: shown(word, len(word)) for word in words}

    def next_weight(runs: Form, usual: fmpz_poly, overlapping: Sequence[str]) -> Form:
        return _combine([(runs, usual), *((longest[word], gains[word] - usual) for word in overlapping)])

    step = [next_weight({0: fmpz_poly([coin.denominator])}, gain(frozenset()), words)]
    for word in words:
        pattern, overlapping = Pattern(word), defaultdict(list)
        for other in words:
            for size in pattern.overlaps(other):
                overlapping[size].append(other)
        for size in range(1, len(word)):
            step.append(next_weight(arriving(word, size), shown(word, size), overlapping[size]))
    start = [int(watch.past.endswith(word[:size])) for word, size in starts]
    return Walk(coin, start, step, [1] + [0] * (len(step) - 1))
