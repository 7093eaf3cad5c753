"""A point in time by which work must stop."""

import math
import time
from dataclasses import dataclass
from numbers import Real
from typing import Self

from hatsolve.base.errors import InputError


@dataclass(frozen=True)
class Deadline:
    """Wall-clock time, so that it means the same in a worker process."""

    at: float = math.inf

    @classmethod
    def after(cls, seconds: object) -> Self:
        if seconds is None:
            return cls()
        if isinstance(seconds, bool) or not isinstance(seconds, Real) or not float(seconds) > 0:
            raise InputError(f"the time limit must be a positive number of seconds, not {seconds!r:.60}")
        return cls(time.time() + float(seconds))

    def within(self, seconds: float) -> "Deadline":
        """This deadline, or so many seconds from now if that is sooner."""
        return Deadline(min(self.at, time.time() + seconds))

    @property
    def remaining(self) -> float:
        return max(0.0, self.at - time.time())

    @property
    def passed(self) -> bool:
        return time.time() >= self.at


class OutOfTime(Exception):
    """`found` winning strategies had been counted."""

    def __init__(self, found: int = 0) -> None:
        self.found = found


class Overdue(BaseException):
    """The command line's alarm: work that does not watch the clock has run past the time limit."""
