"""The wording of a win by a formula for the shares."""

from hatsolve.check.certificates.closed_form import ClosedForm
from hatsolve.check.claim import Claim
from hatsolve.check.layers import total_excess
from hatsolve.model.goals import Majority
from hatsolve.report.arguments.wording import sentence


@sentence.register
def _(win: ClosedForm, claim: Claim) -> str:
    players = claim.game.players
    shares = "Equal shares for all colors meet the demand"
    if isinstance(claim.game.goal, Majority):
        shares = f"A formula gives shares that lose about {total_excess(players) / 2**players:.6g}"
    return f"{shares} on every deal; a fractional flow gives a whole one, which is a strategy."
