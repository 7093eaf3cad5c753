"""A point in time by which work must stop."""

import math
import time
from dataclasses import dataclass
from numbers import Real
from typing import ClassVar, Self

from hatsolve.model.errors import InputError

LAST_CHECK_SECONDS = 2.0  # For checking a strategy that comes just as time runs out.


@dataclass(frozen=True)
class Deadline:
    """Wall-clock time, so that it means the same in a worker process."""

    at: float = math.inf
    # A user's time limit, even an endless one, has also passed once Ctrl-C or SIGTERM has set `cut_short`.
    is_users: bool = False
    cut_short: ClassVar[bool] = False

    @classmethod
    def after(cls, seconds: object) -> Self:
        if seconds is None:
            return cls(is_users=True)
        if isinstance(seconds, bool) or not isinstance(seconds, Real) or not float(seconds) > 0:
            raise InputError(f"the time limit must be a positive number of seconds, not {seconds!r:.60}")
        return cls(time.time() + float(seconds), is_users=True)

    def within(self, seconds: float) -> "Deadline":
        """This deadline, or so many seconds from now if that is sooner."""
        return Deadline(min(self.at, time.time() + seconds), self.is_users)

    def with_at_least(self, seconds: float) -> "Deadline":
        """This deadline, or so many seconds from now if that is later. Ctrl-C does not cut it short."""
        return Deadline(max(self.at, time.time() + seconds))

    @property
    def remaining(self) -> float:
        return 0.0 if self.is_users and Deadline.cut_short else max(0.0, self.at - time.time())

    @property
    def passed(self) -> bool:
        return not self.remaining


class OutOfTime(Exception):
    """`found` winning strategies had been counted."""

    def __init__(self, found: int = 0) -> None:
        self.found = found


class Overdue(BaseException):
    """The command line's alarm: work that does not watch the clock has run past the time limit."""
