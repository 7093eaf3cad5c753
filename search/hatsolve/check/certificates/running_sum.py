"""A win in which one player's guess is a checksum for the others."""

from fractions import Fraction

from hatsolve.check.certificate import Kind, Win
from hatsolve.check.claim import Claim, Rejected, require
from hatsolve.check.subgames import Players, require_players
from hatsolve.model.deals import total_weight
from hatsolve.model.features import SOME_DEALS, Feature
from hatsolve.model.goals import parts_of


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
