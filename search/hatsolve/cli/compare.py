"""hatsolve compare"""

import re
from typing import Annotated

from cyclopts import Parameter

from hatsolve.cli.options import Json, Plot, TimeLimit
from hatsolve.cli.output import Exit, notice, print_json, progress_line
from hatsolve.model import limits
from hatsolve.model.errors import InputError, unknown_name
from hatsolve.runtime.deadline import Deadline

COMPARED_PLAYERS = limits.Limit("COMPARED_PLAYERS", 2_500_000, "players in all its rows")
SPAN = re.compile(r"([0-9]{1,18})(?:(?:\.\.|-)([0-9]{1,18}))?")


def command(
    game: Annotated[str, Parameter(help="The game: winkler.")],
    /,
    *,
    players: Annotated[str, Parameter(help="Numbers and ranges, such as 2..20,100,1000.")] = "2..16",
    plot: Plot = None,
    at: Annotated[
        int | None, Parameter(help="The players in the plot of right guesses (default: the most).")
    ] = None,
    time_limit: TimeLimit = None,
    json: Json = False,
) -> Exit:
    """Put the least possible loss beside every construction and bound.

    Example: hatsolve compare winkler --players 2..16 --plot winkler.png
    """
    deadline = Deadline.after(time_limit)
    if game.lower() != "winkler":
        raise unknown_name("game to compare", game, ["winkler"])
    sizes = _sizes(players)
    if at is not None and (plot is None or at not in sizes):
        raise InputError("--at needs --plot, and must be among the numbers of --players")
    from hatsolve.report.comparison import describe_comparison, draw_comparison, row_fields
    from hatsolve.report.figures import require_plottable
    from hatsolve.studies.comparison import compare

    if plot:
        require_plottable(plot)
    rows = []
    with progress_line("comparing") as progress:
        for row in compare(sizes, deadline):
            rows.append(row)
            progress(f"compared {len(rows)} of {len(sizes)} sizes")
    complete = len(rows) == len(sizes)
    if json:
        print_json({"rows": [row_fields(row) for row in rows], "complete": complete})
    elif rows:
        print(describe_comparison(rows))
    if not complete:
        notice(f"Time ran out after {len(rows)} of {len(sizes)} rows.")
    if plot and rows:
        draw_comparison(rows, next((row for row in rows if row.players == at), rows[-1]), plot)
        if not json:
            print(f"Drew {plot}.")
    return Exit.ANSWERED if complete else Exit.UNDECIDED


def _sizes(text: str) -> list[int]:
    sizes: set[int] = set()
    for word in re.sub(r"\s*(\.\.|-)\s*", r"\1", text).replace(",", " ").split() or [""]:
        if not (match := SPAN.fullmatch(word)):
            raise InputError(f"--players takes numbers and ranges such as 2..20,100, not {text[:60]!r}")
        first, last = int(match[1]), int(match[2] or match[1])
        if not 1 <= first <= last:
            raise InputError(f"--players {word}: the numbers must be at least 1, and a range must rise")
        limits.PLAYERS.require(last, "this comparison")
        sizes.update(range(first, last + 1))
        COMPARED_PLAYERS.require(sum(sizes), "this comparison")
    return sorted(sizes)
