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

from hatsolve.runtime.worker import WorkerFailed

_supervisors: "list[subprocess.Popen[bytes]]" = []
_running: "set[Process]" = set()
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


def settings() -> dict[str, str]:
    """What a child takes from the environment when it starts, and may have cached since."""
    return {name: text for name, text in os.environ.items() if name.startswith(("HATSOLVE_", "TMPDIR"))}


class Process:
    """Calls are answered in order. Once it is dead, each fails with `WorkerFailed`."""

    def __init__(self) -> None:
        self.settings = settings()
        self.alive = True
        self._waiting: deque[Future[Any]] = deque()
        self._popen = _start("-P", "-m", "hatsolve.runtime.worker_main", stdout=subprocess.PIPE)
        _running.add(self)
        _tell_supervisor(f"+{self._popen.pid}")
        threading.Thread(target=self._listen, daemon=True).start()

    def call(self, function: Callable[..., Any], *arguments: Any) -> Future[Any]:
        """The function is one at the top of a module."""
        answer: Future[Any] = Future()
        with _lock:
            if not self.alive:
                answer.set_exception(WorkerFailed("its worker has died"))
                return answer
            self._waiting.append(answer)
        pipe = cast(IO[bytes], self._popen.stdin)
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
        self._popen.kill()

    def _listen(self) -> None:
        with cast(IO[bytes], self._popen.stdout) as pipe:
            try:
                while True:
                    value, error = pickle.load(pipe)
                    if isinstance(error, WorkerFailed):
                        self.kill()
                    answer = self._waiting.popleft()
                    answer.set_exception(error) if error else answer.set_result(value)
            except (EOFError, pickle.UnpicklingError):
                cause = f"its worker died with exit code {self._popen.wait()}"
            except Exception as failure:
                cause = f"its answer could not be received: {failure!r}"
        with _lock:
            self.kill()
            _tell_supervisor(f"-{self._popen.pid}")
        self._popen.wait()
        _running.discard(self)
        while self._waiting:
            self._waiting.popleft().set_exception(WorkerFailed(cause))


@atexit.register
def _kill_all() -> None:
    children = [process._popen for process in list(_running)] + _supervisors
    for child in children:
        child.kill()
    for child in children:
        child.wait()


def _disown() -> None:
    """A forked copy of the program starts children of its own."""
    global _lock
    _lock = threading.RLock()
    _running.clear()
    while _supervisors:
        cast(IO[bytes], _supervisors.pop().stdin).close()


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_disown)
