"""Child processes that answer calls, can be killed in the middle of anything, and end with the program."""

import atexit
import os
import pickle
import subprocess
import sys
import threading
from collections import deque
from collections.abc import Callable, Iterator
from concurrent.futures import Future
from contextlib import suppress
from pathlib import Path
from typing import IO, Any, cast

from hatsolve.runtime.forking import fork_worker
from hatsolve.runtime.worker import WorkerFailed, settings

WORKER_SCRIPT = "from hatsolve.runtime.worker import serve; serve(0, 1)"

_supervisors: "list[subprocess.Popen[bytes]]" = []
_interpreters: "set[subprocess.Popen[bytes]]" = set()
_lock = threading.RLock()


def _import_paths() -> Iterator[str]:
    """A child must find the same packages, also where hatsolve sits beside the user's script."""
    for entry in sys.path[1:]:
        # Python itself passes over an entry that is no string, or that lies in a deleted working folder.
        if entry and isinstance(entry, str):
            with suppress(FileNotFoundError):
                yield os.path.abspath(entry)
    yield str(Path(__file__).parents[2])


def _start(*arguments: str, stdout: int) -> "subprocess.Popen[bytes]":
    # A group of its own keeps Ctrl-C from reaching a child: the parent decides what stops.
    return subprocess.Popen(
        [sys.executable, *arguments],
        stdin=subprocess.PIPE,
        stdout=stdout,
        stderr=subprocess.DEVNULL if sys.__stderr__ is None else None,
        env=os.environ | {"PYTHONPATH": os.pathsep.join(_import_paths()), "OMP_NUM_THREADS": "1"},
        start_new_session=True,
        creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),
    )


def _tell_supervisor(line: str) -> None:
    with _lock, suppress(OSError):
        if not _supervisors:
            script = str(Path(__file__).with_name("supervisor.py"))
            _supervisors.append(_start("-I", "-S", script, stdout=subprocess.DEVNULL))
        os.write(cast(IO[bytes], _supervisors[0].stdin).fileno(), f"{line}\n".encode())


def _start_interpreter() -> "subprocess.Popen[bytes]":
    child = _start("-P", "-c", WORKER_SCRIPT, stdout=subprocess.PIPE)
    _interpreters.add(child)
    _tell_supervisor(f"+{child.pid}")
    return child


class Process:
    """Calls are answered in order. Once it is dead, each fails with `WorkerFailed`."""

    def __init__(self) -> None:
        self.settings = settings()
        self.alive = True
        self._waiting: deque[Future[Any]] = deque()
        self._child = fork_worker() or _start_interpreter()
        threading.Thread(target=self._listen, daemon=True).start()

    def call(self, function: Callable[..., Any], *arguments: Any) -> Future[Any]:
        """The function is one at the top of a module."""
        answer: Future[Any] = Future()
        with _lock:
            if not self.alive:
                answer.set_exception(WorkerFailed("its worker has died"))
                return answer
            self._waiting.append(answer)
        pipe = cast(IO[bytes], self._child.stdin)
        try:
            pickle.dump((function, arguments), pipe, protocol=pickle.HIGHEST_PROTOCOL)
            pipe.flush()
        except BaseException as error:
            self.kill()  # Half a message may be in the pipe. The listener reports the death.
            if not isinstance(error, OSError):
                raise
        return answer

    def kill(self) -> None:
        self.alive = False
        self._child.kill()

    def _listen(self) -> None:
        with cast(IO[bytes], self._child.stdout) as pipe:
            try:
                while True:
                    value, error = pickle.load(pipe)
                    if isinstance(error, WorkerFailed):
                        self.kill()
                    answer = self._waiting.popleft()
                    answer.set_exception(error) if error else answer.set_result(value)
            except (EOFError, pickle.UnpicklingError):
                cause = None
            except Exception as failure:
                cause = f"its answer could not be received: {failure!r}"
                self.kill()
        with _lock:
            self.alive = False
        code = self._child.wait()
        if isinstance(self._child, subprocess.Popen):
            _tell_supervisor(f"-{self._child.pid}")
            _interpreters.discard(self._child)
        while self._waiting:
            self._waiting.popleft().set_exception(
                WorkerFailed(cause or f"its worker died with exit code {code}")
            )


@atexit.register
def _kill_all() -> None:
    children = [*_interpreters, *_supervisors]
    for child in children:
        child.kill()
    for child in children:
        child.wait()


def _disown() -> None:
    """A forked copy of the program starts children of its own."""
    global _lock
    _lock = threading.RLock()
    _interpreters.clear()
    while _supervisors:
        cast(IO[bytes], _supervisors.pop().stdin).close()


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_disown)
