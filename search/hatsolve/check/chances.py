"""The players' chances to be right, and the share of the deals that a claim asks them to win."""

from collections import Counter
from collections.abc import Iterable
from fractions import Fraction

from hatsolve.check.claim import Claim, Rejected, require
from hatsolve.model.deals import deal_count
from hatsolve.model.game import Game


def chances(game: Game) -> list[Fraction]:
    return [Fraction(min(g, q), q) for g, q in zip(game.guesses, game.colors, strict=True)]


def total_chance(guesses: Iterable[int], colors: Iterable[int]) -> Fraction:
    """The sum of the players' chances to be right."""
    kinds = Counter(zip(guesses, colors, strict=True))
    return sum((count * Fraction(min(g, q), q) for (g, q), count in kinds.items()), Fraction())


def share_to_win(claim: Claim) -> Fraction:
    """The least share of all deals that a strategy wins if it meets the claim."""
    if claim.is_guarantee:
        return Fraction(1)
    if claim.boundary is None or claim.wins is None or not claim.game.is_classic:
        raise Rejected("this bound does not apply to a probability goal")
    return Fraction(claim.wins, claim.boundary_colorings)


def deals_to_win(claim: Claim) -> int:
    if claim.game.is_guarantee or claim.wins is None or claim.boundary is not None:
        raise Rejected("this evidence bounds only the chance of a probability goal")
    return claim.wins


def require_below(claim: Claim, chance: Fraction) -> None:
    require(chance * deal_count(claim.game) < deals_to_win(claim), "the bound does not rule out this chance")
