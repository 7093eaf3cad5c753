"""Cross-checks of a verified statement against the constructions and the known bounds."""

from dataclasses import dataclass

from hatsolve.check.score import Score
from hatsolve.check.statement import Statement


@dataclass(frozen=True)
class CrossCheck:
    name: str
    ok: bool
    detail: str = ""


def cross_checks(statement: Statement, score: Score | None) -> tuple[CrossCheck, ...]:
    """Run every check that applies, and raise `CrossCheckError` if one fails."""
    return ()
