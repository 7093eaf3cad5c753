"""How likely each deal is, as exact whole numbers."""

import math
import numbers
import re
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from decimal import Decimal
from fractions import Fraction
from typing import Any, Literal

import numpy as np

from hatsolve.model.arguments import in_order
from hatsolve.model.errors import InputError

MOST_DIGITS = 1000
# A float with more digits is most likely a rounded result, such as 1/3 or 0.9**2.
MOST_FLOAT_DIGITS = 12
_DECIMAL = r"[+-]?([0-9]{1,1000}(\.[0-9]{0,1000})?|\.[0-9]{1,1000})([eE][+-]?[0-9]{1,3})?"
_WRITTEN = re.compile(rf"{_DECIMAL}|[+-]?[0-9]{{1,1000}}/0*[1-9][0-9]{{0,999}}")


def exact_weight(given: Any) -> Fraction:
    """Read a whole number, a fraction or a decimal, also as text."""
    if isinstance(given, np.bool_ | np.integer):
        given = int(given)
    if isinstance(given, numbers.Rational):
        weight = Fraction(given)
    elif isinstance(given, str | float | np.floating | Decimal) and _WRITTEN.fullmatch(str(given).strip()):
        weight, is_float = Fraction(str(given)), not isinstance(given, str | Decimal)
        if is_float and len(Decimal(str(given)).normalize().as_tuple().digits) > MOST_FLOAT_DIGITS:
            raise InputError(f"the weight {given} looks rounded: use whole numbers or fractions.Fraction")
    else:
        shown = given if isinstance(given, Decimal) else repr(given)
        raise InputError(f"a weight is a number such as 3, 0.9 or 9/10, not {shown!s:.60}")
    if weight < 0:
        raise InputError(f"a weight cannot be negative, but one is {given!s:.60}")
    return weight


def whole_weights(given: Iterable[Any]) -> tuple[int, ...]:
    """The least whole numbers in the same proportion."""
    exact = [weight if type(weight) is int and weight >= 0 else exact_weight(weight) for weight in given]
    if not any(exact):
        raise InputError("the weights are all zero, so no deal can occur")
    scale = 1
    for denominator in {weight.denominator for weight in exact}:
        _require_short(scale := math.lcm(scale, denominator))
    whole = [weight.numerator * (scale // weight.denominator) for weight in exact]
    common = math.gcd(*whole)
    _require_short(max(whole) // common)
    return tuple(weight // common for weight in whole)


def _require_short(number: int) -> None:
    if number >= 10**MOST_DIGITS:
        raise InputError(f"as whole numbers, the weights need more than {MOST_DIGITS:,} digits")


@dataclass(frozen=True, init=False)
class Chances:
    """Hats are drawn independently, color c with the weight `chances[c]`. A mapping may name the colors."""

    chances: tuple[int, ...]
    keys: tuple[Any, ...] | None = field(default=None, repr=False, init=False)

    def __init__(self, chances: Iterable[Any] | Mapping[Any, Any]) -> None:
        keys = tuple(chances) if isinstance(chances, Mapping) else None
        given = chances.values() if isinstance(chances, Mapping) else in_order(chances, "the chances")
        self.__dict__.update(chances=whole_weights(given), keys=keys)


@dataclass(frozen=True)
class Weighted:
    """One weight for each way to color the hats, in lexicographic order."""

    table: tuple[int, ...]


Weights = Chances | Weighted | Literal["draw"] | None
GivenWeights = Weights | Literal["equal"] | Mapping[Any, Any] | Callable[[tuple[int, ...]], Any]


def has_zero(weights: Weights) -> bool:
    """Whether the weights rule out a deal. A draw does not: the box has done so."""
    if isinstance(weights, Chances):
        return 0 in weights.chances
    return isinstance(weights, Weighted) and 0 in weights.table
