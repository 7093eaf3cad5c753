"""GraphML. networkx invents undeclared nodes, reads only the first graph, and expands entities."""

from collections.abc import Mapping
from xml.parsers import expat

from hatsolve.base import limits
from hatsolve.base.errors import InputError
from hatsolve.formats.graphs.building import (
    Graph,
    fault,
    labeled_graph,
    require_distinct,
    require_size,
    second_graph,
)


def read_graphml(text: str, *, directed: bool) -> Graph:
    return _Reader(directed).read(text)


class _Reader:
    def __init__(self, directed: bool) -> None:
        self.parser = expat.ParserCreate()
        self.directed = directed
        self.graphs = 0
        self.open: list[tuple[str, Mapping[str, str]]] = []
        self.name_keys: set[str] = set()
        self.names: dict[str, list[str]] = {}  # By node id, in pieces.
        self.edges: list[tuple[int, str, str, bool]] = []

    def read(self, text: str) -> Graph:
        self.parser.StartElementHandler = self._start
        self.parser.EndElementHandler = lambda _: self.open.pop()
        self.parser.CharacterDataHandler = self._text
        self.parser.EntityDeclHandler = self._refuse_entity
        try:
            self.parser.Parse(text.lstrip(), True)
        except expat.ExpatError as error:
            raise fault(
                error.lineno, f"not valid XML, or cut off ({expat.ErrorString(error.code)})"
            ) from None
        if not self.graphs:
            raise InputError("the XML has no <graph>")
        places = {node: place for place, node in enumerate(self.names)}
        directed = self.directed or any(one_way for *_, one_way in self.edges)
        edges = set()
        for line, source, target, one_way in self.edges:
            if unknown := [node for node in (source, target) if node not in places]:
                raise fault(line, f"the edge names the node {unknown[0][:40]!r}, which is not declared")
            edges.add((places[source], places[target]))
            if directed and not one_way:
                edges.add((places[target], places[source]))
        names = ["".join(pieces).strip() for pieces in self.names.values()]
        labels = names if len(set(names) - {""}) == len(names) else list(places)
        return labeled_graph(labels, edges, directed=directed)

    def _start(self, tag: str, attributes: Mapping[str, str]) -> None:
        line, tag = self.parser.CurrentLineNumber, tag.rpartition(":")[2]
        parent = self.open[-1][0] if self.open else None
        self.open.append((tag, attributes))
        limits.NESTING.require(len(self.open), "this file, at the least,")
        if tag == "key" and attributes.get("attr.name", "").lower() in ("name", "label"):
            if attributes.get("for", "all") in ("node", "all") and not self.name_keys:
                self.name_keys.add(attributes.get("id", ""))
        elif tag == "graph":
            self._start_graph(line, parent, attributes)
        elif tag == "hyperedge":
            raise fault(line, "a hyperedge does not say who sees whom")
        elif tag in ("node", "edge") and parent != "graph":
            raise fault(line, f"this <{tag}> stands outside the <graph>")
        elif tag == "node":
            if not (node := attributes.get("id", "")).strip() or node in self.names:
                raise fault(line, "each node needs an id of its own")
            self.names[node] = []
            require_size(len(self.names))
        elif tag == "edge":
            self._add_edge(line, attributes)

    def _start_graph(self, line: int, parent: str | None, attributes: Mapping[str, str]) -> None:
        if parent != "graphml":
            raise fault(line, "a <graph> must stand directly in <graphml>: flatten nested graphs")
        if self.graphs:
            raise second_graph(line)
        self.graphs += 1
        default = attributes.get("edgedefault")
        if default not in (None, "directed", "undirected"):
            raise fault(line, 'edgedefault must be "directed" or "undirected"')
        self.directed = self.directed if default is None else default == "directed"

    def _add_edge(self, line: int, attributes: Mapping[str, str]) -> None:
        if "source" not in attributes or "target" not in attributes:
            raise fault(line, "an edge needs a source and a target")
        require_distinct(attributes["source"], attributes["target"], line)
        if (one_way := attributes.get("directed", str(self.directed)).lower()) not in (
            "true",
            "1",
            "false",
            "0",
        ):
            raise fault(line, 'directed must be "true" or "false"')
        self.edges.append((line, attributes["source"], attributes["target"], one_way in ("true", "1")))
        require_size(1, len(self.edges))

    def _text(self, text: str) -> None:
        match self.open[-2:]:
            case [("node", node), ("data", data)] if data.get("key") in self.name_keys:
                self.names[node["id"]].append(text)

    def _refuse_entity(self, *_: object) -> None:
        raise fault(self.parser.CurrentLineNumber, "XML entities are not read: write the text out")
