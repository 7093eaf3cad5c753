"""A win by shares that depend only on the counts of the colors."""

import re
from fractions import Fraction

from hatsolve.check.certificate import Kind, Win
from hatsolve.check.claim import Claim, require
from hatsolve.check.layers import LAYERED, colors_by_count, has_layers, layer_demand, layers, with_hat

SHARE = re.compile(r"[0-9]{1,4000}(/[1-9][0-9]{0,3999})?")


class Layers(Kind, Win, frozen=True, tag="layers"):
    """A fractional strategy: for each layer of views, the share given to a color seen so many times."""

    allows = LAYERED

    shares: list[list[str]]

    def check(self, claim: Claim) -> None:
        require(has_layers(claim.game), "layer shares need complete sight among equal players")
        game, colors = claim.game, claim.game.colors[0]
        views = layers(game.players - 1, colors)
        require(len(self.shares) == len(views), "there must be one row of shares for each layer of views")
        received = dict.fromkeys(layers(game.players, colors), Fraction())
        for view, row in zip(views, self.shares, strict=True):
            spread = colors_by_count(view, colors)
            require(
                len(row) == len(spread) and all(map(SHARE.fullmatch, row)), "a row of shares is malformed"
            )
            given = Fraction()
            for (count, alike), share in zip(spread.items(), map(Fraction, row), strict=True):
                require(share <= 1, "a share is above 1")
                given += alike * share
                deal = with_hat(view, count)
                received[deal] += deal.count(count + 1) * (count + 1) * share
            require(given <= game.guesses[0], f"views with the color counts {view} give away too much")
        for deal, amount in received.items():
            require(
                amount >= layer_demand(game, deal), f"deals with the color counts {deal} receive too little"
            )
