"""Draws tables as strips: each player's guesses, under what they see and hear if there is room for that."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from hatsolve.formats.exports.cards import view_sources
from hatsolve.formats.exports.palette import PAINTS, color_paints, color_words, guess_words
from hatsolve.formats.exports.text import label
from hatsolve.model.deals import Ints, digits, view_colors
from hatsolve.model.game import Game
from hatsolve.model.strategy import NO_COLOR, Tables

if TYPE_CHECKING:
    from matplotlib.axes import Axes

MOST_VIEW_STRIPS = 32
MOST_OUTLINED_VIEWS = 64
GUESS_HEIGHT, GAP = 2.0, 0.7
ANSWER_SHADES = ("0.93", "0.25")


@dataclass(frozen=True)
class Strip:
    """`values[guess, view]` are colors, or else the numbers of answers."""

    title: str
    values: Ints
    of_answers: bool
    is_guess: bool = False


def _strips(game: Game, tables: Tables) -> Iterator[Strip]:
    sources = [view_sources(game, player) for player in range(game.players)]
    with_views = sum(map(len, sources)) <= MOST_VIEW_STRIPS
    names = [label(name) for name in game.player_names or (f"player {p}" for p in range(game.players))]
    for player, table in enumerate(tables.arrays):
        views = digits(np.arange(len(table)), view_colors(game, player))
        for source, row in zip(sources[player], views, strict=True) if with_views else ():
            if source >= 0:
                yield Strip(f"seeing {names[source]}", row[None], False)
            else:
                heard = np.where(row == game.answer_counts[~source], NO_COLOR, row)
                yield Strip(f"hearing {names[~source]}", heard[None], bool(game.answers))
        yield Strip(f"{names[player]} says", table.T, bool(game.answers), is_guess=True)


def draw_tables(axes: "Axes", game: Game, tables: Tables) -> None:
    from matplotlib import colormaps
    from matplotlib.cm import ScalarMappable
    from matplotlib.colors import LinearSegmentedColormap, ListedColormap, Normalize
    from matplotlib.patches import Patch, Rectangle

    most, answers = max(game.colors), len(game.answers or ())
    paints = ListedColormap(color_paints(game)) if most <= len(PAINTS) else colormaps["turbo"]
    grays = LinearSegmentedColormap.from_list("answers", ANSWER_SHADES, max(2, answers))
    scales = {
        False: ScalarMappable(Normalize(-0.5, most - 0.5), paints),
        True: ScalarMappable(Normalize(-0.5, max(2, answers) - 0.5), grays),
    }
    strips, top, middles = list(_strips(game, tables)), 0.0, []
    for strip in strips:
        height, views = GUESS_HEIGHT if strip.is_guess else 1.0, strip.values.shape[1]
        axes.add_patch(Rectangle((0, top), 1, height, fill=False, hatch="//", color="0.8", zorder=-1))
        shown = scales[strip.of_answers].to_rgba(np.ma.masked_equal(strip.values, NO_COLOR))
        place = (0, 1, top + height, top)
        axes.imshow(shown, aspect="auto", interpolation="none", extent=place)
        if views <= MOST_OUTLINED_VIEWS:
            axes.vlines(np.linspace(0, 1, views + 1), top, top + height, "white", linewidth=0.8)
        if strip.is_guess:
            axes.add_patch(Rectangle((0, top), 1, height, fill=False, linewidth=1, clip_on=False, zorder=3))
        middles.append(top + height / 2)
        top += height + GAP * strip.is_guess
    axes.set_yticks(middles, [strip.title for strip in strips], size=min(9, 360 / len(strips)))
    for text, strip in zip(axes.get_yticklabels(), strips, strict=True):
        text.set_fontweight("bold" if strip.is_guess else "normal")
    axes.set(xlim=(0, 1), ylim=(top, -GAP), xticks=[], frame_on=False)
    passes = any(strip.values[-1].min() == NO_COLOR for strip in strips)
    axes.set_xlabel("the guess on each view, in lexicographic order" + "; hatched is a pass" * passes)
    keys: list[tuple[Patch, str]] = []
    kinds = [(False, "color", color_words(game))] + [(True, "answer", guess_words(game))] * bool(answers)
    for of_answers, kind, words in kinds:
        if len(words) > len(PAINTS):
            axes.figure.colorbar(scales[of_answers], ax=axes, label=kind)
            continue
        shades = scales[of_answers].to_rgba(np.arange(len(words))).tolist()
        numbered = not (of_answers or game.color_names or most == 2)
        keys += [(Patch(color=shades[n]), "color " * numbered + label(word)) for n, word in enumerate(words)]
    if keys:
        axes.legend(*zip(*keys, strict=True), loc="upper left", bbox_to_anchor=(1, 1), frameon=False)
