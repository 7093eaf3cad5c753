"""Lists and dictionaries as Python, Sage, networkx, JSON, FindStat, GAP, Magma and Maple write them.

Nothing is run. Python's own parser would not do: it needs commas, which numpy and Sage do not print.
"""

import json
import re
from collections.abc import Sequence
from typing import Any

from hatsolve.formats.graphs.draft import Draft, Line, Way, fault, require_weight
from hatsolve.formats.graphs.edge_lists import NOT_AT_BOTH_ENDS, settled
from hatsolve.formats.graphs.tables import entry_of, read_matrix
from hatsolve.model import limits
from hatsolve.model.errors import InputError

# The functions that leave the meaning of their argument as it is.
CALL = r"(?:\w+\.)?(?:(?:Multi)?(?:Di)?[Gg]raph|\w+View|[Mm]atrix|array|list|set|(?:int|float)[0-9]+|str_)"
# A line of an edge list may start with a vertex such as (0, 1), but then it ends in a dictionary or a number.
START = re.compile(rf"(?!\(.*\) (\{{.*\}}|[0-9]+)$)\s*(\w+\s*:?=\s*)?({CALL}\s*[(<]|[\[({{])")
STRING = r'"(?:[^"\\]|\\["\\/bfnrt]|\\u[0-9a-fA-F]{4})*+"'
TOKEN = re.compile(
    rf"""(?P<open>{CALL}\(|[\[({{])|(?P<close>[\])}}])|(?P<string>{STRING})|'(?P<quoted>[^'\\]*)'"""
    r"""|(?:,\s*\w+\s*=[\w.'" ]+|(?:^\s*\w+|\bE)\s*:?=|=>\s*-?[0-9]+$|[,;])(?P<skipped>)"""
    r"""|(?P<word>[^\s,;:=()\[\]{}'"]+)|\S"""
)
MAGMA = re.compile(r"[^<]*?(Graph|Digraph)\s*<\s*([0-9]{1,18})\s*\|(.*)>[\s;]*")
GRAPE = re.compile(r"order\s*:=\s*([0-9]{1,18}).*?adjacencies\s*:=\s*(\[[\s0-9,\[\]]*\])")
UNREADABLE = "expected a list of edges, or a dictionary of neighbors such as {0: [1, 2]}"


def read_literal(lines: Sequence[Line], format: str | None) -> Draft:
    text = " ".join(text for _, text in lines)
    if text.count("adjacencies") == 1 and (grape := GRAPE.search(text)):
        return _lists(_parsed(grape[2]), Way.ONE_WAY, int(grape[1]), 1)
    if magma := MAGMA.fullmatch(text):
        order, value = int(magma[2]), _parsed(magma[3])
        way = Way.MUTUAL if magma[1] == "Graph" else Way.ONE_WAY
        is_lists = magma[3].lstrip().startswith("[")
        return _lists(value, way, order, 1) if is_lists else _joined(Draft.numbered(order, 1), value, way)
    if len(lines) > 1 and all(re.fullmatch(r"\([^()]*\) +\([^()]*\)", text) for _, text in lines):
        raise fault(lines[0][0], "a pair in brackets may be an edge or a vertex: add commas, or quote it")
    # In Maple, Graph({[1, 2]}) has an arc. In Python, an option may turn a Graph into a digraph.
    is_plain_graph = re.search(r"\b(Multi)?Graph\(", text) and not re.search(r"\{\s*\[|directed", text)
    way = Way.MUTUAL if is_plain_graph else Way.UNSTATED
    if re.search(r"(Di[gG]raph|(Out|In)\w+View)\(", text):
        way = Way.ONE_WAY
    is_matlab = re.fullmatch(r"(\w+\s*=\s*)?\[[0-9\s,.;]*\];?", text)
    value = _parsed(re.sub(r";(?=[\s,]*[0-9])", "][", text) if is_matlab else text)
    draft = _graph(value, way, "lists" if "Digraph([" in text.replace(" ", "") else format, lines[0][0])
    if re.search(r"Graph\(.*\{\s*\[", text):
        draft.doubt = "Maple writes arcs in square brackets"
    return draft


def _parsed(text: str) -> Any:
    """The value as strings, tuples, lists and dictionaries. A list needs no outer brackets."""
    limits.ARCS.require(sum(map(text.count, "[({")), "a graph with this many brackets")
    stack: list[tuple[str, list[Any]]] = [("", [])]
    for token in TOKEN.finditer(text):
        opener, items = stack[-1]
        if token.lastgroup == "open":
            stack.append((token[0], []))
        elif token.lastgroup == "close" and opener[-1:] + token[0] in ("()", "[]", "{}"):
            stack.pop()
            stack[-1][1].append(_closed(opener, items))
        elif token.lastgroup in ("word", "quoted"):
            items.append(token[token.lastgroup])
        elif token.lastgroup == "string":
            items.append(json.loads(token[0], strict=False))
        elif token[0] == ":" and opener == "{":
            items.append(...)
        elif token.lastgroup != "skipped":
            raise InputError(f"{UNREADABLE}, but found {text[token.start() :][:20]!r}")
    if len(stack) > 1:
        raise InputError("the brackets do not match: is the file cut off?")
    match stack[0][1]:
        case [[str(), str()]] as one_edge:
            return one_edge
        case [value]:
            return value
    return stack[0][1]


def _closed(opener: str, items: list[Any]) -> Any:
    """`...` stands for the colon of a dictionary. A matrix may come after its size or its ring."""
    if ... in items:
        pairs = dict(zip(map(_label, items[::3]), items[2::3], strict=False))
        if len(items) != 3 * len(pairs) or items[1::3] != [...] * len(pairs):
            raise InputError("a key of a dictionary stands twice, or has no value")
        return pairs
    if len(opener) > 1 and items and (len(items) == 1 or "atrix" in opener):
        return items[-1]
    return tuple(items) if opener == "(" else items


def _graph(value: Any, way: Way, format: str | None, line: int) -> Draft:
    """Tell the kind of data by its shape."""
    match value:
        case [([*_], str()), ([*_], str()), *_]:
            raise InputError(f"the file holds {len(value):,} graphs: keep one")
        case {"nodes": _} | {"elements": _}:
            return _json_graph(value, way)
        case dict():
            return _dictionary(value, way, format)
        case [list(edges), str(order)] if re.fullmatch("[0-9]{1,100}", order):  # FindStat
            return _joined(Draft.numbered(int(order), 0), edges, Way.MUTUAL)
        case [list(vertices), [[_, _, *_] as edge, *_] as edges] if edge[0] in vertices:
            return _joined(Draft(map(_label, vertices)), edges, way)
    rows = _rows(value)
    widths = set(map(len, rows))
    is_binary = all(entry_of(str(cell)) for row in rows for cell in row)
    if format == "matrix" or (not format and widths == {len(rows)} and (is_binary or len(rows) > 3)):
        return read_matrix([(line, list(map(_label, row))) for row in rows])
    may_be_lists = not format and way is not Way.MUTUAL and all(isinstance(row, list) for row in rows)
    first = _symmetric_from(rows)
    if may_be_lists and widths == {2} and first is not None:
        as_lists = {frozenset([str(vertex), seen]) for vertex, row in enumerate(rows, first) for seen in row}
        if as_lists != set(map(frozenset, rows)):
            raise InputError("these may be edges or lists of neighbors: use --format edges or --format lists")
    # Triples may be edges with a label each, unless they are the symmetric lists of a cubic graph.
    if format == "lists" or (may_be_lists and widths != {2} and (first is not None or widths != {3})):
        return _lists(rows, way, len(rows), first)
    if not format and way is Way.UNSTATED and any(len(row) == 3 and _alike(row[0], row[2]) for row in rows):
        raise InputError("an entry has three vertices: use --format edges if the third is a label")
    draft = Draft()
    for watcher, seen in _pairs(rows):
        draft.add(watcher, seen, way)
    # The constructor of a graph makes no vertices but those that are written.
    return settled(draft, format if way is Way.UNSTATED else format or "named-edges")


def _alike(*parts: Any) -> bool:
    """Whether all are whole numbers, or all are names."""
    kinds = r"\d+", r"(?!None)[^\W\d].*"
    return any(all(re.fullmatch(kind, str(part)) for part in parts) for kind in kinds)


def _rows(value: Any) -> Sequence[Any]:
    if not isinstance(value, list | tuple) or not all(isinstance(row, list | tuple) for row in value):
        raise InputError(UNREADABLE)
    return value


def _label(value: Any) -> str:
    if isinstance(value, list | tuple):
        return f"({', '.join(map(_label, value))})"
    if not isinstance(value, str) or not value.isprintable() or value.strip() in ("", "None", "null", "..."):
        raise InputError(f"{value!r:.40} cannot be a vertex: {UNREADABLE}")
    return value.strip()


def _pairs(edges: Any) -> list[tuple[str, str]]:
    """A third part is Sage's label or networkx's data."""
    for place, edge in enumerate(_rows(edges), start=1):
        if len(edge) not in (2, 3):
            raise InputError(f"entry {place:,} is no pair of vertices: {UNREADABLE}")
        require_weight(edge[2] if edge[2:] else None)
    return [(_label(edge[0]), _label(edge[1])) for edge in edges]


def _joined(draft: Draft, edges: Any, way: Way) -> Draft:
    for watcher, seen in _pairs(edges):
        draft.connect(watcher, seen, way)
    return draft


def _symmetric_from(rows: Sequence[Any]) -> int | None:
    """0 or 1, if row k can hold the neighbors of vertex k in a graph whose vertices count from there."""
    for first in (0, 1):
        arcs = [(str(vertex), str(seen)) for vertex, row in enumerate(rows, first) for seen in row]
        if len(set(arcs)) == len(arcs) and set(arcs) == {(j, i) for i, j in arcs if i != j}:
            return first
    return None


def _lists(value: Any, way: Way, order: int, first: int | None) -> Draft:
    """A list of neighbors for each vertex. GAP's digraphs count from 1, and other lists must show how."""
    if len(rows := _rows(value)) != order:
        raise InputError(f"expected {order:,} lists of neighbors, one for each vertex")
    if first is None:
        first = 0 if any("0" in row for row in rows) else 1
        if first and way is Way.UNSTATED and not any(str(order) in row for row in rows):
            raise InputError("the lists may count from 0 or from 1: write them as a dictionary, {1: [2, 3]}")
    edges = [(str(vertex), seen) for vertex, row in enumerate(rows, first) for seen in row]
    return _joined(Draft.numbered(order, first, NOT_AT_BOTH_ENDS), edges, way)


def _dictionary(neighbors: dict[str, Any], way: Way, format: str | None) -> Draft:
    if any(isinstance(seen, str) for seen in neighbors.values()) or {"edges", "links"} & neighbors.keys():
        raise InputError(f"{UNREADABLE}, or networkx's nodes and links")
    draft = Draft(neighbors, NOT_AT_BOTH_ENDS)
    for vertex, seen in neighbors.items():
        for other in seen:
            require_weight(seen[other] if isinstance(seen, dict) else None)
            draft.add(vertex, _label(other), way)
    if format != "named-edges":
        draft.refuse_slips("--format named-edges")
    return draft


def _json_graph(data: dict[str, Any], way: Way) -> Draft:
    """networkx's node-link, adjacency and Cytoscape data."""
    way = {"true": Way.ONE_WAY, "false": Way.MUTUAL}.get(str(data.get("directed")).lower(), way)
    try:
        if "elements" in data:
            data = {key: [item["data"] for item in data["elements"][key]] for key in ("nodes", "edges")}
        vertices = [node["id"] if isinstance(node, dict) else node for node in data["nodes"]]
        if "adjacency" in data:
            lists = zip(vertices, data["adjacency"], strict=True)
            edges = [(vertex, link["id"], link) for vertex, links in lists for link in links]
        else:
            links = data["links" if "links" in data else "edges"]
            edges = [(e["source"], e["target"], e) if isinstance(e, dict) else e for e in links]
    except (KeyError, TypeError, ValueError):
        raise InputError("expected nodes with an id each, and links with a source and a target") from None
    return _joined(Draft(map(_label, vertices)), edges, way)
