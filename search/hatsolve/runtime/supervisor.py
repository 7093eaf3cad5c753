"""Kills the workers when their parent is gone, even by `kill -9`.

A solver holds the GIL, so a worker cannot watch for that itself. This runs as a bare script, to start fast:
it reads lines of "+pid" and "-pid" until the parent's end of the pipe closes. A negative pid is a group.
"""

import os
import signal
import sys

if __name__ == "__main__":
    running: set[int] = set()
    for line in sys.stdin:
        (running.add if line[0] == "+" else running.discard)(int(line[1:]))
    for pid in running:
        try:  # noqa: SIM105
            os.kill(pid, getattr(signal, "SIGKILL", signal.SIGTERM))
        except OSError:
            pass
