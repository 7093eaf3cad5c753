"""DIMACS graphs: `p edge N M`, then `e U V` for each edge or `a U V` for each arc, counting from 1."""

import re
from collections.abc import Sequence

from hatsolve.base.errors import InputError
from hatsolve.formats.graphs.building import (
    Graph,
    Line,
    fault,
    new_graph,
    require_distinct,
    require_size,
    second_graph,
)

PROBLEM = re.compile(r"\s*p\s+([a-z]+)\s+([0-9]{1,100})\s+([0-9]{1,100})\s*", re.IGNORECASE | re.ASCII)
EDGE = re.compile(r"\s*([ea])\s+([0-9]{1,18})\s+([0-9]{1,18})(\s+[-0-9.]+)?\s*", re.IGNORECASE | re.ASCII)
# A comment, or the weight of a vertex.
IGNORED = re.compile(r"\s*(c|n\s)", re.IGNORECASE)


def read_dimacs(lines: Sequence[Line], *, directed: bool) -> Graph:
    data = [line for line in lines if not IGNORED.match(line.text)]
    if not data:
        raise InputError("a DIMACS file needs a line `p edge VERTICES EDGES`")
    if not (problem := PROBLEM.fullmatch(data[0].text)) or problem[1].lower() == "cnf":
        raise fault(data[0].number, "a DIMACS graph starts with `p edge VERTICES EDGES`")
    vertices, promised = int(problem[2]), int(problem[3])
    require_size(vertices, promised)
    arcs, edges = [], set()
    for number, text in data[1:]:
        if not (edge := EDGE.fullmatch(text)):
            raise second_graph(number) if PROBLEM.fullmatch(text) else fault(number, "expected `e U V`")
        ends = int(edge[2]), int(edge[3])
        require_distinct(*ends, number)
        if min(ends) < 1 or max(ends) > vertices:
            raise fault(number, f"the vertices are 1..{vertices}, so there is no edge {ends[0]} {ends[1]}")
        if directed or edge[1] in "aA":
            arcs.append((ends[0] - 1, ends[1] - 1))
        else:
            edges.add((min(ends) - 1, max(ends) - 1))
    # Some files list each edge both ways, and count it once or twice.
    if promised not in (len(data) - 1, len(edges) + len(set(arcs))):
        raise fault(data[0].number, f"{promised:,} edges are promised, but {len(data) - 1:,} follow")
    require_size(vertices, len(arcs) + 2 * len(edges))
    if directed or arcs:
        return new_graph(range(vertices), [*arcs, *edges, *((j, i) for i, j in edges)], directed=True)
    return new_graph(range(vertices), edges)
