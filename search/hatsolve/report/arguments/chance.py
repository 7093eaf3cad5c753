"""The wording of the certificates for a best chance."""

from hatsolve.check.certificates.entropy import Entropy
from hatsolve.check.certificates.syndrome import Syndrome
from hatsolve.check.certificates.tally_prices import TallyPrices
from hatsolve.check.claim import Claim
from hatsolve.report.arguments.wording import sentence, short_fraction, who
from hatsolve.report.wording import counted


@sentence.register
def _(win: Syndrome, claim: Claim) -> str:
    if win.players:
        team = f"Only {who(claim.game, win.players)} guess{'es' * (len(win.players) == 1)}. "
        return team + sentence(Syndrome(win.bits, win.paired, win.lost), Claim(win.team(claim.game)))
    if not (copies := win.copies(claim.game)):
        return (
            "The players pair up, and one of each pair is right."
            if win.paired
            else "The goal needs no right guess."
        )
    holders = counted(copies, "pair" if win.paired else "player")
    return (
        f"Each label from 1 to {2**win.bits - 1} goes to {holders}, as in a Hamming code. "
        f"They win unless the labels of those who wear color {claim.game.color_name(1)} "
        f"add up to {win.lost}, bit by bit without carries."
    )


@sentence.register
def _(loss: TallyPrices, claim: Claim) -> str:
    bound = short_fraction(loss.bound(claim.game))
    return f"Weighted counting, with prices by the counts of the colors: the chance is at most {bound}."


@sentence.register
def _(loss: Entropy, claim: Claim) -> str:
    return (
        f"The entropy of a random won deal is too small, by {counted(len(loss.pairs), 'step')} of Shannon's."
    )
