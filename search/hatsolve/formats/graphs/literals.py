"""Lists and dictionaries as Python, Sage, networkx, JSON, GAP, Magma and Maple write them. Nothing is run."""

import ast
import re
import unicodedata
import warnings
from collections.abc import Iterable, Sequence
from typing import Any

from hatsolve.base.errors import InputError
from hatsolve.base.limits import Limit
from hatsolve.formats.graphs.building import (
    Graph,
    Line,
    fault,
    is_symmetric,
    labeled_graph,
    notice,
    require_distinct,
    require_size,
)
from hatsolve.formats.graphs.cells import NESTED_LISTS, CellRow
from hatsolve.formats.graphs.edge_lists import graph_of_rows
from hatsolve.formats.graphs.matrices import read_matrix

# Python's syntax tree takes hundreds of bytes for each byte of text.
LITERAL_BYTES = Limit("LITERAL_BYTES", 2**22, "bytes of lists or dictionaries")

START = re.compile(
    r"\s*(?:\w+\s*:?=\s*)?(?:[\w.]+\((?:\s*\w+\s*,)*\s*)*[\[({]|\s*(?:\w+\s*:=\s*)?(?:Graph|Digraph)\s*<"
)
MAGMA = re.compile(r"[^<]*?(Graph|Digraph)\s*<\s*([0-9]{1,18})\s*\|(.*)>[\s;]*", re.DOTALL)
GRAPE = re.compile(r"order\s*:=\s*([0-9]{1,18}).*?adjacencies\s*:=\s*(\[[\s0-9,\[\]]*\])", re.DOTALL)
DIRECTED_CALL = re.compile(r"(?:Multi)?Di[gG]raph\w*|(?:Out|In)\w*View")
MATRIX_CALL = re.compile("matrix|array", re.IGNORECASE)
UNREADABLE = "expected a list of edges, or a dictionary of neighbors such as {0: [1, 2]}"


def is_literal(lines: Sequence[Line], format: str | None) -> bool:
    """Plain rows of numbers in brackets are left to the faster readers of tables."""
    text = "".join(line.text for line in lines).strip()
    if not START.match(text):
        return False
    if not NESTED_LISTS.fullmatch(text):
        # A name in an edge list may hold brackets, as in `f(x),g(x)`.
        return text.rstrip(";").endswith(tuple(")]}>")) and not re.fullmatch(r"(\w+\(\w*\)[,;\s]*)+", text)
    if re.search(r"[\[({]\s*[\[({]\s*[\[({]|[\])}]\s*[\])}]\s*[\])}]", text):
        return True
    if (
        format not in (None, "lists")
        or not re.match(r"[\[{]\s*[\[{]", text)
        or re.search(r"[.;]|[0-9]{19}", text)
    ):
        return False
    rows = [
        [*map(int, row.replace(",", " ").split())] for row in re.findall(r"[\[{]([^\[\](){}]*)[\]}]", text)
    ]
    return format == "lists" or _first_of_lists(rows) is not None


def read_literal(lines: Sequence[Line], *, format: str | None, directed: bool) -> Graph:
    by_number = dict(lines)
    text = "\n".join(by_number.get(number, "").strip() for number in range(1, lines[-1].number + 1))
    LITERAL_BYTES.require(len(text), "this file")
    line = lines[0].number
    if "adjacencies" in text and (grape := GRAPE.search(text)):
        if text.count("adjacencies") > 1:
            raise InputError("the file holds several graphs: keep one")
        return _counted_lists(int(grape[1]), _parsed(grape[2], [])[0], directed=directed or None)
    if magma := MAGMA.fullmatch(text):
        order, value, directed = (
            int(magma[2]),
            _parsed(magma[3].strip(), [])[0],
            directed or magma[1] == "Digraph",
        )
        if magma[3].lstrip().startswith("["):
            return _counted_lists(order, value, directed=directed)
        require_size(order)
        return _declared(range(1, order + 1), _pairs(value), directed=directed)
    calls: list[str] = []
    values = _parsed(re.sub(r"^(\s*\w+\s*):=", r"\1=", text).rstrip("; "), calls)
    if len(values) > 1 and (calls or any(isinstance(value, dict) for value in values)):
        raise InputError("the file holds several graphs or commands: keep the one that lists the edges")
    value = values[0] if len(values) == 1 else [part for value in values for part in _edges_on_a_line(value)]
    says_directed = any(map(DIRECTED_CALL.fullmatch, calls))
    is_graph = says_directed or any(call.endswith("Graph") for call in calls)
    directed |= says_directed
    if isinstance(value, dict):
        if "nodes" in value and isinstance(value.get("links", value.get("edges")), list):
            return _node_link(value, directed=directed)
        return _dictionary(value, directed=directed, stated=is_graph)
    if not isinstance(value, list | tuple) or not value:
        raise InputError(UNREADABLE)
    if not isinstance(value[0], list | tuple) and len(value) == 2 and isinstance(value, tuple):
        value = [value]
    if format == "matrix" or any(map(MATRIX_CALL.fullmatch, calls)) or (format is None and _is_matrix(value)):
        if not all(isinstance(row, list | tuple) and row for row in value):
            raise InputError("expected a matrix as a list of rows")
        if len(value) == 2 or len(value[0]) != 2 or format == "matrix":
            return read_matrix([CellRow(line, [*map(_label, row)]) for row in value], directed=directed)
    if _is_vertices_and_edges(value):
        return _declared(value[0], _pairs(value[1]), directed=directed)
    if format == "lists" or "Digraph" in calls:
        return _counted_lists(len(value), value, directed=directed or None)
    if format is None and not is_graph and (first := _first_of_lists(value)) is not None:
        as_lists = {frozenset((vertex, seen)) for vertex, row in enumerate(value, first) for seen in row}
        if all(len(row) == 2 for row in value) and as_lists != set(map(frozenset, value)):
            raise fault(
                line, "these may be edges or lists of neighbors: use --format edges or --format lists"
            )
        return _counted_lists(len(value), value, directed=directed)
    rows = [CellRow(line, [*pair]) for pair in _pairs(value, certain=format is not None or is_graph)]
    return graph_of_rows(rows, directed=directed, names=is_graph or format == "named-edges")


def _parsed(text: str, calls: list[str]) -> list[Any]:
    """The value of each statement. The names of the functions around them go to `calls`."""
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            statements = ast.parse(text).body
        if not statements or not all(isinstance(part, ast.Expr | ast.Assign) for part in statements):
            raise InputError(UNREADABLE)
        return [_value(part.value, calls) for part in statements if isinstance(part, ast.Expr | ast.Assign)]
    except SyntaxError as error:
        raise fault(error.lineno or 1, f"{UNREADABLE} ({error.msg:.80})") from None
    except (RecursionError, MemoryError, UnicodeError):
        raise InputError(UNREADABLE) from None


def _value(node: ast.expr | None, calls: list[str]) -> Any:
    match node:
        case ast.Constant(value=str() | int() | float() | None as constant):
            return constant
        case ast.Name(id=name):
            return {"null": None, "true": True, "false": False}.get(name, name)
        case ast.UnaryOp(op=ast.USub(), operand=ast.Constant(value=int() | float() as number)):
            return -number
        case ast.Tuple(elts=parts):
            return tuple(_value(part, calls) for part in parts)
        case ast.List(elts=parts) | ast.Set(elts=parts):
            return [_value(part, calls) for part in parts]
        case ast.Dict(keys=keys, values=parts):
            pairs = {
                _label(_value(key, calls)): _value(part, calls) for key, part in zip(keys, parts, strict=True)
            }
            if len(pairs) < len(keys):
                raise fault(node.lineno, "a key stands twice in this dictionary")
            return pairs
        case ast.Call(func=ast.Name(id=name) | ast.Attribute(attr=name), args=arguments):
            calls.append(name)
            values = [_value(argument, calls) for argument in arguments]
            if len(values) == 1 or (values and MATRIX_CALL.fullmatch(name)):
                return values[-1]
            if _is_vertices_and_edges(values) or (name == "set" and not values):
                return values
    raise fault(getattr(node, "lineno", 1), UNREADABLE)


def _label(value: Any) -> str:
    if value is None or isinstance(value, dict) or (isinstance(value, int) and abs(value) > 10**18):
        raise InputError(f"{UNREADABLE}, with a name or a number for each vertex")
    if isinstance(value, list | tuple):
        return f"({', '.join(map(_label, value))})"
    if not (label := unicodedata.normalize("NFC", str(value).strip())) or not label.isprintable():
        raise InputError(f"{label[:40]!r} cannot be the name of a vertex")
    return label


def _edges_on_a_line(value: Any) -> Sequence[Any]:
    """`(a, b), (b, c)` holds two, and `(a, b)` is one."""
    return (
        value
        if isinstance(value, tuple) and all(isinstance(part, list | tuple) for part in value)
        else [value]
    )


def _is_matrix(rows: Sequence[Any]) -> bool:
    square = all(isinstance(row, list) and len(row) == len(rows) for row in rows)
    return square and all(entry in (0, 1) for row in rows for entry in row)


def _is_vertices_and_edges(value: Sequence[Any]) -> bool:
    if len(value) != 2 or not all(isinstance(part, list) for part in value):
        return False
    vertices, edges = value
    is_edge = [isinstance(edge, list | tuple) and len(edge) > 1 and edge[0] in vertices for edge in edges]
    return all(is_edge) and (bool(edges) or _first_of_lists(value) is None)


def _pairs(edges: Any, *, certain: bool = True) -> list[tuple[str, str]]:
    """A third part is Sage's label or networkx's data. Unless `certain`, a whole number may be a vertex."""
    if not isinstance(edges, list | tuple):
        raise InputError(UNREADABLE)
    for place, edge in enumerate(edges, start=1):
        if not isinstance(edge, list | tuple) or len(edge) not in (2, 3):
            raise InputError(f"entry {place:,} is no pair of vertices: {UNREADABLE}")
        if len(edge) == 3 and not certain and type(edge[2]) is type(edge[0]):
            raise InputError(
                f"entry {place:,} has three vertices: use --format edges if the third is a label"
            )
        if len(edge) == 3 and (edge[2].get("weight") if isinstance(edge[2], dict) else edge[2]) == 0:
            notice(f"note: entry {place:,} has the weight 0, yet is read as an edge")
    return [(_label(edge[0]), _label(edge[1])) for edge in edges]


def _declared(vertices: Iterable[Any], pairs: Iterable[tuple[str, str]], *, directed: bool) -> Graph:
    places = {label: place for place, label in enumerate(dict.fromkeys(map(_label, vertices)))}
    arcs = set()
    for watcher, seen in pairs:
        require_distinct(watcher, seen)
        if strangers := [end for end in (watcher, seen) if end not in places]:
            raise InputError(f"an edge names {strangers[0][:40]!r}, which is not among the vertices")
        arcs.add((places[watcher], places[seen]))
    return labeled_graph(
        list(places), arcs if directed else {(min(a), max(a)) for a in arcs}, directed=directed
    )


def _dictionary(neighbors: dict[str, Any], *, directed: bool, stated: bool) -> Graph:
    if not all(isinstance(seen, list | tuple | dict) for seen in neighbors.values()) or {
        "edges",
        "links",
    } & set(neighbors):
        raise InputError(f"{UNREADABLE}, or networkx's nodes and links")
    pairs = [(vertex, _label(other)) for vertex, seen in neighbors.items() for other in seen]
    if not directed and not stated and not is_symmetric(pairs):
        notice("note: not every edge is listed at both ends, yet all are read so; for arcs, add --directed")
    return _declared([*neighbors, *(seen for _, seen in pairs)], pairs, directed=directed)


def _node_link(data: dict[str, Any], *, directed: bool) -> Graph:
    try:
        vertices = [node["id"] if isinstance(node, dict) else node for node in data["nodes"]]
        links = data.get("links", data.get("edges", []))
        edges = [(link["source"], link["target"]) if isinstance(link, dict) else link for link in links]
    except (KeyError, TypeError):
        raise InputError("each node needs an id, and each link a source and a target") from None
    return _declared(vertices, _pairs(edges), directed=data.get("directed", directed) is True)


def _first_of_lists(rows: Sequence[Any]) -> int | None:
    """0 or 1, if row k holds the neighbors of vertex k in a graph whose vertices count from there."""
    if not all(isinstance(row, list) and all(type(seen) is int for seen in row) for row in rows):
        return None
    for first in (0, 1):
        if all(vertex not in row for vertex, row in enumerate(rows, first)):
            arcs = [(vertex, seen) for vertex, row in enumerate(rows, first) for seen in row]
            if arcs and len(set(arcs)) == len(arcs) and is_symmetric(arcs):
                return first
    return None


def _counted_lists(order: int, rows: Any, *, directed: bool | None) -> Graph:
    """Lists of neighbors, from 0 if a 0 occurs and from 1 if not. With `directed` None, the lists decide."""
    if (
        not isinstance(rows, list | tuple)
        or len(rows) != order
        or not all(isinstance(row, list | tuple | dict) for row in rows)
    ):
        raise InputError(f"expected {order:,} lists of neighbors, one for each vertex")
    first = _first_of_lists(rows)
    if first is None:
        first = int(not any(0 in row for row in rows))
    pairs = [(str(vertex), _label(seen)) for vertex, row in enumerate(rows, first) for seen in row]
    directed = not is_symmetric(pairs) if directed is None else directed
    return _declared(range(first, first + order), pairs, directed=directed)
