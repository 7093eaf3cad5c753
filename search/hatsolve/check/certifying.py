"""Checks a whole tree of certificates. A slow check is remembered, by its claim and a digest."""

import hashlib
import time
from dataclasses import fields

import msgspec

from hatsolve.check.blob import Blob
from hatsolve.check.certificate import Certificate, Node, walk
from hatsolve.check.claim import Claim
from hatsolve.check.cnf.refuting import PLAIN_ONLY
from hatsolve.check.reading.games import game_to_data, restrictions_to_data

REMEMBER_ABOVE_SECONDS = 0.02
_passed: set[bytes] = set()


def check_certificate(claim: Claim, certificate: Certificate) -> None:
    """Raise `Rejected` unless a win proves the claim, or a refutation disproves it."""
    for node in walk(claim, certificate):
        if type(node.certificate).check is Certificate.check or (_passed and _digest(node) in _passed):
            continue
        start = time.process_time()
        node.certificate.check(node.claim)
        if time.process_time() > start + REMEMBER_ABOVE_SECONDS:
            _passed.add(_digest(node))


def _digest(node: Node) -> bytes:
    def digest_of_blob(blob: Blob) -> list[str]:
        return [hashlib.sha256(chunk).hexdigest() for chunk in blob.packed_chunks()]

    claim = {part.name: getattr(node.claim, part.name) for part in fields(node.claim)} | {
        "game": game_to_data(node.claim.game),
        "restrictions": restrictions_to_data(node.claim.restrictions),
        "wins": None if node.claim.wins is None else hex(node.claim.wins),
    }
    stored = msgspec.json.encode([claim, node.certificate, PLAIN_ONLY.get()], enc_hook=digest_of_blob)
    return hashlib.sha256(stored).digest()
