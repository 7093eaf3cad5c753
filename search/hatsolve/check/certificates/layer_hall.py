"""A loss by counting over whole layers."""

from hatsolve.check.certificate import Kind, Refutation
from hatsolve.check.claim import Claim, require
from hatsolve.check.layers import (
    LAYERED,
    colors_by_count,
    has_layers,
    layer_demand,
    layer_size,
    layers,
    with_hat,
)
from hatsolve.model.features import TABLE_RESTRICTIONS


class LayerHall(Kind, Refutation, frozen=True, tag="layer-hall"):
    """A Hall set made of whole layers, each given by its color counts."""

    allows = LAYERED | TABLE_RESTRICTIONS

    layers: list[tuple[int, ...]]

    def check(self, claim: Claim) -> None:
        require(has_layers(claim.game), "a Hall set of layers needs complete sight among equal players")
        game, colors = claim.game, claim.game.colors[0]
        chosen = set(self.layers)
        require(chosen <= set(layers(game.players, colors)), "the Hall set names a layer that does not exist")
        demand = sum(layer_size(deal, colors) * layer_demand(game, deal) for deal in chosen)
        supply = 0
        for view in layers(game.players - 1, colors):
            inside = sum(
                n for count, n in colors_by_count(view, colors).items() if with_hat(view, count) in chosen
            )
            supply += game.players * layer_size(view, colors) * min(inside, game.guesses[0]) if inside else 0
        require(demand > supply, "the layers demand no more than can be supplied")
