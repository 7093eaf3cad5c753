"""The plain LRAT checker: short enough to audit, and the reference for its compiled twin."""

from collections.abc import Iterable

from hatsolve.check.claim import Rejected
from hatsolve.check.lemmas.cnf.formula import Clause


def check_refutation(clauses: Iterable[Clause], text: Iterable[bytes]) -> None:
    """Check a text proof, given in pieces of whole lines, that derives the empty clause by RUP steps."""
    live = {number: frozenset(clause) for number, clause in enumerate(clauses, start=1)}
    for piece in text:
        for line in piece.splitlines():
            try:
                if _step(live, line.split()):
                    return
            except (KeyError, ValueError, IndexError):
                shown = line[:20].decode("ascii", "replace").partition(" ")[0]
                raise Rejected(f"step {shown} of the LRAT proof does not follow from its hints") from None
    raise Rejected("the LRAT proof ends before it derives the empty clause")


def _step(live: dict[int, frozenset[int]], words: list[bytes]) -> bool:
    """Apply one line, and say whether it derived the empty clause. A bad line raises."""
    if not words:
        return False
    if words[1] == b"d":
        for number in map(int, words[2:]):
            live.pop(number, None)
        return False
    number, *rest = map(int, words)
    end = rest.index(0)
    clause = frozenset(rest[:end])
    false = set(clause)
    for hint in rest[end + 1 : rest.index(0, end + 1)]:
        not_false = live[hint] - false
        if not not_false:
            live[number] = clause
            return not clause
        (forced,) = not_false
        false.add(-forced)
    raise ValueError("no conflict")
