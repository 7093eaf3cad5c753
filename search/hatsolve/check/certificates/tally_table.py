"""A chance that is reached with one table for all, by the tally of the hats in view."""

from fractions import Fraction

from hatsolve.check.certificate import Kind, Win
from hatsolve.check.chances import Aim, require_reached
from hatsolve.check.claim import Claim, require
from hatsolve.check.tallies import TALLIED, Tally, require_tallies, tallies, tally_weight, wearers
from hatsolve.model.deals import total_weight
from hatsolve.model.game import Game


class TallyTable(Kind, Win, frozen=True, tag="tally-table"):
    """A color or a pass for each tally that a player can see."""

    allows = TALLIED

    guesses: list[int | None]

    def table(self, game: Game) -> dict[Tally, int | None]:
        require_tallies(game)
        views = tallies(game.players - 1, game.colors[0])
        require(len(self.guesses) == len(views), "there must be one guess for each tally in view")
        for guess in self.guesses:
            allowed = game.goal.may_pass if guess is None else 0 <= guess < game.colors[0]
            require(allowed, "a guess is no color, or a pass where nobody may pass")
        return dict(zip(views, self.guesses, strict=True))

    def weight_won(self, game: Game) -> int:
        table, aim, won = self.table(game), Aim.of(game), 0
        for tally in tallies(game.players, game.colors[0]):
            right = sum(count for color, count, view in wearers(tally) if table[view] == color)
            speaking = sum(count for _, count, view in wearers(tally) if table[view] is not None)
            if right in aim.right and speaking - right <= aim.most_wrong:
                won += tally_weight(game, tally)
        return won

    def check(self, claim: Claim) -> None:
        require_reached(claim, Fraction(self.weight_won(claim.game), total_weight(claim.game)))
