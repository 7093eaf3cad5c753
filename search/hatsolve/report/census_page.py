"""A census as a Markdown page, with a small picture of each graph."""

import math
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import combinations, groupby
from pathlib import Path
from urllib.parse import quote

from hatsolve.runtime.files import write_text
from hatsolve.studies.census_folder import file_stem
from hatsolve.studies.census_table import TABLE_NAME, CensusRow
from hatsolve.symmetry.graphs import Graph

PAGE_NAME = "README.md"
PICTURES = "pictures"
PICTURE_PIXELS = 96
# Larger graphs keep their vertices in order around the circle.
UNTANGLED_VERTICES = 10


def write_census_page(folder: Path, rows: Iterable[CensusRow]) -> None:
    """Write README.md and the pictures for rows of one kind of game, whose files are in `folder`."""
    ordered = sorted(rows, key=lambda row: row.vertices)
    (folder / PICTURES).mkdir(exist_ok=True)
    for row in ordered:
        write_text(folder / _picture_name(row), graph_picture(Graph.of_graph6(row.graph6)))
    write_text(folder / PAGE_NAME, "\n\n".join(_paragraphs(ordered)) + "\n")


def _paragraphs(rows: list[CensusRow]) -> Iterator[str]:
    proper, guesses = rows[0].deals == "proper", rows[0].guesses
    closed, unstored = [row for row in rows if row.closed], [row for row in rows if not row.file]
    outlines = [row for row in rows if row.is_outline]
    counts = {
        "Closed, with the certificate stored here": sum(bool(r.file) and not r.is_outline for r in closed),
        "Closed, with an outline stored here": sum(row.is_outline for row in closed),
        "Closed, with a certificate too large to store": sum(not row.file for row in closed),
    }
    yield f"# Hat guessing numbers of small graphs{', with proper colorings' if proper else ''}"
    yield (
        "Each player sits on a vertex, sees the hats of their neighbors, and "
        f"{'guesses their own' if guesses == 1 else f'has {guesses} guesses at their own'}. "
        + ("Neighbors never wear the same color. " if proper else "")
        + "The hat guessing number is the most colors with which they can be sure of one right guess."
    )
    tally = " ".join(f"{what}: {count}." for what, count in counts.items() if count)
    yield f"Graphs: {len(rows)}. {tally} Open: {len(rows) - len(closed)}."
    yield (
        f"The data are in [{TABLE_NAME}]({TABLE_NAME}). In this folder, `hatsolve verify .` checks "
        "every stored file, and each row against its file."
    )
    yield _totals(rows)
    if len(closed) < len(rows):
        yield "## Open cases"
        yield _graph_table([row for row in rows if not row.closed])
    if outlines:
        yield "## Outlines"
        yield (
            "These were verified in full, but their LRAT proofs are too large to store. "
            "`verify` calls them not proved, and `replay` finds the proofs again and checks them."
        )
        yield _table(
            ["graph6", "number", "check with"],
            ([_code(r.graph6), _number(r), _code(r.command)] for r in outlines),
        )
    if unstored:
        yield "## Certificates that are not stored"
        yield "These were verified when they were found, but cannot be checked from this folder."
        yield _table(
            ["graph6", "number", "regenerate with"],
            ([_code(r.graph6), _number(r), _code(r.command)] for r in unstored),
        )
    for vertices, same_size in groupby(rows, key=lambda row: row.vertices):
        yield f"## {vertices} {'vertex' if vertices == 1 else 'vertices'}"
        yield _graph_table(list(same_size))


def _totals(rows: list[CensusRow]) -> str:
    unstored = "closed, not stored"
    counts = Counter(
        (row.vertices, "open" if not row.closed else f"number {row.lower}" if row.file else unstored)
        for row in rows
    )
    numbers = [
        f"number {number}" for number in sorted({row.lower for row in rows if row.closed and row.file})
    ]
    has_unstored = any(kind == unstored for _, kind in counts)
    columns = [*numbers, unstored, "open"] if has_unstored else [*numbers, "open"]
    sizes = Counter(row.vertices for row in rows)
    lines = (
        [str(size), str(total), *(str(counts[size, column] or "") for column in columns)]
        for size, total in sizes.items()
    )
    return _table(["vertices", "graphs", *columns], lines)


def _graph_table(rows: list[CensusRow]) -> str:
    lines = (
        [
            f"![graph]({_picture_name(row)})",
            _code(row.graph6),
            _number(row),
            _text(row.lower_method),
            _text(row.upper_method),
            f"{row.seconds:,.0f}",
            f"[{'outline' if row.is_outline else 'file'}]({quote(row.file)})" if row.file else "not stored",
        ]
        for row in rows
    )
    header = [
        "graph",
        "graph6",
        "number",
        "lower bound by",
        "upper bound by",
        "seconds searched",
        "certificate",
    ]
    return _table(header, lines)


def _table(header: Sequence[str], lines: Iterable[Sequence[str]]) -> str:
    return "\n".join(f"| {' | '.join(cells)} |" for cells in (header, ["---"] * len(header), *lines))


def _number(row: CensusRow) -> str:
    return str(row.lower) if row.closed else f"{row.lower} to {row.upper}"


def _text(text: str) -> str:
    """graph6 is full of characters that mean something in Markdown."""
    return re.sub(r"[^A-Za-z0-9 ().'?{}-]", lambda found: f"&#{ord(found[0])};", text)


def _code(text: str) -> str:
    return f"<code>{_text(text)}</code>"


def _picture_name(row: CensusRow) -> str:
    return f"{PICTURES}/{file_stem(Graph.of_graph6(row.graph6))}.svg"


def graph_picture(graph: Graph) -> str:
    """An SVG drawing. On a circle, no edge can run through a third vertex."""
    edges, count = list(graph.to_networkx().edges), graph.vertices
    radius = 38 if count > 1 else 0
    angles = (2 * math.pi * seat / count for seat in _seats(count, edges))
    points = [(round(50 + radius * math.sin(a)), round(50 - radius * math.cos(a))) for a in angles]
    lines = "".join("M{} {}L{} {}".format(*points[u], *points[v]) for u, v in edges)
    dots = "".join(f'<circle cx="{x}" cy="{y}" r="8"/>' for x, y in points)
    labels = "".join(f'<text x="{x}" y="{y + 4}">{vertex}</text>' for vertex, (x, y) in enumerate(points))
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 100 100" width="{PICTURE_PIXELS}" '
        f'height="{PICTURE_PIXELS}"><rect width="100" height="100" rx="8" fill="#fff"/>'
        f'<path d="{lines}" stroke="#555" stroke-width="1.5"/><g fill="#1f5fa8">{dots}</g>'
        f'<g fill="#fff" font-family="sans-serif" font-size="11" text-anchor="middle">{labels}</g></svg>\n'
    )


def _seats(count: int, edges: list[tuple[int, int]]) -> list[int]:
    """Each vertex's place on the circle, after all the swaps that make the drawing simpler."""

    def tangle(seats: list[int]) -> tuple[int, int]:
        chords = sorted(sorted((seats[u], seats[v])) for u, v in edges)
        crossings = sum(a < c < b < d for (a, b), (c, d) in combinations(chords, 2))
        return crossings, sum(min(b - a, count - b + a) for a, b in chords)

    seats = list(range(count))
    while count <= UNTANGLED_VERTICES:
        swaps = ([{a: b, b: a}.get(seat, seat) for seat in seats] for a, b in combinations(range(count), 2))
        if (best := min([seats, *swaps], key=tangle)) is seats:
            break
        seats = best
    return seats
