"""Linear inequalities that every strategy obeys under a probability goal, and exact sums of them.

All variables are 0 or 1: first whether each deal is won, then whether each choice is made, then whether each
cell speaks. Stored proofs refer to rows by number, so a change to them needs a new name, with this one kept.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from hatsolve.base.limits import Limit
from hatsolve.check.claim import require
from hatsolve.model.deals import DealBlock, first_choices, per_cell, right_choices
from hatsolve.model.game import Game
from hatsolve.model.goals import EBERT, EVERYONE

RELAXATION = "deals/1"
LP_ROWS = Limit("LP_ROWS", 250_000, "rows")

Weights = Sequence[tuple[int, int]]


@dataclass(frozen=True)
class Inequality:
    """The sum of `terms[variable] * variable` is at most `most`."""

    terms: dict[int, int]
    most: int


def has_base_rows(game: Game) -> bool:
    return game.goal in (EBERT, EVERYONE) and not game.hears and not game.answers


def most_rows(game: Game) -> int:
    return game.deal_space * (game.players + 2) + game.cell_count


def base_rows(block: DealBlock) -> Iterator[Inequality]:
    """A row for each deal, then each player and deal, then each cell, then (in Ebert's game) each deal."""
    game, deals = block.game, len(block)
    LP_ROWS.require(most_rows(game), "the linear program of this game")
    require(has_base_rows(game), "these rows are for `ebert` and `everyone`, with no hearing or answers")
    ebert = game.goal == EBERT
    first_cell = deals + int(first_choices(game)[-1])
    right, speaks = right_choices(block) + deals, block.cells + first_cell
    yield from (Inequality({deal: 1}, 1) for deal in range(deals))
    for choices, cells in zip(right.tolist(), speaks.tolist(), strict=True):
        for deal, (choice, cell) in enumerate(zip(choices, cells, strict=True)):
            yield (
                Inequality({deal: 1, choice: -1, cell: 1}, 1)
                if ebert
                else Inequality({deal: 1, choice: -1}, 0)
            )
    start = deals
    for cell, (colors, guesses) in enumerate(
        zip(per_cell(game, game.colors).tolist(), per_cell(game, _usable(game)).tolist(), strict=True)
    ):
        yield Inequality(dict.fromkeys(range(start, start + colors), 1) | {first_cell + cell: -guesses}, 0)
        start += colors
    if ebert:
        for deal, choices in enumerate(right.T.tolist()):
            yield Inequality({deal: 1} | dict.fromkeys(choices, -1), 0)


def _usable(game: Game) -> list[int]:
    return list(map(min, game.guesses, game.colors))


def combined(rows: Sequence[Inequality], weights: Iterable[tuple[int, int]]) -> Inequality:
    terms: dict[int, int] = defaultdict(int)
    most = 0
    for index, weight in weights:
        require(0 <= index < len(rows), "a weight names no row")
        require(weight >= 0, "a row has a negative weight")
        most += weight * rows[index].most
        for variable, coefficient in rows[index].terms.items():
            terms[variable] += weight * coefficient
    return Inequality(terms, most)


def rounded(row: Inequality, divisor: int) -> Inequality:
    """Divide and round down, which loses no solution in whole numbers that are not negative."""
    require(divisor > 0, "a cut needs a positive divisor")
    terms = {variable: coefficient // divisor for variable, coefficient in row.terms.items()}
    return Inequality({variable: term for variable, term in terms.items() if term}, row.most // divisor)


def dual_bound(row: Inequality, scale: int, worths: Sequence[int], ones: int, zeros: int) -> int:
    """A bound on `scale` times the weight won, given the row and bit sets of variables that are 1 and 0."""
    require(scale >= 0, "a dual has a negative scale")
    gains = {variable: -term for variable, term in row.terms.items()}
    for deal, worth in enumerate(worths):
        gains[deal] = gains.get(deal, 0) + scale * worth
    return row.most + sum(
        gain
        for variable, gain in gains.items()
        if ones >> variable & 1 or (gain > 0 and not zeros >> variable & 1)
    )
