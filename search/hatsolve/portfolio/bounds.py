"""What is known about a ladder so far, and the result that it amounts to."""

from dataclasses import replace

from hatsolve.base.errors import InternalError
from hatsolve.check.certificates import Loss, SolverWord, Win
from hatsolve.check.claim import Claim
from hatsolve.check.ladder import Ladder, Question, Value
from hatsolve.check.result import Result
from hatsolve.check.score import Score
from hatsolve.check.statement import Status
from hatsolve.check.verifier import verify_statement
from hatsolve.portfolio.tasks import Checked


class Bounds:
    def __init__(self, ladder: Ladder, levels: range) -> None:
        self.ladder = ladder
        self.levels = levels
        self.win: Checked | None = None
        self.loss: Checked | None = None
        self.word: Checked | None = None
        self.latest: Checked | None = None

    @property
    def open_levels(self) -> range:
        start = self.win.level + 1 if self.win else self.levels.start
        return range(start, self.loss.level if self.loss else self.levels.stop)

    @property
    def settled_by_word(self) -> bool:
        return self.word is not None and self.word.level <= self.open_levels.start

    def add(self, found: Checked) -> None:
        if found.is_win:
            if self.win is None or found.level > self.win.level:
                self.win = self.latest = found
        elif isinstance(found.evidence, SolverWord):
            if self.word is None or found.level < self.word.level:
                self.word = self.latest = found
        elif self.loss is None or found.level < self.loss.level:
            self.loss = self.latest = found
        for loss in filter(None, (self.loss, self.word)):
            if self.win and self.win.level >= loss.level:
                raise InternalError(f"{self.win.engine} wins a game that {loss.engine} calls lost")

    def result(self) -> Result:
        """State what is known, and have the verifier confirm that the statement says no more."""
        ladder, win = self.ladder, self.win
        loss = self.word if self.settled_by_word and self.open_levels else self.loss
        stated = self._statement(loss)
        checked: dict[Claim, Score | None] = {
            ladder.claim(found.level): found.score for found in (win, self.loss) if found
        }
        verdict = verify_statement(stated, checked=checked)
        if verdict.rejected:
            raise InternalError(f"the verifier rejects the result: {verdict.reason}")
        return replace(
            stated, certified=verdict.valid, cross_checks=verdict.cross_checks, score=verdict.score
        )

    def _statement(self, loss: Checked | None) -> Result:
        ladder, win = self.ladder, self.win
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
            strategy=None if isinstance(won, Win | Loss | SolverWord) else won,
            win=won if isinstance(won, Win) else None,
            loss=lost if isinstance(lost, Loss | SolverWord) else None,
        )
