"""Keeps a second run out of a folder. The system lifts the lock when its process ends, however it ends."""

import logging
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

from hatsolve.base.errors import InputError


@contextmanager
def locked_folder(folder: Path, user: str, lock_name: str) -> Iterator[None]:
    """Make the folder if need be, and lock it. Its `user` is a census, a frontier or a search."""
    from filelock import FileLock, Timeout  # Slow to load, and most runs have no folder.

    path = folder / lock_name
    try:
        folder.mkdir(parents=True, exist_ok=True)
        path.touch()
    except OSError as error:
        cause = "it is a file, not a folder" if isinstance(error, FileExistsError) else error.strerror
        raise InputError(f"cannot make the folder {folder!s:.200}: {cause}") from None
    with ExitStack() as stack:
        try:
            stack.enter_context(FileLock(path, timeout=0))
        except Timeout:
            raise InputError(
                f"{folder} is in use, since another {user} is running there: wait, or use another folder"
            ) from None
        except (OSError, NotImplementedError) as error:  # Some network file systems have no locks.
            logging.getLogger("hatsolve").warning(
                f"cannot lock {folder} ({error}): use it for only one run at a time"
            )
        yield
