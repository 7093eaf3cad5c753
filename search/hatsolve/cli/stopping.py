"""Makes Ctrl-C, SIGTERM and SIGHUP end a search as its time limit would, so that its work is saved."""

import os
import signal
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from hatsolve.base.deadline import Deadline
from hatsolve.base.files import ENDING_SIGNALS
from hatsolve.cli.alarm import ring_soon

SIGNALS = (signal.SIGINT, *ENDING_SIGNALS)


@contextmanager
def stopping_gently(*, ring: bool) -> Iterator[list[int]]:
    """Give the signals that have come. After the first, Ctrl-C ends the command at once.

    With `ring`, the alarm ends work that does not watch the clock.
    """
    caught: list[int] = []

    def stop(number: int, _: object) -> None:
        caught.append(number)
        if len(caught) == 1:
            Deadline.cut_short = True
            if ring:
                ring_soon()
            with suppress(OSError):  # Unlike `print`, this is safe in the middle of other output.
                os.write(2, b"interrupted: keeping the work so far (Ctrl-C again quits at once)\n")
        elif number == signal.SIGINT:
            raise KeyboardInterrupt

    in_main = threading.current_thread() is threading.main_thread()
    # A job in the background of a script inherits the wish to ignore Ctrl-C, and one under nohup SIGHUP.
    heeded = [number for number in SIGNALS if in_main and signal.getsignal(number) is not signal.SIG_IGN]
    before = {number: signal.signal(number, stop) for number in heeded}
    try:
        yield caught
    finally:
        Deadline.cut_short = False
        for number, handler in before.items():
            signal.signal(number, handler)
