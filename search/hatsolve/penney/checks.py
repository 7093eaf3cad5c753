"""Comparing each answer with a second method."""

import random
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import TypeVar

from hatsolve.model.errors import CrossCheckError
from hatsolve.penney.alphabet import Coin, as_fraction, shorten
from hatsolve.penney.chain import AbsorbingChain

T = TypeVar("T")

MARKOV_CHAIN = "Markov chain"


@dataclass(frozen=True)
class Check:
    """A second method agreed on `checked` of `total` cases. A disagreement raises instead."""

    name: str
    checked: int = 1
    total: int = 1


def sample(cases: Sequence[T], most: int, seed: int = 0) -> Sequence[T]:
    return cases if len(cases) <= most else random.Random(seed).sample(cases, most)


def require_agreement(ours: T, theirs: T, method: str, words: Sequence[str]) -> None:
    if ours != theirs:
        raise CrossCheckError(f"the {method} disagrees about {' v '.join(map(shorten, words))}")


def check_chance(chance: Fraction, words: Sequence[str], coin: Coin) -> None:
    """Require the Markov chain to give the first of the words this chance to win alone."""
    second = as_fraction(AbsorbingChain(words, coin).endings().alone(words[0]))
    require_agreement(chance, second, MARKOV_CHAIN, words)
