"""hatsolve export"""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated

from cyclopts import Parameter

from hatsolve.cli.naming import NO_OPTIONS, GameOptions, named_game
from hatsolve.cli.options import Json, TimeLimit
from hatsolve.cli.output import Exit, print_json
from hatsolve.cli.subjects import needing_a_result, subject_named
from hatsolve.model.progress import watched_by
from hatsolve.runtime.deadline import Deadline
from hatsolve.writing.document import one_line


def command(
    file: Annotated[
        str,
        Parameter(allow_leading_hyphen=True, help="A result, a strategy in JSON or CSV, or module:function."),
    ],
    /,
    *,
    output: Annotated[Path, Parameter(name=["--output", "-o"], help="Write to this file.")],
    to: Annotated[
        str | None,
        Parameter(
            help="json, csv, npz, python, latex, html, dimacs, lrat (default: by the suffix of -o); outline, "
            "to leave out the LRAT proofs; or proofs, for a folder with them all."
        ),
    ] = None,
    part: Annotated[int | None, Parameter(help="Which of several LRAT proofs, counting from 0.")] = None,
    game: Annotated[str | None, Parameter(help="The game that a bare strategy is for.")] = None,
    options: GameOptions = NO_OPTIONS,
    time_limit: TimeLimit = None,
    json: Json = False,
) -> Exit:
    """Write a result as tables, code, a page or a proof. LaTeX and HTML also take a loss or bounds.

    Example: hatsolve export f12.json --to csv -o f12.csv
    """
    from hatsolve.report.exporting import export, export_format, require_request
    from hatsolve.verifying import statement_of

    deadline = Deadline.after(time_limit)
    if game is None:
        options.allow_only(set(), "export without --game")
    to = export_format(output, to)
    require_request(output, to, part)
    subject, named = subject_named(file), None if game is None else named_game(game, options)
    with progress_bar(f"reading {file}"), needing_a_result(file):
        if named is None:
            subject = statement_of(subject, None)
        left = None if time_limit is None else max(deadline.remaining, 0.01)
        export(subject, output, to=to, part=part, game=named, time_limit=left)
    print_json({"format": to, "file": str(output)}) if json else print(one_line(f"Saved to {output}."))
    return Exit.ANSWERED


# A bar for the stages that `model/progress.py` reports.


@contextmanager
def progress_bar(first_stage: str) -> Iterator[None]:
    """Only if standard error is a terminal. The bar pulses in a stage of unknown length."""
    if not sys.stderr.isatty():
        yield
        return
    from rich import progress
    from rich.console import Console

    columns = (
        progress.BarColumn(30),
        progress.TaskProgressColumn(),
        progress.TimeElapsedColumn(),
        progress.TextColumn("{task.description}", markup=False),
    )
    first_stage = one_line(first_stage)
    console = Console(stderr=True)
    with progress.Progress(*columns, console=console, transient=True, redirect_stdout=False) as bar:
        tasks = {first_stage: bar.add_task(first_stage, total=None)}

        def show(stage: str, done: int, total: int | None) -> None:
            # A task cannot go back to an unknown length, so each stage gets a new one.
            if stage not in tasks:
                bar.remove_task(tasks.popitem()[1])
                tasks[stage] = bar.add_task(stage, total=total, completed=done)
            bar.update(tasks[stage], completed=done, total=total)

        with watched_by(show):
            yield
