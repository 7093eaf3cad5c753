"""What the engines say about a ladder so far."""

from dataclasses import dataclass, replace
from typing import Any

from hatsolve.base.errors import InternalError
from hatsolve.check.certificate import Refutation, SolverWord, Win
from hatsolve.check.ladder import Ladder, Value
from hatsolve.check.result import Result
from hatsolve.check.statement import Status
from hatsolve.model.goals import Question
from hatsolve.model.strategy import Rule, Tables
from hatsolve.runtime.steps import Finding


@dataclass(frozen=True)
class Bounds:
    ladder: Ladder
    levels: range
    win: Finding | None = None
    loss: Finding | None = None
    word: Finding | None = None
    latest: Finding | None = None

    @property
    def open_levels(self) -> range:
        start = self.win.level + 1 if self.win else self.levels.start
        return range(start, self.loss.level if self.loss else self.levels.stop)

    @property
    def settled_by_word(self) -> bool:
        return self.word is not None and self.word.level <= self.open_levels.start

    def improved(self, found: Finding) -> "Bounds":
        """The bounds with this finding, or the same object if it adds nothing."""
        if not isinstance(found.evidence, Tables | Rule | Win | Refutation | SolverWord):
            raise InternalError(
                f"the engine {found.engine} gave a {type(found.evidence).__name__}, not evidence"
            )
        side = "win" if found.is_win else "word" if isinstance(found.evidence, SolverWord) else "loss"
        old: Finding | None = getattr(self, side)
        if old and (found.level <= old.level if found.is_win else found.level >= old.level):
            return self
        changes: dict[str, Any] = {side: found, "latest": found}
        bounds = replace(self, **changes)
        for loss in filter(None, (bounds.loss, bounds.word)):
            if bounds.win and bounds.win.level >= loss.level:
                raise InternalError(f"{bounds.win.engine} wins a game that {loss.engine} calls lost")
        return bounds

    def statement(self) -> Result:
        """What the findings amount to. Only the verifier can say that it is so."""
        ladder, win = self.ladder, self.win
        loss = self.word if self.settled_by_word and self.open_levels else self.loss
        reached = win.level if win else ladder.free_level
        limit = loss.level - 1 if loss else ladder.hardest
        status, value = Status.UNKNOWN, None
        bounds: list[Value | None] = [None, None]
        if limit is not None and limit < ladder.easiest:
            status = Status.LOSS
        elif ladder.question is Question.DECIDE:
            status = Status.WIN if win else status
        else:
            bounds = [
                None if at is None or at < ladder.easiest else ladder.value(at) for at in (reached, limit)
            ]
            if reached == limit:
                status, value = Status.OPTIMAL, bounds[0]
        lower, upper = reversed(bounds) if ladder.minimizes else bounds
        won, lost = win.evidence if win else None, loss.evidence if loss else None
        return Result(
            game=ladder.claim(max(reached, ladder.easiest)).game,
            question=ladder.question,
            restrictions=ladder.restrictions,
            status=status,
            value=value,
            lower=lower,
            upper=upper,
            strategy=None if isinstance(won, Win | Refutation | SolverWord) else won,
            win=won if isinstance(won, Win) else None,
            engine=self.latest.engine if self.latest else None,
            loss=lost if isinstance(lost, Refutation | SolverWord) else None,
        )
