"""The wording of the certificates for rules, and of the bounds that go with them."""

from fractions import Fraction

from hatsolve.check.certificates.affine import Affine
from hatsolve.check.certificates.barrier import Barrier
from hatsolve.check.certificates.counts import Counts
from hatsolve.check.certificates.counts_chain import CountsChain
from hatsolve.check.claim import Claim
from hatsolve.check.counted import counts_anonymously, tally_count
from hatsolve.report.arguments.wording import sentence, short_fraction, who
from hatsolve.report.wording import counted


@sentence.register
def _(win: Affine, claim: Claim) -> str:
    game, teams = claim.game, len(win.teams)
    bets = f"{teams:,} teams bet" if teams != 1 else "One team bets"
    if game.is_guarantee:
        outcome = f"{counted(win.sure_right(), 'guess')} at least must be right"
    else:
        chance = short_fraction(Fraction(win.deals_won(game), game.deal_space))
        outcome = f"all are right with a chance of {chance}"
    return f"{bets} on sums of hats. Going through the values of the sums, {outcome}."


@sentence.register
def _(win: Counts, claim: Claim) -> str:
    tables = "One table of counts is" if len(win.tables) == 1 else "Tables of counts are"
    tallies = tally_count(claim.game.players, claim.game.colors[0])
    return f"{tables} checked on each of the {counted(tallies, 'way')} to count the colors of a deal."


@sentence.register
def _(loss: CountsChain, claim: Claim) -> str:
    tables = "No single table of counts does" if counts_anonymously(claim) else "No tables of counts do"
    return f"{tables} so well: all are tried, for one number of red hats after another."


@sentence.register
def _(loss: Barrier, claim: Claim) -> str:
    game = claim.game
    fixed = f"grant that {who(game, loss.players)} may be right, and fix those hats; then " * bool(
        loss.players
    )
    parts = f"each of {len(loss.parts):,} parts" if len(loss.parts) != 1 else "the one part"
    return (
        f"Counting: {fixed}{parts} can be held to its average, rounded down, "
        f"which leaves {counted(loss.most_right(game), 'right guess')}."
    )
