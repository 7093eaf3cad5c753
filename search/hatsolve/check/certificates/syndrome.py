"""A chance that is reached with several copies of a Hamming code."""

from fractions import Fraction

from hatsolve.check.certificate import Kind, Win
from hatsolve.check.chances import Aim, require_reached
from hatsolve.check.claim import Claim, require
from hatsolve.check.subgames import Players, require_players
from hatsolve.check.tallies import color_weights, has_tallies
from hatsolve.model.features import SIGHT_AND_GUESSES, Feature
from hatsolve.model.game import Game
from hatsolve.model.goals import EBERT

LABELED = (
    Feature.EBERT_GOAL
    | Feature.OTHER_CHANCE_GOAL
    | Feature.OTHER_DEMAND
    | Feature.LIMIT_ON_WRONG_GUESSES
    | Feature.WEIGHTS
)


class Syndrome(Kind, Win, frozen=True, tag="syndrome"):
    """Single players, or pairs, hold labels of so many bits. They win unless the labels' sum is `lost`."""

    allows = LABELED | SIGHT_AND_GUESSES

    bits: int
    paired: bool = False
    lost: int = 0
    players: Players = ()  # If any are named, they play on their own, and the others pass.

    def team(self, game: Game) -> Game:
        if not self.players:
            return game
        require(game.goal == EBERT, "only with the goal `ebert` may some of the players play on their own")
        require_players(game, self.players)
        return game.induced(self.players)

    def copies(self, game: Game) -> int:
        """How many hold each label."""
        return max(0, Aim.of(game).right[0] - self.paired * (game.players // 2))

    def chance(self, game: Game) -> Fraction:
        fits = has_tallies(game) and game.colors[0] == 2
        require(fits, "a syndrome needs complete sight, 2 colors and independent hats")
        require(1 <= self.bits <= game.players.bit_length(), "a syndrome has an impossible number of bits")
        require(0 <= self.lost < 2**self.bits, "the lost syndrome has too many bits")
        holders, copies, labels = game.players // (1 + self.paired), self.copies(game), (1 << self.bits) - 1
        require(copies * labels <= holders, "there are too few players for these labels")
        if self.paired and game.goal.may_pass:
            require(holders - copies <= Aim.of(game).most_wrong, "the pairs bring too many wrong guesses")
        if not copies:
            return Fraction(1)
        blue, red = color_weights(game)
        lean: Fraction = Fraction(blue - red, blue + red) ** ((1 + self.paired) * copies << self.bits - 1)
        return 1 - (1 - lean if self.lost else 1 + labels * lean) / (labels + 1)

    def check(self, claim: Claim) -> None:
        claim.admit("this syndrome", SIGHT_AND_GUESSES | Feature.EBERT_GOAL if self.players else LABELED)
        require_reached(claim, self.chance(self.team(claim.game)))
