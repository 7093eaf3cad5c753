"""Strategies that users write in Python."""

import itertools
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

from hatsolve.base import limits
from hatsolve.base.errors import InputError
from hatsolve.model.arguments import is_collection
from hatsolve.model.deals import Ints, all_deals, deal_blocks, digits, first_cells, view_colors
from hatsolve.model.game import Game
from hatsolve.model.strategy import NO_COLOR, Rule, Strategy, Tables, require_may_pass, rows_in_turn, said_in


def as_strategy(game: Game, given: Any) -> Strategy:
    """Take tables, a rule, `function(player, view)`, or any object with `guess(player, view)`."""
    if isinstance(given, Tables | Rule):
        return given
    if callable(function := getattr(given, "guess", given)):
        return Tables(game, _tabulated(game, function))
    if not is_collection(given) or isinstance(given, str | bytes):
        raise InputError(
            f"a strategy is tables, a rule or a function of the player and the view, not {given!r:.60}"
        )
    return Tables(game, given)


def _tabulated(game: Game, function: Callable[[int, tuple[int, ...]], Any]) -> Iterator[list[Any]]:
    limits.CELLS.require(game.cell_count, "a table of this function")
    occurring = np.full(game.cell_count, game.has_all_deals)
    if game.hears:
        yield from _in_turn(game, function)
        return
    for block in () if game.has_all_deals else deal_blocks(game):
        occurring[block.cells] = True
    for player, used in enumerate(np.split(occurring, first_cells(game)[1:-1])):
        views = zip(itertools.product(*map(range, view_colors(game, player))), used.tolist(), strict=True)
        yield [_guess(game, function, player, view) if occurs else 0 for view, occurs in views]


def _in_turn(game: Game, function: Callable[[int, tuple[int, ...]], Any]) -> Iterator[list[Any]]:
    """Asks only about what can be seen and heard, given the earlier players' tables."""
    limits.CELLS.require(game.deal_space * game.players, "a table of this function")
    block, said = all_deals(game), list[Ints]()
    for player in range(game.players):
        used, places = np.unique(rows_in_turn(block, player, said), return_inverse=True)
        table = np.zeros(game.view_count(player), dtype=np.int64)
        views = digits(used, view_colors(game, player)).T.tolist()
        guesses = (_guess(game, function, player, tuple(view)) for view in views)
        table[used] = [g if isinstance(g, int) else g[0] if g else NO_COLOR for g in guesses]
        if table.min() == NO_COLOR:
            require_may_pass(game, player, int(table.argmin()))
        said.append(table[used][places])
        yield [None if guess == NO_COLOR else guess for guess in table.tolist()]


def _guess(
    game: Game, function: Callable[[int, tuple[int, ...]], Any], player: int, view: tuple[int, ...]
) -> Any:
    def fault(what: str) -> InputError:
        return InputError(
            f"for player {game.player_name(player)} on the view {list(view)}, the strategy {what}"
        )

    try:
        guess = function(player, view)
    except Exception as error:
        raise fault(f"raises {error!r:.200}") from error
    colors, most = game.answer_counts[player], game.guesses[player]
    if guess is None or (type(guess) is int and 0 <= guess < colors):
        return guess
    # A comparison such as `view[0] == 1` is a color too.
    said = list(guess) if isinstance(guess, list | tuple | set | frozenset) else [guess]
    names = () if game.answers else game.color_names or ()
    said = [names.index(c) if isinstance(c, str) and c in names else c for c in said]
    if not all(isinstance(c, int | np.integer | np.bool_) and 0 <= c < colors for c in said):
        raise fault(f"returns {guess!r:.60}, but that player's {said_in(game)} are 0..{colors - 1}")
    if len(set(said)) > most:
        raise fault(f"names {len(set(said))} colors, but may name only {most}")
    return list(map(int, said))
