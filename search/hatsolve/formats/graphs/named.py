"""Graphs by name, as lists of whom each player sees. docs/input.md gives the numbering."""

import itertools
import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass

from hatsolve.formats.graphs.draft import require_size
from hatsolve.model import limits
from hatsolve.model.errors import InputError
from hatsolve.model.game import Everyone, Sight

SINGLE_GRAPHS = {
    "bowtie": "01 02 12 03 04 34",
    "house": "01 02 13 23 24 34",
    "prism": "01 02 12 34 35 45 03 14 25",
    "octahedron": "01 02 03 04 12 13 15 24 25 34 35 45",
    "petersen": "01 12 23 34 04 05 16 27 38 49 57 58 68 69 79",
}
NAME = re.compile(r"([a-z]+)([0-9]{1,100}(?:,[0-9]{1,100})*)(-e|)")
# A cube of more dimensions is past every limit, and its size need not be worked out.
LARGEST_CUBE = 64


def _joined(players: int, edges: Iterable[tuple[int, int]]) -> Sight:
    seen: list[list[int]] = [[] for _ in range(players)]
    for first, second in edges:
        seen[first].append(second)
        seen[second].append(first)
    return tuple(tuple(sorted(row)) for row in seen)


def _multipartite(*parts: int) -> Sight:
    if len(parts) == 1:
        require_size(parts[0], parts[0] * (parts[0] - 1))
        return Everyone(parts[0])
    require_size(sum(parts), sum(parts) ** 2 - sum(part**2 for part in parts))
    players = tuple(range(sum(parts)))
    sight: list[tuple[int, ...]] = []
    for part in parts:
        sight += [players[: len(sight)] + players[len(sight) + part :]] * part
    return tuple(sight)


def _without_an_edge(players: int) -> Sight:
    require_size(players)
    return _multipartite(2, *[1] * (players - 2)) if players > 2 else ((), ())


def _cycle(players: int) -> Sight:
    require_size(players, 2 * players)
    return _joined(players, itertools.pairwise([*range(players), 0]))


def _path(players: int) -> Sight:
    return _grid(1, players)


def _wheel(rim: int) -> Sight:
    require_size(rim + 1, 4 * rim)
    players = range(1, rim + 1)
    return _joined(rim + 1, [*itertools.pairwise([*players, 1]), *((0, player) for player in players)])


def _book(spine: int, pages: int) -> Sight:
    require_size(spine + pages)
    return _multipartite(*[1] * spine, pages)


def _windmill(clique: int, cliques: int) -> Sight:
    players = 1 + cliques * (clique - 1)
    require_size(players, cliques * clique * (clique - 1))
    blades = (tuple(range(first, first + clique - 1)) for first in range(1, players, clique - 1))
    others = ((0, *blade[:at], *blade[at + 1 :]) for blade in blades for at in range(clique - 1))
    return (tuple(range(1, players)), *others)


def _theta(*lengths: int) -> Sight:
    if len(lengths) < 2:
        raise InputError("a theta graph needs the length of each path, as in theta4,7,7")
    if lengths.count(1) > 1:
        raise InputError("only one path of a theta graph can be a single edge")
    players = 2 + sum(lengths) - len(lengths)
    require_size(players, 2 * sum(lengths))
    inner = iter(range(2, players))
    paths = ([0, *itertools.islice(inner, length - 1), 1] for length in lengths)
    return _joined(players, (edge for path in paths for edge in itertools.pairwise(path)))


def _grid(rows: int, columns: int) -> Sight:
    players = rows * columns
    require_size(players, 2 * (2 * players - rows - columns))
    across = ((player - 1, player) for player in range(players) if player % columns)
    down = ((player - columns, player) for player in range(columns, players))
    return _joined(players, itertools.chain(across, down))


def _cube(dimension: int) -> Sight:
    if dimension > LARGEST_CUBE:
        limits.PLAYERS.require(2**LARGEST_CUBE, "this graph, at the least,")
    require_size(2**dimension, dimension * 2**dimension)
    bits = [1 << place for place in range(dimension)]
    return tuple(tuple(sorted([player ^ bit for bit in bits])) for player in range(2**dimension))


@dataclass(frozen=True)
class Family:
    """`least` holds the smallest value of each size. With `any_more`, further sizes may follow."""

    build: Callable[..., Sight]
    example: str
    least: tuple[int, ...]
    any_more: bool = False

    def sight(self, name: str, sizes: list[int]) -> Sight:
        if len(sizes) < len(self.least) or (len(sizes) > len(self.least) and not self.any_more):
            raise InputError(f"there is no graph {name:.80}: one of its kind is written as {self.example}")
        if any(size < least for size, least in itertools.zip_longest(sizes, self.least, fillvalue=1)):
            smallest = re.sub("[0-9,]+", ",".join(map(str, self.least)), self.example)
            why = "each size is at least 1" if self.any_more else f"the smallest of its kind is {smallest}"
            raise InputError(f"there is no graph {name:.80}: {why}")
        return self.build(*sizes)


FAMILIES = {
    "k": Family(_multipartite, "K5", (1,), any_more=True),
    "k-e": Family(_without_an_edge, "K5-e", (2,)),
    "c": Family(_cycle, "C7", (3,)),
    "p": Family(_path, "P4", (1,)),
    "w": Family(_wheel, "W4", (3,)),
    "b": Family(_book, "B2,5", (1, 1)),
    "wd": Family(_windmill, "Wd3,10", (2, 1)),
    "theta": Family(_theta, "theta4,7,7", (1,), any_more=True),
    "grid": Family(_grid, "grid3,4", (1, 1)),
    "q": Family(_cube, "Q3", (0,)),
}
EXAMPLES = ("K3,3", *(family.example for family in FAMILIES.values()), *SINGLE_GRAPHS)


def named_sight(name: str) -> Sight | None:
    """Who sees whom in the graph of this name, in any letter case, or None if there is no such name."""
    if edges := SINGLE_GRAPHS.get(name.strip().lower()):
        return _joined(int(max(edges)) + 1, ((int(edge[0]), int(edge[1])) for edge in edges.split()))
    match = NAME.fullmatch(name.strip().lower())
    if not match or not (family := FAMILIES.get(match[1] + match[3])):
        return None
    return family.sight(name, [int(size) for size in match[2].split(",")])
