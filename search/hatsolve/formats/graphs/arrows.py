"""Edges drawn as arrows or dashes, as people and Mathematica write them: `Ann -> Bo`, `{1 <-> 2}`, `0-1`."""

import itertools
import re
import unicodedata
from collections.abc import Iterator, Sequence

from hatsolve.base.errors import InputError
from hatsolve.formats.graphs.building import Graph, Line, fault, notice
from hatsolve.formats.graphs.cells import REMARK, CellRow
from hatsolve.formats.graphs.edge_lists import graph_of_rows
from hatsolve.formats.spelling import whole

FORWARD = r"-{1,3}>|=>|[→⟶⇒\uf3d5\uf522]|\\\[(?:DirectedEdge|Rule)\]|(?<= )sees(?= )"
BACKWARD = r"<-{1,3}|[←⟵]"
BOTH = r"<-{1,3}>|<=>|-{2,3}(?![->])|[↔⟷\uf3d4\uf120]|\\\[(?:UndirectedEdge|TwoWayRule)\]"
DASH = r"[-–—−~]"
ARROW = re.compile(f"{BOTH}|{FORWARD}|{BACKWARD}")
DASHED = re.compile(rf"\b\w++(?: ?{DASH} ?\w++)+")
SPELLED_OUT = re.compile(r"(Und|D)irectedEdge\[([^,\[\]]*),([^,\[\]]*)\]")
MATHEMATICA = re.compile(
    r"\s*(?:\w+\s*=\s*)?(Graph\s*\[\s*)?(?:\{([^{}]*)\}\s*,\s*)?\{([^{}]*)\}(?(1)\s*(?:,.*)?\])[\s;]*",
    re.DOTALL,
)
QUOTED = re.compile(r'"[^"]*"')


def has_arrows(lines: Sequence[Line]) -> bool:
    texts = [QUOTED.sub("x", REMARK.sub("", line.text)) for line in lines[:100]]
    marked = sum(bool(ARROW.search(text) or SPELLED_OUT.search(text)) for text in texts)
    if marked and re.match(r"\s*(\w+\s*=\s*)?(Graph\s*\[|\{)", texts[0]):
        return True
    # Columns with a dash in a name, as in `Mary-Jo,Ann`, are an edge list.
    columns = [re.split(r"[\s,;]+", text.strip(" \t,;")) for text in texts]
    paired = sum(len(cells) == 2 and not any(map(ARROW.fullmatch, cells)) for cells in columns)
    if marked:
        return 2 * paired <= len(texts) or 2 * marked > len(texts)
    only_dashes = all(re.fullmatch(r"[\s,;]*|\w+", DASHED.sub("", text).strip()) for text in texts)
    plain_end = any(cell.isalnum() for cells in columns if len(cells) == 2 for cell in cells)
    if plain_end or not only_dashes or not any(map(DASHED.search, texts)):
        return False
    if paired == len(texts):
        notice("note: each line is read as one edge between two names with a dash; or use --format arrows")
    return paired < len(texts)


def read_arrows(lines: Sequence[Line], *, names: bool) -> Graph:
    """With `names`, numbers are mere labels."""
    lines = [Line(number, unicodedata.normalize("NFC", REMARK.sub("", text))) for number, text in lines]
    vertices: list[CellRow] = []
    text = re.sub(r"\(\*.*?\*\)", "", " ".join(line.text for line in lines))
    if braced := MATHEMATICA.fullmatch(text):
        first, names = lines[0].number, True
        vertices = [CellRow(first, [_name(first, word)]) for word in _split(braced[2] or "", ",")]
        lines = [Line(first, item) for item in _split(SPELLED_OUT.sub(_as_arrow, braced[3]), ",")]
    else:
        lines = [Line(number, SPELLED_OUT.sub(_as_arrow, text)) for number, text in lines]
    marks = ARROW.pattern if any(ARROW.search(QUOTED.sub("", line.text)) for line in lines) else DASH
    arrow = re.compile(f"{QUOTED.pattern}|({marks})")
    arcs: list[CellRow] = []
    one_way = False
    for number, text in lines:
        for groups, arrows in _chains(number, text, arrow):
            vertices += [CellRow(number, [vertex]) for group in groups for vertex in group]
            for (left, right), mark in zip(itertools.pairwise(groups), arrows, strict=True):
                forward, backward = (re.fullmatch(way, mark) for way in (f"{FORWARD}|sees", BACKWARD))
                one_way |= bool(forward or backward)
                for pair in itertools.product(left, right):
                    arcs += [CellRow(number, [*pair])] * (not backward)
                    arcs += [CellRow(number, [*pair[::-1]])] * (not forward)
    if not arcs:
        raise InputError("found no edge: expected arrows such as `Ann -> Bo` or `0 -- 1`")
    _refuse_doubts(vertices, arcs)
    return graph_of_rows([*vertices, *arcs], directed=one_way, names=names)


def _as_arrow(edge: re.Match[str]) -> str:
    return f"{edge[2]} {'->' if edge[1] == 'D' else '<->'} {edge[3]}"


def _split(text: str, marks: str) -> list[str]:
    return [part.strip() for part in re.findall(f"(?:{QUOTED.pattern}|[^{marks}])+", text) if part.strip()]


def _chains(line: int, text: str, arrow: re.Pattern[str]) -> Iterator[tuple[list[list[str]], list[str]]]:
    """Each run such as `a -> b -> c` or `a -> b, c`, as groups of vertices and the arrows between them."""

    def arrows(part: str) -> list[re.Match[str]]:
        return [found for found in arrow.finditer(part) if found[1]]

    for statement in _split(re.sub(r"^\s*\[[0-9]+\] ", "", text), ";"):
        # Commas or spaces part whole edges, if there is one on each side.
        splits = (_split(statement, marks) for marks in (r",\s", ","))
        edges = next(
            (parts for parts in splits if all(arrows(p) and not arrow.match(p) for p in parts)), None
        )
        if edges is None and len(arrows(statement)) > 1 and len(_split(statement, ",")) > 1:
            raise fault(line, "commas may part edges or vertices here: put each edge on a line of its own")
        for chain in edges or [statement]:
            found = arrows(chain)
            cuts = [0, *(at for mark in found for at in mark.span()), len(chain)]
            groups = [_split(chain[start:end], ",") for start, end in zip(cuts[::2], cuts[1::2], strict=True)]
            if not all(groups):
                raise fault(line, "an arrow needs a vertex at each end")
            if not found and len(groups[0]) > 1:
                raise fault(line, "expected an arrow between these vertices, as on the other lines")
            yield [[_name(line, word) for word in group] for group in groups], [mark[1] for mark in found]


def _name(line: int, word: str) -> str:
    if QUOTED.fullmatch(word) and word[1:-1].strip():
        return word[1:-1].strip()
    if re.search(r'["\[\]{}():<>=]', word):
        raise fault(line, f"{word[:40]!r} is not a vertex: remove what is no edge, or put the name in quotes")
    return word


def _refuse_doubts(vertices: Sequence[CellRow], arcs: Sequence[CellRow]) -> None:
    known = {cells[0]: line for line, cells in reversed(vertices)}
    joined = {vertex for _, cells in arcs for vertex in cells}
    numbered = all(whole(vertex) is not None for vertex in joined)
    for vertex, line in known.items():
        words = vertex.split()
        if len(words) > 1 and all(word in known or whole(word) is not None for word in words):
            raise fault(line, f"{vertex[:40]!r} may be one vertex or several: part them by commas")
        if vertex not in joined and whole(vertex) is None:
            if numbered:
                raise fault(line, "words stand among numbered vertices: delete the line")
            notice(f"note: {vertex[:40]!r} on line {line} is read as a player with no edge")
