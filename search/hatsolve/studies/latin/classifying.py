"""`classify`, and reading a winner array from a file."""

import os
from contextlib import nullcontext
from dataclasses import replace

from numpy.typing import ArrayLike

from hatsolve.algebra.classification import Classification, classify_winners
from hatsolve.constructions.suits import formula_rule
from hatsolve.formats.partial import read_suit_strategy
from hatsolve.model.deals import Ints
from hatsolve.model.errors import InputError, InternalError, located
from hatsolve.model.families import suits
from hatsolve.model.restrictions import Lopsided
from hatsolve.model.strategy import Rule, Strategy, Tables
from hatsolve.model.winners import require_suit_game, strategy_from_winners, tables_for, winner_array
from hatsolve.result import Result
from hatsolve.runtime.deadline import Deadline
from hatsolve.runtime.files import PathLike
from hatsolve.runtime.pool import in_time
from hatsolve.solving.finishing import certified, finished, remarks

Subject = Result | Strategy | PathLike | ArrayLike


def classify(subject: Subject) -> Classification:
    """Say what kind of winning N-suit strategy this is: a result, a strategy, a winner array or a file."""
    return classify_winners(winners_of(subject))


def winners_of(subject: Subject) -> Ints:
    """The winner array of a result or a strategy, or the one in a file of any form that `classify` reads."""
    if isinstance(subject, Tables | Rule):
        return winner_array(subject)
    if isinstance(subject, str | os.PathLike):
        result, place = read_suit_strategy(subject), str(subject)
    elif isinstance(subject, Result):
        result, place = subject, None
    else:
        return winner_array(strategy_from_winners(subject))
    with located(place) if place else nullcontext():
        require_suit_game(result.game)
        if result.strategy is None:
            raise InputError(f"the result holds no strategy to classify: its status is {result.status}")
        return winner_array(result.strategy)


def classify_in_time(
    path: PathLike, deadline: Deadline, *, rule: bool
) -> tuple[Classification, Result | None] | None:
    return in_time(deadline, _classified, path, rule)


def _classified(path: PathLike, rule: bool) -> tuple[Classification, Result | None]:
    winners = winners_of(path)
    kind = classify_winners(winners)
    return kind, _as_rule(winners, kind) if rule else None


def _as_rule(winners: Ints, kind: Classification) -> Result:
    """A checked result whose strategy is the formula. A lopsided array has none, and gives tables."""
    game = suits(winners.ndim)
    strategy = formula_rule(kind.formula, tables=kind.tables) if kind.formula else tables_for(game, winners)
    if (winner_array(strategy) != winners).any():
        raise InternalError(f"the formula {kind.formula} does not give back the winner array")
    restrictions = () if kind.formula else (Lopsided(),)
    result = certified(
        Result(game=game, restrictions=restrictions, strategy=strategy, engine="classify"), Deadline()
    )
    if result is None:
        raise InternalError("the check of the rule stopped")
    return finished(replace(result, notes=remarks(result, Deadline())))
