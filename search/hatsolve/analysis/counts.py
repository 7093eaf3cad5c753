"""`count`: how many winning strategies a game has, and how many Latin hypercubes there are."""

import math
import statistics
from dataclasses import dataclass

import numpy as np

from hatsolve import tuning
from hatsolve.analysis.counting.model_count import table_bits
from hatsolve.analysis.counting.permanent import estimate_matchings
from hatsolve.analysis.counting.tally import StrategyTally
from hatsolve.base.deadline import Deadline, OutOfTime, Overdue
from hatsolve.base.errors import InputError, LimitError, unknown_name
from hatsolve.base.limits import Limit, show_size
from hatsolve.base.numbers import whole_number
from hatsolve.check.claim import Claim
from hatsolve.check.ladder import Decide
from hatsolve.check.statement import Status
from hatsolve.engines.counting import COUNTING
from hatsolve.engines.lemmas.polynomial import POLYNOMIAL
from hatsolve.latin.counting import Count, count_latin
from hatsolve.model.features import GUARANTEES, refusal
from hatsolve.model.game import Game
from hatsolve.model.goals import Question
from hatsolve.model.occurring import require_deals
from hatsolve.model.restrictions import Latin, Lopsided, require_applicable
from hatsolve.model.winners import require_suit_game
from hatsolve.portfolio.schedule import AUTO
from hatsolve.portfolio.tasks import context_for
from hatsolve.runtime.steps import finish

SECONDS_TO_REFUTE = 10  # Before a long count, the engines get so long to show that it is 0.

COUNTED_DEALS = Limit("COUNTED_DEALS", 2**14, "deals")
TABLE_BITS = Limit("TABLE_BITS", 200, "bits for a strategy")
COUNTED_CELLS = Limit("COUNTED_CELLS", 400, "cells")
ESTIMATED_DEALS = Limit("ESTIMATED_DEALS", 256, "deals")

RUNS, PARTICLES, CONFIDENCE = 30, 2000, 0.95
T_QUANTILE = 2.045  # Student's, for this many runs and this confidence.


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
        return count_latin(game.players, game.players, up_to, reduced=False, deadline=deadline)
    if _is_plainly_lost(game, deadline):
        return Count.of(0)
    require_small(game)
    if table_bits(game) > tuning.INSTANT_BITS and _is_proved_lost(game, deadline):
        return Count.of(0)
    everything = _count_all(game, up_to, deadline)
    if restriction is None:
        return everything
    latin = count_latin(game.players, game.players, up_to, reduced=False, deadline=Deadline()).lower
    return Count.of(max(0, everything.lower - latin), finished=everything.status == "exact")


def _require_countable(game: Game, restriction: Latin | Lopsided | None, up_to: str | None) -> None:
    if not isinstance(game, Game):
        raise InputError(f"count takes a Game, not {type(game).__name__}; graph_game makes one of a graph")
    if not isinstance(restriction, Latin | Lopsided | None):
        raise InputError("count takes the restriction Latin() or Lopsided(), or none")
    if not isinstance(up_to, str | None) or up_to not in (None, "suits", "all"):
        raise unknown_name("equivalence", str(up_to), ["suits", "all"])
    if not game.is_guarantee:
        raise InputError("a probability goal has no winning strategies to count, only better and worse ones")
    if game.goal.question is Question.LEAST_LOSS:
        raise InputError("name the loss that a winning strategy may have, with --loss")
    if game.goal.question is Question.BEST_DEMAND:
        raise InputError("name the right guesses that a winning strategy must have, with --demand")
    if reason := refusal(game.features, GUARANTEES):
        raise InputError(f"counting strategies {reason}")
    require_applicable(game, [restriction] if restriction else [])
    require_deals(game)


def _is_plainly_lost(game: Game, deadline: Deadline) -> bool:
    """A bound is tried here first, so that a game which none refutes needs no verifier."""
    claim = Claim(game)
    for engine in (COUNTING, POLYNOMIAL):
        if engine.applies(claim) and engine.quick(claim):
            search = engine.search(claim, context_for(engine, 0, deadline))
            if finish(search) is not None and _is_proved_lost(game, deadline, engine.name):
                return True
    return False


def _is_proved_lost(game: Game, deadline: Deadline, engine: str = AUTO) -> bool:
    """The engines refute a game far sooner than a count finds nothing."""
    from hatsolve.solving import settle

    soon = deadline.within(SECONDS_TO_REFUTE)
    return settle(Decide(game), deadline=soon, engine=engine).status is Status.LOSS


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
    except (OutOfTime, Overdue):
        # No class is larger than the group of all relabelings.
        largest = math.prod(map(math.factorial, game.colors)) if up_to else 1
        largest *= math.factorial(game.players) if up_to == "all" else 1
        return Count.of(-(-tally.lower // largest), finished=False)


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
