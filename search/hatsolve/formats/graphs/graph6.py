"""nauty's graph6, sparse6 and digraph6. networkx accepts malformed strings and lacks digraph6."""

import math
import re
from collections.abc import Iterator

from hatsolve.formats.graphs.draft import Draft, Graph, Way, require_size
from hatsolve.model.errors import InputError

HEADER = re.compile(r">>(graph6|sparse6|digraph6)<<")
SHAPE = re.compile(rf"(?:{HEADER.pattern})?[:&]?[?-~]+")
MARKS = {"graph6": "", "sparse6": ":", "digraph6": "&"}
OFFSET = 63  # Each character holds six bits, plus this.
BITS = {OFFSET + value: f"{value:06b}" for value in range(64)}
ONES = {chr(code): [place for place, bit in enumerate(bits) if bit == "1"] for code, bits in BITS.items()}


def parse_graph6(line: str) -> Graph:
    """Read one graph in any of the three encodings. Its nodes are 0..n-1."""
    return read_graph6(line).graph()


def read_graph6(line: str, encoding: str | None = None) -> Draft:
    text = line.strip()
    if header := HEADER.match(text):
        encoding, text = header[1], text[header.end() :]
    if text.startswith(";"):
        raise InputError("incremental sparse6 is not supported: write it out with nauty's copyg -s")
    found = {":": "sparse6", "&": "digraph6"}.get(text[:1], "graph6")
    if encoding not in (None, found):
        start = f"starts with {MARKS[encoding]!r}" if MARKS[encoding] else f"never starts with {text[0]!r}"
        raise InputError(f"{text[:40]!r} is not {encoding}, which {start}")
    text = text.removeprefix(MARKS[found])
    if stray := re.search(r"[^?-~]", text):
        raise InputError(f"{found} uses only the characters from ? to ~, not {stray[0]!r}")
    vertices, data = _split_size(text, found)
    draft = Draft.numbered(vertices, 0)
    decode = {"graph6": _triangle, "sparse6": _sparse, "digraph6": _square}[found]
    for watcher, seen in decode(vertices, data):
        draft.add(str(watcher), str(seen), Way.ONE_WAY if found == "digraph6" else Way.MUTUAL)
    return draft


def _split_size(text: str, encoding: str) -> tuple[int, str]:
    start, end = (2, 8) if text.startswith("~~") else (1, 4) if text.startswith("~") else (0, 1)
    if len(text) < end:
        raise InputError(f"the {encoding} string ends before its number of vertices does")
    return int(text[start:end].translate(BITS), 2), text[end:]


def _ones(data: str, length: int, subject: str, arcs_each: int) -> Iterator[int]:
    """The places of the ones in a string of exactly `length` bits."""
    needed = -(-length // 6)
    if len(data) != needed:
        raise InputError(f"{subject} needs {needed} characters after the size, but has {len(data)}")
    if data and "1" in data[-1].translate(BITS)[length - 6 * (needed - 1) :]:
        raise InputError(f"{subject} has stray bits in its last character")
    require_size(1, arcs_each * sum(data.count(character) * len(ONES[character]) for character in set(data)))
    for found in re.finditer(r"[^?]", data):
        for place in ONES[found[0]]:
            yield 6 * found.start() + place


def _triangle(vertices: int, data: str) -> Iterator[tuple[int, int]]:
    for place in _ones(data, math.comb(vertices, 2), f"graph6 for {vertices} vertices", 2):
        column = (1 + math.isqrt(1 + 8 * place)) // 2
        yield place - math.comb(column, 2), column


def _square(vertices: int, data: str) -> Iterator[tuple[int, int]]:
    for place in _ones(data, vertices**2, f"digraph6 for {vertices} vertices", 1):
        yield divmod(place, vertices)


def _sparse(vertices: int, data: str) -> Iterator[tuple[int, int]]:
    step = 1 + max(1, (vertices - 1).bit_length())
    # An edge takes one step, and at most one more step per vertex moves on.
    require_size(vertices, 2 * (6 * len(data) // step - vertices))
    bits = data.translate(BITS)
    current = start = 0
    while start + step <= len(bits):
        current += bits[start] == "1"
        other = int(bits[start + 1 : start + step], 2)
        if max(current, other) >= vertices:
            break
        if other > current:
            current = other
        else:
            yield other, current
        start += step
    if not re.fullmatch(r"([01]1{0,4})?", bits[start:]):
        raise InputError(f"sparse6 for {vertices} vertices is cut off, or names a vertex past the last")
