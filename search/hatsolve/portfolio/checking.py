"""Verification under a time limit."""

import math
from collections.abc import Iterator

from hatsolve.check.statement import Statement
from hatsolve.check.verifier import Verdict, verify_statement
from hatsolve.deadline import Deadline
from hatsolve.portfolio.pool import Pool, WorkerFailed


def verify_in_time(statement: Statement, deadline: Deadline, *, plain: bool = False) -> Verdict:
    if math.isinf(deadline.at):
        return verify_statement(statement, plain=plain)
    late = Verdict(valid=False, reason="time ran out before the check was done")
    with Pool(1) as pool:
        try:
            return next(pool.stream(deadline, _verdicts, statement, plain), late)
        except WorkerFailed as failure:
            return Verdict(valid=False, reason=f"the check stopped: {failure}")


def _verdicts(statement: Statement, plain: bool) -> Iterator[Verdict]:
    yield verify_statement(statement, plain=plain)
