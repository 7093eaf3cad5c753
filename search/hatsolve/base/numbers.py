"""Exact numbers: checking them, and writing them at any size."""

import math
import operator
import re
from collections import Counter
from collections.abc import Iterable
from decimal import Decimal
from fractions import Fraction
from typing import Any

from hatsolve.base.errors import InputError


def whole_number(value: Any, what: str, *, least: int = 0) -> int:
    """Accept Python's and numpy's integers, but not booleans, floats or text."""
    try:
        if isinstance(value, bool):
            raise TypeError
        number = operator.index(value)
    except TypeError:
        raise InputError(f"{what} must be a whole number, not {value!r:.60}") from None
    if number < least:
        raise InputError(f"{what} must be at least {least}, not {number}")
    return number


def exact_text(value: int | Fraction) -> str:
    """Write 3 or 25/32. Going through Decimal lifts Python's limit on the digits that it prints."""
    top, bottom = (f"{Decimal(part):f}" for part in value.as_integer_ratio())
    return top if bottom == "1" else f"{top}/{bottom}"


def exact_value(text: str) -> Fraction:
    """The inverse of `exact_text`."""
    if not (parts := re.fullmatch(r"(-?[0-9]{1,400000})(?:/([1-9][0-9]{0,399999}))?", text)):
        raise InputError(f'a value is a whole number or a fraction such as "25/32", not {text!r:.40}')
    return Fraction(int(Decimal(parts[1])), int(Decimal(parts[2] or 1)))


def product_of(numbers: Iterable[int]) -> int:
    # Powers keep this fast for a million players.
    if isinstance(numbers, tuple) and numbers and numbers.count(numbers[0]) == len(numbers):
        return int(numbers[0] ** len(numbers))
    return math.prod(number**count for number, count in Counter(numbers).items())
