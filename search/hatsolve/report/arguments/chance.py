"""The wording of the certificates for a best chance."""

from hatsolve.check.certificates.entropy import Entropy
from hatsolve.check.claim import Claim
from hatsolve.report.arguments.wording import sentence
from hatsolve.report.wording import counted


@sentence.register
def _(loss: Entropy, claim: Claim) -> str:
    return (
        f"The entropy of a random won deal is too small, by {counted(len(loss.pairs), 'step')} of Shannon's."
    )
