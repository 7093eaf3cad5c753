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


class Exit(IntEnum):
    ANSWERED = 0
    REJECTED = 1
    BAD_INPUT = 2
    UNDECIDED = 3
    INTERNAL = 4
    INTERRUPTED = 130


def notice(message: str) -> None:
    """A message may quote a file, whose control characters must not reach the terminal."""
    shown = (c if c.isprintable() or c == "\n" else c.encode("unicode_escape").decode() for c in message)
    if sys.stderr:
        print("".join(shown), file=Guarded(sys.stderr, []), flush=True)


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
        task = progress.add_task(text)
        yield lambda update: progress.update(task, description=update)


@contextmanager
def users_code(what: str) -> Iterator[None]:
    """A fault in a user's own code is bad input, and shows its own traceback."""
    try:
        yield
    except HatsolveError:
        raise
    except Exception as error:
        import traceback

        notice("".join(traceback.format_exception(error)).rstrip())
        raise InputError(f"{what} raised {type(error).__name__}") from None


class Notices(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        notice(record.getMessage())
