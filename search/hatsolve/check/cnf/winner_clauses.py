"""Clauses about the winner array of the N-suit game. docs/suits.md proves that they lose no strategy.

They are part of the frozen encoding. `wins[p][deal]` is the variable that makes player p right on the deal.
"""

import numpy as np

from hatsolve.base import limits
from hatsolve.check.cnf.formula import Formula
from hatsolve.model.deals import Ints
from hatsolve.model.lines import line_cells
from hatsolve.model.reducibility import inner_axes


def add_one_winner(formula: Formula, wins: Ints) -> None:
    """No guess is wasted: true of every winning strategy, but a pigeonhole argument to a solver."""
    for variables in wins.T.tolist():
        formula.at_most(1, variables)
    for player, lines in enumerate(line_cells(len(wins), len(wins))):
        for cell in wins[player][lines].tolist():
            formula.add(cell)


def _guests(wins: Ints) -> list[list[list[int]]]:
    """For each line, and each player whose axis it is not, the variables that put that player in the line."""
    lines = line_cells(len(wins), len(wins))
    by_axis = (np.delete(wins, axis, axis=0)[:, cells].swapaxes(0, 1) for axis, cells in enumerate(lines))
    return [line for variables in by_axis for line in variables.tolist()]


def add_latin(formula: Formula, wins: Ints) -> None:
    for line in _guests(wins):
        for variables in line:
            formula.add(variables)
            formula.at_most(1, variables)


def _absences(formula: Formula, line: list[list[int]]) -> list[int]:
    """For each player, a new variable that keeps them out of the line."""
    absent = [formula.new_variable() for _ in line]
    for absence, variables in zip(absent, line, strict=True):
        for variable in variables:
            formula.add([-absence, -variable])
    return absent


def add_lopsided(formula: Formula, wins: Ints) -> None:
    formula.add([absence for line in _guests(wins) for absence in _absences(formula, line)])


def add_few_latin_lines(formula: Formula, wins: Ints, most: int) -> None:
    latin = [formula.new_variable() for _ in range(wins.shape[1])]
    for may_be_latin, line in zip(latin, _guests(wins), strict=True):
        formula.add([may_be_latin, *_absences(formula, line)])
    formula.at_most(most, latin)


def add_no_split(formula: Formula, wins: Ints) -> None:
    """For each set of inner axes, two rows begin with one symbol and differ in some column."""
    players = len(wins)
    splits = list(inner_axes(players))
    limits.LITERALS.require(8 * wins.size * len(splits), "the CNF formula of an irreducible strategy")
    deals = np.arange(wins.shape[1]).reshape((players,) * players)
    for axes in splits:
        rows = np.moveaxis(deals, axes, range(len(axes))).reshape(players ** len(axes), -1)
        upper, lower = _choose(formula, len(rows)), _choose(formula, len(rows))
        columns = _choose(formula, rows.shape[1] - 1)
        begins, differs = _choose(formula, players), _choose(formula, players)
        for player, variables in enumerate(wins[:, rows].tolist()):
            for is_upper, is_lower, (first, *others) in zip(upper, lower, variables, strict=True):
                formula.add([-is_upper, -begins[player], first])
                formula.add([-is_lower, -begins[player], first])
                for is_column, variable in zip(columns, others, strict=True):
                    formula.add([-is_upper, -is_column, -differs[player], variable])
                    formula.add([-is_lower, -is_column, -differs[player], -variable])


def _choose(formula: Formula, options: int) -> list[int]:
    """New variables, at least one of which is true."""
    chosen = [formula.new_variable() for _ in range(options)]
    formula.add(chosen)
    return chosen
