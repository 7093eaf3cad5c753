"""Lets the verifier's process check a cube as it ends. This makes no verdict: it saves a later check."""

import msgspec

from hatsolve.base.errors import InputError
from hatsolve.check.blob import Blob
from hatsolve.check.certificates.lrat import Cube, Lrat, OneCube
from hatsolve.check.certifying import check_certificate
from hatsolve.check.claim import Rejected
from hatsolve.check.cnf.formula import Clause
from hatsolve.check.reading.claims import claim_from_data


def flaw_in_cube(text: bytes, literals: Clause, proof: Blob) -> str | None:
    """`text` is the JSON of a claim and of the options of its formula."""
    claim, lrat = msgspec.json.decode(text)
    try:
        check_certificate(claim_from_data(claim), OneCube(msgspec.convert(lrat, Lrat), Cube(literals, proof)))
    except (Rejected, InputError) as flaw:
        return str(flaw)
    return None
