"""Formulas over groups: their syntax, and the Latin hypercubes that they give."""

import re
import string
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from hatsolve.algebra.named_groups import group, group_order
from hatsolve.algebra.operations import GroupOperation, Operation, TableOperation
from hatsolve.model import limits
from hatsolve.model.deals import Ints
from hatsolve.model.errors import InputError

# Reads and writes formulas: `expr := player | NAME(expr, ...)`.

NAME = re.compile(r"[A-Za-z][A-Za-z0-9_]{0,199}")
PLAYER = re.compile(r"[a-z]|p[0-9]{1,9}")
TOKEN = re.compile(r"[A-Za-z0-9_]+|\S")


@dataclass(frozen=True)
class Call:
    name: str
    arguments: tuple["Call | int", ...]

    @cached_property
    def inner_calls(self) -> dict[int, "Call"]:
        return {place: term for place, term in enumerate(self.arguments) if isinstance(term, Call)}

    @cached_property
    def players(self) -> Ints:
        """The players that occur, from left to right."""
        found: list[int] = []
        for term in self.arguments:
            found += term.players.tolist() if isinstance(term, Call) else [term]
        return np.array(found)

    @cached_property
    def starts(self) -> Ints:
        """Where each argument begins in `players`."""
        sizes = [len(term.players) if isinstance(term, Call) else 1 for term in self.arguments]
        return np.cumsum([0, *sizes[:-1]])


Term = Call | int


def player_symbol(player: int, players: int) -> str:
    return string.ascii_lowercase[player] if players <= len(string.ascii_lowercase) else f"p{player}"


def written(term: Term, players: int) -> str:
    if isinstance(term, int):
        return player_symbol(term, players)
    return f"{term.name}({','.join(written(argument, players) for argument in term.arguments)})"


def parse(text: str) -> Term:
    if not isinstance(text, str):
        raise InputError(f"a formula is text such as 'Z2(a,b)', not {text!r:.40}")
    return _Parser(text).formula()


class _Parser:
    def __init__(self, text: str) -> None:
        self.tokens = TOKEN.finditer(text)
        self.deepest = limits.NESTING.value
        self.advance()

    def advance(self) -> None:
        self.match = next(self.tokens, None)
        self.token = self.match[0] if self.match else ""

    def expected(self, what: str) -> InputError:
        if self.match is None:
            return InputError(f"the formula ends where it needs {what}")
        found = f"{self.token[:40]!r} at character {self.match.start() + 1}"
        return InputError(f"the formula has {found}, where it needs {what}")

    def formula(self) -> Term:
        term = self.term(1)
        if self.token:
            raise self.expected("to end")
        return term

    def term(self, depth: int) -> Term:
        word = self.token
        if not NAME.fullmatch(word):
            raise self.expected("a player, a group or a table")
        self.advance()
        if self.token != "(":
            if not PLAYER.fullmatch(word):
                raise InputError(
                    f"{word[:40]!r} in the formula is no player (a, b, ... or p0, p1, ...), "
                    "and has no arguments in parentheses"
                )
            return int(word[1:]) if word[1:] else string.ascii_lowercase.index(word)
        if depth > self.deepest:
            limits.NESTING.require(depth, "this formula, at the least,")
        arguments: list[Term] = []
        while not arguments or self.token == ",":
            self.advance()
            arguments.append(self.term(depth + 1))
        if self.token != ")":
            raise self.expected("',' or ')'")
        self.advance()
        return Call(word, tuple(arguments))


# Formulas over groups and Latin arrays, in which every player occurs once.
#
# Such a formula is a Latin hypercube: with all hats but one fixed, it is a bijection of that one.


@dataclass(frozen=True)
class Step:
    """One operation on the way down to a hat: the result it must give, and the argument that gives it."""

    name: str
    arguments: Ints
    place: int
    result: Ints
    solution: Ints


class Formula:
    """A formula such as `Z4(V4(a,b),Z4(c,d))`, checked to be a Latin hypercube.

    `tables` names Latin arrays, with one index for each argument. A table hides a group of the same name.
    """

    def __init__(self, text: str, *, tables: Mapping[str, ArrayLike] | None = None) -> None:
        self.root = parse(text)
        if not isinstance(tables, Mapping | None):
            raise InputError(f"tables is a mapping from names to Latin arrays, not {tables!r:.60}")
        given = dict(tables or {})
        for name in given:
            if not isinstance(name, str) or not NAME.fullmatch(name):
                raise InputError(f"{name!r:.40} cannot name a table: use a letter, then letters, digits or _")
        calls = list(_calls(self.root))
        names = dict.fromkeys(call.name for call in calls)
        arrays = {name: TableOperation(name, given[name]) for name in names if name in given}
        orders = {name: arrays[name].order if name in arrays else group_order(name, given) for name in names}
        self.order = _common_order(orders)
        limits.PLAYERS.require(self.order, "this formula")
        for call in calls:
            if call.name in arrays and (wanted := arrays[call.name].array.ndim) != len(call.arguments):
                raise InputError(
                    f"the table {call.name} takes {wanted} argument{'s' * (wanted > 1)}, "
                    f"but the formula gives it {len(call.arguments)}"
                )
        _require_each_player_once(self.root, self.order)
        self.tables = {name: operation.array for name, operation in arrays.items()}
        self.operations: dict[str, Operation] = {
            name: arrays.get(name) or GroupOperation(group(name)) for name in names
        }

    @property
    def text(self) -> str:
        return written(self.root, self.order)

    def __repr__(self) -> str:
        text = self.text
        return f"<Formula {text if len(text) < 70 else text[:66] + '...'}>"

    def __call__(self, hats: ArrayLike) -> Any:
        """The value on one deal, or the values on the columns of `hats[player, case]`."""
        deals = np.asarray(hats)
        if deals.dtype.kind not in "iu" or deals.ndim not in (1, 2) or len(deals) != self.order:
            raise InputError(f"a deal needs {self.order} hats, one whole number for each player")
        if ((deals < 0) | (deals >= self.order)).any():
            raise InputError(f"the hats of this formula are 0..{self.order - 1}")
        values = self._value(self.root, deals.reshape(self.order, -1).astype(np.int64))
        return values if deals.ndim == 2 else int(values[0])

    def _value(self, term: Term, hats: Ints) -> Ints:
        if isinstance(term, int):
            row: Ints = hats[term]
            return row
        return self.operations[term.name].apply(self._arguments(term, hats))

    def _arguments(self, call: Call, hats: Ints, unknown: int | None = None) -> Ints:
        values = hats[call.players[call.starts]]
        for place, inner in call.inner_calls.items():
            if place != unknown:
                values[place] = self._value(inner, hats)
        return values

    def steps(self, player: int, views: Ints) -> Iterator[Step]:
        """Solve `formula = player` for the player's own hat, from the outside in, for `views[seen, case]`."""
        hats = np.insert(views.astype(np.int64), player, 0, axis=0)
        result: Ints = np.full(hats.shape[1], player)
        term = self.root
        while isinstance(term, Call):
            place = int(np.searchsorted(term.starts, np.argmax(term.players == player), side="right")) - 1
            arguments = self._arguments(term, hats, unknown=place)
            solution = self.operations[term.name].solve(arguments, place, result)
            yield Step(term.name, arguments, place, result, solution)
            term, result = term.arguments[place], solution

    def solutions(self, deal: Ints) -> Ints:
        """Where `steps` ends for every player of one deal, sharing the work that they have in common."""
        hats = deal.astype(np.int64)[:, None]
        wanted = np.arange(self.order)
        for call in _calls(self.root):
            places = np.repeat(np.arange(len(call.starts)), np.diff([*call.starts, len(call.players)]))
            arguments = self._arguments(call, hats)[:, 0]
            wanted[call.players] = self.operations[call.name].solve_each(
                arguments, places, wanted[call.players]
            )
        return wanted


def _calls(term: Term) -> Iterator[Call]:
    """Every call, each before those inside it."""
    if isinstance(term, Call):
        yield term
        for inner in term.inner_calls.values():
            yield from _calls(inner)


def _common_order(orders: Mapping[str, int]) -> int:
    first = next(iter(orders), None)
    if first is None:
        return 1
    for name, order in orders.items():
        if order != orders[first]:
            raise InputError(
                f"the formula mixes orders: {first} has order {limits.show_size(orders[first])}, "
                f"but {name} has order {limits.show_size(order)}"
            )
    return orders[first]


def _require_each_player_once(root: Term, order: int) -> None:
    players = root.players if isinstance(root, Call) else np.array([root])

    def called(player: int) -> str:
        return player_symbol(int(player), max(order, int(player) + 1))

    if players.max() >= order:
        raise InputError(
            f"the formula uses player {called(players.max())}, but its order is {order}, "
            f"so the players are {called(0)}..{called(order - 1)}"
        )
    uses = np.bincount(players, minlength=order)
    faults = [f"repeats player {called(player)}" for player in np.flatnonzero(uses > 1)[:1]]
    faults += [f"misses player {called(player)}" for player in np.flatnonzero(uses == 0)[:1]]
    if faults:
        raise InputError(
            f"the formula {' and '.join(faults)}: its order is {order}, "
            f"so each of {called(0)}..{called(order - 1)} must occur once"
        )
