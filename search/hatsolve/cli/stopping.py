"""How a command stops in time.

A search watches its deadline, and Ctrl-C, SIGTERM and SIGHUP make that deadline pass, so its work is saved.
Work that never looks at the clock, such as reading and building, is ended a little later by an alarm.
"""

import os
import signal
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from hatsolve.runtime.deadline import Deadline, Overdue
from hatsolve.runtime.files import ENDING_SIGNALS

SIGNALS = (signal.SIGINT, *ENDING_SIGNALS)
# A search that watches the clock has so long to end by itself.
GRACE_SECONDS = 1.5


def _can_ring() -> bool:
    return hasattr(signal, "setitimer") and threading.current_thread() is threading.main_thread()


def _ring(*_: object) -> None:
    raise Overdue


@contextmanager
def alarm(seconds: float | None) -> Iterator[None]:
    if not _can_ring():
        yield
        return
    before = signal.signal(signal.SIGALRM, _ring)
    if seconds is not None and 0 < seconds < 10**8:
        signal.setitimer(signal.ITIMER_REAL, seconds + GRACE_SECONDS)
    try:
        yield
    finally:
        silence_alarm()
        signal.signal(signal.SIGALRM, before)


def silence_alarm() -> None:
    """An answer that is in hand is saved and printed, however late."""
    if _can_ring() and signal.getsignal(signal.SIGALRM) is _ring:
        signal.setitimer(signal.ITIMER_REAL, 0)
        signal.signal(signal.SIGALRM, signal.SIG_IGN)


def _ring_soon() -> None:
    """As if the time limit had just passed."""
    if _can_ring() and signal.getsignal(signal.SIGALRM) is _ring:
        signal.setitimer(signal.ITIMER_REAL, GRACE_SECONDS)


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
                _ring_soon()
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
