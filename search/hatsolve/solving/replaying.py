"""Finds the proofs that an outline leaves out."""

from collections.abc import Callable
from dataclasses import replace

import msgspec

from hatsolve.check.claim import Claim
from hatsolve.check.lemmas.lrat import Lrat
from hatsolve.check.verifier import Verdict
from hatsolve.engines.sat import Problem
from hatsolve.formats.outlines import is_outline, lacks_proofs, nodes_of_loss, with_proofs_changed
from hatsolve.model.strategy import Tables
from hatsolve.result import Result
from hatsolve.runtime.deadline import Deadline
from hatsolve.runtime.pool import wait_for_any
from hatsolve.solving.cubes import CubeQueue
from hatsolve.verifying import verify_in_time

REPLAY_SECONDS = 1200.0  # Of work on a missing proof before it is split into cubes,
REPLAY_CUBE_SECONDS = 30.0  # and on a cube of an outline before it is split again.


def replay(
    outline: Result, cubes: CubeQueue, deadline: Deadline, progress: Callable[[str], None]
) -> tuple[Result, Verdict]:
    """The full result and the verifier's verdict on it, or else the outline and why it is not proved."""
    verdict = verify_in_time(outline, deadline)
    if verdict.rejected or not is_outline(outline):
        return outline, verdict
    if deadline.passed:
        return outline, _stopped()
    problems = {
        id(loss): _problem(node.claim, loss)
        for node in nodes_of_loss(outline)
        if isinstance(loss := node.certificate, Lrat) and lacks_proofs(loss)
    }
    failure = _conquer({p.key: p for p in problems.values()}, cubes, deadline, progress)
    if failure is not None:
        return outline, failure

    def filled(loss: Lrat) -> Lrat:
        found = cubes.answers[problems[id(loss)].key] if id(loss) in problems else loss
        assert isinstance(found, Lrat)
        if not loss.cubes and len(found.cubes) == 1:
            return msgspec.structs.replace(loss, proof=found.cubes[0].proof)
        return found

    verdict = verify_in_time(full := with_proofs_changed(outline, filled), deadline)
    return replace(full, certified=verdict.valid, cross_checks=verdict.cross_checks), verdict


def _problem(claim: Claim, loss: Lrat) -> Problem:
    """The outline has led to a proof before, so its cubes are not split again unless they run very long."""
    if not loss.cubes:
        return replace(Problem.of(claim, loss), patience=REPLAY_SECONDS)
    problem = Problem.of(claim, loss.without_evidence, (cube.literals for cube in loss.cubes))
    return replace(problem, patience=REPLAY_CUBE_SECONDS)


def _conquer(
    problems: dict[str, Problem], cubes: CubeQueue, deadline: Deadline, progress: Callable[[str], None]
) -> Verdict | None:
    """None once every formula is refuted."""
    while not deadline.passed:
        cubes.collect()
        for answer in cubes.answers.values():
            if isinstance(answer, Tables):
                reason = "a formula that the outline calls refuted has a solution"
                return Verdict(valid=False, rejected=True, reason=reason)
            if isinstance(answer, str):
                return Verdict(valid=False, reason=f"the search for a proof stopped: {answer}")
        if cubes.answers.keys() == problems.keys():
            return None
        cubes.want(problems)
        cubes.start(cores := cubes.jobs.size(), most_cubes=cores)
        if cubes.has_news():
            progress(cubes.describe())
        wait_for_any(cubes.awaited, deadline.within(0.2))
    return _stopped()


def _stopped() -> Verdict:
    cause = "it was interrupted" if Deadline.cut_short else "time ran out"
    return Verdict(valid=False, reason=f"{cause} before all the proofs were found again")
