"""Verification under a time limit."""

from functools import partial

from hatsolve.base.deadline import Deadline
from hatsolve.check.statement import Statement
from hatsolve.check.verifier import Verdict, verify_statement
from hatsolve.runtime.timed import in_time


def verify_in_time(statement: Statement, deadline: Deadline, *, plain: bool = False) -> Verdict:
    verdict = in_time(deadline, partial(verify_statement, plain=plain), statement)
    if verdict is not None:
        return verdict
    reason = "time ran out before the check was done" if deadline.passed else "the check stopped"
    return Verdict(valid=False, reason=reason)
