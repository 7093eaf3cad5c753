"""What can be said of a result that may be only a file's word: it is checked first, if that is quick."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import msgspec

from hatsolve.base.deadline import Deadline
from hatsolve.base.errors import LimitError
from hatsolve.check.blob import Blob
from hatsolve.check.certificate import Certificate
from hatsolve.check.statement import Statement
from hatsolve.check.verifier import Verdict
from hatsolve.formats.exports.text import one_line
from hatsolve.report.answer import describe_verdict, only_claimed
from hatsolve.report.claim_text import claim_lines
from hatsolve.verifying import verify_in_time

QUICK_SECONDS = 10.0
# A check of this size is over before a worker process could start.
SMALL_PLAYS = 2**22
SMALL_KINDS = {"counting", "hall", "solver-word"}
LARGEST_PROOF_BYTES = 2**25
MOST_OUTLINED = 40


@dataclass(frozen=True)
class Assessment:
    """`verdict` is None if the check was not finished, and `obstacle` then says why."""

    statement: Statement
    verdict: Verdict | None
    obstacle: str = ""

    @property
    def proved(self) -> bool:
        return self.verdict is not None and self.verdict.valid

    def lines(self) -> list[str]:
        """The verdict, the game, and then the argument or, short of a proof, only its outline."""
        statement = self.statement
        if self.verdict is None:
            unchecked = f"Unchecked: {self.obstacle}; run `hatsolve verify`."
            lines = [unchecked, *claim_lines(statement), *only_claimed(statement)]
        else:
            lines = describe_verdict(statement, self.verdict).split("\n")
        return list(map(one_line, lines if self.proved else lines + self.outline()))

    def outline(self) -> list[str]:
        """The kinds of certificate in the evidence."""
        kinds = list(_outline((self.statement.win, self.statement.loss), 1))
        rest = [f"  ... ({len(kinds):,} in all)"] * (len(kinds) > MOST_OUTLINED)
        return ["The evidence that it offers:", *kinds[:MOST_OUTLINED], *rest] if kinds else []

    def summary(self) -> list[str]:
        """The verdict and the game."""
        return self.lines()[:2]


def assess(statement: Statement, deadline: Deadline | None = None) -> Assessment:
    """With no deadline, only a quick check is made."""
    parts = list(parts_within((statement.win, statement.loss)))
    if deadline is None and sum(p.packed_size for p in parts if isinstance(p, Blob)) > LARGEST_PROOF_BYTES:
        return Assessment(statement, None, "the proof is too long for a quick check")
    small = statement.game.players * statement.game.deal_space <= SMALL_PLAYS and not statement.restrictions
    try:
        if small and all(part.kind in SMALL_KINDS for part in parts if isinstance(part, Certificate)):
            return Assessment(statement, verify_in_time(statement, Deadline()))
        return _in_time(statement, deadline or Deadline.after(QUICK_SECONDS))
    except LimitError as error:
        return Assessment(statement, None, str(error))


def _in_time(statement: Statement, deadline: Deadline) -> Assessment:
    verdict = verify_in_time(statement, deadline)
    if deadline.passed and not verdict.valid and not verdict.rejected:
        return Assessment(statement, None, "the check takes too long to make here")
    return Assessment(statement, verdict)


def _children(node: Any) -> Iterator[Any]:
    values = msgspec.structs.astuple(node) if isinstance(node, msgspec.Struct) else node
    return (value for value in values if isinstance(value, msgspec.Struct | Blob | tuple))


def parts_within(node: Any) -> Iterator[Any]:
    for child in _children(node):
        yield child
        if not isinstance(child, Blob):
            yield from parts_within(child)


def _outline(node: Any, depth: int) -> Iterator[str]:
    for child in _children(node):
        if isinstance(child, Certificate):
            yield "  " * depth + child.kind
        if not isinstance(child, Blob):
            yield from _outline(child, depth + isinstance(child, Certificate))
