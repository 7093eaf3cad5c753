"""GraphML, GEXF, GML and Pajek, read by networkx. It invents, merges and skips nodes, so that is checked."""

import io
import re
import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from xml.etree import ElementTree

from hatsolve.formats.graphs.draft import Draft, Graph, Line, Way, fault, require_weight
from hatsolve.model.errors import InputError

GML_START = re.compile(r"^[ \t]*graph\s*\[", re.MULTILINE)
# For each root: its namespace, and the attributes that give the direction of all edges and of one.
DIALECTS = {
    "graphml": ("{http://graphml.graphdrawing.org/xmlns}", "edgedefault", "directed"),
    "gexf": ("{http://www.gexf.net/1.2draft}", "defaultedgetype", "type"),
}
WAYS = dict.fromkeys(("directed", "true", "1"), Way.ONE_WAY) | {"": Way.UNSTATED}
WAYS |= dict.fromkeys(("undirected", "mutual", "false", "0"), Way.MUTUAL)


@contextmanager
def _parsing(format: str) -> Iterator[None]:
    """networkx raises errors of every type on a damaged file, and warns about harmless ones."""
    try:
        with warnings.catch_warnings(action="ignore"):
            yield
    except (InputError, MemoryError, RecursionError):
        raise
    except Exception as error:
        raise InputError(f"not valid {format}, or cut off: {error!s:.200}") from None


def _checked(graph: Graph, nodes: list[str], edges: Sequence[tuple[object, object, Way]]) -> Draft:
    """Compare networkx's graph with the nodes that the file declares, and take its weights and labels."""
    draft = Draft(nodes)
    for source, target, way in edges:
        draft.connect(str(source), str(target), way)
    if sorted(map(str, graph)) != sorted(nodes) or len(draft.names.keys() - {""}) < len(nodes):
        raise InputError("each node needs an id of its own, and must stand in the graph")
    for *_, attributes in graph.edges(data=True):
        require_weight(graph.graph.get("edge_default", {}) | attributes)
    for key in ("Label", "label", "Name", "name"):
        labels = {node: attributes.get(key) for node, attributes in graph.nodes(data=True)}
        draft.use_labels({str(node): str(label) for node, label in labels.items() if label is not None})
    return draft


@_parsing("GraphML or GEXF")
def read_xml(data: bytes) -> Draft:
    """networkx refuses a mix of edges and arcs, so it reads all as arcs and the directions are kept here."""
    import networkx as nx

    if b"<!ENTITY" in data.replace(b"\0", b""):
        raise InputError("XML entities are not read: write the text out")
    root = ElementTree.fromstring(data.lstrip())
    if (dialect := root.tag.rpartition("}")[2]) not in DIALECTS:
        raise InputError(f"this looks like the XML format <{dialect:.40}>: save it as GraphML or GEXF")
    (namespace, default_key, edge_key), given = DIALECTS[dialect], root.tag.removesuffix(dialect)
    for element in root.iter():  # The namespace may be missing, or that of another version.
        if "}" not in (name := element.tag.removeprefix(given)):
            element.tag = namespace + name
    graphs, nodes, edges = (list(root.iter(namespace + tag)) for tag in ("graph", "node", "edge"))
    if len(graphs) != 1:
        raise InputError(f"the file holds {len(graphs)} graphs: keep one, with no graph nested in it")
    default = graphs[0].get(default_key, "")
    graphs[0].set(default_key, "directed")
    pairs = [(e.get("source"), e.get("target"), WAYS[e.attrib.pop(edge_key, default).lower()]) for e in edges]
    read = nx.read_graphml if dialect == "graphml" else nx.read_gexf
    graph = read(io.BytesIO(ElementTree.tostring(root)))
    return _checked(graph, [node.get("id", "") for node in nodes], pairs)


@_parsing("GML")
def read_gml(text: str) -> Draft:
    import networkx as nx

    # Repeated edges are an error to networkx unless the graph says that it has them.
    graph = nx.parse_gml(GML_START.sub(r"\g<0> multigraph 1 ", text, count=1), label="id")
    way = Way.ONE_WAY if graph.is_directed() else Way.MUTUAL
    return _checked(graph, list(map(str, graph)), [(*edge, way) for edge in graph.edges()])


@_parsing("Pajek")
def read_pajek(lines: Sequence[Line]) -> Draft:
    """networkx reads every section of edges or arcs as it does the first, so it gets them one at a time."""
    import networkx as nx

    starts = [place for place, (_, text) in enumerate(lines) if text.lstrip().startswith("*")]
    draft, labels = Draft(), {}
    for start, end in zip(starts, [*starts[1:], len(lines)], strict=True):
        line, (kind, *sizes) = lines[start][0], lines[start][1].lower().split()
        rows = [text for _, text in lines[start + 1 : end] if len(text.split()) > 1]
        if kind == "*vertices" and not draft.names:
            draft = Draft.numbered(int(sizes[0]), 1)
            named = nx.parse_pajek([f"*vertices {len(rows)}", *rows])
            labels = {named.nodes[label]["id"]: label for label in named}
        elif kind in ("*edges", "*arcs") and len(rows) == end - start - 1:
            section = nx.parse_pajek(["*vertices 0", "*arcs", *rows])
            for source, target, attributes in section.edges(data=True):
                require_weight(attributes)
                draft.connect(source, target, Way.MUTUAL if kind == "*edges" else Way.ONE_WAY)
        elif kind != "*network":
            raise fault(line, "Pajek is read as one *Vertices, then *Edges or *Arcs with a pair on each line")
    draft.use_labels(labels)
    return draft
