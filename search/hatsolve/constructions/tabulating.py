"""Turns a certificate of a win into the tables that it describes."""

import math
from contextlib import suppress

import numpy as np

from hatsolve.check import reductions
from hatsolve.check.certificates import Clique, Layers, Lift, Lookup, Product, Ring, Win
from hatsolve.check.claim import Claim
from hatsolve.model.deals import Bools, Ints, first_choices, undigits, view_colors, views_as_deals
from hatsolve.model.game import Game
from hatsolve.model.strategy import Tables, choices_made, tables_from_choices, use_up_guesses

MOST_DEALS = 2**21
MOST_CHOICES = 2**23


class NoTable(Exception):
    """The certificate shows that a strategy exists without spelling one out."""


def tables_of(claim: Claim, win: Win) -> Tables | None:
    """Return None where the tables would be too large to store and check."""
    game = claim.game
    if game.deal_space > MOST_DEALS or first_choices(game)[-1] > MOST_CHOICES:
        return None
    with suppress(NoTable):
        return spell_out(game, win)
    return None


def spell_out(game: Game, win: Win) -> Tables:
    marks = [
        colors_named(game, win, player, views_as_deals(game, player)).ravel()
        for player in range(game.players)
    ]
    return tables_from_choices(game, use_up_guesses(game, np.concatenate(marks)))


def colors_named(game: Game, win: Win, player: int, hats: Ints) -> Bools:
    """Whether the player names each color, by [deal, color]."""
    colors = np.arange(game.colors[player])
    silent = np.zeros((hats.shape[1], len(colors)), dtype=bool)
    match win:
        case Lookup():
            first = first_choices(game)
            table = choices_made(Tables(game, win.tables))[first[player] : first[player + 1]]
            views = undigits(hats[list(game.sees[player])], view_colors(game, player))
            return table.reshape(-1, len(colors))[views]
        case Product():
            return _product_names(game, win, player, hats)
        case Layers():
            raise NoTable
        case _ if player not in win.players:
            return silent
        case Lift():
            place = win.players.index(player)
            return colors_named(win.game.game(game), win.win, place, hats[list(win.players)])[
                :, : len(colors)
            ]
        case Ring():
            place = win.players.index(player)
            copied: Bools = (hats[win.players[place + 1 - len(win.players)]] ^ (place != 0))[
                :, None
            ] == colors
            return copied
        case Clique():
            return _clique_names(game, win, player, hats)


def _clique_names(game: Game, clique: Clique, player: int, hats: Ints) -> Bools:
    """The hats add up to a point on a circle, and each player bets on an arc of it."""
    circle = math.lcm(*(game.colors[p] for p in clique.players))
    steps = {p: circle // game.colors[p] for p in clique.players}
    arcs = {p: steps[p] * min(game.guesses[p], game.colors[p]) for p in clique.players}
    start = sum(arcs[p] for p in clique.players[: clique.players.index(player)])
    seen = np.zeros(hats.shape[1], dtype=np.int64)
    for other in set(clique.players) - {player}:
        seen += hats[other] * steps[other]
    points = seen[:, None] + np.arange(game.colors[player]) * steps[player]
    inside: Bools = (points - start) % circle < arcs[player]
    return inside


def _product_names(game: Game, product: Product, player: int, hats: Ints) -> Bools:
    shared, sides = product.left.players[0], []
    halves = np.divmod(hats[shared], product.right.colors)
    for factor, half in zip((product.left, product.right), halves, strict=True):
        if player in factor.players:
            side = reductions.factor_game(game, factor.players, factor.colors, factor.guesses)
            side_hats = np.vstack([half, hats[list(factor.players[1:])]])
            sides.append(colors_named(side, factor.win, factor.players.index(player), side_hats))
    if player != shared:
        return sides[0] if sides else np.zeros((hats.shape[1], game.colors[player]), dtype=bool)
    pairs: Bools = sides[0][:, :, None] & sides[1][:, None, :]
    return pairs.reshape(hats.shape[1], -1)[:, : game.colors[player]]
