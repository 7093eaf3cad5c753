"""The second method: an absorbing Markov chain on the prefix automaton. It uses no correlations."""

from collections import defaultdict
from collections.abc import Iterable, Sequence

from flint import fmpq, fmpq_mat, fmpq_poly

from hatsolve.penney.alphabet import Coin
from hatsolve.penney.overlaps import Endings


class Automaton:
    """A state is the longest start of a word that the flips end with. State 0 is the start of the game.

    States are numbered by length. `moves[state]` has one target per letter, and is empty where the game
    is over; `winners[state]` holds the words that have just appeared. An `endless` game is never over.
    """

    def __init__(self, words: Sequence[str], letters: Iterable[str], *, endless: bool = False) -> None:
        self.letters = letters = list(letters)
        self.moves: list[list[int]] = []
        self.winners: list[frozenset[str]] = []
        # Each state waits with its length, the words that it starts, and its longest proper suffix.
        states = [(0, list(words), 0)]
        for depth, started, suffix in states:
            complete = frozenset(word for word in started if len(word) == depth)
            self.winners.append(complete | self.winners[suffix] if depth else complete)
            if self.winners[-1] and not endless:
                self.moves.append([])
                continue
            moves = list(self.moves[suffix]) if depth else [0] * len(letters)
            for index, letter in enumerate(letters):
                if longer := [word for word in started if word.startswith(letter, depth)]:
                    states.append((depth + 1, longer, moves[index]))
                    moves[index] = len(states) - 1
            self.moves.append(moves)

    def state_after(self, flips: str) -> int:
        state = 0
        for letter in flips:
            state = self.moves[state][self.letters.index(letter)]
        return state


class AbsorbingChain(Automaton):
    def __init__(self, words: Sequence[str], coin: Coin, past: str = "") -> None:
        super().__init__([word for word in words if coin.can_spell(word)], coin.chance)
        self.start = self.state_after(past)
        self.chances = list(coin.chance.values())
        self.ends = [state for state, winners in enumerate(self.winners) if winners]

    def _values(self, costs: Sequence[fmpq], known: Sequence[fmpq] = ()) -> list[fmpq_poly]:
        """Solve value(state) = cost(state) + the mean value after one flip, up to one unknown per end.

        Only one move leads to each longer state, so a state's equation fixes its last new successor; the
        start and the other new successors are the unknowns. A value is a linear form in them, kept as
        the coefficients of a polynomial, with the constant first. `known` fills them in.
        """
        unknowns = (fmpq_poly([0] * index + [1]) for index in range(1, len(self.ends) + 1))
        if known:
            unknowns = (fmpq_poly([value]) for value in known)
        values = [next(unknowns)]
        for state, moves in enumerate(self.moves):
            if not moves:
                continue
            last = max(moves)
            values.extend([next(unknowns) for _ in range(len(values), last)])
            rest = values[state] - costs[state]
            for target, chance in zip(moves, self.chances, strict=True):
                if target != last:
                    rest -= values[target] * chance
            values.append(rest / self.chances[moves.index(last)])
        return values

    def _at_ends(self, values: Sequence[fmpq_poly]) -> fmpq_mat:
        """A row for each end, with the coefficients of the unknowns in its value."""
        unknowns = range(1, len(self.ends) + 1)
        return fmpq_mat([[values[end][unknown] for unknown in unknowns] for end in self.ends])

    def endings(self) -> Endings:
        values = self._values([fmpq(1)] * len(self.moves))
        start = values[self.start]
        # The value of the start is a weighted sum of the values of the ends: the weights are their chances.
        wanted = fmpq_mat([[start[unknown]] for unknown in range(1, len(self.ends) + 1)])
        weights = self._at_ends(values).transpose().solve(wanted).entries()
        chances: dict[frozenset[str], fmpq] = defaultdict(fmpq)
        length = start[0]
        for end, weight in zip(self.ends, weights, strict=True):
            chances[self.winners[end]] += weight
            length -= weight * values[end][0]
        return Endings({winners: chance for winners, chance in chances.items() if chance}, length)

    def _solve(self, values: Sequence[fmpq_poly]) -> tuple[list[fmpq], fmpq]:
        """The unknowns that give every end the value 0, and the value of the start."""
        known = self._at_ends(values).solve(fmpq_mat([[-values[end][0]] for end in self.ends])).entries()
        start = values[self.start]
        return known, sum((start[place] * value for place, value in enumerate(known, 1)), start[0])

    def mean_and_variance(self) -> tuple[fmpq, fmpq]:
        """Of the flips until any word appears."""
        ones = [fmpq(1)] * len(self.moves)
        values = self._values(ones)
        known, mean = self._solve(values)
        # Each state's mean is state 0's plus an offset, which has far fewer digits.
        base = known[0]
        if len(known) > 1:
            values = self._values(ones, [value - base for value in known])
        # For the mean square a state costs 2 * (base + offset) - 1. The base's part is 2 * base a flip.
        _, rest = self._solve(self._values([2 * value[0] - 1 for value in values]))
        return mean, 2 * base * mean + rest - mean**2
