"""A chance in Ebert's game on any graph, by the Hamming code on a clique."""

from fractions import Fraction

from hatsolve.check.certificate import Kind, Win
from hatsolve.check.claim import Claim, require
from hatsolve.check.subgames import Players, require_players
from hatsolve.model.features import SIGHT_AND_GUESSES, Feature
from hatsolve.model.goals import EBERT


class HammingTeam(Kind, Win, frozen=True, tag="hamming"):
    """These 2^k - 1 players see each other, and bet that their hats are no code word. The rest pass."""

    allows = SIGHT_AND_GUESSES | Feature.EBERT_GOAL

    players: Players

    @property
    def chance(self) -> Fraction:
        return Fraction(len(self.players), len(self.players) + 1)

    def check(self, claim: Claim) -> None:
        require(claim.game.goal == EBERT, "a Hamming code plays for the goal `ebert`")
        require_players(claim.game, self.players)
        team = claim.game.induced(self.players)
        require(team.complete_sight, "the players of the code do not all see each other")
        require(set(team.colors) == {2}, "a player of the code does not have two colors")
        require((team.players + 1).bit_count() == 1, "a Hamming code has one place fewer than a power of 2")
        require(
            self.chance * claim.game.deal_space >= (claim.wins or 0), "the code does not win so many deals"
        )
