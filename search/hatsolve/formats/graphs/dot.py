"""Graphviz DOT, parsed by pydot."""

import itertools
import re
import warnings
from collections.abc import Mapping
from typing import Any

from hatsolve.base.errors import InputError
from hatsolve.base.limits import Limit
from hatsolve.formats.graphs.building import (
    Graph,
    fault,
    labeled_graph,
    notice,
    require_distinct,
    require_size,
)
from hatsolve.formats.spelling import whole

# pydot takes milliseconds for an edge, and parses the inside of a subgraph twice.
DOT_BYTES = Limit("DOT_BYTES", 2**18, "bytes of DOT")
DOT_NESTING = Limit("DOT_NESTING", 6, "levels of braces")

START = re.compile(
    r"(?:\s|//.*|#.*|/\*(?s:.*?)\*/)*+(strict\s+)?(di)?graph\b[^\n{\[<(]{0,200}\s*\{", re.IGNORECASE
)
QUOTED = r'"(?:[^"\\]|\\.)*+"'
STRUCTURE = re.compile(rf"{QUOTED}|//[^\n]*|#[^\n]*|/\*.*?\*/|<[^<>]*>|(--|->|[{{}}])", re.DOTALL)
NODE = re.compile(rf"{QUOTED}|<.*>|[^:]*", re.DOTALL)


def read_dot(text: str, *, directed: bool) -> Graph:
    DOT_BYTES.require(len(text), "this file")
    operators = _operators(text)
    parsed = _parsed(text)
    is_digraph = parsed["type"] == "digraph"
    if line := operators.get("--" if is_digraph else "->"):
        raise fault(line, "a graph joins its vertices with --, and a digraph with ->")
    drawing = _Drawing(is_digraph)
    drawing.add(parsed, {})
    if drawing.invisible:
        notice(f"note: {drawing.invisible:,} invisible edges are left out")
    labels = drawing.labels
    if len(set(labels.values())) < len(labels):
        labels = {node: node for node in labels}
    numbers = {node: number for node, label in labels.items() if (number := whole(label)) is not None}
    if len(numbers) == len(labels) > 0:
        labels = {node: labels[node] for node in sorted(numbers, key=numbers.__getitem__)}
        if max(numbers.values()) - min(numbers.values()) >= len(numbers):
            notice(f"note: the vertices' numbers have gaps, and only the {len(labels):,} that are named play")
    names, places = list(labels.values()), {node: place for place, node in enumerate(labels)}
    arcs = {(places[watcher], places[seen]) for watcher, seen in drawing.arcs}
    one_way = any((seen, watcher) not in arcs for watcher, seen in arcs)
    if one_way or (directed and is_digraph):
        return labeled_graph(names, arcs, directed=True)
    return labeled_graph(names, [(i, j) for i, j in arcs if i < j], directed=False)


def _operators(text: str) -> dict[str, int]:
    """The line on which each kind of edge first stands: pydot does not tell them apart."""
    lines: dict[str, int] = {}
    depth = 0
    for token in STRUCTURE.finditer(text):
        if token[1] in ("{", "}"):
            depth += 1 if token[1] == "{" else -1
            DOT_NESTING.require(depth, "this file, at the least,")
        elif token[1] and token[1] not in lines:
            lines[token[1]] = text.count("\n", 0, token.start()) + 1
    return lines


def _parsed(text: str) -> Mapping[str, Any]:
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # pydot uses names that pyparsing has deprecated.
        from pydot.dot_parser import GraphParser
        from pyparsing import ParseBaseException

        try:
            # pydot's own entry point prints its errors, and ignores whatever follows the first graph.
            graphs = GraphParser.parser.parse_string(re.sub(r"(?m)^```.*", "", text), parse_all=True)
        except ParseBaseException as error:
            raise fault(error.lineno, f"not valid DOT, or cut off, at {error.line.strip()[:40]!r}") from None
    if len(graphs) > 1:
        raise InputError(f"the file holds {len(graphs):,} graphs: keep one")
    first: Mapping[str, Any] = graphs[0].obj_dict
    return first


def _unquoted(word: object) -> str:
    text = str(word or "")
    return (text[1:-1].replace('\\"', '"') if text.startswith('"') else text).strip()


class _Drawing:
    """The nodes, with their labels, and the arcs, in the order of the file."""

    def __init__(self, is_digraph: bool) -> None:
        self.direction = "forward" if is_digraph else "none"
        self.labels: dict[str, str] = {}
        self.arcs: list[tuple[str, str]] = []
        self.invisible = 0

    def add(self, graph: Mapping[str, Any], defaults: Mapping[str, Any]) -> list[str]:
        """Add a graph or a subgraph, and give its nodes. `defaults` holds the attributes of edges."""
        parts = [
            (kind, part)
            for kind in ("nodes", "edges", "subgraphs")
            for same in graph[kind].values()
            for part in same
        ]
        members = []
        for kind, part in sorted(parts, key=lambda pair: pair[1]["sequence"]):
            if kind == "subgraphs":
                members += self.add(part, defaults)
            elif kind == "edges":
                tails, heads = (self._nodes(end, defaults) for end in part["points"])
                self._join(tails, heads, {**defaults, **part["attributes"]})
                members += tails + heads
            elif part["name"].lower() == "edge":
                defaults = {**defaults, **part["attributes"]}
            elif part["name"].lower() not in ("node", "graph"):
                members += self._nodes(part["name"], defaults)
                if (label := _unquoted(part["attributes"].get("label"))) not in ("", r"\N"):
                    self.labels[members[-1]] = label
        return list(dict.fromkeys(members))

    def _nodes(self, end: str | Mapping[str, Any], defaults: Mapping[str, Any]) -> list[str]:
        if not isinstance(end, str):
            return self.add(end, defaults)
        without_port = NODE.match(end)
        if not (node := _unquoted(without_port and without_port[0])):
            raise InputError("a node has an empty name")
        self.labels.setdefault(node, node)
        return [node]

    def _join(self, tails: list[str], heads: list[str], attributes: Mapping[str, Any]) -> None:
        if "invis" in _unquoted(attributes.get("style")):
            self.invisible += len(tails) * len(heads)
            return
        require_size(len(self.labels), len(self.arcs) + len(tails) * len(heads))
        direction = _unquoted(attributes.get("dir")) or self.direction
        for tail, head in itertools.product(tails, heads):
            require_distinct(tail, head)
            self.arcs += [(tail, head)] * (direction != "back") + [(head, tail)] * (direction != "forward")
