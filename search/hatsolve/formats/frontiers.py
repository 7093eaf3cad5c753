"""A frontier's folder: a result for each maximal win and each minimal loss, and a table of them."""

import csv
import io
from collections.abc import Sequence
from itertools import zip_longest
from pathlib import Path

from hatsolve.base.errors import InputError
from hatsolve.base.files import PathLike, require_path, require_writable, write_text
from hatsolve.check.reading.results import load
from hatsolve.check.result import Result
from hatsolve.formats.results import save
from hatsolve.model.game import Game

TABLE_NAME = "frontier.csv"
Colors = Sequence[int | None]


def colors_in_words(colors: Colors, between: str = ",") -> str:
    return between.join("any" if count is None else str(count) for count in colors)


def require_folder(folder: PathLike, game: Game) -> None:
    """Make the folder before the search, and keep the frontier of another game from being overwritten."""
    require_path(folder)
    try:
        Path(folder).mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(f"cannot make the folder {folder}: {error.strerror}") from None
    require_writable(Path(folder, TABLE_NAME))
    for path in sorted([*Path(folder).glob("loss-*.json"), *Path(folder).glob("win-*.json")]):
        counts = path.stem.split("-")[1:]
        playing = [player for player, count in enumerate(counts) if count != "any"]
        ours, theirs = (
            game.induced(playing) if playing and len(counts) == game.players else None,
            load(path).game,
        )
        if not ours or (ours.sees, ours.guesses) != (
            theirs.induced(range(theirs.players)).sees,
            theirs.guesses,
        ):
            raise InputError(f"{path} is about another game: give each frontier a folder of its own")


def save_frontier(
    folder: PathLike,
    game: Game,
    settled: Sequence[Colors],
    results: Sequence[Result],
    undecided: Sequence[Colors],
) -> None:
    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n")
    writer.writerow(["status", *(f"colors_{player}" for player in range(game.players)), "file"])
    for colors, result in zip_longest([*settled, *undecided], results):
        name = f"{result.status}-{colors_in_words(colors, '-')}.json" if result else ""
        if result:
            save(result, Path(folder, name))
        writer.writerow([result.status if result else "unknown", *colors_in_words(colors).split(","), name])
    write_text(Path(folder, TABLE_NAME), text.getvalue())
