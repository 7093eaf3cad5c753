"""`count`: how many winning strategies a game has, and how many Latin hypercubes there are."""

import math
import statistics
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal

import numpy as np

from hatsolve import limits
from hatsolve.algebra.hypercubes import count_reduced, per_reduced, reduced_hypercubes
from hatsolve.algebra.isotopy import representatives
from hatsolve.algebra.winners import require_suit_game
from hatsolve.check.certificates import Loss
from hatsolve.check.claim import Claim
from hatsolve.check.ladder import Decide
from hatsolve.deadline import Deadline
from hatsolve.deals import Bools, Ints
from hatsolve.engines.backends.equivalence import class_leaders
from hatsolve.engines.backends.model_count import OutOfTime, StrategyCounter, table_bits
from hatsolve.engines.backends.permanent import estimate_matchings
from hatsolve.engines.base import Finding, Finds, Role, all_engines, finish
from hatsolve.errors import InputError, LimitError, unknown_name
from hatsolve.game import Game
from hatsolve.goals import Majority, whole_number
from hatsolve.limits import Limit, show_size
from hatsolve.portfolio.levels import levels_to_search
from hatsolve.portfolio.tasks import check, nested_context
from hatsolve.restrictions import Latin, Lopsided, require_applicable

COUNTED_DEALS = Limit("COUNTED_DEALS", 2**14, "deals")
TABLE_BITS = Limit("TABLE_BITS", 200, "bits for a strategy")
COUNTED_CELLS = Limit("COUNTED_CELLS", 400, "cells")
LISTED_STRATEGIES = Limit("LISTED_STRATEGIES", 2_000_000, "strategies in memory")
ESTIMATED_DEALS = Limit("ESTIMATED_DEALS", 256, "deals")
LATIN_ORDER = Limit("LATIN_ORDER", 10_000, "symbols")
MOST_DIMENSIONS = 32

RUNS, PARTICLES, CONFIDENCE = 30, 3000, 0.95
T_QUANTILE = 2.045  # Student's, for this many runs and this confidence.


@dataclass(frozen=True)
class Count:
    """`count` is None unless the status is `exact`. At least `lower` exist. No count has a certificate."""

    status: Literal["exact", "unknown"]
    count: int | None
    lower: int

    @classmethod
    def of(cls, found: int, *, finished: bool = True) -> "Count":
        return cls("exact", found, found) if finished else cls("unknown", None, found)


@dataclass(frozen=True)
class Estimate:
    estimate: float
    interval: tuple[float, float]
    confidence: float


def count(
    game: Game,
    *,
    restriction: Latin | Lopsided | None = None,
    up_to: str | None = None,
    time_limit: float | None = None,
) -> Count:
    """Count the winning strategies, or their classes `up_to` "suits" or "all".

    "suits" relabels each player's colors, and "all" also permutes the players, as far as the game allows.
    """
    return count_strategies(game, restriction, up_to, Deadline.after(time_limit))


def count_strategies(
    game: Game, restriction: Latin | Lopsided | None, up_to: str | None, deadline: Deadline
) -> Count:
    _require_countable(game, restriction, up_to)
    if isinstance(restriction, Latin):
        return _count_latin(game.players, game.players, up_to, reduced=False, deadline=deadline)
    if _is_plainly_lost(game, deadline):
        return Count.of(0)
    require_small(game)
    everything = _count_all(game, up_to, deadline)
    if restriction is None:
        return everything
    latin = _count_latin(game.players, game.players, up_to, reduced=False, deadline=Deadline()).lower
    return Count.of(max(0, everything.lower - latin), finished=everything.status == "exact")


def _require_countable(game: Game, restriction: Latin | Lopsided | None, up_to: str | None) -> None:
    if not isinstance(game, Game):
        raise InputError(f"count takes a Game, not {type(game).__name__}; graph_game makes one of a graph")
    if not isinstance(restriction, Latin | Lopsided | None):
        raise InputError("count takes the restriction Latin() or Lopsided(), or none")
    if up_to not in (None, "suits", "all"):
        raise unknown_name("equivalence", str(up_to), ["suits", "all"])
    if not game.is_guarantee:
        raise InputError("a probability goal has no winning strategies to count, only better and worse ones")
    if game.goal == Majority(None):
        raise InputError("name the loss that a winning strategy may have, with --loss")
    require_applicable(game, [restriction] if restriction else [])
    levels_to_search(Decide(game))  # This refuses a game in which no deal occurs.


def _is_plainly_lost(game: Game, deadline: Deadline) -> bool:
    claim = Claim(game)
    for engine in all_engines():
        if (
            engine.role is Role.BOUND
            and engine.finds is Finds.LOSSES
            and engine.applies(claim)
            and engine.quick(claim)
        ):
            evidence = finish(engine.search(claim, nested_context(engine, 0, deadline)))
            if isinstance(evidence, Loss):
                return not check(Decide(game), Finding(0, evidence), engine.name).is_win
    return False


def require_small(game: Game) -> None:
    COUNTED_DEALS.require(game.deal_space, "hopeless: counting the strategies of this game")
    bits = table_bits(game)
    try:
        size = show_size(2 ** math.floor(bits)) if bits < 50 else f"about 1e{bits * math.log10(2):.0f}"
        TABLE_BITS.require(
            math.ceil(bits), f"hopeless: this game has {size} strategies, and counting those that win"
        )
    except LimitError as error:
        estimable = game.is_suit_game and ESTIMATED_DEALS.allows(game.deal_space)
        raise LimitError(f"{error}{', or use --estimate' * estimable}") from None
    if game.deals == "all":
        COUNTED_CELLS.require(game.cell_count, "counting the strategies of this game")


def _count_all(game: Game, up_to: str | None, deadline: Deadline) -> Count:
    counter, found = StrategyCounter(game, deadline), 0
    try:
        found = counter.count()
        if up_to is None:
            return Count.of(found)
        return Count.of(len(np.unique(listed_classes(game, counter, move_players=up_to == "all")[1])))
    except OutOfTime as stop:
        # No class is larger than the group of all relabelings.
        largest = math.prod(map(math.factorial, game.colors)) if up_to else 1
        largest *= math.factorial(game.players) if up_to == "all" else 1
        return Count.of(-(-max(found, stop.found) // largest), finished=False)


def listed_classes(game: Game, counter: StrategyCounter, *, move_players: bool) -> tuple[Bools, Ints]:
    """Every winning strategy, by [strategy, choice], and for each the first one of its class."""
    LISTED_STRATEGIES.require(counter.count(), "sorting this game's winning strategies into classes")
    limits.CELLS.require(counter.count() * counter.choice_count, "listing this game's winning strategies")
    strategies = counter.strategies()
    return strategies, class_leaders(game, strategies, move_players=move_players, deadline=counter.deadline)


def checked_shape(order: int, dimension: int) -> tuple[int, int]:
    LATIN_ORDER.require(whole_number(order, "the order", least=1), "this order")
    if whole_number(dimension, "the dimension", least=1) > MOST_DIMENSIONS:
        size = f"{order}^{dimension} cells"
        raise LimitError(f"hopeless: an array has at most {MOST_DIMENSIONS} axes, not {dimension} ({size})")
    return int(order), int(dimension)


def count_hypercubes(
    order: int, dimension: int, *, reduced: bool, up_to: str | None, deadline: Deadline
) -> Count:
    if up_to not in (None, "isotopy", "paratopy"):
        raise unknown_name("equivalence", str(up_to), ["isotopy", "paratopy"])
    return _count_latin(order, dimension, up_to, reduced=reduced, deadline=deadline)


def _count_latin(
    order: int, dimension: int, up_to: str | None, *, reduced: bool, deadline: Deadline
) -> Count:
    order, dimension = checked_shape(order, dimension)
    if up_to is not None:
        return _added_up((1 for _ in representatives(reduced_hypercubes(order, dimension), up_to)), deadline)
    return _added_up(
        count_reduced(order, dimension), deadline, each=1 if reduced else per_reduced(order, dimension)
    )


def _added_up(parts: Iterable[int], deadline: Deadline, each: int = 1) -> Count:
    total = 0
    for part in parts:
        total += part
        if deadline.passed:
            return Count.of(total * each, finished=False)
    return Count.of(total * each)


def estimate_strategies(game: Game, seed: int, deadline: Deadline) -> Estimate | None:
    """The mean of independent unbiased runs, with Student's interval. None if time runs out."""
    require_suit_game(game)
    ESTIMATED_DEALS.require(game.deal_space, "an estimate for this game")
    random, runs = np.random.default_rng(whole_number(seed, "the seed")), list[float]()
    while len(runs) < RUNS:
        if deadline.passed:
            return None
        runs.append(estimate_matchings(game.players, PARTICLES, random))
    mean = statistics.fmean(runs)
    # The least margin covers rounding, where all the runs agree.
    margin = max(T_QUANTILE * statistics.stdev(runs) / math.sqrt(RUNS), mean * 1e-9)
    return Estimate(mean, (max(0.0, mean - margin), mean + margin), CONFIDENCE)
