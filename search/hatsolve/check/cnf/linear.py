"""Clauses that make every guess affine. They are part of the frozen encoding; docs/rules.md proves them."""

from collections.abc import Iterator

import numpy as np

from hatsolve.base import limits
from hatsolve.check.claim import Claim
from hatsolve.check.cnf.formula import Formula
from hatsolve.model.deals import first_choices
from hatsolve.model.features import Feature
from hatsolve.model.field import linear_arithmetic
from hatsolve.model.game import Game

# Under these, scaling or shifting one player's colors turns an affine win into another.
RELABELED = Feature.ONE_WAY_SIGHT | Feature.OTHER_DEMAND | Feature.EVERYONE_GOAL | Feature.LINEAR_RESTRICTION


def cell_variables(game: Game) -> Iterator[list[list[int]]]:
    """For each player, the variables of their choices by [view][color]."""
    first = first_choices(game)
    for player, colors in enumerate(game.colors):
        yield np.arange(first[player] + 1, first[player + 1] + 1).reshape(-1, colors).tolist()


def add_linear(formula: Formula, claim: Claim) -> None:
    """A guess is that on the same view with its last nonzero hat cleared, plus a multiple of that hat."""
    game, q = claim.game, claim.game.colors[0]
    limits.LITERALS.require(3 * game.cell_count * q * q, "the CNF formula of affine guesses")
    arithmetic, colors = linear_arithmetic(q), np.arange(q)
    sums, products = (op(colors[:, None], colors).tolist() for op in (arithmetic.plus, arithmetic.times))
    scaled, shifted = (_forest(game), _acyclic(game)) if claim.features in RELABELED else (set(), set())
    normal = [c for c in range(q) if c < 2 or (arithmetic.degree == 1 and q % c == 0)]
    for player, cells in enumerate(cell_variables(game)):
        formula.add(cells[0][:1] if player in shifted else cells[0])
        for place, seen in enumerate(game.sees[player]):
            options = normal if (player, seen) in scaled else range(q)
            chosen = {coefficient: formula.new_variable() for coefficient in options}
            formula.add(chosen.values())
            formula.at_most(1, list(chosen.values()))
            step = len(cells) // q ** (place + 1)
            for cleared in range(0, len(cells), step * q):
                for hat in range(1, q):
                    for coefficient, variable in chosen.items():
                        for before, after in zip(
                            cells[cleared], sums[products[coefficient][hat]], strict=True
                        ):
                            formula.add([-before, -variable, cells[cleared + hat * step][after]])


def _forest(game: Game) -> set[tuple[int, int]]:
    """Lines of sight that close no cycle, even if their directions are ignored."""
    arcs, reached = set(), set()
    for root in range(game.players):
        queue = [] if root in reached else [root]
        reached.add(root)
        for player in queue:
            for other in sorted(game.neighbors[player] - reached):
                arcs.add((player, other) if other in game.sees[player] else (other, player))
                reached.add(other)
                queue.append(other)
    return arcs


def _acyclic(game: Game) -> set[int]:
    """Players of whom none sees a later one."""
    chosen: set[int] = set()
    for player in range(game.players):
        if chosen.isdisjoint(game.seen_by[player]):
            chosen.add(player)
    return chosen
