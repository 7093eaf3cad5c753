"""The search for cliques that the engines share."""

import networkx as nx
import pytest

from hatsolve.engines.finders import grow_cliques


@pytest.mark.parametrize("density", [0.2, 0.5, 0.9])
def test_the_search_passes_only_cliques_and_ends_at_every_maximal_one(density):
    for seed in range(20):
        graph = nx.gnp_random_graph(12, density, seed=seed)
        adjacent = [frozenset(graph[player]) for player in graph]
        grown = list(grow_cliques(adjacent, (), frozenset(graph), graph.degree))
        assert all(set(clique) - adjacent[player] == {player} for clique, _ in grown for player in clique)
        ends = [frozenset(clique) for clique, is_last in grown if is_last]
        assert len(set(ends)) == len(ends) and set(ends) >= set(map(frozenset, nx.find_cliques(graph)))
