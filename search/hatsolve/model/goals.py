"""What the players try to do: a guarantee on every deal, or the best chance."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Literal

from hatsolve.base.errors import unknown_name
from hatsolve.base.numbers import whole_number


@dataclass(frozen=True)
class AtLeast:
    """On every deal, at least `correct` players are right."""

    correct: int = 1

    def __post_init__(self) -> None:
        object.__setattr__(self, "correct", whole_number(self.correct, "the number of right guesses"))


@dataclass(frozen=True)
class Majority:
    """On every deal, the right guesses fall at most `loss` short of the commonest color's count.

    With no `loss`, `solve` finds the least one.
    """

    loss: int | None = None

    def __post_init__(self) -> None:
        if self.loss is not None:
            object.__setattr__(self, "loss", whole_number(self.loss, "the loss"))


@dataclass(frozen=True, init=False)
class Demand:
    """Each deal needs its own number of right guesses.

    Give a function of the deal, which `Game` tabulates, or one number for every deal in lexicographic order.
    """

    demands: tuple[int, ...] | Callable[[tuple[int, ...]], int]

    def __init__(self, demands: Iterable[int] | Callable[[tuple[int, ...]], int]) -> None:
        stored = demands if callable(demands) else tuple(whole_number(d, "a demand") for d in demands)
        object.__setattr__(self, "demands", stored)


@dataclass(frozen=True)
class Probability:
    """Win as many deals as possible: if `everyone` is right, or (`ebert`) someone is and nobody is wrong."""

    rule: Literal["ebert", "everyone"]

    def __post_init__(self) -> None:
        if self.rule not in ("ebert", "everyone"):
            raise unknown_name("rule", str(self.rule), ["ebert", "everyone"])


Goal = AtLeast | Majority | Demand | Probability
SOMEONE = AtLeast(1)

NAMED_GOALS: dict[str, Goal] = {
    "someone": SOMEONE,
    "majority": Majority(),
    "everyone": Probability("everyone"),
    "ebert": Probability("ebert"),
}
