"""The wording of cube and conquer."""

from hatsolve.check.certificates.cubes import Cubes, OneCube
from hatsolve.check.claim import Claim
from hatsolve.report.arguments.wording import sentence, who


@sentence.register
def _(loss: Cubes, claim: Claim) -> str:
    base, proofs = loss.base, [cube.proof for cube in loss.cubes if cube.proof]
    extras = ["tightness clauses (no two neighbors are right together)"] * base.lrat.tight
    extras += [f"lex-leader clauses for {len(base.lrat.symmetries)} symmetries"] * bool(base.lrat.symmetries)
    if base.ordered:
        extras += [f"the colors of {who(claim.game, base.ordered)} sorted by how often they are named"]
    added = f", with {' and '.join(extras)}," if extras else ""
    size = f"{sum(proof.packed_size for proof in proofs):,} bytes, packed"
    cases = f"is split into {len(loss.cubes):,} cubes, each with" if len(loss.cubes) > 1 else "has"
    return (
        f"The CNF formula{added} {cases} an LRAT "
        f"refutation ({size if len(proofs) == len(loss.cubes) else 'left out of this outline'})."
    )


@sentence.register
def _(loss: OneCube, claim: Claim) -> str:
    return ""
