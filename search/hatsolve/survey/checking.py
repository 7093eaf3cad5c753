"""Checks the evidence of a census, where one long proof may serve many graphs."""

import hashlib
from collections.abc import Iterator

import msgspec

from hatsolve.base import limits
from hatsolve.check.blob import Blob
from hatsolve.check.certificates import Components, Descent, Leaves, Loss, Lrat, Split, Win
from hatsolve.check.claim import Claim
from hatsolve.check.evidence import check_loss, loss_steps
from hatsolve.model.strategy import Tables


class LossChecker:
    """Checks every lemma each time, but an LRAT proof only once for the same claim and the same bytes."""

    def __init__(self) -> None:
        self._passed: set[tuple[Claim, bytes]] = set()

    def check(self, claim: Claim, loss: Loss) -> None:
        """Raise `Rejected` unless the loss refutes the claim."""
        for leaf_claim, leaf in _leaves(claim, loss):
            if not isinstance(leaf, Lrat):
                check_loss(leaf_claim, leaf)
            elif (key := (leaf_claim, _digest(leaf))) not in self._passed:
                check_loss(leaf_claim, leaf)
                self._passed.add(key)

    def note_checked(self, claim: Claim, loss: Loss) -> None:
        """Record a loss that a worker on this machine has just checked."""
        self._passed.update((c, _digest(leaf)) for c, leaf in _leaves(claim, loss) if isinstance(leaf, Lrat))


def _leaves(claim: Claim, loss: Loss, depth: int = 0) -> Iterator[tuple[Claim, Loss]]:
    """Check the conditions of the lemmas, and give the evidence that they rest on."""
    limits.NESTING.require(depth, "this certificate")
    if isinstance(loss, Descent | Leaves | Components | Split):
        for step in loss_steps(claim, loss):
            yield from _leaves(*step, depth + 1)
    else:
        yield claim, loss


def _digest(proof: Lrat) -> bytes:
    digest = hashlib.sha256(msgspec.json.encode(proof, enc_hook=lambda _: None))
    for chunk in proof.proof.packed_chunks():
        digest.update(b"\n%d\n" % len(chunk))
        digest.update(chunk)
    return digest.digest()


def stored_size(evidence: Tables | Win | Loss) -> int:
    """About how many bytes the evidence takes in a file."""
    if isinstance(evidence, Tables):
        return 2 * sum(array.size for array in evidence.arrays)
    blobs: dict[int, Blob] = {}
    text = msgspec.json.encode(evidence, enc_hook=lambda blob: id(blobs.setdefault(id(blob), blob)))
    return len(text) + sum(blob.packed_size for blob in blobs.values())
