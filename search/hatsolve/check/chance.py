"""Upper bounds on the chance to win, by counting. docs/chance.md proves them."""

import math
from collections import Counter
from collections.abc import Sequence
from fractions import Fraction

from hatsolve.check.certificates import Acyclic
from hatsolve.check.claim import Claim, Rejected, require
from hatsolve.model.deals import deal_count
from hatsolve.model.game import Game
from hatsolve.model.goals import Probability


def deals_to_win(claim: Claim) -> int:
    if claim.game.is_guarantee or claim.wins is None or claim.boundary is not None:
        raise Rejected("this evidence bounds only the chance of a probability goal")
    return claim.wins


def sphere_bound(game: Game) -> Fraction:
    """Every right guess is paid for with wrong ones, and those all fall on lost deals."""
    require(game.goal == Probability("ebert"), "the sphere bound is for the goal `ebert`")
    require(game.deals in ("all", "proper"), "the sphere bound needs all deals, or the proper ones")
    left: Sequence[int] = game.colors
    if game.deals == "proper":
        left = [colors - len(near) for colors, near in zip(game.colors, game.neighbors, strict=True)]
    kinds = Counter(zip(game.guesses, left, strict=True))
    require(all(g < q for g, q in kinds), "the sphere bound needs every guess to risk being wrong")
    odds = sum((count * Fraction(g, q - g) for (g, q), count in kinds.items()), Fraction())
    return odds / (1 + odds)


def acyclic_bound(game: Game, players: Sequence[int]) -> Fraction:
    """The chance that all of these players are right, where none of them sees a later one."""
    require(game.goal == Probability("everyone"), "an acyclic set bounds only the goal `everyone`")
    require(game.deals == "all", "the bound from an acyclic set needs all deals")
    later = set(players)
    require(len(later) == len(players), "the acyclic set repeats a player")
    require(all(0 <= player < game.players for player in players), "the acyclic set names no player")
    for player in players:
        later.remove(player)
        require(later.isdisjoint(game.sees[player]), f"player {player} sees a later one in the acyclic set")
    chances = (Fraction(min(game.guesses[p], game.colors[p]), game.colors[p]) for p in players)
    return math.prod(chances, start=Fraction(1))


def check_sphere(claim: Claim) -> None:
    _require_below(claim, sphere_bound(claim.game))


def check_acyclic(claim: Claim, acyclic: Acyclic) -> None:
    _require_below(claim, acyclic_bound(claim.game, acyclic.players))


def _require_below(claim: Claim, chance: Fraction) -> None:
    require(chance * deal_count(claim.game) < deals_to_win(claim), "the bound does not rule out this chance")
