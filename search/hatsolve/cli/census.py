"""hatsolve census"""

import re
import sys
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from cyclopts import Parameter

from hatsolve.cli.options import Json, Seed, Workers
from hatsolve.cli.output import Exit, print_json
from hatsolve.model.errors import InputError
from hatsolve.runtime.deadline import Deadline

if TYPE_CHECKING:
    from hatsolve.studies.census import Census, Progress

OPEN_GRAPHS_SHOWN = 10


def command(
    file: Annotated[
        str | None, Parameter(allow_leading_hyphen=True, help="graph6 lines, or - for standard input.")
    ] = None,
    /,
    *,
    output: Annotated[Path, Parameter(name=["--output", "-o"], help="The folder to write, or to resume.")],
    vertices: Annotated[
        str | None, Parameter(help="In place of a file, all connected graphs of this size: 5, or 1..6.")
    ] = None,
    proper: Annotated[bool, Parameter(help="Deal only proper colorings.")] = False,
    guesses: Annotated[int, Parameter(help="Guesses for each player.")] = 1,
    time_limit: Annotated[float, Parameter(help="Seconds of search for each graph.")] = 60,
    workers: Workers = None,
    scheduler: Annotated[str | None, Parameter(help="Run on the Dask scheduler at tls://HOST:PORT.")] = None,
    seed: Seed = 0,
    json: Json = False,
) -> Exit:
    """Find the hat guessing number of each graph in a file, with a certified result for each.

    Example: hatsolve census --vertices 1..5 -o small
    """
    from hatsolve.studies.census import atlas, census
    from hatsolve.writing.document import one_line

    if file is not None and vertices is not None:
        raise InputError("give a file of graphs or --vertices, not both")
    if file is None and vertices is None and (sys.stdin is None or sys.stdin.isatty()):
        raise InputError("give a file of graph6 lines, pipe them in, or use --vertices")
    graphs = file or "-" if vertices is None else atlas(_sizes(vertices))
    with _progress_bar() as progress:
        done = census(
            graphs,
            output,
            proper=proper,
            guesses=guesses,
            time_limit=time_limit,
            workers=workers,
            scheduler=scheduler,
            seed=seed,
            progress=progress,
        )
    if json:
        counts = {
            "graphs": done.graphs,
            "closed": done.closed,
            "reused": done.reused,
            "repeats": done.repeats,
        }
        print_json(counts | {"malformed": len(done.malformed)})
    else:
        print("\n".join(map(one_line, _summary(done, output))))
    if done.malformed:
        return Exit.BAD_INPUT
    return Exit.ANSWERED if done.closed == done.graphs and not Deadline.cut_short else Exit.UNDECIDED


def _sizes(text: str) -> range:
    if not (ends := re.fullmatch(r"\s*([0-9]{1,9})\s*(?:(?:\.\.|-)\s*([0-9]{1,9})\s*)?", text)):
        raise InputError(f"--vertices takes a number or a range such as 1..6, not {text[:40]!r}")
    if not (sizes := range(int(ends[1]), int(ends[2] or ends[1]) + 1)):
        raise InputError(f"--vertices {text} is empty: put the smaller number first")
    return sizes


def _summary(done: "Census", folder: Path) -> Iterator[str]:
    from hatsolve.studies.census_table import TABLE_NAME

    yield f"Closed {done.closed} of {done.graphs} graphs. Every bound is certified."
    for number, count in sorted(Counter(row.lower for row in done.rows if row.closed).items()):
        yield f"  hat guessing number {number}: {count}"
    still_open = [row for row in done.rows if not row.closed]
    for row in still_open[:OPEN_GRAPHS_SHOWN]:
        yield f"  open, from {row.lower} to {row.upper}: {row.graph6}"
    if len(still_open) > OPEN_GRAPHS_SHOWN:
        yield f"  and {len(still_open) - OPEN_GRAPHS_SHOWN} more open"
    remarks = (
        ("Not reached", done.unreached),
        ("Closed by an earlier run", done.reused),
        ("Isomorphic repeats", done.repeats),
        ("Malformed lines", len(done.malformed)),
    )
    yield from (f"{remark}: {count}." for remark, count in remarks if count)
    yield f"The table is {folder / TABLE_NAME}."
    if Deadline.cut_short:
        yield "The census was interrupted. Run it again to go on."
    elif still_open:
        yield "Run it again with a larger --time-limit to go on with the open graphs."


@contextmanager
def _progress_bar() -> Iterator["Progress | None"]:
    if not sys.stderr.isatty():
        yield None
        return
    from rich import progress
    from rich.console import Console

    text = progress.TextColumn("{task.description}", markup=False)
    columns = progress.BarColumn(20), progress.TimeElapsedColumn(), text
    with progress.Progress(
        *columns, console=Console(stderr=True), transient=True, redirect_stdout=False
    ) as bar:
        task = bar.add_task("reading the graphs", total=None)
        yield lambda closed, graphs, activity: bar.update(
            task,
            completed=closed,
            total=graphs,
            description=f"{closed} closed, {graphs - closed} open: {activity}",
        )
