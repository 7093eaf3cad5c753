"""`count`: how many winning strategies a game has, and how many Latin hypercubes there are."""

import math
import statistics
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

import numpy as np

from hatsolve.algebra.hypercubes import count_reduced, has_one_reduced, per_reduced, reduced_hypercubes
from hatsolve.algebra.isotopy import representatives
from hatsolve.algebra.winners import require_suit_game
from hatsolve.check.certificates import Loss
from hatsolve.check.claim import Claim
from hatsolve.check.ladder import Decide
from hatsolve.deadline import Deadline
from hatsolve.engines.backends.model_count import OutOfTime, table_bits
from hatsolve.engines.backends.permanent import estimate_matchings
from hatsolve.engines.backends.tally import StrategyTally
from hatsolve.engines.base import Finding, Finds, Role, all_engines, finish
from hatsolve.errors import InputError, LimitError, unknown_name
from hatsolve.game import Game
from hatsolve.goals import Majority, whole_number
from hatsolve.limits import Limit, show_size
from hatsolve.portfolio.levels import levels_to_search
from hatsolve.portfolio.pool import Pool
from hatsolve.portfolio.solving import settle
from hatsolve.portfolio.tasks import check, nested_context
from hatsolve.restrictions import Latin, Lopsided, require_applicable
from hatsolve.result import Status

COUNTED_DEALS = Limit("COUNTED_DEALS", 2**14, "deals")
TABLE_BITS = Limit("TABLE_BITS", 200, "bits for a strategy")
COUNTED_CELLS = Limit("COUNTED_CELLS", 400, "cells")
ESTIMATED_DEALS = Limit("ESTIMATED_DEALS", 256, "deals")
LATIN_ORDER = Limit("LATIN_ORDER", 10_000, "symbols")
LATIN_DIMENSION = Limit("LATIN_DIMENSION", 10_000, "axes")
# Games with strategies this short are counted and listed in about a second.
INSTANT_BITS = 44
SECONDS_TO_REFUTE = 10

RUNS, PARTICLES, CONFIDENCE = 30, 2000, 0.95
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
    if table_bits(game) > INSTANT_BITS and _is_proved_lost(game, deadline):
        return Count.of(0)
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


def _is_proved_lost(game: Game, deadline: Deadline) -> bool:
    """The engines refute a game far sooner than a count finds nothing."""
    soon = Deadline(min(deadline.at, Deadline.after(SECONDS_TO_REFUTE).at))
    return settle(Decide(game), deadline=soon).status is Status.LOSS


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
    tally = StrategyTally(game, deadline)
    try:
        found = tally.count()
        return Count.of(len(np.unique(tally.classes(move_players=up_to == "all")[1])) if up_to else found)
    except OutOfTime:
        # No class is larger than the group of all relabelings.
        largest = math.prod(map(math.factorial, game.colors)) if up_to else 1
        largest *= math.factorial(game.players) if up_to == "all" else 1
        return Count.of(-(-tally.lower // largest), finished=False)


def checked_shape(order: int, dimension: int) -> tuple[int, int]:
    LATIN_ORDER.require(whole_number(order, "the order", least=1), "this order")
    LATIN_DIMENSION.require(whole_number(dimension, "the dimension", least=1), "this dimension")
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
        return _count_classes(order, dimension, up_to, deadline)
    total, finished = 0, True
    for part in count_reduced(order, dimension):
        total += part
        if deadline.passed:
            finished = False
            break
    return Count.of(total if reduced else total * per_reduced(order, dimension), finished=finished)


def _count_classes(order: int, dimension: int, up_to: str, deadline: Deadline) -> Count:
    if has_one_reduced(order, dimension):
        return Count.of(1)
    # Listing the hypercubes cannot pause, so a deadline needs a worker.
    with Pool(1) as pool:
        timed = math.isfinite(deadline.at)
        arguments = order, dimension, up_to
        counts = pool.stream(deadline, _class_counts, *arguments) if timed else _class_counts(*arguments)
        return [Count.of(0, finished=False), *counts][-1]


def _class_counts(order: int, dimension: int, up_to: str) -> Iterator[Count]:
    found = 0
    for found, _ in enumerate(representatives(reduced_hypercubes(order, dimension), up_to), start=1):
        yield Count.of(found, finished=False)
    yield Count.of(found)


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
