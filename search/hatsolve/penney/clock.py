"""A time limit that every long loop of this package looks at."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

from hatsolve.base.deadline import Deadline
from hatsolve.base.errors import HatsolveError

_NEVER = Deadline()
_deadline = ContextVar("deadline", default=_NEVER)


class OutOfTime(HatsolveError):
    """The time limit passed before there was an answer."""


@contextmanager
def within(seconds: float | None) -> Iterator[None]:
    token = _deadline.set(Deadline.after(seconds))
    try:
        yield
    finally:
        _deadline.reset(token)


def seconds_left() -> float:
    return _deadline.get().remaining


def check_time() -> None:
    if _deadline.get().passed:
        raise OutOfTime
