"""Draws a winner array as colored slices, with its lines that are not Latin marked."""

from typing import TYPE_CHECKING

import numpy as np

from hatsolve.base.files import PathLike
from hatsolve.formats.exports.text import label
from hatsolve.model.deals import Ints
from hatsolve.model.game import Game
from hatsolve.model.lines import latin_line_count, latin_lines
from hatsolve.model.strategy import Strategy
from hatsolve.model.winners import require_suit_game, winner_array
from hatsolve.report.figures import figure

if TYPE_CHECKING:
    from matplotlib.axes import Axes

# Light tones of the Okabe-Ito colors, so that black marks show on each.
PALETTE = ("#8ecdf0", "#f2bc52", "#5fc7a8", "#f5ee8a", "#e0a8c8", "#e88f5c", "#8f9fe0", "#cccccc")
FLAW = "#b00020"
MOST_AXES = 4


def draw_winners(game: Game, tables: Strategy, path: PathLike) -> None:
    """With more than four players, the picture is of the deals in which the first players hold suit 0."""
    from matplotlib.lines import Line2D
    from matplotlib.patches import Patch

    require_suit_game(game)
    winners = winner_array(tables)
    players, hidden = game.players, max(0, game.players - MOST_AXES)
    broken = winners.size - latin_line_count(winners)
    title = f"{broken:,} of {winners.size:,} lines are not Latin" if broken else "Every line is Latin"
    names = [label(name) for name in game.player_names or (f"player {p}" for p in range(players))]
    suits = [label(game.color_name(suit), 10) for suit in range(players)]
    hats = [f"hat of {name}" for name in names] if game.player_names else [f"hat {p}" for p in range(players)]
    if hidden:
        title += f"\nshown: the deals with {', '.join(f'{hat} = {suits[0]}' for hat in hats[:hidden])}"
    rows, columns = (players if players > 3 else 1), (players if players > 2 else 1)
    side = max(1.7, 0.3 * players) + 0.6 * bool(game.player_names or game.color_names)
    with figure(path, max(6.4, columns * side + 0.8), rows * side + 1.5) as drawing:
        grid = drawing.subplots(rows, columns, squeeze=False)
        flawed = [np.expand_dims(~latin_lines(winners, axis), axis) for axis in range(players)]
        marks = [np.broadcast_to(lines, winners.shape) for lines in flawed]
        for (row, column), axes in np.ndenumerate(grid):
            index = (0,) * hidden + (row, column)[2 - max(0, players - hidden - 2) :]
            _draw_slice(axes, np.atleast_2d(winners[index]), [np.atleast_2d(mark[index]) for mark in marks])
            fixed = (f"{hats[p]} = {suits[suit]}" for p, suit in enumerate(index) if p >= hidden)
            axes.set_title(("\n" if game.player_names or game.color_names else ", ").join(fixed), fontsize=8)
            axes.set_xticklabels(suits, rotation=45 if game.color_names else 0)
            axes.set_yticklabels(suits)
            if row == rows - 1:
                axes.set_xlabel(hats[-1], fontsize=8)
            if column == 0 and players > 1:
                axes.set_ylabel(hats[-2], fontsize=8)
        wins = [f"{p}: {n} wins" if game.player_names else f"{n} wins" for p, n in enumerate(names)]
        keys: list[Patch | Line2D] = [Patch(color=_color(p), label=text) for p, text in enumerate(wins)]
        if broken:
            keys.append(
                Line2D([], [], color=FLAW, linestyle="", marker="x", ms=5, label="row or column not Latin")
            )
            for axis in range(players - 2):
                marker, text = _corner(axis)[2], f"not Latin along {hats[axis]}"
                keys.append(Line2D([], [], color="black", linestyle="", marker=marker, ms=4, label=text))
        drawing.legend(handles=keys, loc="outside lower center", ncols=3, fontsize=8, frameon=False)
        drawing.suptitle(title, fontsize=11)


def _color(player: int) -> str:
    return PALETTE[player % len(PALETTE)]


def _corner(axis: int) -> tuple[float, float, str]:
    """Where in a cell, and with which marker, a line across the slices is marked."""
    places = ((-1, -1), (1, -1), (-1, 1), (1, 1), (0, -1), (0, 1))
    x, y = places[axis % len(places)]
    return 0.27 * x, 0.27 * y, "o^sDvP"[axis % len(places)]


def _draw_slice(axes: "Axes", square: Ints, marks: list[np.ndarray]) -> None:
    from matplotlib.colors import to_rgb

    order = len(square)
    axes.imshow([[to_rgb(_color(winner)) for winner in row] for row in square.tolist()])
    for (row, column), winner in np.ndenumerate(square):
        axes.text(column, row, str(winner), ha="center", va="center", fontsize=9)
    if order > 1:
        rows, columns = np.flatnonzero(marks[-1][:, 0]), np.flatnonzero(marks[-2][0])
        axes.scatter(np.full(len(rows), order - 0.3), rows, s=22, color=FLAW, marker="x")
        axes.scatter(columns, np.full(len(columns), -0.7), s=22, color=FLAW, marker="x")
    for axis, mark in enumerate(marks[:-2]):
        x, y, marker = _corner(axis)
        rows, columns = np.nonzero(mark)
        axes.scatter(columns + x, rows + y, s=6, color="black", marker=marker)
    axes.set(xticks=range(order), yticks=range(order), xlim=(-0.5, order - 0.1), ylim=(order - 0.5, -0.9))
    axes.tick_params(length=0, labelsize=7)
    axes.spines[:].set_visible(False)
