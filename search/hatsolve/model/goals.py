"""What the players try to do: a guarantee on every deal, or the best chance."""

import itertools
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from enum import StrEnum
from functools import partial
from typing import TYPE_CHECKING, ClassVar, Literal, cast

import numpy as np

from hatsolve.base import limits
from hatsolve.base.errors import InputError, unknown_name
from hatsolve.base.numbers import product_of, whole_number
from hatsolve.model.arguments import in_order
from hatsolve.model.features import Feature, when

if TYPE_CHECKING:
    from hatsolve.model.deals import Bools, Dealt, Ints


class Question(StrEnum):
    DECIDE = "decide"
    LEAST_LOSS = "least-loss"
    BEST_CHANCE = "best-chance"
    MOST_COLORS = "most-colors"
    MOST_LOPSIDED = "most-lopsided"


class Goal(ABC):
    """A goal is a frozen dataclass. A file stores its `kind` and its fields."""

    kind: ClassVar[str]
    is_guarantee: ClassVar[bool] = True
    demand_varies: ClassVar[bool] = False

    @property
    @abstractmethod
    def features(self) -> Feature: ...

    @property
    @abstractmethod
    def in_words(self) -> str: ...

    @property
    def question(self) -> Question:
        """What `solve` asks, and so which ladder it climbs."""
        return Question.DECIDE

    @property
    def may_pass(self) -> bool:
        """Whether it can pay to name no color. Otherwise one more guess never hurts."""
        return False

    def demand_by_count(self, commonest: int, players: int) -> int:
        """The right guesses that a deal needs, given how many hats its commonest color has."""
        raise InputError("this goal sets no demand by the counts of the colors")

    def demands_on(self, deals: "Dealt") -> "Ints":
        """The right guesses that each of the deals needs."""
        players = deals.game.players
        if not self.demand_varies:
            return np.full(len(deals), self.demand_by_count(players, players), dtype=np.int32)
        counts = deals.commonest
        least, most = int(counts.min(initial=players)), int(counts.max(initial=0))
        needed = [self.demand_by_count(count, players) for count in range(least, most + 1)]
        return np.array(needed, dtype=np.int32)[counts - least]

    def is_met(self, deals: "Dealt", right: "Ints", wrong: "Ints") -> "Bools":
        """Which deals are won, with so many right and wrong guesses."""
        return right >= deals.demand

    def fitted(self, colors: Sequence[int]) -> "Goal":
        """The goal as a game with these colors keeps it."""
        return self


def _require_players(demand: int, players: int) -> None:
    if demand > players:
        raise InputError(f"the goal demands {demand} right guesses, but there are {players} players")


@dataclass(frozen=True)
class AtLeast(Goal):
    """On every deal, at least `correct` players are right."""

    kind = "at-least"
    correct: int = 1

    def __post_init__(self) -> None:
        object.__setattr__(self, "correct", whole_number(self.correct, "the number of right guesses"))

    @property
    def features(self) -> Feature:
        return when(self.correct != 1, Feature.OTHER_DEMAND)

    @property
    def in_words(self) -> str:
        return "someone must be right" if self.correct == 1 else f"at least {self.correct} must be right"

    def demand_by_count(self, commonest: int, players: int) -> int:
        return self.correct

    def fitted(self, colors: Sequence[int]) -> Goal:
        _require_players(self.correct, len(colors))
        return self


@dataclass(frozen=True)
class Majority(Goal):
    """On every deal, the right guesses fall at most `loss` short of the commonest color's count.

    With no `loss`, `solve` finds the least one.
    """

    kind = "majority"
    features = Feature.MAJORITY_GOAL
    demand_varies = True
    loss: int | None = None

    def __post_init__(self) -> None:
        if self.loss is not None:
            object.__setattr__(self, "loss", whole_number(self.loss, "the loss"))

    @property
    def in_words(self) -> str:
        demand = "as many must be right as the commonest color has hats"
        return f"nearly {demand}" if self.loss is None else f"{demand}, less {self.loss}"

    @property
    def question(self) -> Question:
        return Question.LEAST_LOSS if self.loss is None else Question.DECIDE

    def demand_by_count(self, commonest: int, players: int) -> int:
        if self.loss is None:
            raise InputError("the goal `majority` sets no demand until it names a loss")
        return max(0, commonest - self.loss)


@dataclass(frozen=True, init=False)
class Demand(Goal):
    """Each deal needs its own number of right guesses.

    Give a function of the deal or a mapping by deal, which `Game` tabulates, or one number for every deal in
    lexicographic order.
    """

    kind = "table"
    features = Feature.DEMANDS_BY_DEAL
    in_words = "each deal has its own demand"
    demand_varies = True
    demands: tuple[int, ...] | Callable[[tuple[int, ...]], int]

    def __init__(
        self, demands: Iterable[int] | Mapping[tuple[int, ...], int] | Callable[[tuple[int, ...]], int]
    ) -> None:
        if isinstance(demands, Mapping):
            demands = partial(_entry, dict(demands))
        elif not callable(demands):
            demands = tuple(whole_number(demand, "a demand") for demand in in_order(demands, "the demands"))
        object.__setattr__(self, "demands", demands)

    def demands_on(self, deals: "Dealt") -> "Ints":
        table = cast(tuple[int, ...], self.demands)
        return np.array([table[deal] for deal in deals.numbers.tolist()], dtype=np.int32)

    def fitted(self, colors: Sequence[int]) -> Goal:
        given = map(self.demands, every_deal(colors)) if callable(self.demands) else self.demands
        # A test such as `lambda deal: deal[0] == 1` is a demand of 0 or 1, from Python or from numpy.
        table = [int(d) if isinstance(d, bool | np.bool_) else whole_number(d, "a demand") for d in given]
        if len(table) != (deals := product_of(colors)):
            raise InputError(
                f"the goal lists {len(table)} demands, but there are "
                f"{limits.show_size(deals)} ways to color the hats"
            )
        _require_players(max(table), len(colors))
        return Demand(table)


def _entry(demands: Mapping[tuple[int, ...], int], deal: tuple[int, ...]) -> int:
    if deal not in demands:
        raise InputError(f"the demands have no entry for the deal {deal}")
    return demands[deal]


def every_deal(colors: Sequence[int]) -> Iterator[tuple[int, ...]]:
    limits.LISTED_DEALS.require(product_of(colors), "a function of the deal")
    return itertools.product(*map(range, colors))


@dataclass(frozen=True)
class Probability(Goal):
    """Win as many deals as possible: if `everyone` is right, or (`ebert`) someone is and nobody is wrong."""

    kind = "probability"
    is_guarantee = False
    question = Question.BEST_CHANCE
    rule: Literal["ebert", "everyone"]

    def __post_init__(self) -> None:
        if self.rule not in ("ebert", "everyone"):
            raise unknown_name("rule", str(self.rule), ["ebert", "everyone"])

    @property
    def features(self) -> Feature:
        return {"ebert": Feature.EBERT_GOAL, "everyone": Feature.EVERYONE_GOAL}[self.rule]

    @property
    def in_words(self) -> str:
        condition = "someone is right and nobody is wrong" if self.may_pass else "everyone is right"
        return f"a deal is won if {condition}"

    @property
    def may_pass(self) -> bool:
        return self.rule == "ebert"

    def demand_by_count(self, commonest: int, players: int) -> int:
        return 1 if self.may_pass else players

    def is_met(self, deals: "Dealt", right: "Ints", wrong: "Ints") -> "Bools":
        met: Bools = (right >= deals.demand) & (wrong == 0)
        return met


GOALS = {goal.kind: goal for goal in (AtLeast, Majority, Demand, Probability)}
SOMEONE, EVERYONE, EBERT = AtLeast(1), Probability("everyone"), Probability("ebert")
NAMED_GOALS: dict[str, Goal] = {
    "someone": SOMEONE,
    "majority": Majority(),
    "everyone": EVERYONE,
    "ebert": EBERT,
}
