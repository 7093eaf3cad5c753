"""GML, read by networkx once its size and nesting are known to be safe."""

import re

from hatsolve.base import limits
from hatsolve.base.errors import InputError
from hatsolve.formats.graphs.building import Graph, labeled_graph, require_distinct, require_size

START = re.compile(r"^[ \t]*graph\s*\[", re.MULTILINE)
STRUCTURE = re.compile(r'"[^"]*"|#.*|\b(node|edge)\b|([\[\]])')


def read_gml(text: str) -> Graph:
    import networkx as nx

    _require_limits(text)
    try:
        # Repeated edges are an error to networkx unless the graph says that it has them.
        parsed = nx.parse_gml(START.sub(r"\g<0> multigraph 1 ", text, count=1), label="id")
    except nx.NetworkXError as error:
        place = re.search(r" at \(([0-9]+), [0-9]+\)$", str(error))
        line = f"line {place[1]}: " if place else ""
        raise InputError(
            f"{line}not valid GML: {str(error)[: place.start() if place else None]:.200}"
        ) from None
    except (AttributeError, IndexError, KeyError, TypeError, ValueError):
        raise InputError(
            "not valid GML: expected graph [ node [ id 0 ] ... edge [ source 0 target 1 ] ]"
        ) from None
    places = {node: place for place, node in enumerate(parsed)}
    for source, target in parsed.edges():
        require_distinct(source, target)
    labels = [str(label).strip() for _, label in parsed.nodes(data="label", default="")]
    if len(set(labels) - {""}) < len(labels):
        labels = [str(node) for node in parsed]
    if len(set(labels) - {""}) < len(labels):
        raise InputError("each node needs an id of its own")
    edges = {(places[source], places[target]) for source, target in parsed.edges()}
    return labeled_graph(labels, edges, directed=parsed.is_directed())


def _require_limits(text: str) -> None:
    depth = deepest = 0
    counts = {"node": 0, "edge": 0}
    for token in STRUCTURE.finditer(text):
        if token[1] and depth == 1:
            counts[token[1]] += 1
        elif token[2]:
            depth += 1 if token[2] == "[" else -1
            if depth > deepest:
                deepest = depth
                limits.NESTING.require(depth, "this file, at the least,")
    require_size(max(1, counts["node"]), counts["edge"])
