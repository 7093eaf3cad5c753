"""Decides whether a statement's evidence proves all that it asserts."""

from collections.abc import Mapping
from dataclasses import dataclass
from fractions import Fraction

from hatsolve.check.certificates import SolverWord
from hatsolve.check.claim import Claim, Rejected, Unproved, require
from hatsolve.check.evidence import check_loss, check_score, check_win, score
from hatsolve.check.ladder import Question, Value
from hatsolve.check.score import Score
from hatsolve.check.statement import Statement, Status
from hatsolve.crosschecks.running import CrossCheck, cross_checks
from hatsolve.model.restrictions import require_applicable


@dataclass(frozen=True)
class Verdict:
    """`valid` if all is proved, `rejected` if the evidence is wrong, and neither if some is missing."""

    valid: bool
    rejected: bool = False
    reason: str = ""
    value: Value | None = None
    score: Score | None = None
    cross_checks: tuple[CrossCheck, ...] = ()

    @property
    def certified(self) -> bool:
        return self.valid

    def __bool__(self) -> bool:
        return self.valid


def verify_statement(
    statement: Statement, *, plain: bool = False, checked: Mapping[Claim, Score | None] | None = None
) -> Verdict:
    """`checked` is for the portfolio: claims whose evidence here has just passed the checkers."""
    checked = checked or {}
    require_applicable(statement.game, statement.restrictions)
    scored = None
    try:
        won = _claim_won(statement)
        if won and statement.strategy is not None:
            scored = checked.get(won) or score(won, statement.strategy)
            check_score(won, statement.strategy, scored)
        if won and statement.win is not None and won not in checked:
            check_win(won, statement.win)
        value = _value(statement, scored)
        if refuted := statement.refuted:
            if statement.loss is None:
                raise Rejected("there is no evidence that a better strategy is impossible")
            if isinstance(statement.loss, SolverWord):
                reason = f"the loss rests on the word of {statement.loss.solver}, which gives no proof"
                return Verdict(valid=False, reason=reason, score=scored)
            if refuted not in checked:
                check_loss(refuted, statement.loss, plain=plain)
    except Rejected as rejection:
        return Verdict(
            valid=False, rejected=not isinstance(rejection, Unproved), reason=str(rejection), score=scored
        )
    if not refuted and statement.strategy is None and statement.win is None:
        return Verdict(valid=False, reason="the result is undecided, and claims nothing")
    return Verdict(valid=True, value=value, score=scored, cross_checks=cross_checks(statement, scored))


def _claim_won(statement: Statement) -> Claim | None:
    """Check that the status and the numbers agree, and return the claim that is said to be true."""
    ladder, status = statement.ladder, statement.status
    has_evidence = statement.strategy is not None or statement.win is not None
    if statement.question is Question.DECIDE:
        require(status is not Status.OPTIMAL, "a question of winning or losing has no optimum")
        require(statement.lower is statement.upper is None, "a question of winning or losing has no bounds")
        require(has_evidence or status is not Status.WIN, "a win is claimed, but there is no strategy")
        require(not has_evidence or status is Status.WIN, f"the status is {status}, but there is a strategy")
        return ladder.claim(0) if status is Status.WIN else None
    bounds = (statement.value, statement.lower, statement.upper)
    if status is Status.LOSS:
        require(bounds == (None,) * 3 and not has_evidence, "a loss has no value, bounds or strategy")
        return None
    require(status is not Status.WIN, "an optimum is `optimal` or `unknown`, not a `win`")
    if status is Status.OPTIMAL:
        require(None not in bounds and len(set(bounds)) == 1, "an optimal value must equal both its bounds")
    else:
        require(statement.value is None, "an undecided result has no value")
    if statement.reached is None:
        require(not has_evidence, "there is a strategy, but no bound that it proves")
        return None
    level = ladder.level(statement.reached)
    require(statement.limit is None or level <= ladder.level(statement.limit), "the bounds cross")
    won = ladder.claim(level)
    same_game = (won.game.colors, won.game.goal) == (statement.game.colors, statement.game.goal)
    require(same_game, f"the stored game is not the one for the value {statement.reached}")
    require(has_evidence or level <= ladder.free_level, f"no strategy reaches {statement.reached}")
    return won


def _value(statement: Statement, scored: Score | None) -> Value | None:
    if statement.question is not Question.DECIDE:
        return statement.value
    chance = None
    if scored and not statement.game.is_guarantee:
        chance = Fraction(scored.deals - scored.deals_lost, scored.deals)
    require(statement.value in (None, chance), f"nothing shows the value {statement.value}")
    return chance
