"""Calls under a deadline. Each function is one at the top of a module, and runs where it can be stopped."""

import logging
import math
import os
from collections.abc import Callable, Iterator
from itertools import islice
from tempfile import TemporaryDirectory
from typing import Any, TypeVar

from hatsolve.base.deadline import Deadline
from hatsolve.runtime import worker
from hatsolve.runtime.pool import SEARCHERS, Pool, Stock, wait_for_any
from hatsolve.runtime.worker import WorkerFailed

T = TypeVar("T")


def in_time(deadline: Deadline, function: Callable[..., T], *arguments: Any) -> T | None:
    """Like `in_worker`, but with no deadline it saves starting one."""
    return function(*arguments) if math.isinf(deadline.at) else in_worker(deadline, function, *arguments)


def in_worker(
    deadline: Deadline, function: Callable[..., T], *arguments: Any, stock: Stock = SEARCHERS
) -> T | None:
    """None if the call does not finish."""
    for attempt in range(1, stock.attempts + 1):
        with Pool(1, stock) as pool:
            try:
                answer: T | None = _answer(pool, deadline, function, arguments)
                return answer
            except WorkerFailed as failure:
                outcome = "stopped" if attempt == stock.attempts else "starts again"
                logging.getLogger("hatsolve").warning(f"the work {outcome}: {failure}")
    return None


def stream(deadline: Deadline, generator: Callable[..., Iterator[T]], *arguments: Any) -> Iterator[T]:
    """Pass on what a generator function yields, until the deadline."""
    if math.isinf(deadline.at):
        yield from generator(*arguments)
        return
    with Pool(1) as pool:
        items = _answer(pool, deadline, _next_item, (generator, arguments))
        while items:
            yield items[0]
            items = _answer(pool, deadline, _next_item, ())


def _answer(pool: Pool, deadline: Deadline, function: Callable[..., Any], arguments: tuple[Any, ...]) -> Any:
    if deadline.passed or not wait_for_any([pool.latest(0)], deadline):
        return None
    answer = pool.submit(0, _call_in, _working_folder(), function, arguments)
    return answer.result() if wait_for_any([answer], deadline) else None


def _working_folder() -> str | None:
    try:
        return os.getcwd()
    except FileNotFoundError:
        return None


def _call_in(folder: str | None, function: Callable[..., T], arguments: tuple[Any, ...]) -> T:
    """A warm worker may have started in another folder. None stands for one that has been deleted."""
    if folder is None:
        with TemporaryDirectory() as deleted:
            os.chdir(deleted)
    else:
        os.chdir(folder)
    return function(*arguments)


def _next_item(generator: Callable[..., Any] | None = None, arguments: tuple[Any, ...] = ()) -> list[Any]:
    if generator:
        worker.paused[None] = generator(*arguments)
    return list(islice(worker.paused[None], 1))
