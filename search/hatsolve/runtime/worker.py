"""The inside of a worker process: answers the calls that its pool sends."""

import os
import pickle
import sys
import traceback
from collections.abc import Callable, Iterator
from itertools import islice
from typing import Any

from hatsolve.base.errors import HatsolveError, InternalError
from hatsolve.runtime.pool import WorkerFailed

_stream: Iterator[Any] = iter(())


def start_stream(generator: Callable[..., Iterator[Any]], arguments: tuple[Any, ...]) -> list[Any]:
    global _stream
    _stream = generator(*arguments)
    return continue_stream()


def continue_stream() -> list[Any]:
    return list(islice(_stream, 1))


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
    except HatsolveError as error:
        return None, error
    except MemoryError:
        return None, WorkerFailed("its worker ran out of memory")
    except OSError as error:
        return None, WorkerFailed(error.strerror or str(error))
    except Exception:
        return None, InternalError(f"a worker failed:\n{traceback.format_exc()}")
