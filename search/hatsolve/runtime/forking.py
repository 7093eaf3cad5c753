"""A fork server, which starts workers in a few milliseconds because their imports are already done.

The command line forks the server off itself once it has parsed its arguments, when it has one thread and
has loaded no engine and no code of a user's. Every worker is a copy of that early state, whatever the command
has done since. The server also kills the workers when the command is gone, even by `kill -9`.
"""

import atexit
import gc
import itertools
import os
import signal
import socket
import sys
from contextlib import suppress
from typing import IO, NoReturn

from hatsolve.runtime import worker

_server: socket.socket | None = None
_server_settings: dict[str, str] = {}
_worker_numbers = itertools.count()


def start_server() -> None:
    """Do nothing where forking is unsafe. Each worker then starts as a new interpreter."""
    global _server
    # macOS can fork, but its system libraries may crash in the child.
    if sys.platform != "linux":
        return
    worker.preload(worker.VERIFIER_MODULE)
    if worker.unlisted_modules() or not _has_one_thread():
        return
    ours, theirs = socket.socketpair(type=socket.SOCK_SEQPACKET)
    gc.freeze()  # A collection would write to every object, and so make each process copy all its pages.
    try:
        pid = os.fork()
    except OSError:
        return
    if pid == 0:
        ours.close()
        _serve(theirs)
    theirs.close()
    _server = ours
    _server_settings.update(worker.settings())
    atexit.register(_stop_server, pid)
    os.register_at_fork(after_in_child=_forget_server)


def _has_one_thread() -> bool:
    """The system's own list also shows the threads that a C library has started."""
    try:
        return len(os.listdir("/proc/self/task")) == 1
    except OSError:
        return False


def _stop_server(pid: int) -> None:
    if _server:
        _server.shutdown(socket.SHUT_WR)
        with suppress(ChildProcessError):  # A program that ignores SIGCHLD has no children to wait for.
            os.waitpid(pid, 0)


def _forget_server() -> None:
    global _server
    if _server:
        _server.close()
    _server = None


def fork_worker() -> "ForkedWorker | None":
    """None if there is no server, if it has died, or if a user's code has changed the settings since."""
    if not _server or worker.settings() != _server_settings:
        return None
    try:
        return ForkedWorker(_server)
    except ConnectionError:
        return None


class ForkedWorker:
    """A child of the server, with the part of the interface of `subprocess.Popen` that a pool needs.

    A request is one packet with the worker's number. If pipes come with it, the server starts that worker,
    and otherwise kills it. No request has a reply, so neither threads nor signals can mix two up.
    """

    def __init__(self, server: socket.socket) -> None:
        self._server, self._number = server, str(next(_worker_numbers)).encode()
        (calls_out, calls_in), (replies_out, replies_in), (code_out, code_in) = (os.pipe() for _ in range(3))
        self.stdin: IO[bytes] = os.fdopen(calls_in, "wb")
        self.stdout: IO[bytes] = os.fdopen(replies_out, "rb")
        self._exit_code = os.fdopen(code_out)
        try:
            socket.send_fds(server, [self._number], [calls_out, replies_in, code_in])
        finally:
            for descriptor in (calls_out, replies_in, code_in):
                os.close(descriptor)

    def kill(self) -> None:
        with suppress(OSError):
            self._server.send(self._number)

    def wait(self) -> int:
        """Collect the exit code of a worker that has died or been killed. This can be done once."""
        self.kill()
        with self._exit_code:
            return int(self._exit_code.read() or -signal.SIGKILL)


def _serve(requests: socket.socket) -> NoReturn:
    workers: dict[bytes, tuple[int, int]] = {}  # The process id, and the pipe for its exit code.
    try:
        _detach()
        while True:
            number, pipes, _, _ = socket.recv_fds(requests, 32, 3)
            if not number:
                break
            if pipes:
                calls, replies, exit_code = pipes
                if (pid := os.fork()) == 0:
                    unused = [requests.detach(), exit_code, *(pipe for _, pipe in workers.values())]
                    workers.clear()
                    for descriptor in unused:
                        os.close(descriptor)
                    worker.serve(calls, replies)
                workers[number] = pid, exit_code
                os.close(calls)
                os.close(replies)
            elif number in workers:
                _end(*workers.pop(number))
    finally:
        for pid, exit_code in workers.values():
            _end(pid, exit_code)
        os._exit(0)


def _detach() -> None:
    """Give the workers what `processes.py` gives a new interpreter."""
    os.setsid()  # Ctrl-C must not reach them: the command decides what stops.
    signal.signal(signal.SIGCHLD, signal.SIG_DFL)
    nowhere = os.open(os.devnull, os.O_RDWR)
    os.dup2(nowhere, 0)
    os.dup2(nowhere, 1)
    os.close(nowhere)
    os.environ["OMP_NUM_THREADS"] = "1"
    if not sys.flags.safe_path:  # A file in the working folder must not stand in for a library.
        del sys.path[0]


def _end(pid: int, exit_code: int) -> None:
    os.kill(pid, signal.SIGKILL)
    code = os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1])
    with suppress(BrokenPipeError):
        os.write(exit_code, str(code).encode())
    os.close(exit_code)
