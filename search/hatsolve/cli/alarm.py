"""Makes `--time-limit` cover the work that never looks at the clock, such as reading and building."""

import signal
import threading
from collections.abc import Iterator
from contextlib import contextmanager

from hatsolve.base.deadline import Overdue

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


def ring_soon() -> None:
    """As if the time limit had just passed."""
    if _can_ring() and signal.getsignal(signal.SIGALRM) is _ring:
        signal.setitimer(signal.ITIMER_REAL, GRACE_SECONDS)
