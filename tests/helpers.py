"""Runs one engine, or the verifier, in the test's own process."""

import math
from dataclasses import replace
from itertools import islice

from hatsolve.base.deadline import Deadline
from hatsolve.check.certificate import Certificate, Refutation, SolverWord
from hatsolve.check.certifying import check_certificate
from hatsolve.check.strategies import check_strategy
from hatsolve.portfolio.schedule import SCHEDULE
from hatsolve.portfolio.tasks import nested_context


def engine_named(name, claim):
    return [s.engine for s in SCHEDULE if s.engine.name == name and s.engine.applies(claim)][-1]


def run(engine, claim, work=math.inf):
    """The engine's evidence for or against the claim, within so much work."""
    context = nested_context(engine, 0, Deadline(), alone=True)
    search = engine.search(claim, context)
    try:
        while work > 0:
            work -= next(search)
    except StopIteration as end:
        return end.value
    search.close()
    return None


def climb(engine, ladder, pauses=200):
    """What an engine hands in for a whole ladder, as pairs of a level and evidence."""
    context = replace(nested_context(engine, 0, Deadline(), alone=True), ladder=ladder)
    for _ in islice(engine.search(ladder.claim(ladder.easiest), context), pauses):
        while context.handed_in:
            yield context.handed_in.pop()


def check(claim, evidence):
    """Raise `Rejected` unless the evidence settles the claim. Return whether it is a win."""
    if isinstance(evidence, Certificate):
        check_certificate(claim, evidence)
    elif not isinstance(evidence, SolverWord):
        check_strategy(claim, evidence)
    return not isinstance(evidence, Refutation | SolverWord)
