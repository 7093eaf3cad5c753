"""Exact numbers: checking them, and writing them at any size."""

import math
import operator
import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import fields
from decimal import MAX_EMAX, MIN_EMIN, Context, Decimal
from fractions import Fraction
from typing import Any

from hatsolve.model.errors import InputError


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


# Exact numbers as people read them: rounded without changing what they say, and in a `repr` at any size.

DIGITS = 6
# A program that reads the text as a float can still tell so many nines from 1.
MOST_NINES = 15


def decimal_text(value: Fraction, *, places: int | None = None) -> str:
    """Round to six digits, or to so many places. Only 0 shows as 0, and a chance below 1 never shows as 1."""
    if places is None:
        text = _to_digits(value, DIGITS)
    else:
        text = f"{float(value):.{places}f}"
        if value and not float(text):
            return _to_digits(value, 2)
    if value < 1 and float(text) == 1:
        longer = (f"{float(value):.{count}f}" for count in range(1, MOST_NINES + 1))
        return next((text for text in longer if float(text) < 1), "0." + "9" * MOST_NINES)
    return text


def _to_digits(value: Fraction, digits: int) -> str:
    context = Context(prec=digits, Emin=MIN_EMIN, Emax=MAX_EMAX)
    return f"{context.divide(value.numerator, value.denominator):g}"


def exact_repr(record: Any) -> str:
    """A `__repr__` for a dataclass. The usual one raises an error on a number of over 4,300 digits."""
    shown = (f"{part.name}={_repr(getattr(record, part.name))}" for part in fields(record) if part.repr)
    return f"{type(record).__qualname__}({', '.join(shown)})"


def _repr(value: Any) -> str:
    if type(value) is int:
        return exact_text(value)
    if type(value) is Fraction:
        return f"Fraction({exact_text(value.numerator)}, {exact_text(value.denominator)})"
    if type(value) is dict:
        return "{" + ", ".join(f"{key!r}: {_repr(item)}" for key, item in value.items()) + "}"
    if type(value) is tuple:
        items = ", ".join(map(_repr, value))
        return f"({items},)" if len(value) == 1 else f"({items})"
    return repr(value)
