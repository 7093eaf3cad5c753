"""CaDiCaL on the verifier's own encoding, with an LRAT proof for a loss."""

from typing import Any

from hatsolve.check.blob import Blob
from hatsolve.check.certificates.lrat import Lrat
from hatsolve.check.claim import Claim
from hatsolve.check.cnf.encoding import ENCODED, ENCODING, encode, require_encodable
from hatsolve.engines.base import Context, Engine, Finds
from hatsolve.model.deals import first_choices
from hatsolve.model.strategy import Tables, tables_from_choices
from hatsolve.runtime.steps import Steps


def sat_search(claim: Claim, context: Context, **options: Any) -> Steps[Tables | Lrat]:
    """The options are those of `encode`, and are stored with a proof."""
    from hatsolve.solvers.cadical import run_cadical

    formula = encode(claim, **options)
    answer = yield from run_cadical(formula, context.seed)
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
