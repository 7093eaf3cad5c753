"""Wins and bounds for players who guess in turn. docs/certificates.md has the proofs."""

from fractions import Fraction

from hatsolve.check.certificate import Kind, Refutation, Win
from hatsolve.check.claim import Claim, Rejected, require
from hatsolve.check.subgames import Players, require_players
from hatsolve.model.deals import total_weight
from hatsolve.model.features import SOME_DEALS, Feature
from hatsolve.model.game import Earlier, Game
from hatsolve.model.goals import EBERT, parts_of
from hatsolve.model.numbers import product_of


class RunningSum(Kind, Win, frozen=True, tag="running-sum"):
    """The caller names the sum of the followers' hats, from which each of them works out their own."""

    allows = (
        SOME_DEALS
        | Feature.WEIGHTS
        | Feature.ONE_WAY_SIGHT
        | Feature.HEARING
        | Feature.OTHER_DEMAND
        | Feature.LIMIT_ON_WRONG_GUESSES
        | Feature.EVERYONE_GOAL
        | Feature.OTHER_CHANCE_GOAL
    )

    caller: int
    followers: Players

    def check(self, claim: Claim) -> None:
        game, followers = claim.game, set(self.followers)
        require_players(game, (self.caller, *self.followers))
        require(followers.issubset(game.sees[self.caller]), "the caller does not see every follower")
        for follower in self.followers:
            heard = game.heard_by(follower)
            require(self.caller in heard, "a follower does not hear the caller")
            unknown = followers.difference(heard, game.sees[follower], [follower])
            require(not unknown, "a follower neither sees nor hears another")
            require(
                game.colors[follower] <= game.colors[self.caller],
                "a follower has more colors than the caller",
            )
        if self.meets(claim, len(followers)):
            require(
                not claim.wins or claim.wins <= total_weight(game), "no strategy wins more than every deal"
            )
            return
        # The caller is right with one color of their own, whatever the other hats are.
        even = game.deals == "all" and not game.weights
        require(
            not game.is_guarantee and even and self.meets(claim, len(followers) + 1),
            "the followers are too few",
        )
        share = Fraction(game.deal_space, game.colors[self.caller])
        require((claim.wins or 0) <= share, "the caller is not right so often")

    @staticmethod
    def meets(claim: Claim, right: int) -> bool:
        """Whether so many right guesses meet the goal, even if all others are wrong."""
        players = claim.game.players
        if (parts := parts_of(claim.game.goal, players)) is None or parts.demand is None:
            raise Rejected("a running sum needs a goal that demands a number of right guesses")
        return right >= parts.demand and (parts.wrong is None or players - right <= parts.wrong)


# A chance in Ebert's game for a queue that hears.


def deals_with_first_color(game: Game) -> int:
    return game.deal_space - product_of(colors - 1 for colors in game.colors)


class LastWearer(Kind, Win, frozen=True, tag="last-wearer"):
    """Whoever sees no color 0 on a later player, and has heard only passes, names it. All others pass."""

    allows = Feature.ONE_WAY_SIGHT | Feature.HEARING | Feature.EBERT_GOAL

    def check(self, claim: Claim) -> None:
        game = claim.game
        require(game.goal == EBERT, "the last wearer plays for the goal `ebert`")
        require(isinstance(game.hears, Earlier), "not all hear every earlier player")
        for player, seen in enumerate(game.sees):
            require(set(range(player + 1, game.players)) <= set(seen), "not all see every later player")
        require((claim.wins or 0) <= deals_with_first_color(game), "color 0 is not worn so often")


# A bound for players who speak in turn: the first guess that is made is blind.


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
