"""Winner arrays: in the N-suit game, W[deal] is the one player who is right.

Public: `winner_array` and `strategy_from_winners`.
"""

import numpy as np
from numpy.typing import ArrayLike

from hatsolve.model import limits
from hatsolve.model.deals import Bools, Ints, color_type
from hatsolve.model.errors import InputError
from hatsolve.model.families import suits
from hatsolve.model.game import Everyone, Game
from hatsolve.model.lines import cell_name, line_name
from hatsolve.model.strategy import Rule, Strategy, Tables, tabulate


def winner_array(strategy: Strategy) -> Ints:
    """The winner on each deal, with one axis for each player's suit. The strategy must win."""
    if not isinstance(strategy, Tables | Rule):
        raise InputError(f"expected a strategy, such as result.strategy, not {type(strategy).__name__}")
    players = len(strategy.colors)
    sees = strategy.sees if isinstance(strategy, Tables) else Everyone(players)
    game = Game(colors=strategy.colors, sees=sees)
    require_suit_game(game)
    limits.DEALS.require(game.deal_space, "the winner array of this strategy")
    tables = tabulate(game, strategy)
    if any(array.shape[1] > 1 for array in tables.arrays):
        raise InputError("this is not the N-suit game: a player makes several guesses")
    winners = np.full((players,) * players, -1, dtype=color_type(players))
    for player in range(players):
        winners[_is_right(tables, player)] = player
    # There are as many cells as deals, so if every deal has a winner, none has two.
    if (lost := winners < 0).any():
        first = ",".join(map(str, np.unravel_index(lost.argmax(), lost.shape)))
        raise InputError(
            f"the strategy loses {lost.sum():,} of {lost.size:,} deals, first {first}, "
            "so it has no winner array"
        )
    return winners


def require_suit_game(game: Game) -> None:
    if game.is_suit_game:
        return
    if set(game.colors) != {game.players}:
        colors = " or ".join(map(str, sorted(set(game.colors))[:8]))
        reason = f"it has {game.players} players, but {colors} colors"
    elif not game.complete_sight:
        reason = "not everyone sees everyone else"
    elif game.deals != "all":
        reason = "not every deal occurs"
    elif game.weights or game.hears or game.answers:
        reason = "it has weights" if game.weights else "players hear" if game.hears else "answers are sets"
    else:
        reason = "it has another goal" if set(game.guesses) == {1} else "a player has several guesses"
    raise InputError(f"this is not the N-suit game: {reason}")


def _is_right(tables: Tables, player: int) -> Bools:
    players = len(tables.colors)
    guesses = tables.arrays[player].reshape((players,) * (players - 1))
    rising = guesses.transpose(np.argsort(tables.sees[player]))
    right: Bools = np.moveaxis(rising[..., None] == np.arange(players), -1, player)
    return right


def strategy_from_winners(winners: ArrayLike) -> Tables:
    """The strategy in which each player guesses the suit that would make them the winner."""
    array = _checked(winners)
    if flaw := winner_flaw(array):
        raise InputError(flaw[1])
    return tables_for(suits(array.ndim), array)


def tables_for(game: Game, winners: Ints) -> Tables:
    """The tables of a valid winner array, with views in the order that the game lists."""
    guesses = ((winners == player).argmax(axis=player) for player in range(game.players))
    places = (np.argsort(np.argsort(seen)) for seen in game.sees)
    return Tables(
        game, (np.transpose(table, order).ravel() for table, order in zip(guesses, places, strict=True))
    )


def winner_flaw(array: Ints, *, partial: bool = False) -> tuple[list[int], str] | None:
    """A cell and a reason, if a line along a player's axis does not hold that player exactly once."""
    for player in range(array.ndim):
        seen = (array == player).cumsum(axis=player)
        if (seen > 1).any():
            cell = np.argwhere(seen > 1)[0].tolist()
            line = line_name(player, cell)
            return cell, f"player {player} wins twice in the line {line}, so one view has two guesses"
        if not partial and not (found := seen.max(axis=player, keepdims=True)).all():
            cell = np.argwhere(found == 0)[0].tolist()
            return cell, f"player {player} never wins in the line {line_name(player, cell)}"
    return None


def _checked(winners: ArrayLike) -> Ints:
    try:
        array = np.asarray(winners)
    except ValueError:
        raise InputError("the winner array is ragged: its rows differ in length") from None
    if not array.ndim or array.shape != (array.ndim,) * array.ndim:
        raise InputError(f"a winner array has N axes of length N, not the shape {array.shape}")
    if array.dtype.kind not in "iu":
        raise InputError(f"a winner array holds whole numbers, not the type {array.dtype}")
    if len(wrong := np.argwhere((array < 0) | (array >= array.ndim))):
        cell = wrong[0].tolist()
        raise InputError(
            f"the winner {array[tuple(cell)]} of the deal {cell_name(cell)} is out of range: "
            f"the players are 0..{array.ndim - 1}"
        )
    return array
