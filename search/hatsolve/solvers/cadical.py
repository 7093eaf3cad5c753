"""CaDiCaL with an LRAT proof. The tracing calls are private to python-sat, so they stay in this file."""

import math
import os
import tempfile
from collections.abc import Iterator, Sequence
from typing import IO, cast

import numpy as np
import pysolvers
from pysat.solvers import Cadical195

from hatsolve.check.blob import Blob
from hatsolve.check.lemmas.cnf.formula import Clause, Formula
from hatsolve.model.deals import Bools
from hatsolve.runtime import worker
from hatsolve.runtime.steps import Steps
from hatsolve.solvers.trimming import busiest_variables, lack_of_room, trim

SEEDS_PER_PINNED_PHASES = 6  # One seed in so many pins random phases.
LISTING_CONFLICTS_PER_PAUSE = 2000  # When all models are listed.


def run_cadical(formula: Formula, seed: int) -> Steps[Bools | Blob]:
    """Return the values of variables 1, 2, ..., or a refutation."""
    return cast(Bools | Blob, (yield from try_cadical(formula, seed, math.inf)))


def try_cadical(formula: Formula, seed: int, budget: float) -> Steps[Bools | Blob | list[int]]:
    """As `run_cadical`. Past the budget, return the variables, those in most learned clauses first."""
    with tempfile.TemporaryFile("w+b") as log, Cadical195() as solver:
        solver.configure({"lrat": 1, "binary": 0, "seed": seed % 2**30})
        if seed:
            solver.configure({"shuffle": 1, "shufflerandom": 1})
        stream = pysolvers.cadical195_tracepr(solver.cadical, log)
        worker.leaks += 1
        try:
            solver.append_formula(formula.clauses)
            # CaDiCaL keeps these phases for the whole search, which helps a few games and cripples most.
            if seed % SEEDS_PER_PINNED_PHASES == SEEDS_PER_PINNED_PHASES - 1:
                signs = np.random.default_rng(seed).choice([-1, 1], formula.variables)
                solver.set_phases((signs * np.arange(1, formula.variables + 1)).tolist())
            satisfiable = yield from _search(solver, log, len(formula.clauses), budget)
        finally:
            pysolvers.flushpr(stream)
        if satisfiable is None:
            return busiest_variables(log, formula.variables)
        if not satisfiable:
            return trim(log, len(formula.clauses))
        values = np.zeros(formula.variables, dtype=bool)
        values[[literal - 1 for literal in solver.get_model() if literal > 0]] = True
        return values


def branches(formula: Formula, candidates: Sequence[int], depth: int) -> list[Clause]:
    """The leaves of a tree that splits on the first candidates that propagation leaves open both ways."""
    with Cadical195(bootstrap_with=formula.clauses) as solver:

        def leaves(cube: Clause) -> list[Clause]:
            for variable in candidates if len(cube) < depth else ():
                if all(solver.propagate([*cube, literal])[0] for literal in (variable, -variable)):
                    return leaves((*cube, variable)) + leaves((*cube, -variable))
            return [cube]

        return leaves(())


def _solve(solver: Cadical195, conflicts: int) -> bool | None:
    """As `solve_limited`, which would take over Ctrl-C and turn it into an error of its own."""
    solver.conf_budget(conflicts)
    status: bool | None = {1: True, -1: False}.get(pysolvers.cadical195_solve_lim(solver.cadical, [], 0))
    solver.status = status
    return status


def _search(solver: Cadical195, log: IO[bytes], clauses: int, budget: float) -> Steps[bool | None]:
    conflicts, spent = 500, 0.0
    yield clauses * 5e-6
    while spent < budget:
        if (satisfiable := _solve(solver, conflicts)) is not None:
            return satisfiable
        if reason := lack_of_room(os.fstat(log.fileno()).st_size):
            raise worker.WorkerFailed(reason)
        counts = solver.accum_stats()
        work = counts["conflicts"] * 4e-5 + counts["propagations"] * 2e-7 - spent
        spent += work
        yield work
        # Each pause costs the solver its trail and its phase, so they grow rarer.
        conflicts = max(100, min(4 * conflicts, int(conflicts * max(0.1, spent / 8) / max(work, 1e-6))))
    return None


def all_models(formula: Formula, used: Bools) -> Iterator[Bools | None]:
    """Each set of true variables among the first ones that are `used`, and None at each pause."""
    with Cadical195(bootstrap_with=formula.clauses) as solver:
        while True:
            if (satisfiable := _solve(solver, LISTING_CONFLICTS_PER_PAUSE)) is False:
                return
            made = used & (np.array(solver.get_model()[: len(used)]) > 0) if satisfiable else None
            if made is not None:
                solver.add_clause((-1 - np.flatnonzero(made)).tolist())
            yield made
