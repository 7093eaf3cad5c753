"""Cross-checks of a verified statement against the constructions and the known bounds.

docs/certificates.md says when each applies. They run on every answer, so each is a formula, never a search.
"""

from collections.abc import Callable, Iterator

from hatsolve.base.errors import CrossCheckError
from hatsolve.check.result import CrossCheck
from hatsolve.check.score import Score
from hatsolve.check.statement import Statement
from hatsolve.crosschecks.bounds import Outcome, against_averages, against_bounds
from hatsolve.crosschecks.constructions import against_constructions
from hatsolve.model.features import (
    CHANCE_GOALS,
    DEMANDS,
    SIGHT_AND_GUESSES,
    TABLE_RESTRICTIONS,
    Feature,
    refusal,
)


def cross_checks(statement: Statement, score: Score | None) -> tuple[CrossCheck, ...]:
    """Run every check that applies, and raise `CrossCheckError` if one fails."""
    checks = tuple(CrossCheck(*outcome) for outcome in _outcomes(statement, score))
    if failed := [f"{check.name} ({check.detail})" for check in checks if not check.ok]:
        raise CrossCheckError(f"a verified claim fails a cross-check: {'; '.join(failed)}")
    return checks


# Each family of checks with the features that it allows. All need every deal to occur.
_ANY_STRATEGY = SIGHT_AND_GUESSES | DEMANDS | CHANCE_GOALS | TABLE_RESTRICTIONS
FAMILIES: dict[Callable[[Statement, Score | None], Iterator[Outcome]], Feature] = {
    against_averages: _ANY_STRATEGY,
    against_bounds: _ANY_STRATEGY,
    against_constructions: SIGHT_AND_GUESSES
    | Feature.OTHER_DEMAND
    | Feature.MAJORITY_GOAL
    | Feature.EBERT_GOAL,
}


def _outcomes(statement: Statement, score: Score | None) -> Iterator[Outcome]:
    features = statement.ladder.claim(statement.ladder.easiest).features
    for family, allowed in FAMILIES.items():
        if not refusal(features, allowed):
            yield from family(statement, score)
