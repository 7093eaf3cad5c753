"""Turns a certificate of a win into the guesses that it describes."""

import math
from collections.abc import Mapping, Sequence
from contextlib import suppress
from functools import singledispatch

import numpy as np

from hatsolve.check.certificate import Win
from hatsolve.check.claim import Claim
from hatsolve.check.lemmas.affine import Affine
from hatsolve.check.lemmas.cliques import Clique, ProperClique
from hatsolve.check.lemmas.constructors import Built
from hatsolve.check.lemmas.monotone import Lift, Lookup
from hatsolve.constructions.enacting import as_guesses, as_marks, enact, trimmed
from hatsolve.constructions.textbook import (
    InTurn,
    RuleWin,
    affine_tables,
    said_by_rule,
    tables_in_turn,
    unmatched_colors,
)
from hatsolve.model import limits
from hatsolve.model.deals import Bools, Ints, digits, first_choices, undigits, view_colors
from hatsolve.model.game import Game
from hatsolve.model.progress import tracked
from hatsolve.model.strategy import NO_COLOR, Tables, tables_from_choices, use_up_guesses

SPELLED_OUT_DEALS = 2**21  # A certificate of a win is also stored as tables up to here,
SPELLED_OUT_CHOICES = 2**23  # and up to so many cells times colors.

BATCH_ENTRIES = 2**22


class NoTable(Exception):
    """The certificate shows that a strategy exists without spelling one out."""


def tables_of(claim: Claim, win: Win) -> Tables | None:
    """Return None where the tables would be too large to store and check."""
    game = claim.game
    if max(game.deal_space, game.cell_count if game.hears else 0) > SPELLED_OUT_DEALS:
        return None
    if first_choices(game)[-1] > SPELLED_OUT_CHOICES:
        return None
    with suppress(NoTable):
        return spell_out(game, win)
    return None


def spell_out(game: Game, win: Win) -> Tables:
    limits.CELLS.require(game.cell_count * max(game.colors), "tabulating this strategy")
    if isinstance(win, InTurn):
        return tables_in_turn(game, win)
    if isinstance(win, Affine) and (tables := affine_tables(win, game)):
        return tables
    marks: dict[int, Bools] = {}
    groups = _apart(game)
    for group in tracked(groups, "tabulating", len(groups)):
        views = max(map(game.view_count, group))
        step, parts = max(1, BATCH_ENTRIES // game.players), {p: list[Ints]() for p in group}
        for start in range(0, views, step):
            numbers = np.arange(start, min(start + step, views))
            hats = np.zeros((game.players, len(numbers)), dtype=np.int64)
            for player in group:
                hats[list(game.sees[player])] = digits(numbers, view_colors(game, player))
            for player, said in zip(group, guesses_on(win, game, group, hats), strict=True):
                parts[player].append(said[: max(0, game.view_count(player) - start)])
        for player in group:
            marks[player] = np.concatenate([as_marks(said, game.colors[player]) for said in parts[player]])
    made = np.concatenate([marks[player].ravel() for player in range(game.players)])
    return tables_from_choices(game, made if game.goal.may_pass else use_up_guesses(game, made))


def _apart(game: Game) -> list[list[int]]:
    """Groups in which no two see the same hat, so that the same deals can run through all their views."""
    groups: list[tuple[list[int], set[int]]] = []
    for player, seen in enumerate(game.sees):
        if not (free := next((group for group in groups if group[1].isdisjoint(seen)), None)):
            groups.append(free := ([], set()))
        free[0].append(player)
        free[1].update(seen)
    return [players for players, _ in groups]


@singledispatch
def guesses_on(win: Win, game: Game, players: Sequence[int], hats: Ints) -> list[Ints]:
    """What each of the players says on the deals `hats[player, deal]`, by [deal, guess].

    A kind registers here if its players have work in common, and else with `colors_named`.
    """
    limits.CELLS.require(len(players) * game.players, "playing this certificate")
    said = []
    for player in players:
        seen = np.zeros_like(hats)
        seen[list(game.sees[player])] = hats[list(game.sees[player])]
        said.append(as_guesses(colors_named(win, game, player, seen)))
    return said


def _all_guesses(win: Win, game: Game, hats: Ints) -> list[Ints]:
    return guesses_on(win, game, range(game.players), hats)


def _fitted(game: Game, players: Sequence[int], said: Mapping[int, Ints], deals: int) -> list[Ints]:
    silent = np.full((deals, 1), NO_COLOR)
    return [trimmed(said.get(p, silent), game.colors[p], game.guesses[p]) for p in players]


@guesses_on.register
def _on_tables(win: Lookup, game: Game, players: Sequence[int], hats: Ints) -> list[Ints]:
    arrays = Tables(game, win.tables).arrays
    rows = (undigits(hats[list(game.sees[player])], view_colors(game, player)) for player in players)
    return [arrays[player][views].astype(np.int64) for player, views in zip(players, rows, strict=True)]


@guesses_on.register
def _on_lift(win: Lift, game: Game, players: Sequence[int], hats: Ints) -> list[Ints]:
    place = {player: index for index, player in enumerate(win.players)}
    inside = [player for player in players if player in place]
    said = guesses_on(win.win, win.game.game(game), [place[p] for p in inside], hats[list(win.players)])
    return _fitted(game, players, dict(zip(inside, said, strict=True)), hats.shape[1])


@guesses_on.register
def _on_built(win: Built, game: Game, players: Sequence[int], hats: Ints) -> list[Ints]:
    return _fitted(game, players, enact(win, game, hats, _all_guesses), hats.shape[1])


@guesses_on.register
def _on_rule(win: RuleWin, game: Game, players: Sequence[int], hats: Ints) -> list[Ints]:
    return list(said_by_rule(win, game, players, hats))


@singledispatch
def colors_named(win: Win, game: Game, player: int, hats: Ints) -> Bools:
    """Whether the player names each color, by [deal, color]. The hats that they do not see are 0."""
    raise NoTable


def _silent(game: Game, player: int, hats: Ints) -> Bools:
    return np.zeros((hats.shape[1], game.colors[player]), dtype=bool)


@colors_named.register
def _by_guesses(win: Lookup | Lift | Built | RuleWin, game: Game, player: int, hats: Ints) -> Bools:
    return as_marks(guesses_on(win, game, [player], hats)[0], game.colors[player])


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


colors_named.register(ProperClique, unmatched_colors)
