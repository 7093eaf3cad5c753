"""Who sees whom, as a networkx graph."""

from collections.abc import Iterable
from typing import TYPE_CHECKING

from hatsolve.model.game import Game

if TYPE_CHECKING:
    import networkx as nx


def sight_digraph(game: Game) -> "nx.DiGraph[int]":
    import networkx as nx

    return nx.DiGraph(dict[int, Iterable[int]](enumerate(map(list, game.sees))))


def graph_of(neighbors: Iterable[Iterable[int]]) -> "nx.Graph[int]":
    import networkx as nx

    return nx.Graph(dict[int, Iterable[int]](enumerate(map(list, neighbors))))
