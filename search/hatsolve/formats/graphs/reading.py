"""Tells the format of a graph file from its text and its name, and reads it."""

import re
from collections.abc import Sequence
from pathlib import PurePath

from hatsolve.base import limits
from hatsolve.base.errors import InputError, LimitError, unknown_name
from hatsolve.base.files import located, read_text, source_name
from hatsolve.formats.graphs import (
    adjacency_lists,
    arrows,
    dimacs,
    dot,
    findstat,
    gml,
    graph6,
    literals,
    nauty,
)
from hatsolve.formats.graphs.building import Graph, Line, second_graph
from hatsolve.formats.graphs.cells import CellRow, split_rows
from hatsolve.formats.graphs.edge_lists import read_edges
from hatsolve.formats.graphs.graphml import read_graphml
from hatsolve.formats.graphs.matrices import bit, read_matrix
from hatsolve.formats.spelling import is_comment
from hatsolve.formats.typeset import plain_table, without_prompts

# Each format, with the suffixes that suggest it. A suffix also works as the format's name.
SUFFIXES = {
    "graph6": ("g6",),
    "sparse6": ("s6",),
    "digraph6": ("d6",),
    "dimacs": ("col", "clq"),
    "edges": ("edgelist",),
    "named-edges": (),
    "matrix": ("mat",),
    "lists": ("lst", "adjlist"),
    "graphml": (),
    "gml": (),
    "findstat": (),
    "showg": ("dre", "hcp"),
    "dot": ("gv",),
    "arrows": (),
    "python": (),
}
FORMAT_OF = {word: name for name, suffixes in SUFFIXES.items() for word in (name, *suffixes)}
FOREIGN = {
    "Pajek": re.compile(r"\*(vertices|network)", re.IGNORECASE),
    "Matrix Market": re.compile("%%MatrixMarket"),
    "a result or a strategy": re.compile(r'\{\s*"(format|game|tables)"'),
    "a model file, whose name must end in .toml": re.compile(
        r"(#.*\n\s*)*+(players|colors|goal|sees|guesses) ?= ?[\[\"0-9]"
    ),
}


def read_graph_file(path: str, *, format: str | None, directed: bool) -> Graph:
    if format is not None and format.lower() not in FORMAT_OF:
        raise unknown_name("graph format", format, SUFFIXES)
    text = read_text(path)
    with located(source_name(path)):
        return parse_graph(
            text,
            format=FORMAT_OF[format.lower()] if format else None,
            suffix=PurePath(path).suffix.lower().lstrip("."),
            directed=directed,
        )


def parse_graph(text: str, *, format: str | None = None, suffix: str = "", directed: bool = False) -> Graph:
    limits.ARCS.require(text.count("\n") // 2, "a graph with this many lines, at the least,")
    numbered = enumerate(plain_table(without_prompts(text)).split("\n"), start=1)
    lines = [
        Line(number, line.rstrip()) for number, line in numbered if line.strip() and not is_comment(line)
    ]
    if not lines:
        raise InputError("the file holds no graph")
    found = format or _recognize(text, lines, FORMAT_OF.get(suffix))
    # These formats say what the data means, in whichever notation it is written.
    if found in (None, "edges", "named-edges", "lists", "matrix"):
        if found != "matrix" and format != "edges" and arrows.has_arrows(lines):
            found = "arrows"
        elif literals.is_literal(lines, format):
            found = "python"
    match found:
        case "showg":
            graph = nauty.read_listing(lines, directed=directed)
        case "dot":
            graph = dot.read_dot(text, directed=directed)
        case "arrows":
            graph = arrows.read_arrows(lines, names=format == "named-edges")
        case "python":
            graph = literals.read_literal(
                lines, format=None if format == found else format, directed=directed
            )
        case "graph6" | "sparse6" | "digraph6":
            graph = _one_graph6(lines, None if found == "graph6" else found)
        case "dimacs":
            graph = dimacs.read_dimacs(lines, directed=directed)
        case "edges" | "named-edges":
            names = found == "named-edges"
            graph = read_edges(split_rows(lines), directed=directed, certain=bool(format), names=names)
        case "matrix":
            graph = read_matrix(split_rows(lines), directed=directed)
        case "lists":
            graph = adjacency_lists.read_lists(lines, directed=directed)
        case "graphml":
            graph = read_graphml(text, directed=directed)
        case "gml":
            graph = gml.read_gml(text)
        case "findstat":
            graph = findstat.read_findstat(lines)
        case _:
            graph = _matrix_or_edges(split_rows(lines), directed=directed)
    if directed and not graph.is_directed():
        raise InputError(f"--directed does not apply: this {found} file says that its graph is undirected")
    return graph


def _recognize(text: str, lines: Sequence[Line], suggested: str | None) -> str | None:
    """Marks that only one format has come before the suffix. None stands for a table of some kind."""
    start = text.lstrip()
    for name, pattern in FOREIGN.items():
        if pattern.match(start):
            raise InputError(f"this looks like {name}; graphs are read as {', '.join(SUFFIXES)}")
    if re.match(r"<(\?xml|!--|!DOCTYPE|(\w+:)?graphml)", start):
        return "graphml"
    if dot.START.match(start.removeprefix("```dot").removeprefix("```")):
        return "dot"
    if nauty.is_listing(lines):
        return "showg"
    if gml.START.search(text):
        return "gml"
    if findstat.START.match(lines[0].text) and not re.search(r"[\])]\s*\)[\s;]*$", lines[-1].text):
        return "findstat"
    first = next((line.text for line in lines if not dimacs.IGNORED.match(line.text)), "")
    if dimacs.PROBLEM.fullmatch(first) or re.fullmatch(r"e\s+[0-9]+\s+[0-9]+", first):
        return "dimacs"
    if suggested:
        return suggested
    if all(graph6.SHAPE.fullmatch(line.text.strip()) for line in lines):
        return "graph6"
    return "lists" if 2 * sum(map(_is_headed, lines)) > len(lines) else None


def _is_headed(line: Line) -> bool:
    return adjacency_lists.HEADED.fullmatch(line.text) is not None


def _one_graph6(lines: Sequence[Line], encoding: str | None) -> Graph:
    if len(lines) > 1 and graph6.HEADER.fullmatch(lines[0].text.strip()):
        lines = lines[1:]
    with located(f"line {lines[0].number}"):
        graph = graph6.parse_graph6(lines[0].text, encoding=encoding)
    if len(lines) > 1:
        raise second_graph(lines[1].number)
    return graph


def _matrix_or_edges(rows: Sequence[CellRow], *, directed: bool) -> Graph:
    """Only tiny tables of 0 and 1 can be read both ways, and then both give one edge."""
    if len(rows) < 3 or not len(rows[0].cells) == len(rows[-1].cells) == 2:
        try:
            return read_matrix(rows, directed=directed)
        except LimitError:
            raise
        except InputError as error:
            if _resembles_matrix(rows[:20]):
                raise InputError(
                    f"{error}; if it is no matrix, use --format edges or --format lists"
                ) from None
    return read_edges(rows, directed=directed, certain=False)


def _resembles_matrix(rows: Sequence[CellRow]) -> bool:
    """Whether most rows have three or more cells, all 0 or 1 and spelled alike, after a possible label."""
    wide = [cells for _, cells in rows if len(cells) > 2 and ("." in cells[1]) == ("." in cells[2])]
    binary = sum(all(bit(cell) is not None for cell in cells[1:]) for cells in wide)
    # The second case is a small square table with a header and one bad cell.
    return 2 * binary > len(rows) or (2 * binary == len(rows) > 2 and len(rows[-1].cells) == len(rows))
