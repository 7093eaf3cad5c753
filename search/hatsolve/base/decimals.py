"""Exact numbers as people read them: rounded without changing what they say, and in a `repr` at any size."""

from dataclasses import fields
from decimal import MAX_EMAX, MIN_EMIN, Context
from fractions import Fraction
from typing import Any

from hatsolve.base.numbers import exact_text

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
