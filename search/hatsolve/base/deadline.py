"""A point in time by which work must stop."""

import math
import time
from dataclasses import dataclass
from typing import Self

from hatsolve.base.errors import InputError


@dataclass(frozen=True)
class Deadline:
    """Wall-clock time, so that it means the same in a worker process."""

    at: float = math.inf

    @classmethod
    def after(cls, seconds: float | None) -> Self:
        if seconds is None:
            return cls()
        if not seconds > 0:
            raise InputError(f"the time limit must be a positive number of seconds, not {seconds}")
        return cls(time.time() + seconds)

    @property
    def remaining(self) -> float:
        return max(0.0, self.at - time.time())

    @property
    def passed(self) -> bool:
        return time.time() >= self.at
