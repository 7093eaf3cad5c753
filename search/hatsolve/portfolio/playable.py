"""Puts a strategy that can be played beside a certificate which only shows that there is one."""

from dataclasses import replace

import numpy as np

from hatsolve import tuning
from hatsolve.base import limits
from hatsolve.base.deadline import Deadline
from hatsolve.base.errors import InputError, InternalError
from hatsolve.check.certificates.closed_form import ClosedForm
from hatsolve.check.claim import Claim
from hatsolve.check.ladder import Ladder
from hatsolve.check.layers import has_layers
from hatsolve.check.result import Result
from hatsolve.model.goals import AtLeast, Majority, Question
from hatsolve.model.occurring import has_deals
from hatsolve.model.restrictions import RULE_RESTRICTIONS
from hatsolve.model.strategy import Strategy, Tables
from hatsolve.portfolio.certifying import certified
from hatsolve.runtime.pool import in_time


def require_tables(ladder: Ladder) -> None:
    """Refuse at once to promise tables that cannot be had."""
    from hatsolve.engines.flow.exact import require_deal_flow

    game = ladder.game
    if any(restriction.features & RULE_RESTRICTIONS for restriction in ladder.restrictions):
        raise InputError("--tables finds any optimal tables, so it does not apply with --linear or --using")
    if not has_layers(game):
        raise InputError(
            "--tables is for games such as Winkler's, whose players are alike and see everyone; "
            "elsewhere solve writes tables wherever they fit"
        )
    limits.CELLS.require(game.cell_count * game.guesses[0], "a strategy in tables")
    limits.DEALS.require(game.deal_space, "checking tables")
    require_deal_flow(Claim(game, ladder.restrictions))


def playable(result: Result, deadline: Deadline, seed: int, *, tables: bool = False) -> Result:
    """The result with tables where they fit or are asked for, and else with a rule if there is one."""
    if tables and (result.win or result.strategy) and not isinstance(result.strategy, Tables):
        from hatsolve.engines.flow.exact import tables_by_flow

        found = in_time(deadline, tables_by_flow, Claim(result.game, result.restrictions), seed)
        if found is not None and not isinstance(found, Tables):
            raise InternalError("the flow finds no tables for a game that is proved to be won")
        if found and (full := _with(result, found, deadline)):
            return full
    if result.win and has_deals(result.game):
        from hatsolve.constructions.tabulating import tables_of

        strategy = tables_of(Claim(result.game), result.win) or _rule(result)
        return (strategy and _with(result, strategy, deadline)) or result
    return result


def _with(result: Result, strategy: Strategy, deadline: Deadline) -> Result | None:
    soon = deadline.with_at_least(tuning.LAST_CHECK_SECONDS)
    return certified(replace(result, strategy=strategy), soon)


def _rule(result: Result) -> Strategy | None:
    game = result.game
    if not isinstance(result.win, ClosedForm) or game.colors[0] != 2:
        return None
    from hatsolve.constructions.intervals import Interval, sweep
    from hatsolve.constructions.winkler import Pairing

    match game.goal:
        case Majority(int(loss)):
            rule = Interval(game.players)
            # Beside an optimum the rule may lose one more. A plain win holds only a rule that wins.
            return rule if rule.loss <= loss + (result.question is Question.LEAST_LOSS) else None
        case AtLeast(correct) if 2 * correct <= game.players:
            # The sweep rounds down, so it misses a demand of half the players, which the pairing meets.
            shares = sweep(np.full(game.players + 1, correct))
            return Pairing(game.players) if shares is None else Interval(game.players, shares=shares.tolist())
    return None
