"""The graphs that a census is given."""

import os
from collections.abc import Callable, Iterable, Iterator
from typing import TYPE_CHECKING, Any

from hatsolve.base.errors import InputError
from hatsolve.base.files import PathLike, read_text, source_name
from hatsolve.base.limits import Limit
from hatsolve.symmetry.graphs import Graph

if TYPE_CHECKING:
    import networkx as nx

# Every bound that is found is offered to every graph, so the work grows with the square of their number.
GRAPHS = Limit("CENSUS_GRAPHS", 50_000, "graphs")
ATLAS_VERTICES = 7
HEADERS = (">>graph6<<", ">>sparse6<<")


def atlas(sizes: range) -> "list[nx.Graph[int]]":
    """The connected graphs with these numbers of vertices."""
    import networkx as nx

    if not sizes or sizes[0] < 1 or sizes[-1] > ATLAS_VERTICES:
        raise InputError(
            f"the atlas has the graphs on 1 to {ATLAS_VERTICES} vertices; "
            "for more, use nauty: geng -c 8 | hatsolve census - -o DIR"
        )
    return [graph for graph in nx.graph_atlas_g() if len(graph) in sizes and nx.is_connected(graph)]


def read_graphs(
    source: "PathLike | Iterable[nx.Graph[Any] | str]", reject: Callable[[str], None]
) -> Iterator[Graph]:
    """The graphs of a file, or of an iterable. `reject` gets a message for each one that is malformed."""
    items: Iterable[Any]
    if isinstance(source, str | os.PathLike):
        items, place = read_text(source).split("\n"), f"{source_name(source)}, line"
    elif isinstance(source, Iterable) and not hasattr(source, "adj"):
        items, place = source, "graph"
    else:
        raise InputError(f"a census takes a file name or a list of graphs, not a {type(source).__name__}")
    numbered = []
    for number, item in enumerate(items, 1):
        if not isinstance(item, str) or item.strip() not in ("", *HEADERS):
            numbered.append((number, item))
            GRAPHS.require(len(numbered), "this census, at the least,")
    for number, item in numbered:
        try:
            yield Graph.of_graph6(item) if isinstance(item, str) else Graph.of_networkx(item)
        except InputError as error:
            reject(f"{place} {number}: {error}")
