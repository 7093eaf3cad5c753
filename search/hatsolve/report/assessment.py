"""A result from a file is never believed: before it is shown, it is checked, if that is quick."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import msgspec

from hatsolve.check.blob import Blob
from hatsolve.check.certificate import Certificate
from hatsolve.check.statement import Statement
from hatsolve.check.verifier import Verdict
from hatsolve.model.errors import LimitError
from hatsolve.report.answer import after_verdict, verdict_sentence
from hatsolve.report.claims import game_of_claim
from hatsolve.runtime.deadline import Deadline
from hatsolve.verifying import verify_in_time
from hatsolve.writing.document import Block, Code, Items, Line, Phrase, Text, cut_short

QUICK_SECONDS = 10.0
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

    @property
    def sentence(self) -> Text:
        if self.verdict is None:
            return Phrase(f"Unchecked: {self.obstacle}; run ", Code("hatsolve verify"), ".")
        return verdict_sentence(self.statement, self.verdict)

    def summary(self) -> list[Text]:
        return [self.sentence, f"Game: {game_of_claim(self.statement)}."]

    def details(self) -> Iterator[Block]:
        """What follows the verdict: the claim, and its argument or, short of a proof, only the outline."""
        yield from after_verdict(self.statement, self.verdict)
        if not self.proved:
            yield from self.outline()

    def outline(self) -> Iterator[Block]:
        """The kinds of certificate in the evidence."""
        parts = parts_within((self.statement.win, self.statement.loss))
        if lines := [Line(depth, part.kind) for depth, part in parts if isinstance(part, Certificate)]:
            yield "The evidence that it offers:"
            yield Items(cut_short(lines, MOST_OUTLINED, f"... ({len(lines):,} in all)"))


def assess(statement: Statement, deadline: Deadline | None = None) -> Assessment:
    """With no deadline, only a quick check is made."""
    if deadline is None:
        parts = parts_within((statement.win, statement.loss))
        if sum(part.packed_size for _, part in parts if isinstance(part, Blob)) > LARGEST_PROOF_BYTES:
            return Assessment(statement, None, "the proof is too long for a quick check")
        deadline = Deadline.after(QUICK_SECONDS)
    try:
        verdict = verify_in_time(statement, deadline)
    except LimitError as error:
        return Assessment(statement, None, str(error))
    if deadline.passed and not verdict.valid and not verdict.rejected:
        return Assessment(statement, None, "the check takes too long to make here")
    return Assessment(statement, verdict)


def parts_within(evidence: Any, depth: int = 0) -> Iterator[tuple[int, Certificate | Blob]]:
    """Each certificate and proof, with the number of certificates around it.

    Unlike `walk`, this only reads the fields, so it also works on evidence that the verifier rejects.
    """
    if isinstance(evidence, Certificate | Blob):
        yield depth, evidence
        depth += 1
    if isinstance(evidence, msgspec.Struct):
        evidence = msgspec.structs.astuple(evidence)
    if isinstance(evidence, tuple):
        for field in evidence:
            if isinstance(field, msgspec.Struct | Blob | tuple):
                yield from parts_within(field, depth)
