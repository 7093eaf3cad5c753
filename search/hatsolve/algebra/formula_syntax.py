"""Reads and writes formulas: `expr := player | NAME(expr, ...)`."""

import re
import string
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from hatsolve.base import limits
from hatsolve.base.errors import InputError
from hatsolve.model.deals import Ints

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
