"""Worker processes that can be killed in the middle of anything."""

import os
import pickle
import queue
import subprocess
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import IO, Any, Self, TypeVar, cast

from hatsolve.base.deadline import Deadline
from hatsolve.base.numbers import whole_number

T = TypeVar("T")


class WorkerFailed(Exception):
    """A worker died, or ran out of memory or disk. Its work is lost, which says nothing about the game."""


@dataclass(frozen=True)
class Reply:
    worker: int
    value: Any = None
    error: BaseException | None = None


def default_workers() -> int:
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return min(cores or 1, 4)


def _start(*arguments: str, stdout: int) -> "subprocess.Popen[bytes]":
    # A child must find the same packages, also where hatsolve sits beside the user's script.
    paths = [*filter(None, sys.path[1:]), str(Path(__file__).parents[2])]
    # A group of its own keeps Ctrl-C from reaching a child: the parent decides what stops.
    return subprocess.Popen(
        [sys.executable, *arguments],
        stdin=subprocess.PIPE,
        stdout=stdout,
        env=os.environ | {"PYTHONPATH": os.pathsep.join(paths), "OMP_NUM_THREADS": "1"},
        start_new_session=True,
        creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),
    )


class Pool:
    """Workers start on first use and keep their state between calls. Use a pool from one thread."""

    def __init__(self, size: int | None = None) -> None:
        self.size = (
            default_workers() if size is None else whole_number(size, "the number of workers", least=1)
        )
        self.busy: set[int] = set()
        self._workers: dict[int, subprocess.Popen[bytes]] = {}
        self._supervisor: subprocess.Popen[bytes] | None = None
        self._replies: queue.Queue[tuple[subprocess.Popen[bytes], Reply]] = queue.Queue()

    def submit(self, worker: int, function: Callable[..., Any], *arguments: Any) -> None:
        """Have an idle worker call a module-level function. The answer comes from `receive`."""
        pipe = cast(IO[bytes], (self._workers.get(worker) or self._spawn(worker)).stdin)
        self.busy.add(worker)
        with suppress(OSError):  # The listener reports a dead worker.
            pickle.dump((function, arguments), pipe, protocol=pickle.HIGHEST_PROTOCOL)
            pipe.flush()

    def receive(self, deadline: Deadline) -> Reply | None:
        """The next reply from any worker, or None if the deadline comes first."""
        while not deadline.passed:
            with suppress(queue.Empty):  # Short waits let Ctrl-C through on Windows.
                process, reply = self._replies.get(timeout=min(deadline.remaining, 0.2))
                if self._workers.get(reply.worker) is process:
                    self.busy.discard(reply.worker)
                    if isinstance(reply.error, WorkerFailed):
                        self.kill(reply.worker)
                    return reply
        return None

    def stream(
        self, deadline: Deadline, generator: Callable[..., Iterator[T]], *arguments: Any
    ) -> Iterator[T]:
        """Run a generator function in a worker, and pass on what it yields until the deadline."""
        from hatsolve.runtime import worker

        self.submit(0, worker.start_stream, generator, arguments)
        try:
            while reply := self.receive(deadline):
                if reply.error:
                    raise reply.error
                if not reply.value:
                    return
                self.submit(0, worker.continue_stream)
                yield reply.value[0]
        finally:
            self.kill_busy()

    def kill(self, worker: int) -> None:
        self.busy.discard(worker)
        if process := self._workers.pop(worker, None):
            process.kill()
            self._tell_supervisor(f"-{process.pid}")
            process.wait()
            with suppress(OSError):
                cast(IO[bytes], process.stdin).close()

    def kill_busy(self) -> None:
        for worker in list(self.busy):
            self.kill(worker)

    def close(self) -> None:
        for worker in list(self._workers):
            self.kill(worker)
        if self._supervisor:
            self._supervisor.communicate()
            self._supervisor = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def _spawn(self, worker: int) -> "subprocess.Popen[bytes]":
        if not self._supervisor:
            script = str(Path(__file__).with_name("supervisor.py"))
            self._supervisor = _start("-I", "-S", script, stdout=subprocess.DEVNULL)
        process = _start("-P", "-m", "hatsolve.runtime.worker_main", stdout=subprocess.PIPE)
        self._workers[worker] = process
        self._tell_supervisor(f"+{process.pid}")
        threading.Thread(target=self._listen, args=(worker, process), daemon=True).start()
        return process

    def _tell_supervisor(self, line: str) -> None:
        if self._supervisor and self._supervisor.stdin:
            with suppress(OSError):
                self._supervisor.stdin.write(f"{line}\n".encode())
                self._supervisor.stdin.flush()

    def _listen(self, worker: int, process: "subprocess.Popen[bytes]") -> None:
        with cast(IO[bytes], process.stdout) as pipe:
            try:
                while True:
                    self._replies.put((process, Reply(worker, *pickle.load(pipe))))
            except (EOFError, pickle.UnpicklingError):
                error = WorkerFailed(f"its worker died with exit code {process.wait()}")
            except Exception as failure:
                error = WorkerFailed(f"its answer could not be received: {failure!r}")
            self._replies.put((process, Reply(worker, error=error)))
