"""Graphs by name, numbered as networkx numbers them."""

import re

from hatsolve.base.errors import InputError
from hatsolve.formats.graphs.building import Graph, require_size

SINGLE_GRAPHS = ("bowtie", "house", "prism", "octahedron", "petersen")
EXAMPLES = ("K5", "K3,3", "K5-e", "C7", "P4", "W4", *SINGLE_GRAPHS)
SIZE = r"[0-9]{1,100}"
FEWEST = {"k": 1, "k-e": 2, "c": 3, "p": 1, "w": 3}


def named_graph(name: str) -> "Graph | None":
    """Build the graph of this name, in any letter case, or return None if there is none."""
    word = name.strip().lower()
    if word in SINGLE_GRAPHS:
        return _single(word)
    if re.fullmatch(rf"k{SIZE}(,{SIZE})+", word):
        return _multipartite([int(part) for part in word[1:].split(",")])
    if (match := re.fullmatch(rf"([kcpw])({SIZE})(-e|)", word)) and (kind := match[1] + match[3]) in FEWEST:
        if int(match[2]) < FEWEST[kind]:
            smallest = f"{match[1].upper()}{FEWEST[kind]}{match[3]}"
            raise InputError(f"there is no graph {name}: the smallest of its kind is {smallest}")
        return _sized(kind, int(match[2]))
    return None


def _single(name: str) -> Graph:
    import networkx as nx

    graphs: dict[str, Graph] = {
        "bowtie": nx.Graph([(0, 1), (0, 2), (1, 2), (0, 3), (0, 4), (3, 4)]),
        "house": nx.house_graph(),
        "prism": nx.circular_ladder_graph(3),
        "octahedron": nx.octahedral_graph(),
        "petersen": nx.petersen_graph(),
    }
    return graphs[name]


def _multipartite(parts: list[int]) -> Graph:
    if 0 in parts:
        raise InputError("each part of a complete multipartite graph needs at least one vertex")
    require_size(sum(parts), sum(parts) ** 2 - sum(part**2 for part in parts))
    import networkx as nx

    graph: Graph = nx.complete_multipartite_graph(*parts)
    return graph


def _sized(kind: str, size: int) -> Graph:
    arcs = {"c": 2 * size, "p": 2 * size - 2, "w": 4 * size}.get(kind, size * (size - 1))
    require_size(size + (kind == "w"), arcs)
    import networkx as nx

    graph: Graph
    if kind == "w":
        graph = nx.wheel_graph(size + 1)
    else:
        graph = {"c": nx.cycle_graph, "p": nx.path_graph}.get(kind, nx.complete_graph)(size)
    if kind == "k-e":
        graph.remove_edge(0, 1)
    return graph
