"""A loss for anonymous players who only count, by a refutation of a formula on tallies."""

import itertools

from hatsolve.base import limits
from hatsolve.check.blob import Blob
from hatsolve.check.certificate import Kind, Refutation
from hatsolve.check.claim import Claim, require
from hatsolve.check.cnf.formula import Formula
from hatsolve.check.cnf.refuting import check_proof
from hatsolve.check.counted import COUNTED, counts_anonymously, tally_count
from hatsolve.check.tallies import changed, tallies
from hatsolve.model.features import CHANCE_GOALS


def require_tally_formula(claim: Claim) -> None:
    require(counts_anonymously(claim), "the formula on tallies is for anonymous players")
    players, colors = claim.game.players, claim.game.colors[0]
    limits.LITERALS.require(
        tally_count(players, colors) * (2 ** min(players, colors) + colors**2), "this formula"
    )


def tally_formula(claim: Claim) -> Formula:
    """Variable v·q + c + 1 says color c on tally v. What this emits is frozen."""
    require_tally_formula(claim)
    players, colors = claim.game.players, claim.game.colors[0]
    first = {view: index * colors + 1 for index, view in enumerate(tallies(players - 1, colors))}
    formula = Formula(len(first) * colors)
    for start in first.values():
        formula.add(range(start, start + colors))
        formula.at_most(1, range(start, start + colors))
    for tally in tallies(players, colors):
        # All who wear one color are right together. Where some colors fall short, another must be right.
        right = {color: first[changed(tally, color, -1)] + color for color in range(colors) if tally[color]}
        demand = claim.game.goal.demand_by_count(max(tally), players)
        for size in range(len(right) + 1):
            for some in itertools.combinations(right, size):
                short, others = demand - sum(tally[c] for c in some), [c for c in right if c not in some]
                if short > 0 and all(tally[color] >= short for color in others):
                    formula.add(right[color] for color in others)
    return formula.close()


class CountsLrat(Kind, Refutation, frozen=True, tag="counts-lrat"):
    """The CNF formula of one table of counts has an LRAT refutation."""

    allows = COUNTED & ~CHANCE_GOALS

    proof: Blob

    def check(self, claim: Claim) -> None:
        check_proof(tally_formula(claim), self.proof)
