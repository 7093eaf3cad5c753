"""The words and the paints for the colors of a game."""

import itertools
from collections.abc import Sequence

from hatsolve.model.game import Game

# Light enough for black text. Blue is 0 and red is 1.
PAINTS = {
    "blue": "#7db3ee",
    "red": "#f2857b",
    "green": "#86cf8b",
    "yellow": "#f5d657",
    "purple": "#c4a0e3",
    "orange": "#f7ae61",
    "cyan": "#79d5d8",
    "pink": "#f3a9d0",
    "brown": "#c3a583",
    "lime": "#c6dc6e",
    "gray": "#c6c6c6",
    "black": "#8e8e8e",
    "white": "#f1f1f1",
}


def color_words(game: Game) -> Sequence[str]:
    most = max(game.colors)
    return game.color_names or (("blue", "red") if most == 2 else [str(color) for color in range(most)])


def guess_words(game: Game) -> Sequence[str]:
    """A word for each thing that can be said."""
    return [f"answer {number}" for number in range(len(game.answers))] if game.answers else color_words(game)


def color_paints(game: Game) -> list[str]:
    """A color that is named like a paint gets it. The others take the rest in turn."""
    words = [word.lower() for word in color_words(game)]
    spare = itertools.cycle([paint for name, paint in PAINTS.items() if name not in words] or PAINTS.values())
    return [PAINTS.get(word) or next(spare) for word in words]
