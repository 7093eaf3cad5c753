"""Graphs as users have them: a name, a graph6 string, a file or standard input."""

import os
import re
from collections.abc import Iterable

from hatsolve.base.errors import InputError, LimitError, unknown_name
from hatsolve.base.files import STANDARD_INPUT
from hatsolve.formats.graphs.building import Graph, new_graph, notice
from hatsolve.formats.graphs.graph6 import MARKS, SHAPE, parse_graph6
from hatsolve.formats.graphs.named import EXAMPLES, named_sight, yields_to_a_file
from hatsolve.model.families import graph_game
from hatsolve.model.game import Everyone, Game, Sight, Unordered

__all__ = ["parse_graph6", "read_graph", "read_graph_game"]


def read_graph(
    name: str, *, format: str | None = None, directed: bool = False, also: Iterable[str] = ()
) -> Graph:
    """Find the graph that `name` stands for. `also` holds other names to suggest for a misspelled one."""
    found = _find(name, format, directed, also)
    if not isinstance(found, Everyone | tuple):
        return found
    edges = ((player, seen) for player, row in enumerate(found) for seen in row if player < seen)
    return new_graph(range(len(found)), edges)


def read_graph_game(
    name: str, *, format: str | None = None, directed: bool = False, also: Iterable[str] = ()
) -> Game:
    """The game with 2 colors on that graph. A named graph skips networkx, which is slow on large ones."""
    found = _find(name, format, directed, also)
    if isinstance(found, Everyone):
        return Game(colors=2, sees=found)
    return Game(colors=2, sees=Unordered(found)) if isinstance(found, tuple) else graph_game(found)


def _find(name: str, format: str | None, directed: bool, also: Iterable[str]) -> "Graph | Sight":
    sight = _named(name)
    if sight is None and (name == STANDARD_INPUT or os.path.exists(name) or re.search(r"[./]", name)):
        from hatsolve.formats.graphs.reading import read_graph_file

        return read_graph_file(name, format=format, directed=directed)
    if format is not None and (sight is not None or format not in MARKS):
        raise InputError(f"--format applies to a graph file, and {name[:80]!r} is not one")
    if sight is None:
        graph = _spelled_out(name, format, [*also, *EXAMPLES])
        if graph.is_directed() or not directed:
            return graph
    elif not directed:
        return sight
    raise InputError(f"--directed applies to a list of edges in a file, and {name[:80]!r} is not one")


def _named(name: str) -> Sight | None:
    is_file = os.path.isfile(name)
    if is_file and yields_to_a_file(name):
        notice(f"note: {name} is read from the file of that name; without the file it would name a graph")
        return None
    sight = named_sight(name)
    if is_file and sight is not None:
        notice(f"note: {name} names a graph; for the file of that name, write ./{name}")
    return sight


def _spelled_out(name: str, encoding: str | None, known: list[str]) -> Graph:
    try:
        return parse_graph6(name, encoding=encoding)
    except LimitError:
        raise
    except InputError as error:
        if encoding or name.startswith((":", "&", ";", ">>", "~")):
            raise
        unknown = unknown_name("game", name, known)
        if SHAPE.fullmatch(name) and not (name.isalpha() and name[1:].islower() and len(name) > 3):
            raise InputError(f"{unknown} (nor is it graph6: {error})") from None
        raise unknown from None
