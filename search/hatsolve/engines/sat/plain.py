"""CaDiCaL on the verifier's own encoding, with an LRAT proof for a loss."""

from contextlib import closing
from typing import Any

from hatsolve import tuning
from hatsolve.check.blob import Blob
from hatsolve.check.certificates.lrat import Lrat
from hatsolve.check.claim import Claim
from hatsolve.check.cnf.encoding import ENCODED, ENCODING, encode, require_encodable
from hatsolve.engines.base import Context, Engine, Finds, Search
from hatsolve.engines.sat.conquest import by_cubes, with_counts
from hatsolve.model.deals import first_choices
from hatsolve.model.strategy import Tables, tables_from_choices
from hatsolve.runtime.steps import Steps, first_of, within


def sat_search(claim: Claim, context: Context, **options: Any) -> Search:
    """The options are those of `encode`, and are stored with a proof.

    Once it runs long, cube and conquer joins in, unless the user has asked for this one search.
    """
    search = _one_search(claim, context.seed, options)
    if context.alone or not context.has_cubes:
        return (yield from search)
    with closing(search):
        if (evidence := (yield from within(search, tuning.CUBES_AFTER_SECONDS))) is not None:
            return evidence
        cubes = by_cubes(claim, with_counts(claim, Lrat(ENCODING, None, **options)))
        # One search keeps all that it learns, and so often beats the cubes. But its proof only grows.
        rivals: list[Search] = [within(search, tuning.CUBES_ALONE_AFTER_SECONDS, close=True), cubes]
        return (yield from first_of((rival, 1) for rival in rivals))


def _one_search(claim: Claim, seed: int, options: dict[str, Any]) -> Steps[Tables | Lrat]:
    from hatsolve.solvers.cadical import run_cadical

    answer = yield from run_cadical(encode(claim, **options), seed)
    if isinstance(answer, Blob):
        return Lrat(ENCODING, answer, **options)
    return tables_from_choices(claim.game, answer[: first_choices(claim.game)[-1]])


SAT = Engine(
    name="sat",
    about="tables or an LRAT proof, by CaDiCaL",
    finds=Finds.BOTH,
    allows=ENCODED,
    search=sat_search,
    require=require_encodable,
)
