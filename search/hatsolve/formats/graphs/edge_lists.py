"""Edge lists: two vertices on each line, or one that is isolated."""

import re
from collections import Counter
from collections.abc import Sequence

from hatsolve.base.errors import InputError
from hatsolve.formats.graphs.building import (
    Graph,
    fault,
    labeled_graph,
    notice,
    require_distinct,
    require_size,
)
from hatsolve.formats.graphs.cells import CellRow
from hatsolve.formats.spelling import whole

_THING = r"(?:node|vertex|player|person|name|id|v|n)"
SOURCE = re.compile(rf"(?:source|src|from|tail|start|watcher|who|u|i){_THING}?|{_THING}[1a]?")
TARGET = re.compile(rf"(?:target|dst|dest|destination|to|head|end|seen|sees|whom|v|j){_THING}?|{_THING}[2b]")
BROKEN_BRACKET = re.compile(r"[\[({][^\])}]*|[^\[({]*[\])}]")
MOST_TITLE_ROWS = 10
MOST_TITLES = 50
DECIMAL = re.compile(r"-?(?:[0-9]+(?:\.[0-9]*)?|\.[0-9]+)([eE][-+]?[0-9]+)?")


def read_edges(rows: Sequence[CellRow], *, directed: bool, certain: bool, names: bool = False) -> Graph:
    """`certain` settles each doubt in favor of an edge. With `names`, numbers are mere labels."""
    rows = _edge_rows(rows, directed=directed, certain=certain)
    if not rows or not (certain or any(len(row.cells) == 2 for row in rows)):
        raise InputError(
            "found no edge: expected two vertices on a line, split by a space, comma or semicolon"
        )
    return graph_of_rows(rows, directed=directed, names=names, certain=certain)


def graph_of_rows(rows: Sequence[CellRow], *, directed: bool, names: bool, certain: bool = True) -> Graph:
    """Each row holds the two ends of an edge, or one vertex."""
    labels = list(dict.fromkeys(cell for row in rows for cell in row.cells))
    numbers = {label: number for label in labels if (number := whole(label)) is not None}
    if not certain:
        _refuse_doubts(rows, numbers, all_numbers=len(numbers) == len(labels))
    if len(numbers) == len(labels):
        vertices = _numbered_vertices(set(numbers.values()), names=names)
        by_number = {number: place for place, number in enumerate(vertices)}
        labels, places = list(map(str, vertices)), {label: by_number[n] for label, n in numbers.items()}
    else:
        places = {label: place for place, label in enumerate(labels)}
    return labeled_graph(labels, _edges(rows, places, labels, directed=directed), directed=directed)


def _edges(
    rows: Sequence[CellRow], places: dict[str, int], labels: list[str], *, directed: bool
) -> list[tuple[int, int]]:
    edges: dict[tuple[int, int], None] = {}
    joined: set[int] = set()
    for line, cells in rows:
        if len(cells) == 2:
            edge = places[cells[0]], places[cells[1]]
            require_distinct(labels[edge[0]], labels[edge[1]], line)
            edges[edge] = None
            joined.update(edge)
        elif places[cells[0]] in joined:
            raise fault(line, f"the edge from {cells[0]:.40} has no other end")
    if not directed and 0 < sum((seen, watcher) in edges for watcher, seen in edges) < len(edges):
        notice("note: only some edges are listed both ways, yet all are read so; for arcs, add --directed")
    return list(edges)


def _numbered_vertices(used: set[int], *, names: bool) -> Sequence[int]:
    first, last = min(used), max(used)
    if names or first > 1:
        if not names:
            notice(f"note: the vertices start at {first}, so only the {len(used):,} that are named play")
        return sorted(used)
    if gaps := last - first + 1 - len(used):
        other_way = "if the numbers are only labels, use --format named-edges"
        try:
            require_size(last - first + 1)
        except InputError as error:
            raise type(error)(f"{error}; {other_way}") from None
        notice(f"note: {gaps:,} of the vertices {first}..{last} play with no edge; {other_way}")
    return range(first, last + 1)


def _edge_rows(rows: Sequence[CellRow], *, directed: bool, certain: bool) -> list[CellRow]:
    """The rows below any header, cut down to their one or two vertices."""
    start, source, target = _header(rows)
    titles = [cell.casefold() for cell in rows[start - 1].cells] if start else []
    explained = bool(titles) and SOURCE.fullmatch(_plain(titles[source])) is not None
    if explained and not directed and _plain(titles[target]) in ("seen", "sees", "whom"):
        notice("note: each row is read as two players who see each other; for one way only, add --directed")
    kept = []
    for line, cells in rows[start:]:
        if titles and [cell.casefold() for cell in cells] == titles:
            continue
        if len(cells) > 2:
            _check_extras(line, cells, titles if explained else None, directed=directed, certain=certain)
        ends = [cells[at] for at in (source, target) if at < len(cells)]
        if not ends or not ends[0]:
            raise fault(line, "the first vertex of the edge is missing")
        if negative := [end for end in ends if re.fullmatch("-[0-9]+", end)]:
            raise fault(line, f"vertices count from 0 or 1, so {negative[0]:.40} is not one")
        kept.append(CellRow(line, ends if ends[-1] else ends[:1]))
    return kept


def _check_extras(
    line: int, cells: list[str], titles: list[str] | None, *, directed: bool, certain: bool
) -> None:
    if titles is not None:
        if len(cells) > len(titles):
            raise fault(line, f"the row has {len(cells)} cells, but the header has {len(titles)}")
        extras = dict(zip(titles, cells, strict=False))
        if extras.get("type", "").casefold() == "directed" and not directed:
            raise fault(line, "this edge is marked as directed: add --directed")
        weight = extras.get("weight", extras.get("value", "1"))
    elif len(cells) > 3 or not DECIMAL.fullmatch(weight := cells[2]):
        raise fault(
            line,
            f"expected two vertices, but found {len(cells)} cells: put quotes around a name with a space, "
            "add the header source,target, or use --format lists for a vertex and its neighbors",
        )
    elif not certain and ("." not in weight or "." in cells[0]):
        raise fault(
            line,
            "three numbers are ambiguous: use --format edges if the third is a weight, "
            "--format lists for a vertex and its neighbors, or --format matrix",
        )
    if DECIMAL.fullmatch(weight) and not float(weight):
        raise fault(line, "an edge of weight 0 may be meant as no edge: delete the row or the weights")


def _plain(title: str) -> str:
    return re.sub(r"[\s_.#:-]", "", title).casefold()


def _header(rows: Sequence[CellRow]) -> tuple[int, int, int]:
    """The place of the first row of edges, and the columns of their two ends."""
    for place, (_, cells) in enumerate(rows[:MOST_TITLE_ROWS]):
        titles = list(map(_plain, cells[:MOST_TITLES]))
        sources = [at for at, title in enumerate(titles) if SOURCE.fullmatch(title)]
        targets = [at for at, title in enumerate(titles) if TARGET.fullmatch(title)]
        if ends := [(s, t) for s in sources for t in targets if s != t]:
            source, target = min(ends, key=lambda pair: (titles[pair[0]] == "id", abs(pair[1] - pair[0] - 1)))
            others = {cell for row in rows if row.cells != cells for cell in row.cells}
            # Titles such as u, v or v1, v2 are as likely to be vertices, unless the rest look different.
            short = max(len(titles[source]), len(titles[target])) < 2 or titles[target][-1] in "2b"
            alike = short and any(len(cell) == len(cells[source]) and whole(cell) is None for cell in others)
            if not alike and others.isdisjoint([cells[source], cells[target]]):
                return place + 1, source, target
    first = rows[0].cells if rows else []
    words = not any(map(DECIMAL.fullmatch, first))
    if len(rows) > 1 and words and all(DECIMAL.fullmatch(cell) for row in rows[1:] for cell in row.cells):
        notice(f"note: line {rows[0].line} is read as a header")
        return 1, 0, 1
    return 0, 0, 1


def _refuse_doubts(rows: Sequence[CellRow], numbers: dict[str, int], *, all_numbers: bool) -> None:
    (line, first), rest = rows[0], rows[1:]
    uses = Counter(cell for row in rest for cell in row.cells)
    remedy = "delete the line, or use --format edges to keep it"
    if all_numbers:
        sizes, used = [numbers[cell] for cell in first], {numbers[cell] for cell in uses}
        fits = bool(used) and max(used) <= sizes[0] - (0 in used)
        if fits and sizes[1:] in ([], [len(rest)]) and all(len(row.cells) == 2 for row in rest):
            raise fault(line, f"{' '.join(first)} may give the size of the graph, or be part of it: {remedy}")
        return
    for row in rows:
        if broken := [cell for cell in row.cells if BROKEN_BRACKET.fullmatch(cell)]:
            raise fault(row.line, f"{broken[0][:40]!r} has half a pair of brackets: {remedy}")
    worded = [row for row in rows if not all(cell in numbers for cell in row.cells)]
    if len(worded) < len(rows) and len({cell for row in worded for cell in row.cells} - set(numbers)) >= len(
        worded
    ):
        raise fault(worded[0].line, f"words stand among numbered vertices: {remedy}")
    if rest and uses.keys().isdisjoint(first):
        doubt = f"{', '.join(first):.80} may be a title or a header, since no other line has these names"
        if len(first) == 2 and max(uses.values()) > 1:
            raise fault(line, f"{doubt}: {remedy}")
        notice(f"note: line {line} is read as part of the graph, though {doubt}")
