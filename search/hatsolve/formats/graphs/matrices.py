"""Adjacency matrices, with or without labels. A 1 in row i and column j means that i sees j."""

import re
from collections.abc import Sequence

from hatsolve.base.errors import InputError
from hatsolve.formats.graphs.building import (
    Graph,
    fault,
    is_symmetric,
    labeled_graph,
    notice,
    require_distinct,
    require_size,
)
from hatsolve.formats.graphs.cells import CellRow
from hatsolve.formats.spelling import whole


def bit(cell: str) -> int | None:
    value = {"false": 0, "true": 1}.get(cell.casefold(), whole(re.sub(",0+$", "", cell)))
    return value if value in (0, 1) else None


def read_matrix(rows: Sequence[CellRow], *, directed: bool) -> Graph:
    if not rows:
        raise InputError("the matrix has no rows")
    header, body = _header_and_body(_spread(rows))
    size = len(body)
    named = len(body[-1].cells) == size + 1 and (header is not None or _has_row_names(body))
    for line, cells in body:
        if len(cells) != size + named:
            raise fault(
                line, f"a matrix with {size:,} rows must be square, but this row has {len(cells):,} cells"
            )
    labels, columns = _labels(header, [row.cells[0] for row in body] if named else None, size)
    arcs: list[tuple[int, int]] = []
    for watcher, (line, cells) in enumerate(body):
        entries = cells[named:]
        values = {cell: bit(cell) for cell in dict.fromkeys(entries)}
        if wrong := [cell for cell, value in values.items() if value is None]:
            raise fault(line, f"a matrix holds only 0 and 1, not {wrong[0][:40]!r}")
        for seen, cell in zip(columns, entries, strict=True):
            if values[cell]:
                require_distinct(labels[watcher], labels[seen], line)
                arcs.append((watcher, seen))
        require_size(size, len(arcs))
    if header and not named:
        notice(f"note: line {header.line} is read as the names of the players")
    if arcs and not directed and len({watcher < seen for watcher, seen in arcs}) == 1:
        notice("note: only one triangle of the matrix is filled in, so nobody sees a player who sees them")
    if directed or not is_symmetric(arcs):
        return labeled_graph(labels, arcs, directed=True)
    return labeled_graph(labels, [(i, j) for i, j in arcs if i < j], directed=False)


def _spread(rows: Sequence[CellRow]) -> Sequence[CellRow]:
    """Split rows that are written with no spaces, such as 0110."""
    width = len(rows[-1].cells[0])
    if len(rows[-1].cells) > 1:
        return rows
    packed = re.compile(f"[01]{{{width}}}")
    return [CellRow(line, list(c[0]) if len(c) == 1 and packed.fullmatch(c[0]) else c) for line, c in rows]


def _has_row_names(body: Sequence[CellRow]) -> bool:
    return len(body) > 1 and all(whole(row.cells[0]) is None and bit(row.cells[0]) is None for row in body)


def _header_and_body(rows: Sequence[CellRow]) -> tuple[CellRow | None, Sequence[CellRow]]:
    start = 0
    while len(rows[start].cells) == 1 < len(rows[-1].cells):  # A title, or the number of vertices.
        start += 1
    first, rest = rows[start], rows[start + 1 :]
    if len(rest) > 1 and (not first.cells[0] or any(bit(cell) is None for cell in first.cells[1:])):
        if len(first.cells) in (len(rest), len(rest) + 1):
            return first, rest
        if all(whole(cell) is None for cell in first.cells) and len(rest[0].cells) == len(rest):
            return None, rest
    size = whole(rows[start - 1].cells[0]) if start else None
    if size not in (None, len(rest) + 1):
        raise fault(rows[start - 1].line, f"the size is given as {size}, but {len(rest) + 1:,} rows follow")
    return None, rows[start:]


def _labels(header: CellRow | None, names: list[str] | None, size: int) -> tuple[list[str], Sequence[int]]:
    """The vertices' labels, and the vertex of each column."""
    titles = header.cells[-size:] if header else None
    for given in filter(None, (titles, names)):
        if len(set(given) - {""}) < size:
            raise InputError("the labels of the matrix must be distinct, and none may be empty")
    if names and titles and not set(names).isdisjoint(titles):
        if strangers := set(titles) - set(names):
            raise InputError(f"the matrix has a column {min(strangers)[:40]!r}, but no such row")
        place = {name: index for index, name in enumerate(names)}
        return names, [place[title] for title in titles]
    return names or titles or [str(vertex) for vertex in range(size)], range(size)
