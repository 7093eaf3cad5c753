"""A bound for players who speak in turn: the first guess that is made is blind."""

from hatsolve.check.certificate import Kind, Refutation
from hatsolve.check.certificates.last_wearer import deals_with_first_color
from hatsolve.check.claim import Claim, require
from hatsolve.model.features import Feature
from hatsolve.model.game import Game
from hatsolve.model.goals import EBERT, parts_of


def most_deals_won(game: Game) -> int:
    """docs/certificates.md has the proofs."""
    if game.goal == EBERT:
        for player, seen in enumerate(game.sees):
            require(all(other > player for other in seen), "a player sees an earlier one")
        return deals_with_first_color(game)
    parts = parts_of(game.goal, game.players)
    require(
        parts and parts.demand == game.players, "this bound needs everyone to be right, or the goal `ebert`"
    )
    return game.deal_space // game.colors[0]


class FirstSpeaker(Kind, Refutation, frozen=True, tag="first-speaker"):
    """Whoever guesses first knows nothing of their own hat."""

    allows = (
        Feature.ONE_WAY_SIGHT
        | Feature.HEARING
        | Feature.OTHER_DEMAND
        | Feature.LIMIT_ON_WRONG_GUESSES
        | Feature.EBERT_GOAL
        | Feature.EVERYONE_GOAL
        | Feature.OTHER_CHANCE_GOAL
    )

    def check(self, claim: Claim) -> None:
        needed = claim.game.deal_space if claim.is_guarantee else claim.wins or 0
        require(most_deals_won(claim.game) < needed, "the first speaker is right often enough")
