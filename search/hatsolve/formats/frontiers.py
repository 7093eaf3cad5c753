"""The names in a frontier's folder: a result for each maximal win and minimal loss, and a table of them."""

import re
from collections.abc import Mapping, Sequence
from pathlib import Path

from hatsolve.formats.summary_tables import SummaryTable

TABLE_NAME = "frontier.csv"
RESULT_NAME = re.compile(r"(win|loss)(-([0-9]{1,9}|any))+")
Colors = Sequence[int | None]


def colors_in_words(colors: Colors, between: str = ",") -> str:
    return between.join("any" if count is None else str(count) for count in colors)


def result_name(status: str, colors: Colors) -> str:
    return f"{status}-{colors_in_words(colors, '-')}.json"


def colors_in_name(path: Path) -> Colors:
    return [None if word == "any" else int(word) for word in path.stem.split("-")[1:]]


def table_row(status: str, colors: Colors) -> list[str]:
    file = "" if status == "unknown" else result_name(status, colors)
    return [status, *colors_in_words(colors).split(","), file]


def frontier_table(folder: Path, players: int) -> SummaryTable:
    color_columns = [f"colors_{player}" for player in range(players)]
    columns = ["status", *color_columns, "file"]

    def colors_of(row: Mapping[str, str]) -> tuple[str, ...] | None:
        """A win or a loss with no file cannot be rebuilt, so it counts as someone else's."""
        is_ours = row["status"] in (("win", "loss") if row["file"] else ("unknown",))
        return tuple(row[name] for name in color_columns) if is_ours else None

    return SummaryTable(folder / TABLE_NAME, columns, required=columns, key=colors_of)
