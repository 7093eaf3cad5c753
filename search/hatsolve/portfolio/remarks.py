"""Remarks that help a user read a result."""

from hatsolve import tuning
from hatsolve.algebra.classification import classify_winners
from hatsolve.base.deadline import Deadline
from hatsolve.check.result import Result
from hatsolve.check.statement import Status
from hatsolve.model.strategy import Tables
from hatsolve.model.winners import winner_array


def remarks(result: Result, deadline: Deadline) -> dict[str, str]:
    """A pointer to hearing, or the kind of an N-suit table. One that must be lopsided is told at any size."""
    if result.status is Status.LOSS and not result.game.mutual_sight and not result.game.hears:
        return {"hearing": 'if they guess in turn and aloud, add --hears earlier, or hears = "earlier".'}
    if not result.game.is_suit_game or not isinstance(result.strategy, Tables):
        return {}
    if result.game.players > tuning.CLASSIFIED_PLAYERS and (
        deadline.passed or result.restriction != "lopsided"
    ):
        return {}
    return {"kind": str(classify_winners(winner_array(result.strategy)))}
