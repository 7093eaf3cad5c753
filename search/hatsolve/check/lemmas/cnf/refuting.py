"""Checks that a proof refutes a formula, with the plain checker or its compiled twin."""

from hatsolve.check.blob import Blob
from hatsolve.check.certifying import PLAIN_ONLY
from hatsolve.check.claim import Unproved
from hatsolve.check.compiled import numba_works
from hatsolve.check.lemmas.cnf import lrat
from hatsolve.check.lemmas.cnf.formula import Formula

# Up to this packed size in all, the plain checker is done before the compiled one has loaded.
COMPILE_ABOVE_BYTES = 4_000_000
_bytes_so_far = 0


def check_proof(formula: Formula, proof: Blob | None) -> None:
    global _bytes_so_far
    if proof is None:
        raise Unproved(
            "this is an outline, with its LRAT proofs left out: `hatsolve replay` finds them again"
        )
    _bytes_so_far += proof.packed_size
    # The compiled checker keeps literals in 32 bits.
    compiles = _bytes_so_far > COMPILE_ABOVE_BYTES and formula.variables < 2**30
    if compiles and not PLAIN_ONLY.get() and numba_works():
        from hatsolve.check.lemmas.cnf import lrat_compiled

        lrat_compiled.check_refutation(formula.clauses, proof.whole_lines())
    else:
        lrat.check_refutation(formula.clauses, proof.whole_lines())
