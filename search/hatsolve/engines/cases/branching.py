"""Branch and bound over which deals are won, one orbit at a time, writing the proof as it goes."""

import math
from collections import defaultdict

import msgspec
import numpy as np

from hatsolve import tuning
from hatsolve.check.blob import CHUNK_BYTES, Blob, pack
from hatsolve.check.certificates.cases import Branch, Cases, Cover, Step, bits, members
from hatsolve.check.claim import Claim
from hatsolve.check.relaxation import RELAXATION
from hatsolve.engines.cases.case_bounds import CliqueBound, LinearBound, Open
from hatsolve.engines.local.won_deals import strategy_for
from hatsolve.model.deals import all_deals
from hatsolve.model.game import Game
from hatsolve.model.strategy import Tables
from hatsolve.runtime.steps import Steps
from hatsolve.symmetry.generators import symmetries_to_break
from hatsolve.symmetry.stabilizers import Group


class _Proof:
    def __init__(self) -> None:
        self.blob, self.pending = Blob(), bytearray()

    def write(self, *steps: Step) -> None:
        self.pending += msgspec.json.Encoder().encode_lines(steps)
        while len(self.pending) >= CHUNK_BYTES:
            self.blob.append(pack(bytes(self.pending[:CHUNK_BYTES])))
            del self.pending[:CHUNK_BYTES]

    def close(self) -> Cases:
        self.blob.append(pack(bytes(self.pending)))
        return Cases(RELAXATION, self.blob)


def one_cover(game: Game) -> tuple[int, Cases]:
    """The fewest wins that a greedy cover by cliques rules out, with that cover."""
    block, proof = all_deals(game), _Proof()
    cliques, _ = CliqueBound(block).cover(bits(range(len(block))), len(block))
    proof.write(Cover(cliques))
    return len(cliques) + 1, proof.close()


def one_dual(game: Game) -> tuple[int, Cases]:
    """The fewest wins that one LP dual rules out, with that dual."""
    bound, proof = LinearBound(all_deals(game)), _Proof()
    wins = math.floor(bound.optimum(0, 0) + 1e-6) + 1
    while (dual := bound.dual(wins)) is None:
        wins += 1
    proof.write(*bound.cuts, dual)
    return wins, proof.close()


def branch_and_bound(claim: Claim, *, cliques: bool, seed: int) -> Steps[Tables | Cases | None]:
    block, wins, random = all_deals(claim.game), claim.wins or 0, np.random.default_rng(seed)
    bound, proof = CliqueBound(block) if cliques else LinearBound(block), _Proof()
    proof.write(*bound.cuts)
    cases = [(0, 0, Group.of(block, symmetries_to_break(claim), random))]
    while cases:
        won, lost, group = cases.pop()
        outcome = bound.examine(won, lost, wins)
        if bound.work > tuning.SLICE_SECONDS:
            yield bound.work
            bound.work = 0
            if proof.blob.packed_size > tuning.BRANCH_PROOF_BYTES:
                return None
        if not isinstance(outcome, Open):
            proof.write(outcome)
            continue
        if outcome.promising is not None:
            tables, sure = strategy_for(block, np.isin(np.arange(len(block)), members(outcome.promising)))
            if sure >= wins:
                return tables
        if not outcome.urgency:
            return None
        deal, orbit = _most_urgent(outcome.urgency, group)
        alone = orbit == 1 << deal
        proof.write(Branch(deal, bound.rare_fate, () if alone else group.witnesses(deal)))
        keeping = group if alone else group.stabilizer(deal, random)
        bound.work += 0 if alone else tuning.BRANCH_SECONDS_PER_STABILIZER
        if bound.rare_fate:
            cases += [(won, lost | orbit, group), (won | 1 << deal, lost, keeping)]
        else:
            cases += [(won | orbit, lost, group), (won, lost | 1 << deal, keeping)]
    return proof.close()


def _most_urgent(urgency: dict[int, float], group: Group) -> tuple[int, int]:
    """A deal from the orbit that is most urgent in all, and that orbit."""
    if not group.generators:
        deal = max(urgency, key=urgency.__getitem__)
        return deal, 1 << deal
    totals: dict[int, float] = defaultdict(float)
    for leader, amount in zip(group.leaders[list(urgency)].tolist(), urgency.values(), strict=True):
        totals[leader] += amount
    deal = max(totals, key=totals.__getitem__)
    return deal, bits(np.flatnonzero(group.leaders == deal).tolist())
