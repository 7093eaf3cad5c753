"""Keeps a second census out of a folder. The system lifts the lock when its process ends, however it ends."""

import errno
import logging
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from hatsolve.base.errors import InputError

LOCK_NAME = ".census.lock"


@contextmanager
def locked(folder: Path) -> Iterator[None]:
    with open(folder / LOCK_NAME, "ab") as file:
        try:
            if sys.platform == "win32":
                import msvcrt

                msvcrt.locking(file.fileno(), msvcrt.LK_NBLCK, 1)
            else:
                import fcntl

                fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except OSError as error:
            if error.errno in (errno.EACCES, errno.EAGAIN):
                raise InputError(
                    f"another census is running in {folder}: wait, or use another folder"
                ) from None
            logging.getLogger("hatsolve").warning(
                f"cannot lock {folder} ({error.strerror}): run only one census in it at a time"
            )
        yield
