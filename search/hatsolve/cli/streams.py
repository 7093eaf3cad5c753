"""Keeps a command's exit code, and its `-o -`, safe from what happens to standard output."""

import errno
import os
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, redirect_stderr, redirect_stdout, suppress
from typing import Any

from hatsolve.base.errors import InputError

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
