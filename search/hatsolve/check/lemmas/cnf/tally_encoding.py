"""The CNF formula for anonymous players who only count: one variable for each tally in view and color."""

import itertools

from hatsolve.check.claim import Claim, require
from hatsolve.check.lemmas.cnf.formula import Formula
from hatsolve.check.lemmas.tallies import COUNTED, changed, counts_anonymously, tallies, tally_count
from hatsolve.model import limits
from hatsolve.model.features import CHANCE_GOALS

TALLY_ENCODING = "tallies/1"
TALLY_ENCODED = COUNTED & ~CHANCE_GOALS


def require_tally_formula(claim: Claim) -> None:
    claim.admit(f"the encoding {TALLY_ENCODING}", TALLY_ENCODED)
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
