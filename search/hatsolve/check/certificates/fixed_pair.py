"""A loss by fixing the hats of two players in a row. docs/lemmas.md has the proof."""

from collections.abc import Iterable

from hatsolve.base.limits import Limit
from hatsolve.check.certificate import Kind, Premise, Record, Refutation
from hatsolve.check.claim import Claim, require
from hatsolve.check.remainder import Remainder
from hatsolve.check.subgames import Players, require_players
from hatsolve.model.features import SIGHT_AND_GUESSES
from hatsolve.model.game import Game

PAIR_WORK = Limit("PAIR_WORK", 2_000_000, "steps")
Row = tuple[int, int, int, int]


class Case(Record, frozen=True):
    """Without the pair, the game is lost when the two ends have so many `colors`."""

    colors: tuple[int, int]
    loss: Refutation


def guesses_of_pair(game: Game, row: Row, cases: Iterable[tuple[int, int]], unit: int) -> tuple[int, int]:
    """The guesses that v needs to keep every pair of hats out of these cases, and has, in whole units."""
    q_t, q_u, q_v, q_w = (game.colors[player] for player in row)
    budget = min(game.guesses[row[1]], q_u) * q_t
    PAIR_WORK.require(q_u * (budget + 1) * (q_t + 1), "fixing this pair of hats")
    # If u names their hat for `a` colors of t, then v must name theirs for `need[a]` colors of w.
    need = [0] * (q_t + 1)
    for left, right in cases:
        need = [max(old, (q_w - right + 1) // unit) if q_t - a >= left else old for a, old in enumerate(need)]
    least = [0] * (budget + 1)  # By the guesses that u spends on one hat of v.
    for _ in range(q_u):
        least = [min(least[s - a] + need[a] for a in range(min(s, q_t) + 1)) for s in range(budget + 1)]
    return q_v * least[budget], q_u * (game.guesses[row[2]] * q_w // unit)


def without_pair(game: Game, row: Row, colors: tuple[int, int]) -> Game:
    rest = Remainder(game)
    rest.remove(row[1:3])
    rest.colors[row[0]], rest.colors[row[3]] = colors
    left: Players = tuple(sorted(rest.left))
    return rest.game(left, rest.shape(left))


class FixedPair(Kind, Refutation, frozen=True, tag="fixed-pair"):
    """In the row t, u, v, w, some hats of u and v make both wrong for enough colors of t and w."""

    allows = SIGHT_AND_GUESSES

    players: Row
    cases: tuple[Case, ...]
    unit: int = 1

    def premises(self, claim: Claim) -> list[Premise]:
        game, (t, u, v, w) = claim.game, self.players
        require_players(game, self.players)
        in_row = {t, v}.issuperset(game.sees[u]) and {u, w}.issuperset(game.sees[v])
        require(in_row, "the pair must see nobody but their neighbors in the row")
        for left, right in (colors := [case.colors for case in self.cases]):
            require(0 < left <= game.colors[t] and 0 < right <= game.colors[w], "a case does not fit")
        require(self.unit > 0, "the unit must be positive")
        needed, made = guesses_of_pair(game, self.players, colors, self.unit)
        require(needed > made, "the pair may avoid every case")
        return [(Claim(without_pair(game, self.players, case.colors)), case.loss) for case in self.cases]
