"""What kind of winner array this is, up to relabeling each player's suits and the winners' numbers.

Public: `Classification`, which `hatsolve.classify` returns.
"""

import itertools
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import Literal

import numpy as np

from hatsolve.algebra.formulas import Call, Term, written
from hatsolve.algebra.group_catalog import name_of_group
from hatsolve.algebra.named_groups import group
from hatsolve.model.deals import Ints
from hatsolve.model.lines import first_repeat, latin_line_count
from hatsolve.model.reducibility import find_split


@dataclass(frozen=True, kw_only=True, eq=False)
class Classification:
    """`formula`, with its `tables`, gives the very same array. A lopsided array has a `line` instead."""

    kind: Literal["group", "composition", "irreducible", "lopsided"]
    lines: int
    latin_lines: int
    group: str | None = None
    formula: str | None = None
    tables: Mapping[str, Ints] = field(default_factory=dict, repr=False)
    line: str | None = None  # One that is not Latin, written as (0, *, 2).

    def __str__(self) -> str:
        if self.kind == "lopsided":
            broken = self.lines - self.latin_lines
            return f"lopsided: {broken:,} of {self.lines:,} lines are not Latin, such as {self.line}"
        if self.kind == "irreducible":
            return "irreducible: Latin, but no composition of smaller hypercubes"
        kind = f"group {self.group}" if self.group else self.kind
        parts = {"r": "each r is a relabeling", "Q": "each Q is a Latin array"}
        legend = " and ".join(text for letter, text in parts.items() if f"{letter}_1" in self.tables)
        return f"{kind}: {self.formula}" + (f", where {legend}" if legend else "")


@dataclass(frozen=True, eq=False)
class _Node:
    """A reduced, irreducible hypercube, with a player or another node on each axis."""

    table: Ints
    children: "list[_Node | int]"


def classify_winners(winners: Ints) -> Classification:
    lines = winners.size
    if repeat := first_repeat(winners):
        return Classification(
            kind="lopsided", lines=lines, latin_lines=latin_line_count(winners), line=repeat.line
        )
    reduced, labels = reduce(winners)
    writer = _Writer(labels)
    term = writer.term(_decomposed(reduced), np.arange(len(winners)))
    operations = writer.operations(term)
    name = operations[0] if len(operations) == 1 and operations[0] not in writer.tables else None
    return Classification(
        kind="group" if name else "composition" if len(operations) > 1 else "irreducible",
        lines=lines,
        latin_lines=lines,
        group=name,
        formula=written(term, len(winners)),
        tables=writer.tables,
    )


def _decomposed(cube: Ints) -> _Node:
    """Both parts of a reduced composition are slices of it through the origin, and so reduced too."""
    children: list[_Node | int] = list(range(cube.ndim))
    while axes := find_split(cube):
        inner = cube[tuple(slice(None) if axis in axes else 0 for axis in range(cube.ndim))]
        cube = cube[tuple(0 if axis in axes[1:] else slice(None) for axis in range(cube.ndim))]
        children[axes[0]] = _Node(inner, [children[axis] for axis in axes])
        children = [child for axis, child in enumerate(children) if axis not in axes[1:]]
    return _Node(cube, children)


class _Writer:
    """Writes a tree of reduced hypercubes as a formula, with named groups and few relabelings."""

    def __init__(self, labels: list[Ints]) -> None:
        self.labels = labels
        self.identity = np.arange(len(labels))
        self.tables: dict[str, Ints] = {}

    def term(self, node: _Node | int, output: Ints) -> Term:
        """A term for `output[value of the node]`."""
        if isinstance(node, int):
            return self._relabeled(node, output[self.labels[node]])
        if len(self.identity) == 1:
            return Call("Z1", (0,))
        if node.table.ndim == 2 and (name := name_of_group(node.table)):
            return self._product(node, name, output)
        places = (self.labels[c] if isinstance(c, int) else self.identity for c in node.children)
        name = self._named("Q", output[node.table[np.ix_(*places)]])
        return Call(
            name, tuple(c if isinstance(c, int) else self.term(c, self.identity) for c in node.children)
        )

    def _product(self, node: _Node, name: str, output: Ints) -> Term:
        """Keeping the labels of the enclosing product, where they fit, is what lets the two merge."""
        standard = group(name).table
        sides = ((node.table, node.children), (node.table.T, node.children[::-1]))
        relabelings = itertools.chain([output], map(np.array, itertools.permutations(self.identity)))
        labels, children = next(
            (labels, children)
            for labels in relabelings
            for table, children in sides
            if np.array_equal(labels[table], standard[labels[:, None], labels])
        )
        factors: list[Term] = []
        for child in children:
            term = self.term(child, labels)
            factors += term.arguments if isinstance(term, Call) and term.name == name else [term]
        if group(name).abelian:
            factors.sort(key=lambda term: term if isinstance(term, int) else int(term.players.min()))
        return self._relabeled(Call(name, tuple(factors)), output[np.argsort(labels)])

    def _relabeled(self, term: Term, labels: Ints) -> Term:
        return term if np.array_equal(labels, self.identity) else Call(self._named("r", labels), (term,))

    def _named(self, letter: str, table: Ints) -> str:
        # The underscore keeps these apart from groups such as Q8.
        alike = [name for name in self.tables if name[0] == letter]
        name = next((n for n in alike if np.array_equal(self.tables[n], table)), f"{letter}_{len(alike) + 1}")
        self.tables[name] = table
        return name

    def operations(self, term: Term) -> list[str]:
        """The names in the term that are not relabelings."""
        if isinstance(term, int):
            return []
        inner = [name for argument in term.arguments for name in self.operations(argument)]
        return inner if term.name.startswith("r_") else [term.name, *inner]


# Reduced forms of Latin hypercubes, and their classes.
#
# A hypercube is reduced if every line through the cell (0, ..., 0) reads 0, 1, 2, ...

Move = Callable[[Ints], Ints]


def reduce(cube: Ints) -> tuple[Ints, list[Ints]]:
    """Relabel each axis to give a reduced hypercube. Also return the new label of each index."""
    cell = np.unravel_index(cube.argmin(), cube.shape)
    lines = [np.moveaxis(cube, axis, -1)[cell[:axis] + cell[axis + 1 :]] for axis in range(cube.ndim)]
    return cube[np.ix_(*map(np.argsort, lines))], lines


def reduced_forms(cube: Ints) -> Ints:
    """Every reduced hypercube that relabeling the axes gives, flattened: one for each cell that holds 0."""
    order, zeros = len(cube), np.flatnonzero(cube == 0)
    flat, cells = cube.ravel(), np.zeros((len(zeros), 1), dtype=np.int64)
    for step in (order**power for power in reversed(range(cube.ndim))):
        starts = zeros - zeros // step % order * step
        places = np.argsort(flat[starts[:, None] + np.arange(order) * step], axis=1)
        cells = (cells[:, :, None] + places[:, None, :] * step).reshape(len(zeros), -1)
    return flat[cells]


def _swap_symbols(cube: Ints) -> Ints:
    return np.where(cube < 2, 1 - cube, cube)


def _cycle_symbols(cube: Ints) -> Ints:
    return (cube + 1) % len(cube)


def _swap_axes(cube: Ints) -> Ints:
    return cube.swapaxes(0, 1)


def _cycle_axes(cube: Ints) -> Ints:
    return np.moveaxis(cube, -1, 0)


def _trade_axis_for_symbols(cube: Ints) -> Ints:
    return np.argsort(cube, axis=0).astype(cube.dtype)


# What generates each equivalence, beside relabeling the axes. The last two are for winner arrays, where
# a player is both an axis and a symbol.
MOVES: Mapping[str, tuple[Move, ...]] = {
    "isotopy": (_swap_symbols, _cycle_symbols),
    "paratopy": (_swap_symbols, _cycle_symbols, _swap_axes, _cycle_axes, _trade_axis_for_symbols),
    "suits": (),
    "all": (lambda cube: _swap_symbols(_swap_axes(cube)), lambda cube: _cycle_symbols(_cycle_axes(cube))),
}


def representatives(reduced: Ints, equivalence: str) -> Iterator[Ints]:
    """One hypercube of each class, given all the reduced ones."""
    unseen = {cube.tobytes() for cube in reduced}
    for cube in reduced:
        if cube.tobytes() not in unseen:
            continue
        yield cube
        waiting = [cube]
        while waiting and len(unseen) > (cube.tobytes() in unseen):
            member = waiting.pop()
            if reduce(member)[0].tobytes() in unseen:
                unseen.difference_update(form.tobytes() for form in reduced_forms(member))
                waiting += [move(member) for move in MOVES[equivalence]]
