"""Games of complete sight in which only the color counts matter, checked a layer at a time.

A layer is a tuple of the nonzero color counts in falling order. It stands for all deals or views with them.
"""

import math
import re
from collections import Counter
from collections.abc import Iterator
from fractions import Fraction
from functools import lru_cache
from itertools import islice

from hatsolve.base import limits
from hatsolve.base.errors import LimitError
from hatsolve.check.certificates import LayerHall, Layers
from hatsolve.check.claim import Claim, require
from hatsolve.model.game import Game
from hatsolve.model.goals import AtLeast, Majority

Layer = tuple[int, ...]
SHARE = re.compile(r"[0-9]{1,4000}(/[1-9][0-9]{0,3999})?")


def has_layers(claim: Claim) -> bool:
    game = claim.game
    alike = game.complete_sight and len(set(game.colors)) == len(set(game.guesses)) == 1
    return alike and claim.is_guarantee and game.deals == "all" and isinstance(game.goal, AtLeast | Majority)


def _partitions(hats: int, colors: int) -> Iterator[Layer]:
    stack: list[tuple[Layer, int, int]] = [((), hats, hats)]
    while stack:
        start, left, most = stack.pop()
        if not left:
            yield start
        elif most * (colors - len(start)) >= left:
            count = min(most, left)
            stack += [(start, left, count - 1), ((*start, count), left - count, count)]


@lru_cache(maxsize=4)
def layers(hats: int, colors: int) -> list[Layer]:
    """Every layer of so many hats, in falling lexicographic order."""
    most = limits.LAYERS.value
    found = list(islice(_partitions(hats, colors), most + 1))
    if len(found) > most:
        raise LimitError(
            f"{hats:,} hats of {colors:,} colors make more layers than the limit of {most:,}; "
            f"set {limits.LAYERS.variable} to raise it"
        )
    return found


def colors_by_count(layer: Layer, colors: int) -> dict[int, int]:
    """How many colors have each count, in falling order of the counts, with 0 if a color is absent."""
    spread = dict(Counter(layer))
    if len(layer) < colors:
        spread[0] = colors - len(layer)
    return spread


def layer_size(layer: Layer, colors: int) -> int:
    """How many deals or views the layer holds."""
    size, left = math.perm(colors, len(layer)), sum(layer)
    for count in layer:
        size *= math.comb(left, count)
        left -= count
    return size // math.prod(map(math.factorial, Counter(layer).values()))


def with_hat(view: Layer, count: int) -> Layer:
    """The layer of deals reached by adding a hat of a color that the view shows `count` times."""
    place = view.index(count) if count else len(view)
    return (*view[:place], count + 1, *view[place + 1 :])


def layer_demand(game: Game, layer: Layer) -> int:
    if isinstance(game.goal, AtLeast):
        return game.goal.correct
    if isinstance(game.goal, Majority) and game.goal.loss is not None:
        return max(0, layer[0] - game.goal.loss)
    raise TypeError(f"{game.goal} sets no demand by layer")


def check_layers(claim: Claim, certificate: Layers) -> None:
    require(has_layers(claim) and claim.is_plain, "layer shares need complete sight among equal players")
    game, colors = claim.game, claim.game.colors[0]
    views = layers(game.players - 1, colors)
    require(len(certificate.shares) == len(views), "there must be one row of shares for each layer of views")
    received = dict.fromkeys(layers(game.players, colors), Fraction())
    for view, row in zip(views, certificate.shares, strict=True):
        spread = colors_by_count(view, colors)
        require(len(row) == len(spread) and all(map(SHARE.fullmatch, row)), "a row of shares is malformed")
        given = Fraction()
        for (count, alike), share in zip(spread.items(), map(Fraction, row), strict=True):
            require(share <= 1, "a share is above 1")
            given += alike * share
            deal = with_hat(view, count)
            received[deal] += deal.count(count + 1) * (count + 1) * share
        require(given <= game.guesses[0], f"views with the color counts {view} give away too much")
    for deal, amount in received.items():
        require(amount >= layer_demand(game, deal), f"deals with the color counts {deal} receive too little")


def check_layer_hall(claim: Claim, certificate: LayerHall) -> None:
    require(has_layers(claim), "a Hall set of layers needs complete sight among equal players")
    game, colors = claim.game, claim.game.colors[0]
    chosen = set(certificate.layers)
    require(chosen <= set(layers(game.players, colors)), "the Hall set names a layer that does not exist")
    demand = sum(layer_size(deal, colors) * layer_demand(game, deal) for deal in chosen)
    supply = 0
    for view in layers(game.players - 1, colors):
        inside = sum(
            n for count, n in colors_by_count(view, colors).items() if with_hat(view, count) in chosen
        )
        supply += game.players * layer_size(view, colors) * min(inside, game.guesses[0]) if inside else 0
    require(demand > supply, "the layers demand no more than can be supplied")
