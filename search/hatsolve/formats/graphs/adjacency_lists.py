"""Adjacency lists: House of Graphs writes `1: 2 3`, and networkx writes `0 1 2` with each edge once."""

import re
from collections.abc import Sequence

from hatsolve.formats.graphs.building import (
    Graph,
    Line,
    fault,
    is_symmetric,
    labeled_graph,
    notice,
    require_distinct,
    require_size,
    second_graph,
)

HEADED = re.compile(r"([^:,;]+):([^:]*)")
WORD = re.compile(r"[^\s,;]+")


def read_lists(lines: Sequence[Line], *, directed: bool) -> Graph:
    headed = any(":" in line.text for line in lines)
    lists: dict[str, tuple[int, list[str]]] = {}
    for number, text in lines:
        if headed and (match := HEADED.fullmatch(text)):
            vertex, neighbors = match[1].strip(), _names(match[2])
        elif not headed and (words := WORD.findall(text)):
            vertex, *neighbors = words
        else:
            raise fault(number, "expected a vertex and its neighbors, as in `1: 2 3`")
        if not vertex:
            raise fault(number, "the vertex before the colon is missing")
        if vertex in lists:
            again = vertex == next(iter(lists))
            raise second_graph(number) if again else fault(number, f"vertex {vertex:.40} has a second list")
        lists[vertex] = number, neighbors
        require_size(len(lists))
    places = {vertex: place for place, vertex in enumerate(lists)}
    arcs = []
    for vertex, (number, neighbors) in lists.items():
        for neighbor in neighbors:
            require_distinct(vertex, neighbor, number)
            if neighbor not in places:
                raise fault(number, f"the neighbor {neighbor[:40]!r} has no line of its own")
            arcs.append((places[vertex], places[neighbor]))
    if not directed and is_symmetric(arcs):
        arcs = [(i, j) for i, j in arcs if i < j]
    elif not directed and headed:
        notice("note: not every edge is listed at both ends, so each list is read as whom that player sees")
        directed = True
    return labeled_graph(list(lists), arcs, directed=directed)


def _names(text: str) -> list[str]:
    return (
        [name for part in text.split(",") if (name := part.strip(" \t;"))]
        if "," in text
        else WORD.findall(text)
    )
