"""One call under a deadline."""

import logging
import math
from collections.abc import Callable, Iterator
from typing import Any, TypeVar

from hatsolve.base.deadline import Deadline
from hatsolve.runtime.pool import Pool, WorkerFailed

T = TypeVar("T")


def in_time(deadline: Deadline, function: Callable[..., T], *arguments: Any) -> T | None:
    """Like `in_worker`, but with no deadline it saves starting one."""
    return function(*arguments) if math.isinf(deadline.at) else in_worker(deadline, function, *arguments)


def in_worker(deadline: Deadline, function: Callable[..., T], *arguments: Any) -> T | None:
    """Call a module-level function where it can be stopped. None if it does not finish."""
    with Pool(1) as pool:
        try:
            return next(pool.stream(deadline, _once, function, arguments), None)
        except WorkerFailed as failure:
            logging.getLogger("hatsolve").warning(f"the work stopped: {failure}")
            return None


def _once(function: Callable[..., T], arguments: tuple[Any, ...]) -> Iterator[T]:
    yield function(*arguments)
