"""Reads a graph file."""

from hatsolve.errors import InputError
from hatsolve.files import located, read_text, source_name
from hatsolve.formats.graphs.building import Graph
from hatsolve.formats.graphs.graph6 import parse_graph6


def read_graph_file(path: str, *, format: str | None, directed: bool) -> Graph:
    lines = read_text(path).split()
    with located(source_name(path)):
        if len(lines) != 1 or directed:
            raise InputError("expected one graph in graph6, sparse6 or digraph6")
        return parse_graph6(lines[0], encoding=format)
