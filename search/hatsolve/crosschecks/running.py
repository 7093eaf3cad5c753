"""Cross-checks of a verified statement against the constructions and the known bounds.

docs/cross-checks.md says when each applies. They run on every answer, so each is a formula, never a search.
"""

from collections.abc import Iterator
from dataclasses import dataclass

from hatsolve.base.errors import CrossCheckError
from hatsolve.check.score import Score
from hatsolve.check.statement import Statement
from hatsolve.crosschecks.bounds import against_averages, against_bounds
from hatsolve.crosschecks.constructions import against_constructions


@dataclass(frozen=True)
class CrossCheck:
    name: str
    ok: bool
    detail: str = ""


def cross_checks(statement: Statement, score: Score | None) -> tuple[CrossCheck, ...]:
    """Run every check that applies, and raise `CrossCheckError` if one fails."""
    checks = tuple(CrossCheck(*outcome) for outcome in _outcomes(statement, score))
    if failed := [f"{check.name} ({check.detail})" for check in checks if not check.ok]:
        raise CrossCheckError(f"a verified claim fails a cross-check: {'; '.join(failed)}")
    return checks


def _outcomes(statement: Statement, score: Score | None) -> Iterator[tuple[str, bool, str]]:
    if statement.game.deals != "all":
        return
    if score is not None:
        yield from against_averages(statement, score)
    yield from against_bounds(statement, score)
    yield from against_constructions(statement)
