"""The wording of the certificates for players who speak in turn."""

from fractions import Fraction

from hatsolve.check.certificates.first_speaker import FirstSpeaker, most_deals_won
from hatsolve.check.certificates.last_wearer import LastWearer
from hatsolve.check.certificates.running_sum import RunningSum
from hatsolve.check.claim import Claim
from hatsolve.model.goals import EBERT
from hatsolve.report.arguments.wording import sentence, short_fraction, who


@sentence.register
def _running_sum(win: RunningSum, claim: Claim) -> str:
    game = claim.game
    caller, colors = who(game, [win.caller]), game.colors[win.caller]
    if not win.followers:
        if win.meets(claim, 0):
            return "The goal needs no right guess."
        return f"Any guess of {caller} is right in one deal of {colors}."
    return (
        f"The sum rule: {caller} calls the sum, modulo {colors}, of the hats of {who(game, win.followers)}. "
        "Each of these followers sees or hears the others, and so works out their own hat."
    )


@sentence.register
def _last_wearer(win: LastWearer, claim: Claim) -> str:
    first = claim.game.color_name(0)
    return (
        f"Whoever has heard only passes, and sees no later hat of color {first}, names that color. "
        "All others pass. This wins whenever somebody wears it."
    )


@sentence.register
def _first_speaker(loss: FirstSpeaker, claim: Claim) -> str:
    game = claim.game
    share = short_fraction(Fraction(most_deals_won(game), game.deal_space))
    if game.goal == EBERT:
        return (
            f"Nobody sees an earlier player, so by induction along the queue the chance is at most {share}."
        )
    return f"All must be right, but {who(game, [0])} hears nothing, and has a chance of {share}."
