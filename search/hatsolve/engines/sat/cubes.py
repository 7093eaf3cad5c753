"""Cube and conquer from the start, with all the clauses that the other SAT engines may add."""

from hatsolve import tuning
from hatsolve.check.certificates.lrat import Lrat
from hatsolve.check.claim import Claim
from hatsolve.check.cnf.encoding import ENCODING, require_encodable
from hatsolve.check.shearer import is_tight
from hatsolve.engines.base import Context, Engine, Finds, Search
from hatsolve.engines.sat.conquest import by_cubes, with_counts
from hatsolve.engines.sat.symmetric import SYMMETRY, breaking_symmetry


def _search(claim: Claim, context: Context) -> Search:
    options = breaking_symmetry(claim) if claim.features in SYMMETRY.allows else {}
    tight = claim.game.players <= tuning.POLYNOMIAL_QUICK_PLAYERS and is_tight(claim)
    base = with_counts(claim, Lrat(ENCODING, None, tight=tight, **options))
    return by_cubes(claim, base)


CUBES = Engine(
    name="cubes",
    about="as symmetry, split into cubes for all the workers",
    finds=Finds.BOTH,
    allows=Lrat.allows,
    search=_search,
    require=require_encodable,
)
