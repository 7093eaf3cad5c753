"""What every graph reader shares: the limits, and the ban on loops."""

from collections.abc import Hashable, Iterable
from typing import TYPE_CHECKING, Any, TypeAlias

from hatsolve import limits
from hatsolve.errors import InputError

if TYPE_CHECKING:
    import networkx as nx

Graph: TypeAlias = "nx.Graph[Any]"


def require_size(vertices: int, arcs: int = 0) -> None:
    limits.PLAYERS.require(vertices, "this graph")
    limits.ARCS.require(arcs, "this graph")
    if not vertices:
        raise InputError("the graph has no vertices")


def require_distinct(watcher: Hashable, seen: Hashable) -> None:
    if watcher == seen:
        raise InputError(f"vertex {watcher!s:.60} has a loop, but nobody sees their own hat")


def new_graph(
    vertices: Iterable[Hashable], edges: Iterable[tuple[Hashable, Hashable]], *, directed: bool = False
) -> Graph:
    """Keep the vertices in the order given, isolated ones too."""
    import networkx as nx

    graph: Graph = nx.DiGraph() if directed else nx.Graph()
    graph.add_nodes_from(vertices)
    require_size(len(graph))
    graph.add_edges_from(edges)
    return graph
