"""What nauty's showg and listg print: lists, matrices and edges under a heading, and dreadnaut's input."""

import re
from collections.abc import Sequence

from hatsolve.formats.graphs.building import (
    Graph,
    Line,
    fault,
    is_symmetric,
    new_graph,
    notice,
    require_distinct,
    require_size,
    second_graph,
)

SIZE = "([0-9]{1,18})"
HEADING = re.compile(rf"\s*Graph [0-9]+, order {SIZE}\.?[\s,;]*")
DREADNAUT = re.compile(rf"\s*;?n=?{SIZE}\s*(?:\$=?{SIZE}\s*)?(d?)g")
DREADNAUT_COMMENT = re.compile(r"\s*(!|\$\$\s*$)")
QUIET_HEADING = re.compile(rf"\s*{SIZE}(?: {SIZE})?")
LIST_PIECE = re.compile(r"([0-9]{1,18})(\s*:)?|\S")
HCP_KEY = re.compile(r"\s*(NAME|TYPE|COMMENT|DIMENSION|EDGE_DATA_FORMAT)\s*:\s*(.*)")

Arcs = list[tuple[int, int]]


def is_listing(lines: Sequence[Line]) -> bool:
    first = lines[0].text
    if any(HEADING.fullmatch(line.text) for line in lines[:10]) or first.startswith("!Graph"):
        return True
    if DREADNAUT.match(first) or any(line.text == "EDGE_DATA_SECTION" for line in lines[:10]):
        return True
    # With -q only the sizes are left of the heading. Its full matrices need no help.
    if not (sizes := QUIET_HEADING.fullmatch(first)) or len(lines) < 2:
        return False
    if sizes[2]:
        return re.fullmatch(r"[0-9]+ [0-9]+(  [0-9]+ [0-9]+)+", lines[1].text) is not None
    widths = [len(line.text.replace(" ", "")) for line in lines[1:] if re.fullmatch("[01 ]+", line.text)]
    is_triangle = len(lines) == int(sizes[1]) > 2 and widths == list(range(len(lines) - 1, 0, -1))
    return is_triangle or (":" in lines[1].text and lines[-1].text.endswith(";"))


def read_listing(lines: Sequence[Line], *, directed: bool) -> Graph:
    headings = [
        at for at, line in enumerate(lines) if HEADING.fullmatch(line.text) or DREADNAUT.match(line.text)
    ]
    if len(headings) > 1:
        raise second_graph(lines[headings[1]].number)
    if not headings and HCP_KEY.match(lines[0].text):
        return _read_hcp(lines, directed=directed)
    (number, heading), *rest = lines[headings[0] if headings else 0 :]
    body = [line for line in rest if not DREADNAUT_COMMENT.match(line.text)]
    if not (
        match := HEADING.fullmatch(heading) or DREADNAUT.match(heading) or QUIET_HEADING.fullmatch(heading)
    ):
        raise fault(number, "expected a heading such as `Graph 1, order 4.`")
    order = int(match[1])
    require_size(order)
    if match.re is DREADNAUT:
        arcs = _lists([Line(number, heading[match.end() :]), *body], order, int(match[2] or 0))
        return _graph(order, arcs, directed=directed or bool(match[3]))
    if match.re is QUIET_HEADING and match[2]:
        body.insert(0, Line(number, heading))
    if body and (first := re.match(rf"\s*{SIZE}\s*:", body[0].text)):
        arcs = _lists(body, order, int(first[1]))
        if (listed := sum(line.text.count(":") for line in body)) != order:
            raise fault(number, f"the order is {order}, but {listed} lists follow")
        if arcs and not directed and all(watcher < seen for watcher, seen in arcs):
            notice("note: each edge is listed once, as showg -t does; for a digraph, add --directed")
            return _graph(order, arcs, directed=False)
    elif body and re.fullmatch(rf"\s*{order} {SIZE}", body[0].text):
        arcs = _edges(body, order)
        # nauty writes the smaller end of an edge first.
        if not directed and any(watcher > seen for watcher, seen in arcs):
            notice("note: some pairs start with the larger vertex, so all are read as arcs")
            directed = True
        return _graph(order, arcs, directed=directed)
    else:
        arcs = _matrix(body, order, number)
    return _graph(order, arcs, directed=directed or not is_symmetric(arcs))


def _graph(order: int, arcs: Arcs, *, directed: bool) -> Graph:
    require_size(order, len(arcs))
    return new_graph(range(order), arcs, directed=directed)


def _arc(line: int, ends: Sequence[int], order: int, first: int) -> tuple[int, int]:
    require_distinct(ends[0], ends[1], line)
    if min(ends) < first or max(ends) >= first + order:
        raise fault(
            line, f"the vertices are {first}..{first + order - 1}, so there is no edge {ends[0]} {ends[1]}"
        )
    return ends[0] - first, ends[1] - first


def _lists(lines: Sequence[Line], order: int, first: int) -> Arcs:
    """A list ends at a semicolon, and may run over several lines."""
    arcs, vertex, last = [], first, ""
    for number, text in lines:
        for piece in LIST_PIECE.finditer(text):
            if last == "." or not (piece[1] or piece[0] in ";.,"):
                raise fault(number, f"expected a list such as `0 : 1 3;`, not {text.strip()[:40]!r}")
            if piece[2]:
                vertex = int(piece[1])
            elif piece[1]:
                arcs.append(_arc(number, (vertex, int(piece[1])), order, first))
            vertex += piece[0] == ";"
            last = piece[0]
    if last != "." and not (last == ";" and vertex == first + order):
        raise fault(
            lines[-1].number,
            f"the lists are cut off: the last must be that of {first + order - 1}, and end in ;",
        )
    return arcs


def _pairs(lines: Sequence[Line]) -> list[tuple[int, tuple[int, int]]]:
    pairs = []
    for number, text in lines:
        words = text.split()
        if len(words) % 2 or not all(re.fullmatch(SIZE, word) for word in words):
            raise fault(number, "expected pairs of vertices, as in `0 1  0 3`")
        pairs += [(number, (int(words[at]), int(words[at + 1]))) for at in range(0, len(words), 2)]
    return pairs


def _edges(lines: Sequence[Line], order: int) -> Arcs:
    (line, (_, promised)), *pairs = _pairs(lines)
    if len(pairs) != promised:
        raise fault(line, f"{promised:,} edges are promised, but {len(pairs):,} follow")
    first = int(any(order in ends for _, ends in pairs))
    return [_arc(number, ends, order, first) for number, ends in pairs]


def _matrix(lines: Sequence[Line], order: int, heading: int) -> Arcs:
    """A square, or the triangle above its diagonal."""
    triangle = len(lines) == order - 1
    if not triangle and len(lines) != order:
        raise fault(heading, f"the order is {order}, but {len(lines):,} rows follow")
    arcs = []
    for row, (number, text) in enumerate(lines):
        bits, skipped = re.sub(r"[\s,;]", "", text), (row + 1) * triangle
        if len(bits) != order - skipped or bits.strip("01"):
            raise fault(number, f"expected {order - skipped} entries, each 0 or 1; is the matrix cut off?")
        arcs += [_arc(number, (row, skipped + one.start()), order, 0) for one in re.finditer("1", bits)]
        require_size(order, len(arcs))
    return arcs + [(seen, watcher) for watcher, seen in arcs] if triangle else arcs


def _read_hcp(lines: Sequence[Line], *, directed: bool) -> Graph:
    keys = {key[1]: key[2] for line in lines if (key := HCP_KEY.match(line.text))}
    body = [line for line in lines if not HCP_KEY.match(line.text)]
    if keys.get("EDGE_DATA_FORMAT") != "EDGE_LIST" or not re.fullmatch(SIZE, keys.get("DIMENSION", "")):
        raise fault(lines[0].number, "an HCP file needs a DIMENSION, and EDGE_DATA_FORMAT : EDGE_LIST")
    words = [line.text.strip() for line in body]
    if words[:1] != ["EDGE_DATA_SECTION"] or "-1" not in words:
        raise fault(lines[-1].number, "the edges must stand between EDGE_DATA_SECTION and -1")
    if more := [line for line in body[words.index("-1") + 1 :] if line.text.strip() != "EOF"]:
        raise second_graph(more[0].number)
    order = int(keys["DIMENSION"])
    arcs = [_arc(number, ends, order, 1) for number, ends in _pairs(body[1 : words.index("-1")])]
    return _graph(order, arcs, directed=directed)
