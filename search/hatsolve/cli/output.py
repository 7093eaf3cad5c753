"""What commands print, and the streams that they print to."""

import errno
import json
import logging
import os
import sys
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager, redirect_stderr, redirect_stdout, suppress
from enum import IntEnum
from fractions import Fraction
from typing import Any

from hatsolve.model.errors import HatsolveError, InputError
from hatsolve.model.numbers import exact_text
from hatsolve.writing.document import one_line

# Keeps a command's exit code, and its `-o -`, safe from what happens to standard output.

# The reader, such as `head`, has all that it wants. Windows says so with EINVAL.
READER_IS_GONE = (errno.EPIPE, errno.EINVAL)


class Guarded:
    """A stream that notes its first fault and then drops what is written, so that the command can finish."""

    def __init__(self, stream: Any, faults: list[OSError], messages: Any = None) -> None:
        self._stream, self._faults, self._messages = stream, faults, messages
        self._holds_a_file = False

    def __getattr__(self, name: str) -> Any:
        return getattr(self._stream, name)

    @property
    def buffer(self) -> "Guarded":
        """A file is being written here, so all later text goes with the messages."""
        self._holds_a_file = True
        return Guarded(self._stream.buffer, self._faults)

    def write(self, data: Any) -> int:
        self._try((self._messages if self._holds_a_file else self._stream).write, data)
        return len(data)

    def writelines(self, lines: Iterable[Any]) -> None:
        for line in lines:
            self.write(line)

    def flush(self) -> None:
        self._try(self._stream.flush)

    def _try(self, call: Callable[..., object], *arguments: object) -> None:
        try:
            call(*arguments)
        except OSError as fault:
            self._faults.append(fault)
            # What is still buffered would fail again, as late as Python's exit.
            with suppress(OSError), open(os.devnull, "wb") as nowhere:
                os.dup2(nowhere.fileno(), self._stream.fileno())


def reserve_standard_descriptors() -> None:
    """If one of 0, 1 and 2 is closed, the next file to be opened would get its number, and its messages."""
    while (descriptor := os.open(os.devnull, os.O_RDWR)) <= 2:
        os.set_inheritable(descriptor, True)
    os.close(descriptor)


@contextmanager
def guarded_streams() -> Iterator[None]:
    """Raise `InputError` at the end if output was lost that somebody wanted."""
    faults: list[OSError] = []
    # A terminal that has hung up, as when ssh closes, says so with EIO.
    harmless = (*READER_IS_GONE, errno.EIO) if sys.stdout and sys.stdout.isatty() else READER_IS_GONE
    with open(os.devnull, "w") as nowhere:  # For a stream that was closed before the start.
        messages: Any = Guarded(sys.stderr or nowhere, [])
        output: Any = Guarded(sys.stdout or nowhere, faults, messages)
        with redirect_stdout(output), redirect_stderr(messages):
            yield
            output.flush()
    if faults and faults[0].errno not in harmless:
        raise InputError(f"cannot write to standard output: {faults[0].strerror}")


# Exit codes, and what commands print.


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
