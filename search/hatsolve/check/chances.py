"""The players' chances to be right, and the share of the deals that a claim asks them to win."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from fractions import Fraction

from hatsolve.check.claim import Claim, Rejected, require
from hatsolve.model.deals import total_weight
from hatsolve.model.features import CHANCE_GOALS, SIGHT_AND_GUESSES, SOME_DEALS, Feature
from hatsolve.model.game import Earlier, Game, Sight
from hatsolve.model.goals import FROM_PARTS, parts_of
from hatsolve.model.weights import Chances

ANY_CHANCE = (
    SIGHT_AND_GUESSES | SOME_DEALS | Feature.WEIGHTS | Feature.HEARING | Feature.SETS_AS_ANSWERS
) | (CHANCE_GOALS | FROM_PARTS | Feature.OTHER_DEMAND)
ONLY_CHANCES = "this evidence bounds only the chance of a probability goal"


@dataclass(frozen=True)
class Aim:
    """A deal is won if the number of right guesses is among `right`, and at most `most_wrong` are wrong."""

    right: Sequence[int]
    most_wrong: int

    @classmethod
    def of(cls, game: Game) -> "Aim":
        parts = parts_of(game.goal, game.players)
        if parts is None or game.is_guarantee:
            raise Rejected(ONLY_CHANCES)
        right = sorted(parts.right or ()) or range(parts.demand_by_count(0, 0), game.players + 1)
        spare = game.players - right[0]
        return cls(right, spare if parts.wrong is None else min(parts.wrong, spare))

    def is_upward(self, game: Game) -> bool:
        """Whether one more right guess never hurts."""
        return len(self.right) == game.players + 1 - self.right[0]

    def corners(self, game: Game) -> set[tuple[int, int]]:
        """Numbers of right and wrong guesses, whose convex hull holds all that win."""
        fewest, most = self.right[0], self.right[-1]
        rights = {fewest, most, min(game.players - self.most_wrong, most)}
        upper = {(right, min(self.most_wrong, game.players - right)) for right in rights}
        return upper | {(fewest, 0), (most, 0)} if game.goal.may_pass else upper


def hats_known(game: Game) -> Sight:
    """For each player, the hats on which what they say can depend. With hearing, their own may be one."""
    if not game.hears:
        return game.sees
    known: list[set[int]] = []
    for player, seen in enumerate(game.sees):
        heard = game.heard_by(player)
        # One who has heard all before them knows all that those know.
        latest = heard[-1:] if isinstance(game.hears, Earlier) else heard
        known.append(set(seen).union(*(known[other] for other in latest)))
    return tuple(tuple(sorted(hats)) for hats in known)


def best_chances(game: Game) -> list[Fraction]:
    """Each player's best chance to be right, if they know nothing of their hat."""
    independent = game.weights is None or isinstance(game.weights, Chances)
    require(game.deals == "all" and independent, "this bound needs hats that are drawn independently")
    weights = game.weights.chances if isinstance(game.weights, Chances) else (1,) * max(game.colors)

    def best(guesses: int, colors: int) -> Fraction:
        own = weights[:colors]
        if game.answers:
            return Fraction(
                max(sum(own[c] for c in answer if c < colors) for answer in game.answers), sum(own)
            )
        return Fraction(sum(sorted(own)[-guesses:]), sum(own))

    kinds = list(zip(game.guesses, game.colors, strict=True))
    by_kind = {kind: best(*kind) for kind in set(kinds)}
    return [by_kind[kind] for kind in kinds]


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
    """Their number, or in a game with weights their weight."""
    if claim.game.is_guarantee or claim.wins is None or claim.boundary is not None:
        raise Rejected(ONLY_CHANCES)
    return claim.wins


def require_below(claim: Claim, chance: Fraction) -> None:
    require(
        chance * total_weight(claim.game) < deals_to_win(claim), "the bound does not rule out this chance"
    )


def require_reached(claim: Claim, chance: Fraction) -> None:
    require(chance * total_weight(claim.game) >= (claim.wins or 0), "the strategy falls short of this chance")
