"""Workers that stay warm from one call to the next."""

import os
import threading
import time
from collections.abc import Callable, Collection
from concurrent.futures import FIRST_COMPLETED, Future, wait
from contextlib import suppress
from typing import Any, Self

from hatsolve import tuning
from hatsolve.base.deadline import Deadline
from hatsolve.base.numbers import whole_number
from hatsolve.runtime import worker
from hatsolve.runtime.processes import Process, settings


def default_workers() -> int:
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return min(cores or 1, 4)


def worker_count(given: int | None) -> int:
    return default_workers() if given is None else whole_number(given, "the number of workers", least=1)


def wait_for_any(answers: Collection[Future[Any]], deadline: Deadline) -> bool:
    if not answers:
        time.sleep(min(deadline.remaining, 0.2))
        return False
    # Short waits let Ctrl-C through on Windows.
    while not wait(answers, min(deadline.remaining, 0.2), FIRST_COMPLETED).done:
        if deadline.passed:
            return False
    return True


class Stock:
    """Idle workers of one kind, each with the answer that says that it has dropped its last work.

    A single call is tried on up to `attempts` workers, if each dies before it answers.
    """

    def __init__(self, attempts: int = 1) -> None:
        self.attempts = attempts
        self._idle: list[tuple[Process, Future[Any]]] = []
        if hasattr(os, "register_at_fork"):  # These workers answer only to the parent.
            os.register_at_fork(after_in_child=self._idle.clear)

    def take(self) -> tuple[Process, Future[Any]]:
        with suppress(IndexError):
            while True:
                process, rested = self._idle.pop()
                if process.alive and process.settings == settings():
                    return process, rested
                process.kill()
        ready: Future[Any] = Future()
        ready.set_result(None)
        return Process(), ready

    def put_back(self, process: Process, *, busy: bool) -> None:
        """Waiting for a search to pause is cheaper than a new worker. One that does not is killed."""
        rested = process.call(worker.rest)
        rested.add_done_callback(lambda _: process.kill() if rested.exception() else None)
        if busy:
            timer = threading.Timer(
                tuning.WORKER_GRACE_SECONDS, lambda: None if rested.done() else process.kill()
            )
            timer.daemon = True
            timer.start()
        self._idle.append((process, rested))

    def prepare(self, module: str) -> None:
        """Have a worker import a module while this process does other things."""
        if not self._idle:
            process = Process()
            process.call(worker.preload, module)
            self._idle.append((process, process.call(worker.rest)))


SEARCHERS = Stock()
# No engine is ever loaded in these. An answer that took hours must not be lost with one of them.
VERIFIERS = Stock(attempts=3)
VERIFIER_MODULE = "hatsolve.check.copies"


class Pool:
    """Numbered workers that keep their state, taken from a stock on first use. It is for one thread."""

    def __init__(self, size: int | None = None, stock: Stock = SEARCHERS) -> None:
        self.size, self._stock = worker_count(size), stock
        self._taken: dict[int, tuple[Process, Future[Any]]] = {}

    def latest(self, index: int) -> Future[Any]:
        """The last answer that a worker owes. When it is done, the worker is free."""
        if index not in self._taken:
            self._taken[index] = self._stock.take()
        return self._taken[index][1]

    def submit(self, index: int, function: Callable[..., Any], *arguments: Any) -> Future[Any]:
        """Have a free worker call a function at the top of a module. A dead worker is replaced."""
        self.latest(index)
        process = self._taken[index][0]
        process = process if process.alive else Process()
        self._taken[index] = process, process.call(function, *arguments)
        return self._taken[index][1]

    def close(self) -> None:
        for index in sorted(self._taken, reverse=True):  # So that the next pool numbers them alike.
            process, answer = self._taken.pop(index)
            if process.alive:
                self._stock.put_back(process, busy=not answer.done())

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()
