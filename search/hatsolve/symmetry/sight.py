"""Who sees whom, as a networkx graph. The bounds use this file, so networkx loads only when it is needed."""

from collections.abc import Iterable
from typing import TYPE_CHECKING

from hatsolve.model.game import Game

if TYPE_CHECKING:
    import networkx as nx

SPARSE_ARCS = 4000  # The bounds run with no worker on a graph of so many arcs,
SPARSE_DEGREE = 8  # and so many for each player.


def is_sparse(game: Game) -> bool:
    """Whether the bounds on this graph take less time than starting a worker for them."""
    most = min(SPARSE_ARCS, SPARSE_DEGREE * game.players)
    return not game.complete_sight and sum(map(len, game.sees)) <= most


def sight_digraph(game: Game) -> "nx.DiGraph[int]":
    import networkx as nx

    return nx.DiGraph(dict[int, Iterable[int]](enumerate(map(list, game.sees))))


def graph_of(neighbors: Iterable[Iterable[int]]) -> "nx.Graph[int]":
    import networkx as nx

    return nx.Graph(dict[int, Iterable[int]](enumerate(map(list, neighbors))))
