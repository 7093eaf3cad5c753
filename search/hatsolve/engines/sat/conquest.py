"""The cubes of one formula: what is known of them, and one attempt on one of them."""

import hashlib
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

import msgspec
from msgspec.structs import replace

from hatsolve import tuning
from hatsolve.check.blob import Blob
from hatsolve.check.certificates.lrat import Lrat
from hatsolve.check.claim import Claim
from hatsolve.check.cnf.counts import COUNTED, Counters, can_order, keeps_order
from hatsolve.check.cnf.formula import Clause
from hatsolve.check.reading.claims import claim_to_data
from hatsolve.model.deals import first_choices
from hatsolve.model.strategy import Tables, tables_from_choices
from hatsolve.runtime.steps import Need, Steps
from hatsolve.runtime.worker import WorkerFailed

# A strategy, a refutation, or the smaller cubes of one that ran long.
Attempt = Tables | Blob | list[Clause]


@dataclass(frozen=True)
class Problem:
    """A formula to be settled, and the cubes to start from."""

    claim: Claim
    base: Lrat
    variables: int
    cubes: tuple[Clause, ...] = ((),)
    patience: float | None = None  # The work on one of those before it is split, if not the usual.

    @classmethod
    def of(cls, claim: Claim, base: Lrat, cubes: Iterable[Clause] = ((),)) -> "Problem":
        return cls(claim, base, base.build(claim)[0].variables, tuple(cubes))

    @cached_property
    def text(self) -> bytes:
        return msgspec.json.encode([claim_to_data(self.claim), self.base])

    @cached_property
    def key(self) -> str:
        """This names a folder of a checkpoint, so the text that it digests is frozen."""
        counts = {"counted": self.base.counted, "ordered": self.base.ordered}
        named = {"lrat": replace(self.base, counted=(), ordered=())} | {k: v for k, v in counts.items() if v}
        return hashlib.sha256(msgspec.json.encode([claim_to_data(self.claim), named])).hexdigest()[:20]


def with_counts(claim: Claim, lrat: Lrat) -> Lrat:
    """Counts pay with proper colorings, which leave few symmetries for the lex-leader clauses to break."""
    game = claim.game
    small = tuple(p for p in range(game.players) if game.view_count(p) <= tuning.COUNTED_VIEWS)
    if game.deals != "proper" or claim.features not in COUNTED or not small:
        return lrat
    ordered = small[:1] if can_order(game, small[:1]) else ()
    kept = tuple(symmetry for symmetry in lrat.symmetries if keeps_order(symmetry, ordered))
    return replace(lrat, symmetries=kept, counted=small, ordered=ordered)


def attempt_cube(problem: Problem, cube: Clause, seed: int, budget: float) -> Steps[Attempt]:
    from hatsolve.solvers.cadical import branches, try_cadical

    formula, counters = problem.base.build(problem.claim, cube)
    while isinstance(answer := (yield from try_cadical(formula, seed, budget)), list):
        if (parts := branches(formula, _counts_first(answer, counters), tuning.CUBE_DEPTH)) != [()]:
            return [cube + part for part in parts]
        budget *= 2
    if isinstance(answer, Blob):
        return answer
    return tables_from_choices(problem.claim.game, answer[: first_choices(problem.claim.game)[-1]])


def _counts_first(ranked: list[int], counters: Counters) -> list[int]:
    """How often each player names the last color, which is the rarest where the colors are sorted."""
    rarest = {variable for colors in counters.values() for variable in colors[-1]}
    return sorted(ranked, key=lambda variable: variable not in rarest)


def by_cubes(claim: Claim, base: Lrat) -> Steps[Tables | Lrat]:
    """Have the race settle a formula by cube and conquer, on all its workers."""
    answer: Tables | Lrat | str = yield from Need(Problem.of(claim, base)).wait()
    if isinstance(answer, str):  # It says why the formula was given up.
        raise WorkerFailed(answer)
    return answer
