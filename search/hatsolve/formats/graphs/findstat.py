"""FindStat's notation: the edges and then the number of vertices, as in ([(0,3),(1,3)],5)."""

import re
from collections.abc import Sequence

from hatsolve.formats.graphs.building import (
    Graph,
    Line,
    fault,
    new_graph,
    require_distinct,
    require_size,
    second_graph,
)

START = re.compile(r"\s*\(\s*\[")
EDGE = re.compile(r"\(([0-9]{1,18}),([0-9]{1,18})\)")
GRAPH = re.compile(r"\(\[((?:\([0-9]{1,18},[0-9]{1,18}\),?)*+)\],([0-9]{1,100})\)")


def read_findstat(lines: Sequence[Line]) -> Graph:
    if later := [line for line in lines[1:] if START.match(line.text)]:
        raise second_graph(later[0].number)
    # A space between two digits stays, and spoils the match.
    text = re.sub(r"(?<![0-9]) | (?![0-9])", "", " ".join(" ".join(line.text for line in lines).split()))
    if not (graph := GRAPH.fullmatch(text)):
        raise fault(lines[0].number, "expected edges and the number of vertices, as in ([(0,1),(1,2)],4)")
    vertices = int(graph[2])
    require_size(vertices, 2 * graph[1].count("("))
    edges = [(int(first), int(second)) for first, second in EDGE.findall(graph[1])]
    for edge in edges:
        require_distinct(*edge, lines[0].number)
        if max(edge) >= vertices:
            raise fault(lines[0].number, f"the vertices are 0..{vertices - 1}, so there is no edge {edge}")
    return new_graph(range(vertices), edges)
