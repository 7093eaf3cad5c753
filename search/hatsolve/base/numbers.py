"""Exact numbers: checking them, and writing them at any size."""

import operator
from typing import Any

from hatsolve.base.errors import InputError


def whole_number(value: Any, what: str, *, least: int = 0) -> int:
    """Accept Python's and numpy's integers, but not booleans, floats or text."""
    if isinstance(value, bool) or not hasattr(value, "__index__"):
        raise InputError(f"{what} must be a whole number, not {value!r:.60}")
    number = operator.index(value)
    if number < least:
        raise InputError(f"{what} must be at least {least}, not {number}")
    return number
