"""Formats that state the number of vertices and then number them: DIMACS, PACE, HCP and nauty's listings."""

import re
from collections.abc import Sequence

from hatsolve.formats.graphs.draft import Draft, Line, Way, fault, require_size, require_weight, second_graph
from hatsolve.formats.graphs.tables import read_matrix
from hatsolve.model.errors import InputError

NUMBER = "([0-9]{1,18})"
PROBLEM = re.compile(r"\s*p\s+([a-z]+)\s+([0-9]{1,100})\s+([0-9]{1,100})\s*", re.IGNORECASE)
EDGE = re.compile(rf"\s*([ea]\s+)?{NUMBER}\s+{NUMBER}(\s+[-+0-9.e]+)?\s*", re.IGNORECASE)
# The problems of the PACE challenges whose lines are edges with no `e` before them.
PACE = ("tw", "td", "tdp", "cep", "tww", "ds")
HEADING = rf"Graph [0-9]+, order {NUMBER}\.?"
DREADNAUT = rf"\bn=?{NUMBER}\s*(?:\$=?{NUMBER}\s*)?(d?)g(?![a-z])"
# After -q only sizes are left of the heading, above lists, pairs or a triangle. A square needs no help.
QUIET = r"[0-9]+(\s*\n\s*[0-9]+ :.*;| [0-9]+\n[0-9]+ [0-9]+  [0-9]|\n([01 ]+\n)*[01] ?[01]\n[01]\s*\Z)"
SHOWG_START = rf"{QUIET}|(.*\n){{0,20}}\s*({HEADING}|;?{DREADNAUT}|EDGE_DATA_SECTION)"
HCP = re.compile(rf"DIMENSION\s*:\s*{NUMBER}\s.*EDGE_LIST\s+EDGE_DATA_SECTION(.*)-1(\s+EOF)?\s*", re.DOTALL)


def read_dimacs(lines: Sequence[Line]) -> Draft:
    """`p edge N M`, then `e U V` for each edge or `a U V` for each arc. Lines with c or n do not matter."""
    data = [(line, text) for line, text in lines if not re.match(r"\s*(c|n\s)", text, re.IGNORECASE)]
    if not data or not (problem := PROBLEM.fullmatch(data[0][1])) or problem[1].lower() == "cnf":
        raise InputError("a DIMACS graph starts with `p edge VERTICES EDGES`")
    require_size(int(problem[2]), promised := int(problem[3]))
    draft = Draft.numbered(int(problem[2]), 1)
    for line, text in data[1:]:
        if not (edge := EDGE.fullmatch(text)) or not (edge[1] or problem[1] in PACE):
            raise second_graph(line) if PROBLEM.fullmatch(text) else fault(line, "expected `e U V`")
        require_weight(edge[4], line)
        draft.connect(int(edge[2]), int(edge[3]), Way.ONE_WAY if "a" in text.lower() else Way.UNSTATED, line)
    # Some files list each edge both ways, and count it once.
    distinct = len(set(map(frozenset, draft.pairs[Way.UNSTATED]))) + len(set(draft.pairs[Way.ONE_WAY]))
    if promised not in (len(data) - 1, distinct):
        raise fault(data[0][0], f"{promised:,} edges are promised, but {len(data) - 1:,} follow")
    return draft


def read_showg(lines: Sequence[Line]) -> Draft:
    """What showg and listg print. Most of their layouts do not say whether it is a graph or a digraph."""
    lines = [(line, text) for line, text in lines if not re.match(r"\s*(!|\$\$)", text)]
    if starts := [line for line, text in lines if re.search(f"{HEADING}|{DREADNAUT}|^NAME", text)][1:]:
        raise second_graph(starts[0])
    text = "\n".join(text for _, text in lines)
    if hcp := HCP.search(text):
        return _pairs(int(hcp[1]), _numbers(hcp[2]), 1)
    if heading := re.search(DREADNAUT, text):
        way = Way.ONE_WAY if heading[3] else Way.UNSTATED
        return _lists(text[heading.end() :], int(heading[1]), int(heading[2] or 0), way)
    # With -q, only the number of vertices is left of the heading, and with -eq not even that.
    if not (heading := re.search(HEADING, text) or re.match(rf"(?m)\s*(?={NUMBER})(?:[0-9]+$)?", text)):
        raise InputError("expected a heading such as `Graph 1, order 4.`, or an HCP file that ends in -1")
    order, body = int(heading[1]), text[heading.end() :].lstrip(" \t\n,;")
    if listed := re.match(rf"{NUMBER}\s*:", body):
        draft = _lists(body, order, int(listed[1]), Way.UNSTATED)
        draft.read_as_matrix()
        return draft
    if re.match(rf"{order} {NUMBER}$", body, re.MULTILINE):
        _, promised, *ends = _numbers(body)
        if len(ends) != 2 * promised:
            raise InputError(f"{promised:,} edges are promised, but {len(ends) // 2:,} follow")
        return _pairs(order, ends, 1 if order in ends else 0, falling_are_arcs=True)
    rows = [re.sub(r"[\s,;]", "", row) for row in body.splitlines()]
    if len(rows) == order - 1 and [len(row) for row in rows] == list(range(order - 1, 0, -1)):
        upper = [row.zfill(order) for row in [*rows, ""]]
        rows = ["".join(upper[min(i, j)][max(i, j)] for j in range(order)) for i in range(order)]
    if len(rows) != order:
        raise InputError(f"the order is {order}, but {len(rows):,} rows follow: is the matrix cut off?")
    return read_matrix([(lines[0][0] + place, list(row)) for place, row in enumerate(rows, 1)])


def _numbers(text: str) -> list[int]:
    if stray := [word for word in text.split() if not re.fullmatch(NUMBER, word)]:
        raise InputError(f"expected the number of a vertex, not {stray[0][:40]!r}")
    return list(map(int, text.split()))


def _pairs(order: int, ends: list[int], first: int, *, falling_are_arcs: bool = False) -> Draft:
    if len(ends) % 2:
        raise InputError("the last edge has just one end")
    draft = Draft.numbered(order, first)
    for watcher, seen in zip(ends[::2], ends[1::2], strict=True):
        draft.connect(watcher, seen, Way.UNSTATED)
        if falling_are_arcs and watcher > seen:
            draft.doubt = "some pairs start with the larger vertex, as nauty writes only arcs"
    return draft


def _lists(text: str, order: int, first: int, way: Way) -> Draft:
    """Lists such as `0 : 1 3;`. One with no head is the next vertex's, and a full stop ends them early."""
    draft, vertex, text = Draft.numbered(order, first), first, text.strip()
    for part in text[:-1].replace(",", " ").split(";"):
        head, _, neighbors = part.rpartition(":")
        vertex = _numbers(head)[-1] if head.strip() else vertex
        for seen in _numbers(neighbors):
            draft.connect(vertex, seen, way)
        vertex += 1
    if not text.endswith(".") and (not text.endswith(";") or text.count(";") != order):
        raise InputError(f"the order is {order}, but {text.count(';')} lists follow: are they cut off?")
    return draft
