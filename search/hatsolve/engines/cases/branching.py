"""Branch and bound over deals or choices, one orbit at a time, writing the proof as it goes."""

from collections import defaultdict
from collections.abc import Iterator

import msgspec
import numpy as np

from hatsolve import tuning
from hatsolve.check.blob import CHUNK_BYTES, Blob, pack
from hatsolve.check.certificates.cases import Branch, Cases, Cover, Step, bits
from hatsolve.check.claim import Claim
from hatsolve.check.relaxation import RELAXATION
from hatsolve.engines.cases.case_bounds import CliqueBound, LinearBound, Open
from hatsolve.model.deals import all_deals
from hatsolve.model.game import Game
from hatsolve.model.strategy import Tables
from hatsolve.model.symmetry import Symmetry, flaw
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

    def close(self, rows_name: str) -> Cases:
        self.blob.append(pack(bytes(self.pending)))
        return Cases(rows_name, self.blob)


def one_cover(game: Game) -> tuple[int, Cases]:
    """The fewest wins that a greedy cover by cliques rules out, with that cover."""
    block, proof = all_deals(game), _Proof()
    cliques, _ = CliqueBound(block).cover(bits(range(len(block))), len(block))
    proof.write(Cover(cliques))
    return len(cliques) + 1, proof.close(RELAXATION)


def one_dual(game: Game) -> tuple[int, Cases]:
    """The fewest wins that one LP dual rules out, with that dual."""
    bound, proof = LinearBound(all_deals(game)), _Proof()
    bound.optimum(0, 0)
    wins, dual = min(bound.duals(), key=lambda found: found[0])
    proof.write(*bound.cuts, dual)
    return wins, proof.close(bound.rows_name)


def branch_and_bound(claim: Claim, *, cliques: bool, seed: int) -> Steps[Tables | Cases | None]:
    block, wins, random = all_deals(claim.game), claim.wins or 0, np.random.default_rng(seed)
    bound, proof = CliqueBound(block) if cliques else LinearBound(block), _Proof()
    proof.write(*bound.cuts)
    symmetries = (*symmetries_to_break(claim), *_answer_swaps(claim.game))
    cases = [(0, 0, Group.of(block, symmetries, random, choices=bound.on_choices))]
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
        if outcome.tables:
            return outcome.tables
        if not outcome.urgency:
            return None
        deal, orbit = _most_urgent(outcome.urgency, group)
        alone = orbit == 1 << deal
        proof.write(Branch(deal, outcome.rare_fate, () if alone else group.witnesses(deal)))
        keeping = group if alone else group.stabilizer(deal, random)
        bound.work += 0 if alone else tuning.BRANCH_SECONDS_PER_STABILIZER
        if outcome.rare_fate:
            cases += [(won, lost | orbit, group), (won | 1 << deal, lost, keeping)]
        else:
            cases += [(won | orbit, lost, group), (won, lost | 1 << deal, keeping)]
    return proof.close(bound.rows_name)


def _answer_swaps(game: Game) -> Iterator[Symmetry]:
    """Relabelings of one player's colors, or else of everyone's, under which two answers trade places."""
    answers, players = game.answers or (), tuple(range(game.players))
    marks = [tuple(color in answer for answer in answers) for color in range(max(game.colors))]
    for first in range(len(answers) - 1):
        swapped = [(*m[:first], m[first + 1], m[first], *m[first + 2 :]) for m in marks]
        for wearers in (*((player,) for player in players), players):
            rows = []
            for player, colors in enumerate(game.colors):
                sources = sorted(range(colors), key=(swapped if player in wearers else marks).__getitem__)
                image = dict(zip(sources, sorted(range(colors), key=marks.__getitem__), strict=True))
                rows.append(tuple(image[color] for color in range(colors)))
            if flaw(game, symmetry := Symmetry(players, tuple(rows))) is None:
                yield symmetry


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
