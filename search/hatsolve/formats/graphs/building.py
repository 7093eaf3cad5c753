"""What every graph reader shares: the limits, the ban on loops, and how labels become players."""

import logging
import re
import unicodedata
from collections.abc import Collection, Hashable, Iterable, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple, TypeAlias

from hatsolve.base import limits
from hatsolve.base.errors import InputError
from hatsolve.formats.spelling import whole

if TYPE_CHECKING:
    import networkx as nx

Graph: TypeAlias = "nx.Graph[Any]"

# With no logging set up, this prints the bare message on standard error.
notice = logging.getLogger("hatsolve").warning


class Line(NamedTuple):
    number: int
    text: str


def fault(line: int, message: str) -> InputError:
    return InputError(f"line {line}: {message}")


def second_graph(line: int) -> InputError:
    return fault(line, "a second graph starts here: keep one, or give graph6 lines to `hatsolve census`")


def require_size(vertices: int, arcs: int = 0) -> None:
    limits.PLAYERS.require(vertices, "this graph")
    limits.ARCS.require(arcs, "this graph")
    if not vertices:
        raise InputError("the graph has no vertices")


def require_distinct(watcher: Hashable, seen: Hashable, line: int | None = None) -> None:
    if watcher == seen:
        message = f"vertex {watcher!s:.60} has a loop, but nobody sees their own hat"
        raise InputError(message) if line is None else fault(line, message)


def new_graph(
    vertices: Iterable[Hashable], edges: Iterable[tuple[Hashable, Hashable]], *, directed: bool = False
) -> Graph:
    """Keep the vertices in the order given, isolated ones too."""
    import networkx as nx

    graph: Graph = nx.DiGraph() if directed else nx.Graph()
    graph.add_nodes_from(vertices)
    require_size(len(graph))
    graph.add_edges_from(edges)
    return graph


def labeled_graph(labels: Sequence[str], edges: Collection[tuple[int, int]], *, directed: bool) -> Graph:
    """The graph whose vertex at each place has that label.

    Labels that count up from 0 or 1 are the players' numbers, less 1 in the second case. Others are names.
    """
    require_size(len(labels), len(edges) * (1 if directed else 2))
    numbers = [number for number in map(whole, labels) if number is not None]
    first = min(numbers, default=0)
    if first > 1 or set(numbers) != set(range(first, first + len(labels))):
        _note_lookalikes(labels)
        return new_graph(labels, ((labels[i], labels[j]) for i, j in edges), directed=directed)
    if numbers != sorted(numbers):
        notice("note: the players follow the numbers of the vertices, not their order in the file")
    renumbered = ((numbers[i] - first, numbers[j] - first) for i, j in edges)
    return new_graph(range(len(labels)), renumbered, directed=directed)


def _note_lookalikes(labels: Sequence[str]) -> None:
    spellings: dict[str, str] = {}
    for label in labels:
        letters = unicodedata.normalize("NFKD", label.casefold())
        # Accents, spaces and invisible marks, and the quotes or punctuation around a name.
        plain = "".join(sign for sign in letters if unicodedata.category(sign) not in ("Mn", "Zs", "Cf"))
        key = re.sub(r"^(['\"])(.*)\1$", r"\2", plain).rstrip(".,;:")
        if (other := spellings.setdefault(key, label)) != label:
            how = "case" if other.casefold() == label.casefold() else "accents, spaces or punctuation"
            notice(
                f"note: {other[:40]!r} and {label[:40]!r} differ only in {how}, and are read as two players"
            )


def is_symmetric(arcs: Collection[tuple[Hashable, Hashable]]) -> bool:
    present = set(arcs)
    return all((seen, watcher) in present for watcher, seen in present)
