"""Lean source: literals, games, and the steps of a proof, each of which is a small theorem."""

import math
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from hatsolve.model.deals import Bools
from hatsolve.model.errors import InputError
from hatsolve.model.game import Game
from hatsolve.model.limits import Limit

# A game is spelled out as lists, and a step compares each two players.
LEAN_PLAYERS = Limit("LEAN_PLAYERS", 300, "players")
LEAN_ARCS = Limit("LEAN_ARCS", 10_000, "lines of sight")

# In a term, this stands for the proof of a condition by computing it.
CHECK = "‹check›"
NOT_IN_KERNEL = math.inf
LONGEST_NUMERAL = 2**13  # In bits.


class NotExportable(InputError):
    """The library has no theorem for this result, or for one of its steps."""


@dataclass(frozen=True, eq=False)
class Data:
    """A long string, which goes into a file of its own."""

    suffix: str
    pieces: Callable[[], Iterable[bytes]]


@dataclass(frozen=True, init=False)
class Apply:
    function: str
    arguments: tuple["Term", ...]

    def __init__(self, function: str, *arguments: "Term") -> None:
        vars(self).update(function=function, arguments=arguments)


@dataclass(frozen=True, eq=False)
class Step:
    """A theorem. `seconds` is an estimate of what the kernel takes for its checks."""

    statement: str
    proof: "Term"
    seconds: float = 0.0


Term = Apply | Step | Data | str | int | None | Sequence["Term"]


def source(term: Term, name: Callable[[Step | Data], str] = repr) -> str:
    """A tuple is a pair or a longer product, and any other sequence is a list."""

    def text(term: Term) -> str:
        match term:
            case Apply(function, arguments):
                return f"({' '.join([function, *map(text, arguments)])})"
            case Step() | Data():
                return name(term)
            case str():
                return term
            case None:
                return "none"
            case bool():
                return str(term).lower()
            case int():
                return hex(term) if term >= 2**64 else str(term) if term >= 0 else f"({term})"
            case tuple():
                return f"({', '.join(map(text, term))})"
        return f"[{', '.join(map(text, term))}]"

    return text(term)


def bitmask(bits: Bools) -> Term:
    """Lean reads a numeral in quadratic time, so a long one is written in halves."""
    if len(bits) <= LONGEST_NUMERAL:
        return Apply("nat_lit", int.from_bytes(np.packbits(bits, bitorder="little").tobytes(), "little"))
    half = len(bits) // 2
    high = Apply("Nat.shiftLeft", bitmask(bits[half:]), Apply("nat_lit", half))
    return Apply("Nat.lor", bitmask(bits[:half]), high)


def premises_of(term: Term) -> Iterable[Step]:
    match term:
        case Step():
            yield term
        case Apply(_, parts) | [*parts]:
            for part in parts:
                yield from premises_of(part)


def require_room(game: Game) -> None:
    LEAN_PLAYERS.require(game.players, "a Lean theorem about this game")
    LEAN_ARCS.require(sum(map(len, game.sees)), "a Lean theorem about this game")


def listed(game: Game) -> str:
    require_room(game)
    return source(Apply("ofLists", list(game.colors), list(game.guesses), [list(seen) for seen in game.sees]))


def deals_of(game: Game) -> str:
    return ".proper" if game.deals == "proper" else ".all"


def seconds_for(players: int) -> float:
    """What the kernel takes for a condition on the sight among so many players."""
    return 0.02 + players**2 / 1000 + players**3 / 40_000
