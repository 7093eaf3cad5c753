"""Pictures of Penney's game."""

import math
from collections.abc import Sequence
from fractions import Fraction
from typing import TYPE_CHECKING

import numpy as np

from hatsolve.base.decimals import decimal_text
from hatsolve.base.files import PathLike
from hatsolve.penney.alphabet import shorten
from hatsolve.penney.nontransitive import Cycles
from hatsolve.penney.sampling import interval
from hatsolve.penney.simulation import Simulation
from hatsolve.penney.tables import Table, rows
from hatsolve.report.figures import figure
from hatsolve.report.penney_text import percent

if TYPE_CHECKING:
    from matplotlib.axes import Axes

MOST_WITH_NUMBERS = 16
MOST_TICKS = 32
MOST_RINGS = 6
MOST_IN_LEGEND = 10


def _label(chance: Fraction) -> str:
    return str(chance) if chance.denominator < 1000 else decimal_text(chance, places=3)


def heatmap(table: Table, path: PathLike) -> None:
    count = len(table.words)
    chances = np.array([row.decimals().astype(np.float32) for _, row in rows(table)])
    np.fill_diagonal(chances, np.nan)
    side = 6 if count <= 8 else 9
    with figure(path, side + 1, side) as drawing:
        axes = drawing.subplots()
        image = axes.imshow(chances, cmap="RdBu", vmin=0, vmax=1)
        drawing.colorbar(image, shrink=0.8, label="chance")
        ticks = range(0, count, math.ceil(count / MOST_TICKS))
        names = [table.words[tick] for tick in ticks]
        axes.set_xticks(ticks, names, family="monospace", rotation=0 if count <= 8 else 90)
        axes.set_yticks(ticks, names, family="monospace")
        axes.set(xlabel="opponent", ylabel="word", title="The chance that a word appears before its opponent")
        axes.set_facecolor("0.75")
        if count <= MOST_WITH_NUMBERS:
            for y, (_, row) in enumerate(rows(table)):
                for x in (x for x in range(count) if x != y):
                    color = "white" if abs(chances[y, x] - 0.5) > 0.3 else "black"
                    size = 11 if count <= 8 else 7
                    axes.text(x, y, _label(row.chance(x)), ha="center", va="center", color=color, size=size)


def _ring(axes: "Axes", cycle: Sequence[str], chances: Sequence[Fraction]) -> None:
    angles = 2 * np.pi * np.arange(len(cycle)) / len(cycle)
    places = np.column_stack([np.sin(angles), np.cos(angles)])
    box = {"boxstyle": "round", "facecolor": "#dcebf7", "edgecolor": "#2166ac"}
    names = [
        axes.text(x, y, word, ha="center", va="center", family="monospace", bbox=box)
        for (x, y), word in zip(places, cycle, strict=True)
    ]
    for here, chance in enumerate(chances):
        there = (here + 1) % len(cycle)
        ends = {"patchA": names[here].get_bbox_patch(), "patchB": names[there].get_bbox_patch()}
        arrow = {"arrowstyle": "-|>", "color": "0.25", **ends}
        axes.annotate("", tuple(places[there]), tuple(places[here]), arrowprops=arrow, zorder=4)
        middle = (places[here] + places[there]) / 2
        x, y = middle * (1 - 0.2 / np.hypot(*middle))
        axes.text(x, y, _label(chance), ha="center", va="center", size=9)
    axes.set(xlim=(-1.3, 1.3), ylim=(-1.15, 1.15), aspect="equal")


def rings(answer: Cycles, path: PathLike) -> None:
    """Draw the first few cycles, each as a ring."""
    shown = answer.cycles[:MOST_RINGS]
    columns = len(shown) if 0 < len(shown) <= 3 else 2 if len(shown) == 4 else 3
    lines = max(1, math.ceil(len(shown) / columns))
    side = min(16, max([4.2] + [len(cycle) * (0.35 + 0.045 * len(cycle[0])) for cycle in shown]))
    with figure(path, side * columns, 0.9 * side * lines + 0.4) as drawing:
        title = "Each arrow points to a word that wins,\nwith the chance shown"
        if len(shown) < len(answer.cycles) or not answer.complete:
            title += f" (the first {len(shown)} cycles)"
        drawing.suptitle(title if shown else "No nontransitive cycles")
        for number, (cycle, chances) in enumerate(zip(shown, answer.chances, strict=False), 1):
            axes = drawing.add_subplot(lines, columns, number)
            axes.set_axis_off()
            _ring(axes, cycle, chances)


def convergence(answer: Simulation, path: PathLike) -> None:
    games = list(answer.history)
    with figure(path, 7.5, 4.5) as drawing:
        axes = drawing.subplots()
        for index, (word, chance) in enumerate(answer.exact.odds.items()):
            wins = [totals[index] for totals in answer.history.values()]
            bounds = np.array([interval(*pair, answer.confidence) for pair in zip(wins, games, strict=True)])
            label = f"{shorten(word)}: {_label(chance)}" if index < MOST_IN_LEGEND else None
            axes.plot(games, np.divide(wins, games), color=f"C{index}", label=label)
            axes.fill_between(games, bounds[:, 0], bounds[:, 1], color=f"C{index}", alpha=0.2, linewidth=0)
            axes.axhline(float(chance), color=f"C{index}", linestyle="--", linewidth=1)
        title = f"Share of wins, with its {percent(answer.confidence)} interval and the exact chance (dashed)"
        axes.set(xscale="log", xlabel="games", ylabel="share of wins", ylim=(0, 1), title=title)
        # The usual labels of a logarithmic axis are formulas, which `figure` turns off.
        axes.xaxis.set_major_formatter("{x:,.0f}")
        axes.xaxis.set_minor_formatter("")
        axes.legend()
