"""A picture of any game: who sees whom and, if given, the tables of a strategy."""

import textwrap
from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np

from hatsolve.base import limits
from hatsolve.base.files import PathLike
from hatsolve.formats.exports.drawing import MOST_DRAWN, positions, sight_lines
from hatsolve.formats.exports.text import label
from hatsolve.model.game import Game
from hatsolve.model.strategy import Tables, tabulate
from hatsolve.report.figures import figure
from hatsolve.report.table_plot import draw_tables

if TYPE_CHECKING:
    from matplotlib.axes import Axes

    from hatsolve.report.assessment import Assessment

MATRIX_PIXELS = 300
MOST_DRAWN_VIEWS = 512
LONGEST_INSIDE = 3
MOST_NAMED_TICKS = 40


def draw_result(assessment: "Assessment", path: PathLike) -> None:
    """A winning N-suit strategy gets its winner array. Other tables stand beside the game, if they fit."""
    game, strategy = assessment.statement.game, assessment.statement.strategy
    if (
        strategy is not None
        and assessment.proved
        and game.is_suit_game
        and limits.DEALS.allows(game.deal_space)
    ):
        from hatsolve.report.winner_plot import draw_winners

        draw_winners(game, strategy, path)
        return
    fits = game.players <= MOST_DRAWN and max(map(game.view_count, range(game.players))) <= MOST_DRAWN_VIEWS
    rejected = assessment.verdict is not None and assessment.verdict.rejected and not assessment.verdict.score
    tables = tabulate(game, strategy) if strategy is not None and fits and not rejected else None
    draw_game(game, path, assessment.summary(), tables)


def draw_game(game: Game, path: PathLike, title: Sequence[str], tables: Tables | None = None) -> None:
    width = 12 if tables else 6.5
    with figure(path, width, 6.5) as drawing:
        lines = (textwrap.fill(line, int(12 * width), max_lines=3) for line in title)
        drawing.suptitle("\n".join(lines), fontsize=10)
        panels = drawing.subplots(1, 2 if tables else 1, squeeze=False)[0]
        (_draw_graph if game.players <= MOST_DRAWN else _draw_matrix)(panels[0], game)
        if tables:
            draw_tables(panels[1], game, tables)


def _draw_graph(axes: "Axes", game: Game) -> None:
    from matplotlib.collections import LineCollection

    points, lines = positions(game), sight_lines(game)
    diameter = min(30.0, 650 / game.players + 3)
    both_ways = [points[[watcher, seen]] for watcher, seen, mutual in lines if mutual]
    axes.add_collection(LineCollection(both_ways, colors="0.45", linewidths=1.2 if len(lines) < 80 else 0.4))
    arrow = {"arrowstyle": "-|>", "color": "0.3", "shrinkA": diameter / 2, "shrinkB": diameter / 2}
    for watcher, seen, mutual in lines:
        if not mutual:
            axes.annotate(
                "", tuple(points[seen]), tuple(points[watcher]), arrowprops=arrow, size=16, zorder=1
            )
    axes.scatter(points[:, 0], points[:, 1], s=diameter**2, c="#dbe9f9", edgecolors="0.2", zorder=2)
    for player, point in enumerate(points):
        name = label(game.player_name(player))
        is_short = len(name) <= LONGEST_INSIDE
        axes.annotate(name * is_short, tuple(point), ha="center", va="center", size=min(11, diameter / 2))
        facts = [] if is_short else [name]
        facts += [f"colors: {game.colors[player]}"] * (len(set(game.colors)) > 1)
        facts += [f"guesses: {game.guesses[player]}"] * (len(set(game.guesses)) > 1)
        if facts:
            side = 1 if point[1] > -0.01 else -1
            axes.annotate(
                "\n".join(facts),
                tuple(point),
                (0, side * (diameter / 2 + 3)),
                textcoords="offset points",
                ha="center",
                va="bottom" if side > 0 else "top",
                size=min(10, diameter / 2.5),
                bbox={"facecolor": "white", "edgecolor": "none", "alpha": 0.8, "pad": 1},
            )
    axes.set(xlim=(-1.3, 1.3), ylim=(-1.3, 1.3), aspect="equal", frame_on=False, xticks=[], yticks=[])
    if len(both_ways) < len(lines):
        axes.set_xlabel("An arrow points at a hat that is seen.", size=9)


def _draw_matrix(axes: "Axes", game: Game) -> None:
    side = min(game.players, MATRIX_PIXELS)
    sight = np.full((side, side), game.complete_sight)
    if not game.complete_sight:
        for player, seen in enumerate(game.sees):
            sight[player * side // game.players, np.array(seen, dtype=int) * side // game.players] = True
    elif side == game.players:
        np.fill_diagonal(sight, False)
    edge = game.players - 0.5
    axes.imshow(sight, cmap="Blues", vmin=0, vmax=1.2, interpolation="none", extent=(-0.5, edge, edge, -0.5))
    axes.set(xlabel="sees the hat of (dark where so)", ylabel="player")
    if game.player_names:
        ticks = range(0, game.players, -(-game.players // MOST_NAMED_TICKS))
        names = [label(game.player_name(player)) for player in ticks]
        axes.set_xticks(ticks, names, size=6, rotation=90)
        axes.set_yticks(ticks, names, size=6)
