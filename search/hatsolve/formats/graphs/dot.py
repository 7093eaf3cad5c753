"""Graphviz's DOT language. pydot refuses valid files, and loses the edges of a subgraph that is reopened."""

import itertools
import re
from dataclasses import dataclass, field

from hatsolve.formats.graphs.draft import Draft, Way, fault, require_size, require_weight, second_graph

SKIPPED = r"(?:\s|//.*|#.*|```.*|/\*(?s:.*?)\*/)*+"
START = rf"{SKIPPED}(strict\s+)?(di)?graph\b[^\n{{\[<(]{{0,200}}{SKIPPED}\{{"
TOKEN = re.compile(
    rf'{SKIPPED}(?:"(?P<quoted>(?:[^"\\]|\\.|\\\n)*+)"|<(?P<html>(?:[^<>]|<[^<>]*>)*+)>'
    r"|(?P<keyword>(?i:strict|(?:di|sub)?graph|node|edge)\b)|(?P<word>-?[0-9]*\.[0-9]+|-?(?:\w|[^\0-\x7f])+)"
    r"|(?P<mark>--|->|\S|\Z))"
)


@dataclass
class _Subgraph:
    """Its nodes, its own defaults for edges, and the subgraphs in it by name, which may be reopened."""

    nodes: dict[str, None] = field(default_factory=dict)
    defaults: dict[str, str] = field(default_factory=dict)
    parts: dict[str, "_Subgraph"] = field(default_factory=dict)


class Reader:
    """Recursive descent. `kind` is that of the next token: "id", a keyword, a mark, or "" at the end."""

    def __init__(self, text: str) -> None:
        self.tokens = TOKEN.finditer(text)
        self.kind, self.text, self.line, self.operator = "start", "", 1, "--"
        self.draft = Draft()
        self.labels: dict[str, str] = {}

    def read(self, format: str | None) -> Draft:
        self._accept("start")
        self._accept("strict")
        self.operator = "->" if self.kind == "digraph" else "--"
        self._expect("graph", "digraph")
        self._accept("id")
        self._body(_Subgraph(), {})
        self._accept(";")
        if self.kind in ("strict", "graph", "digraph"):
            raise second_graph(self.line)
        self._expect("")
        if format != "dot":
            self.draft.refuse_slips("--format dot")
        self.draft.use_labels(self.draft.names | self.labels)
        self.draft.sort_by_number()
        return self.draft

    def _accept(self, *kinds: str) -> bool:
        if (found := self.kind in kinds) and (token := next(self.tokens, None)):
            self.line += token[0].count("\n")
            self.text = token[token.lastindex or 0].replace("\\\n", "").replace('\\"', '"').strip()
            self.kind = self.text.lower() if token.lastgroup in ("keyword", "mark") else "id"
        return found

    def _expect(self, *kinds: str) -> str:
        """Return the token's text. A plus joins strings."""
        text = self.text
        if not self._accept(*kinds):
            raise fault(self.line, f"not valid DOT, or cut off, at {text[:40]!r}")
        return text + self._expect("id") if self._accept("+") else text

    def _attributes(self) -> dict[str, str]:
        attributes = {}
        while self._accept("["):
            while not self._accept("]"):
                key = self._expect("id")
                attributes[key] = self._expect("id") if self._accept("=") else "true"
                self._accept(",", ";")
        return attributes

    def _body(self, graph: _Subgraph, inherited: dict[str, str]) -> None:
        self._expect("{")
        while not self._accept("}"):
            if self._accept("edge"):
                graph.defaults |= self._attributes()
            elif self._accept("node", "graph"):
                self._attributes()
            else:
                self._statement(graph, inherited | graph.defaults)
            self._accept(";")

    def _statement(self, graph: _Subgraph, defaults: dict[str, str]) -> None:
        line, lists_nodes, ends = self.line, self.kind == "id", [self._end(graph, defaults)]
        while self._accept(self.operator):
            ends.append(self._end(graph, defaults))
        if self.kind in ("--", "->"):
            raise fault(self.line, "a graph joins its vertices with --, and a digraph with ->")
        attributes = self._attributes()
        if len(ends) == 1 and lists_nodes:
            self.draft.declared.update(ends[0])
            if attributes.get("label", "") not in ("", r"\N"):
                self.labels |= dict.fromkeys(ends[0], attributes["label"])
        attributes = {"dir": "forward" if self.operator == "->" else "none"} | defaults | attributes
        if len(ends) == 1 or "invis" in attributes.get("style", ""):  # Invisible edges only steer the layout.
            return
        require_weight(attributes, line)
        way = Way.ONE_WAY if attributes["dir"] in ("forward", "back") else Way.MUTUAL
        if attributes["dir"] == "forward" and attributes.get("arrowhead") == "none":
            way, self.draft.doubt = Way.UNSTATED, f"the arc on line {line} is drawn with no arrowhead"
        for tails, heads in itertools.pairwise(reversed(ends) if attributes["dir"] == "back" else ends):
            require_size(1, len(tails) * len(heads))
            for tail, head in itertools.product(tails, heads):
                self.draft.add(tail, head, way, line)

    def _end(self, graph: _Subgraph, defaults: dict[str, str]) -> dict[str, None]:
        """The nodes of a subgraph, or of a list such as `a, b:port`. A setting such as `x = 1` has none."""
        nodes: dict[str, None] = {}
        if self._accept("subgraph") or self.kind == "{":
            part = _Subgraph()
            if self.kind == "id":
                part = graph.parts.setdefault(self._expect("id"), part)
            self._body(part, defaults)
            graph.nodes |= part.nodes
            return part.nodes
        while not nodes or self._accept(","):
            if not (node := self._expect("id")):
                raise fault(self.line, "a node has an empty name")
            if self._accept("="):
                self._expect("id")
                break
            while self._accept(":"):
                self._expect("id")
            self.draft.names[node] = node
            nodes[node] = graph.nodes[node] = None
        return nodes
