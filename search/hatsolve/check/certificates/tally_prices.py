"""A bound on a chance by weighted counting, a tally at a time."""

from fractions import Fraction

from hatsolve.check.certificate import Kind, Refutation
from hatsolve.check.chances import Aim, require_below
from hatsolve.check.claim import Claim, require
from hatsolve.check.tallies import TALLIED, changed, color_weights, require_tallies, tallies, tally_weight
from hatsolve.model.deals import total_weight
from hatsolve.model.features import TABLE_RESTRICTIONS
from hatsolve.model.game import Game


class TallyPrices(Kind, Refutation, frozen=True, tag="tally-prices"):
    """In the deals of each tally, a right guess and a wrong one have a price, and a win is worth `scale`."""

    allows = TALLIED | TABLE_RESTRICTIONS

    scale: int
    prices: list[tuple[int, int]]

    def bound(self, game: Game) -> Fraction:
        require_tallies(game)
        players, colors, aim, may_pass = game.players, game.colors[0], Aim.of(game), game.goal.may_pass
        deals = tallies(players, colors)
        require(self.scale > 0, "the prices need a positive scale")
        require(len(self.prices) == len(deals), "there must be one pair of prices for each tally")
        prices, chances, total = dict(zip(deals, self.prices, strict=True)), color_weights(game), 0
        wins = aim.corners(game)
        for tally, (right, wrong) in prices.items():
            lost = max(-players * right, -players * wrong, *[0] * may_pass)
            won = max(self.scale - rights * right - wrongs * wrong for rights, wrongs in wins)
            total += tally_weight(game, tally) * max(lost, won)
        for view in tallies(players - 1, colors):
            own = [(chance, *prices[changed(view, color, 1)]) for color, chance in enumerate(chances)]
            all_wrong = sum(chance * wrong for chance, _, wrong in own)
            earned = all_wrong + max(chance * (right - wrong) for chance, right, wrong in own)
            total += players * tally_weight(game, view) * (max(earned, 0) if may_pass else earned)
        return Fraction(total, self.scale * total_weight(game))

    def check(self, claim: Claim) -> None:
        require_below(claim, self.bound(claim.game))
