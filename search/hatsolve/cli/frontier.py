"""hatsolve frontier"""

from collections.abc import Iterator
from contextlib import ExitStack
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from cyclopts import Parameter

from hatsolve.cli.naming import NO_OPTIONS, GameName, GameOptions, named_game
from hatsolve.cli.options import Json, Seed, TimeLimit, Workers
from hatsolve.cli.output import Exit, print_json, progress_line
from hatsolve.cli.saving import print_outcome
from hatsolve.cli.stopping import silence_alarm
from hatsolve.runtime.deadline import Deadline

if TYPE_CHECKING:
    from hatsolve.studies.frontier import Frontier

KEYS = ("status", "vectors", "losing", "undecided", "certified", "seconds")
Folder = Annotated[
    Path | None, Parameter(name=["--output", "-o"], help="Write each win and each loss into this folder.")
]


def command(
    graph: GameName,
    /,
    *,
    options: GameOptions = NO_OPTIONS,
    time_limit: TimeLimit = None,
    workers: Workers = None,
    seed: Seed = 0,
    output: Folder = None,
    json: Json = False,
) -> Exit:
    """Find the maximal lists of colors, 2 or more each, with which someone is always right.

    Example: hatsolve frontier C4 -o c4
    """
    deadline = Deadline.after(time_limit)
    from hatsolve.studies.frontier import finding_frontier

    options.allow_only({"players", "guesses", "format", "directed", "undirected"}, "a frontier")
    game = named_game(graph, options)
    with ExitStack() as search:
        with progress_line("starting") as progress:
            found, kept = search.enter_context(
                finding_frontier(game, deadline, output, workers, seed, progress)
            )
        silence_alarm()
        if json:
            fields = {key: getattr(found, key) for key in KEYS}
            print_json(fields | {"kept": {"file": str(output)}} if kept else fields)
        else:
            print(*_lines(found), sep="\n")
    if output and not json:
        print_outcome(output, kept)
    return Exit.ANSWERED if found.status == "exact" else Exit.UNDECIDED


def _lines(found: "Frontier") -> Iterator[str]:
    from hatsolve.formats.frontiers import colors_in_words

    exact, certified = found.status == "exact", ", and certified" if found.certified else ""
    yield f"The frontier is exact{certified}." if exact else "The frontier is not complete."
    for heading, vectors in (
        ("Maximal lists of colors that win" if exact else "Lists of colors that win", found.vectors),
        ("Minimal lists that lose", found.losing),
        ("Lists that are not decided", found.undecided),
    ):
        if vectors:
            yield f"{heading}, up to symmetry:"
            yield from (f"  {colors_in_words(vector)}" for vector in vectors)
