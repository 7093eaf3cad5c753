"""Passes bounds through the verifier, so that a result says only what it has accepted."""

from dataclasses import replace

from hatsolve.base.deadline import Deadline
from hatsolve.base.errors import InputError, InternalError, LimitError
from hatsolve.check.certificate import SolverWord
from hatsolve.check.result import Result
from hatsolve.check.verifier import Verdict
from hatsolve.crosschecks.running import cross_checks
from hatsolve.portfolio.bounds import Bounds
from hatsolve.verifying import verdict_on


def certified(result: Result, deadline: Deadline) -> Result | None:
    """The engines' result with the verifier's verdict on it, or None if the check was not finished."""
    try:
        verdict = verdict_on(result, deadline)
    except LimitError:
        raise
    except InputError as error:
        verdict = Verdict(valid=False, rejected=True, reason=str(error))
    if verdict is None:
        return None
    if verdict.rejected or not (verdict.valid or isinstance(result.loss, SolverWord)):
        raise InternalError(f"the verifier rejects what the engine {result.engine} found: {verdict.reason}")
    return replace(result, certified=verdict.valid, score=verdict.score)


class Certifier:
    """Keeps the last result that the verifier has accepted."""

    def __init__(self, bounds: Bounds) -> None:
        self.result = bounds.statement()

    def accept(self, bounds: Bounds, deadline: Deadline) -> Bounds | None:
        """The bounds to go on with, or None if they could not be checked."""
        if bounds.latest is bounds.word and not bounds.settled_by_word:
            return bounds  # Such a word is no part of the result.
        if (result := certified(bounds.statement(), deadline)) is None:
            return None
        self.result = result
        if (win := bounds.win) and result.score:
            # A strategy may do better than it was asked to.
            better = bounds.improved(win._replace(level=bounds.ladder.level_reached(win.level, result.score)))
            return bounds if better is bounds else self.accept(better, deadline) or bounds
        return bounds


def finished(result: Result) -> Result:
    """The result with its cross-checks, which are made once, at the end."""
    return replace(result, cross_checks=cross_checks(result, result.score)) if result.certified else result
