"""A chance that is reached with several copies of a Hamming code."""

from fractions import Fraction

from hatsolve.check.certificate import Kind, Win
from hatsolve.check.chances import Aim, require_reached
from hatsolve.check.claim import Claim, require
from hatsolve.model.features import Feature
from hatsolve.model.game import Game


class Syndrome(Kind, Win, frozen=True, tag="syndrome"):
    """Single players, or pairs, hold labels of so many bits. They win unless the labels' sum is 0."""

    allows = Feature.OTHER_CHANCE_GOAL | Feature.OTHER_DEMAND | Feature.LIMIT_ON_WRONG_GUESSES

    bits: int
    paired: bool = False

    def copies(self, game: Game) -> int:
        """How many hold each label."""
        return max(0, Aim.of(game).right[0] - self.paired * (game.players // 2))

    def chance(self, game: Game) -> Fraction:
        require(
            game.complete_sight and set(game.colors) == {2}, "a syndrome needs complete sight and 2 colors"
        )
        require(0 <= self.bits <= game.players.bit_length(), "a syndrome has an impossible number of bits")
        holders, copies = game.players // (1 + self.paired), self.copies(game)
        require(copies * (2**self.bits - 1) <= holders, "there are too few players for these labels")
        if self.paired and game.goal.may_pass:
            require(holders - copies <= Aim.of(game).most_wrong, "the pairs bring too many wrong guesses")
        return 1 - Fraction(1, 2**self.bits) if copies else Fraction(1)

    def check(self, claim: Claim) -> None:
        require_reached(claim, self.chance(claim.game))
