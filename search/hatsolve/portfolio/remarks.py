"""Remarks that help a user read a result."""

from hatsolve.deadline import Deadline
from hatsolve.result import Result


def remarks(result: Result, deadline: Deadline) -> dict[str, str]:
    return {}
