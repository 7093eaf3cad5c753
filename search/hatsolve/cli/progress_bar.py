"""A bar for the stages that `base/progress.py` reports."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager

from hatsolve.base.progress import watched_by
from hatsolve.writing.document import one_line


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
