"""Finds layer shares, or a Hall set of layers, in exact arithmetic."""

from fractions import Fraction
from typing import Any

from hatsolve import tuning
from hatsolve.check.certificates.layer_hall import LayerHall
from hatsolve.check.certificates.layers import Layers
from hatsolve.check.layers import colors_by_count, layer_demand, layer_size, layers, with_hat
from hatsolve.model.game import Game


def solve_layers(game: Game) -> Layers | LayerHall:
    if game.colors[0] == 2 and game.guesses[0] == 1 and game.players > 2:
        for bits in tuning.SWEEP_BITS:
            if shares := _sweep(game, 2**bits):
                return shares
    return _exact_flow(game)


def _sweep(game: Game, whole: int) -> Layers | None:
    """Two colors: from the one-color deals inward, each layer takes the least share that it needs."""
    players, rows, left_over = game.players, [], 0
    for major in range(players, players // 2, -1):
        minor = players - major
        taken = max(0, -((minor * left_over - layer_demand(game, (major, minor)) * whole) // major))
        tied = major - 1 == minor
        if taken > (whole // 2 if tied else whole):
            return None
        left_over = whole - taken
        rows.append(["1/2"] if tied else [str(Fraction(share, whole)) for share in (taken, left_over)])
    if players % 2 == 0 and players * left_over < layer_demand(game, (players // 2,) * 2) * whole:
        return None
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
