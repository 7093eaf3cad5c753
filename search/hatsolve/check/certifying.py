"""Checks a whole tree of certificates. A slow check is remembered, by its claim and a digest."""

import hashlib
import time
from contextvars import ContextVar

import msgspec

from hatsolve.check.blob import Blob
from hatsolve.check.certificate import Certificate, Node, Refutation, Win, walk
from hatsolve.check.claim import Claim, Unproved
from hatsolve.check.reading import claim_to_data

# Whether even long LRAT proofs go through the plain Python checker.
PLAIN_ONLY = ContextVar("plain_only", default=False)
REMEMBER_ABOVE_SECONDS = 0.02
_passed: set[bytes] = set()


def check_certificate(claim: Claim, certificate: Certificate) -> set[str]:
    """Raise `Rejected` unless a win proves the claim, or a refutation disproves it. Return the kinds used."""
    gap, kinds = None, set()
    for node in walk(claim, certificate):
        if isinstance(node.certificate, Win | Refutation):
            kinds.add(node.certificate.kind)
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
    return kinds


def _digest(node: Node) -> bytes:
    def digest_of_blob(blob: Blob) -> list[str]:
        return [hashlib.sha256(chunk).hexdigest() for chunk in blob.packed_chunks()]

    claim = claim_to_data(node.claim)
    stored = msgspec.json.encode([claim, node.certificate, PLAIN_ONLY.get()], enc_hook=digest_of_blob)
    return hashlib.sha256(stored).digest()
