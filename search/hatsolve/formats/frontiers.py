"""A frontier's folder: a result for each maximal win and each minimal loss, and a table of them."""

import csv
import io
import re
from collections.abc import Iterator, Sequence
from itertools import zip_longest
from pathlib import Path

from hatsolve.base.errors import InputError
from hatsolve.base.files import PathLike, require_path, require_writable, write_text
from hatsolve.check.reading.results import load
from hatsolve.check.result import Result
from hatsolve.formats.results import save

TABLE_NAME = "frontier.csv"
RESULT_NAME = re.compile(r"(win|loss)(-([0-9]{1,9}|any))+")
Colors = Sequence[int | None]


def colors_in_words(colors: Colors, between: str = ",") -> str:
    return between.join("any" if count is None else str(count) for count in colors)


def open_folder(folder: PathLike) -> Iterator[tuple[Path, Colors, Result]]:
    """Make the folder, and give the results that it holds, with the colors that their names state."""
    require_path(folder)
    try:
        Path(folder).mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(f"cannot make the folder {folder}: {error.strerror}") from None
    require_writable(Path(folder, TABLE_NAME))
    for path in sorted(Path(folder).glob("*.json")):
        if RESULT_NAME.fullmatch(path.stem):
            yield (
                path,
                [None if word == "any" else int(word) for word in path.stem.split("-")[1:]],
                load(path),
            )


def save_frontier(folder: PathLike, vectors: Sequence[Colors], results: Sequence[Result]) -> None:
    """The lists that come after the last result are undecided."""
    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n")
    writer.writerow(["status", *(f"colors_{player}" for player in range(len(vectors[0]))), "file"])
    for colors, result in zip_longest(vectors, results):
        name = f"{result.status}-{colors_in_words(colors, '-')}.json" if result else ""
        if result:
            save(result, Path(folder, name))
        writer.writerow([result.status if result else "unknown", *colors_in_words(colors).split(","), name])
    write_text(Path(folder, TABLE_NAME), text.getvalue())
