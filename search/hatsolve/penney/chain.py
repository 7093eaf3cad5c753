"""The second method: an absorbing Markov chain on the prefix automaton. It uses no correlations."""

from collections import defaultdict
from collections.abc import Iterable, Sequence

from flint import fmpq, fmpq_mat, fmpq_poly

from hatsolve.penney.alphabet import Coin
from hatsolve.penney.clock import check_time
from hatsolve.penney.overlaps import Endings


class Automaton:
    """A state is the longest start of a word that the flips end with. State 0 is the start of the game.

    States are numbered by length. `moves[state]` has one target per letter, and is empty where the game
    is over; `winners[state]` then holds the words that have appeared.
    """

    def __init__(self, words: Sequence[str], letters: Iterable[str]) -> None:
        letters = list(letters)
        self.moves: list[list[int]] = []
        self.winners: list[frozenset[str]] = []
        # Each state waits with its length, the words that it starts, and its longest proper suffix.
        states = [(0, list(words), 0)]
        for depth, started, suffix in states:
            complete = frozenset(word for word in started if len(word) == depth)
            self.winners.append(complete | self.winners[suffix] if depth else complete)
            if self.winners[-1]:
                self.moves.append([])
                continue
            moves = list(self.moves[suffix]) if depth else [0] * len(letters)
            for index, letter in enumerate(letters):
                if longer := [word for word in started if word[depth] == letter]:
                    states.append((depth + 1, longer, moves[index]))
                    moves[index] = len(states) - 1
            self.moves.append(moves)


class Chain(Automaton):
    def __init__(self, words: Sequence[str], coin: Coin) -> None:
        super().__init__([word for word in words if coin.can_spell(word)], coin.chance)
        self.chances = list(coin.chance.values())
        self.ends = [state for state, winners in enumerate(self.winners) if winners]

    def _values(self, costs: Sequence[fmpq]) -> list[fmpq_poly]:
        """Solve value(state) = cost(state) + the mean value after one flip, up to one unknown per end.

        Only one move leads to each longer state, so a state's equation fixes its last new successor; the
        start and the other new successors are the unknowns. A value is a linear form in them, kept as
        the coefficients of a polynomial, with the constant first.
        """
        unknowns = (fmpq_poly([0] * index + [1]) for index in range(1, len(self.ends) + 1))
        values = [next(unknowns)]
        for state, moves in enumerate(self.moves):
            if not moves:
                continue
            check_time()
            last = max(moves)
            values.extend([next(unknowns) for _ in range(len(values), last)])
            rest = values[state] - costs[state]
            for target, chance in zip(moves, self.chances, strict=True):
                if target != last:
                    rest -= values[target] * chance
            values.append(rest / self.chances[moves.index(last)])
        return values

    def endings(self) -> Endings:
        values = self._values([fmpq(1)] * len(self.moves))
        count = len(self.ends)
        # The value of the start is a weighted sum of the values of the ends: the weights are their chances.
        forms = fmpq_mat([[values[end][unknown] for end in self.ends] for unknown in range(1, count + 1)])
        weights = forms.solve(fmpq_mat([[1]] + [[0]] * (count - 1))).entries()
        chances: dict[frozenset[str], fmpq] = defaultdict(fmpq)
        length = fmpq(0)
        for end, weight in zip(self.ends, weights, strict=True):
            chances[self.winners[end]] += weight
            length -= weight * values[end][0]
        return Endings({winners: chance for winners, chance in chances.items() if chance}, length)

    def mean_and_variance(self) -> tuple[fmpq, fmpq]:
        """Of the wait for one word. Each value is then the start's plus an offset, and the end's is 0."""
        offsets = [value[0] for value in self._values([fmpq(1)] * len(self.moves))]
        mean = -offsets[-1]
        # For the mean square a state costs 2 * (mean + offset) - 1. The mean's part adds up to 2 * mean**2.
        square = 2 * mean**2 - self._values([2 * offset - 1 for offset in offsets])[-1][0]
        return mean, square - mean**2
