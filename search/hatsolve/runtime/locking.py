"""Keeps a second run out of a folder. The system lifts the lock when its process ends, however it ends."""

import errno
import logging
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from hatsolve.base.errors import InputError


@contextmanager
def locked(path: Path, refusal: str) -> Iterator[None]:
    with open(path, "ab") as file:
        try:
            if sys.platform == "win32":
                import msvcrt

                msvcrt.locking(file.fileno(), msvcrt.LK_NBLCK, 1)
            else:
                import fcntl

                fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except OSError as error:
            if error.errno in (errno.EACCES, errno.EAGAIN):
                raise InputError(refusal) from None
            logging.getLogger("hatsolve").warning(
                f"cannot lock {path.parent} ({error.strerror}): use it for only one run at a time"
            )
        yield
