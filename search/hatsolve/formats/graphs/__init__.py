"""Graphs as users have them: a name, a graph6 string, a file or standard input."""

import os
import re
from collections.abc import Iterable

from hatsolve.base.errors import InputError, LimitError, unknown_name
from hatsolve.base.files import STANDARD_INPUT
from hatsolve.formats.graphs.building import Graph
from hatsolve.formats.graphs.graph6 import MARKS, SHAPE, parse_graph6
from hatsolve.formats.graphs.named import EXAMPLES, named_graph

__all__ = ["parse_graph6", "read_graph"]


def read_graph(
    name: str, *, format: str | None = None, directed: bool = False, also: Iterable[str] = ()
) -> Graph:
    """Find the graph that `name` stands for. `also` holds other names to suggest for a misspelled one.

    A named graph comes before a file of that name, and a file before a graph6 string.
    """
    graph = named_graph(name)
    if graph is None and (name == STANDARD_INPUT or os.path.exists(name) or re.search(r"[./]", name)):
        from hatsolve.formats.graphs.reading import read_graph_file

        return read_graph_file(name, format=format, directed=directed)
    if format is not None and (graph is not None or format not in MARKS):
        raise InputError(f"--format applies to a graph file, and {name[:80]!r} is not one")
    if graph is None:
        graph = _spelled_out(name, format, [*also, *EXAMPLES])
    if directed and not graph.is_directed():
        raise InputError(f"--directed applies to a list of edges in a file, and {name[:80]!r} is not one")
    return graph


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
