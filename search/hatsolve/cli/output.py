"""Exit codes, and what commands print."""

import json
import logging
import sys
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from enum import IntEnum
from fractions import Fraction
from typing import Any

from hatsolve.base.errors import HatsolveError, InputError
from hatsolve.base.numbers import exact_text
from hatsolve.cli.streams import Guarded
from hatsolve.writing.document import one_line


class Exit(IntEnum):
    ANSWERED = 0
    REJECTED = 1
    BAD_INPUT = 2
    UNDECIDED = 3
    INTERNAL = 4
    INTERRUPTED = 130


def notice(message: str) -> None:
    """Print one line on standard error. A name or a quote from a file must not move the cursor."""
    if sys.stderr:
        print(one_line(message), file=Guarded(sys.stderr, []), flush=True)


def long_notice(message: str) -> None:
    """For a message whose line breaks are our own, such as a traceback."""
    for line in message.split("\n"):
        notice(line)


def print_json(answer: Mapping[str, Any]) -> None:
    """Print one JSON object. A fraction becomes a number if it is whole, and text like "25/32" if not."""
    print(json.dumps(answer, default=_exact))


def _exact(value: object) -> int | str:
    if isinstance(value, Fraction):
        return value.numerator if value.denominator == 1 else exact_text(value)
    raise TypeError(f"{type(value).__name__} has no JSON form")


@contextmanager
def progress_line(text: str) -> Iterator[Callable[[str], None]]:
    """Show a spinner while work goes on, if standard error is a terminal. Call the value to update it."""
    if not sys.stderr.isatty():
        yield lambda _: None
        return
    from rich.console import Console
    from rich.progress import Progress, SpinnerColumn, TextColumn, TimeElapsedColumn

    columns = SpinnerColumn(), TimeElapsedColumn(), TextColumn("{task.description}", markup=False)
    with Progress(*columns, console=Console(stderr=True), transient=True, redirect_stdout=False) as progress:
        task = progress.add_task(one_line(text))
        yield lambda update: progress.update(task, description=one_line(update))


@contextmanager
def users_code(what: str) -> Iterator[None]:
    """A fault in a user's own code is bad input, and shows its own traceback."""
    try:
        yield
    except HatsolveError:
        raise
    except Exception as error:
        import traceback

        long_notice("".join(traceback.format_exception(error)).rstrip())
        raise InputError(f"{what} raised {type(error).__name__}") from None


class Notices(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        notice(record.getMessage())
