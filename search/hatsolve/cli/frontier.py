"""hatsolve frontier"""

from pathlib import Path
from typing import Annotated

from cyclopts import Parameter

from hatsolve.base.deadline import Deadline
from hatsolve.cli.naming import NO_OPTIONS, GameName, GameOptions, named_game
from hatsolve.cli.options import Json, Seed, TimeLimit, Workers
from hatsolve.cli.output import Exit, print_json, progress_line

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
    from hatsolve.analysis.frontier import find_frontier
    from hatsolve.formats.frontiers import colors_in_words

    options.allow_only({"players", "guesses", "format", "directed"}, "a frontier")
    game = named_game(graph, options)
    with progress_line("starting") as progress:
        found = find_frontier(game, deadline, output, workers, seed, progress)
    if json:
        keys = ("status", "vectors", "losing", "undecided", "certified", "seconds")
        print_json({key: getattr(found, key) for key in keys})
    else:
        exact = found.status == "exact"
        certified = ", and certified" if found.certified else ""
        print(f"The frontier is exact{certified}." if exact else "The frontier is not complete.")
        for heading, vectors in (
            ("Maximal lists of colors that win" if exact else "Lists of colors that win", found.vectors),
            ("Minimal lists that lose", found.losing),
            ("Lists that are not decided", found.undecided),
        ):
            if vectors:
                print(f"{heading}, up to symmetry:", *map(colors_in_words, vectors), sep="\n  ")
        if output:
            print(f"Saved to {output}.")
    return Exit.ANSWERED if found.status == "exact" else Exit.UNDECIDED
