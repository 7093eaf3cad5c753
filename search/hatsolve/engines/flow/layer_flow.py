"""Finds layer shares by a linear program or, where nothing is to spare, them or a Hall set by a flow."""

from collections import defaultdict
from fractions import Fraction
from typing import Any

from hatsolve.check.claim import Claim
from hatsolve.check.lemmas.layers import (
    Layer,
    LayerHall,
    Layers,
    colors_by_count,
    layer_demand,
    layer_size,
    layers,
    with_hat,
)
from hatsolve.engines.base import if_it_holds
from hatsolve.model.game import Game
from hatsolve.solvers.glop import LinearProgram

# Each deal is given this much more than it needs, which pays for rounding the shares down to 1/WHOLE.
MARGIN = 1e-5
WHOLE = 2**40


def solve_layers(game: Game) -> Layers | LayerHall:
    shares = _rounded_program(game)
    return (shares and if_it_holds(Claim(game), shares)) or _exact_flow(game)


def _rounded_program(game: Game) -> Layers | None:
    """In shares the coefficients are at most n, although the layers differ in size beyond any float."""
    colors, guesses = game.colors[0], game.guesses[0]
    given: list[dict[int, int]] = []
    received: dict[Layer, dict[int, int]] = defaultdict(dict)
    variable = 0
    for view in layers(game.players - 1, colors):
        given.append({})
        for count, alike in colors_by_count(view, colors).items():
            deal = with_hat(view, count)
            given[-1][variable] = alike
            received[deal][variable] = -deal.count(count + 1) * (count + 1)
            variable += 1
    program = LinearProgram(range(variable), most=1)
    for row in given:
        program.at_most(row, guesses)
    for deal, row in received.items():
        if demand := layer_demand(game, deal):
            program.at_most(row, -min(demand + MARGIN, game.players))
    if program.maximum() is None:
        return None
    rows = []
    for row in given:
        values = [min(max(program.value(share), 0.0), 1.0) for share in row]
        parts = [int(value * WHOLE) for value in values]
        total = sum(part * alike for part, alike in zip(parts, row.values(), strict=True))
        rows.append(
            [str(Fraction(part * guesses * WHOLE // max(total, guesses * WHOLE), WHOLE)) for part in parts]
        )
    return Layers(rows)


def _exact_flow(game: Game) -> Layers | LayerHall:
    """The capacities have thousands of bits, which networkx allows and OR-Tools does not."""
    import networkx as nx

    colors, views = game.colors[0], layers(game.players - 1, game.colors[0])
    deals = layers(game.players, colors)
    cells = {view: game.players * layer_size(view, colors) for view in views}
    network: nx.DiGraph[Any] = nx.DiGraph()
    for deal in deals:
        network.add_edge("source", deal, capacity=layer_size(deal, colors) * layer_demand(game, deal))
    for view in views:
        network.add_edge(view, "sink", capacity=cells[view] * game.guesses[0])
        for count, alike in colors_by_count(view, colors).items():
            network.add_edge(with_hat(view, count), view, capacity=cells[view] * alike)
    total, flow = nx.maximum_flow(network, "source", "sink")
    if total < network.out_degree("source", weight="capacity"):
        _, (starved, _) = nx.minimum_cut(network, "source", "sink")
        return LayerHall([deal for deal in deals if deal in starved])
    return Layers(
        [
            [
                str(Fraction(flow[with_hat(view, count)][view], cells[view] * alike))
                for count, alike in colors_by_count(view, colors).items()
            ]
            for view in views
        ]
    )
