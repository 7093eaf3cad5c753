"""What a number of games can and cannot show."""

import math
from fractions import Fraction
from numbers import Real
from statistics import NormalDist
from typing import Any, cast

from hatsolve.base.errors import InputError
from hatsolve.penney.alphabet import Chance, as_fmpq, read_chance, shorten

CONFIDENCE = 0.95
POWER = 0.8


def require_level(level: Any, name: str) -> None:
    if not isinstance(level, Real) or not 0.5 <= cast(float, level) < 1:
        raise InputError(f"the {name} must be at least 0.5 and below 1, like 0.95, not {level!r:.60}")


def critical_value(confidence: float) -> float:
    require_level(confidence, "confidence")
    return -NormalDist().inv_cdf((1 - confidence) / 2)


def interval(wins: int, games: int, confidence: float) -> tuple[float, float]:
    """Wilson's score interval, which stays sensible for chances near 0 and 1."""
    z = critical_value(confidence)
    center = (wins + z**2 / 2) / (games + z**2)
    radius = z * math.sqrt(wins * (games - wins) / games + z**2 / 4) / (games + z**2)
    return (center - radius if wins else 0.0), (center + radius if wins < games else 1.0)


def games_to_tell_apart(
    one: Chance, other: Chance, *, confidence: float = CONFIDENCE, power: float = POWER
) -> int:
    """The games of each of two matchups after which a two-sided z-test sees that their chances differ.

    `power` is how often the test is to succeed. The count rests on the normal approximation.
    """
    p, q = read_chance(one), read_chance(other)
    require_level(power, "power")
    if p == q:
        raise InputError(f"both chances are {shorten(str(as_fmpq(p)))}: no number of games tells them apart")
    # Floats only see ratios near 1, since the chances themselves may be too small for them.
    pooled = (p + q) * (2 - p - q) / 2
    ratio = (p * (1 - p) + q * (1 - q)) / pooled
    z = critical_value(confidence) + NormalDist().inv_cdf(power) * math.sqrt(ratio)
    return math.ceil(Fraction(z**2) * pooled / (p - q) ** 2)
