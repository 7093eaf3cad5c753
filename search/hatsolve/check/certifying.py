"""Checks a whole tree of certificates. A slow check is remembered, by its claim and a digest."""

import hashlib
import time

import msgspec

from hatsolve.check.blob import Blob
from hatsolve.check.certificate import Certificate, Node, walk
from hatsolve.check.claim import Claim, Unproved
from hatsolve.check.cnf.refuting import PLAIN_ONLY
from hatsolve.check.reading.claims import claim_to_data

REMEMBER_ABOVE_SECONDS = 0.02
_passed: set[bytes] = set()


def check_certificate(claim: Claim, certificate: Certificate) -> None:
    """Raise `Rejected` unless a win proves the claim, or a refutation disproves it."""
    gap = None
    for node in walk(claim, certificate):
        if type(node.certificate).check is Certificate.check or (_passed and _digest(node) in _passed):
            continue
        start = time.process_time()
        try:
            node.certificate.check(node.claim)
        except Unproved as unproved:  # The rest may still be wrong.
            gap = unproved
            continue
        if time.process_time() > start + REMEMBER_ABOVE_SECONDS:
            _passed.add(_digest(node))
    if gap:
        raise gap


def _digest(node: Node) -> bytes:
    def digest_of_blob(blob: Blob) -> list[str]:
        return [hashlib.sha256(chunk).hexdigest() for chunk in blob.packed_chunks()]

    claim = claim_to_data(node.claim)
    stored = msgspec.json.encode([claim, node.certificate, PLAIN_ONLY.get()], enc_hook=digest_of_blob)
    return hashlib.sha256(stored).digest()
