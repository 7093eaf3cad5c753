"""Turns a certificate of a win into the guesses that it describes."""

import math
from contextlib import suppress
from functools import singledispatch

import numpy as np

from hatsolve import tuning
from hatsolve.check.certificate import Win
from hatsolve.check.certificates.clique import Clique
from hatsolve.check.certificates.lift import Lift
from hatsolve.check.certificates.product import Product, factor_game
from hatsolve.check.certificates.ring import Ring
from hatsolve.check.certificates.tables import Lookup
from hatsolve.check.claim import Claim
from hatsolve.model.deals import Bools, Ints, first_choices, undigits, view_colors, views_as_deals
from hatsolve.model.game import Game
from hatsolve.model.strategy import Tables, choices_made, tables_from_choices, use_up_guesses


class NoTable(Exception):
    """The certificate shows that a strategy exists without spelling one out."""


def tables_of(claim: Claim, win: Win) -> Tables | None:
    """Return None where the tables would be too large to store and check."""
    game = claim.game
    if game.deal_space > tuning.SPELLED_OUT_DEALS or first_choices(game)[-1] > tuning.SPELLED_OUT_CHOICES:
        return None
    with suppress(NoTable):
        return spell_out(game, win)
    return None


def spell_out(game: Game, win: Win) -> Tables:
    marks = [
        colors_named(win, game, player, views_as_deals(game, player)).ravel()
        for player in range(game.players)
    ]
    return tables_from_choices(game, use_up_guesses(game, np.concatenate(marks)))


@singledispatch
def colors_named(win: Win, game: Game, player: int, hats: Ints) -> Bools:
    """Whether the player names each color, by [deal, color]. The hats that they do not see are 0."""
    raise NoTable


def _silent(game: Game, player: int, hats: Ints) -> Bools:
    return np.zeros((hats.shape[1], game.colors[player]), dtype=bool)


@colors_named.register
def _by_lookup(win: Lookup, game: Game, player: int, hats: Ints) -> Bools:
    first = first_choices(game)
    table = choices_made(Tables(game, win.tables))[first[player] : first[player + 1]]
    views = undigits(hats[list(game.sees[player])], view_colors(game, player))
    return table.reshape(-1, game.colors[player])[views]


@colors_named.register
def _by_lift(win: Lift, game: Game, player: int, hats: Ints) -> Bools:
    if player not in win.players:
        return _silent(game, player, hats)
    named = colors_named(win.win, win.game.game(game), win.players.index(player), hats[list(win.players)])
    return named[:, : game.colors[player]]


@colors_named.register
def _by_ring(win: Ring, game: Game, player: int, hats: Ints) -> Bools:
    if player not in win.players:
        return _silent(game, player, hats)
    place = win.players.index(player)
    said = hats[win.players[place + 1 - len(win.players)]] ^ (place != 0)
    named: Bools = said[:, None] == np.arange(2)
    return named


@colors_named.register
def _by_clique(clique: Clique, game: Game, player: int, hats: Ints) -> Bools:
    """The hats add up to a point on a circle, and each player bets on an arc of it."""
    if player not in clique.players:
        return _silent(game, player, hats)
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


@colors_named.register
def _by_product(product: Product, game: Game, player: int, hats: Ints) -> Bools:
    shared, sides = product.left.players[0], []
    halves = np.divmod(hats[shared], product.right.colors)
    for factor, half in zip((product.left, product.right), halves, strict=True):
        if player in factor.players:
            side = factor_game(game, factor.players, factor.colors, factor.guesses)
            side_hats = np.vstack([half, hats[list(factor.players[1:])]])
            sides.append(colors_named(factor.win, side, factor.players.index(player), side_hats))
    if player != shared:
        return sides[0] if sides else _silent(game, player, hats)
    pairs: Bools = sides[0][:, :, None] & sides[1][:, None, :]
    return pairs.reshape(hats.shape[1], -1)[:, : game.colors[player]]
