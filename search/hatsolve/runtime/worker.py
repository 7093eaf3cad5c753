"""The inside of a worker process: answers the calls that its pool sends."""

import importlib
import os
import pickle
import sys
import traceback
from collections.abc import Callable, Generator
from typing import Any

from hatsolve.base.errors import HatsolveError, InternalError

# python-sat leaks a C stream with each proof, and Windows allows 512.
MOST_LEAKS = 200

# Generators that wait to be resumed, by a key of their caller's.
paused: dict[object, Generator[Any, Any, Any]] = {}
leaks = 0


class WorkerFailed(Exception):
    """A worker died, or ran out of memory or disk. Its work is lost, which says nothing about the game."""


def preload(module: str) -> None:
    importlib.import_module(module)


def rest() -> None:
    """Drop all paused work, between two users of this worker."""
    while paused:
        paused.popitem()[1].close()
    if leaks > MOST_LEAKS:
        raise WorkerFailed("its worker has retired")


def serve() -> None:
    sys.set_int_max_str_digits(1_000_000)
    # Whatever a solver prints must not get among the replies.
    replies = os.fdopen(os.dup(sys.stdout.fileno()), "wb")
    os.dup2(sys.stderr.fileno(), sys.stdout.fileno())
    try:
        while True:
            function, arguments = pickle.load(sys.stdin.buffer)
            pickle.dump(_call(function, arguments), replies, protocol=pickle.HIGHEST_PROTOCOL)
            replies.flush()
    except (EOFError, BrokenPipeError, pickle.UnpicklingError):
        os._exit(0)


def _call(function: Callable[..., Any], arguments: tuple[Any, ...]) -> tuple[Any, Exception | None]:
    try:
        return function(*arguments), None
    except (HatsolveError, WorkerFailed) as error:
        return None, error
    except MemoryError:
        return None, WorkerFailed("its worker ran out of memory")
    except OSError as error:
        return None, WorkerFailed(error.strerror or str(error))
    except Exception:
        return None, InternalError(f"a worker failed:\n{traceback.format_exc()}")
