"""census.csv: one row for each graph."""

import csv
import math
import re
from collections.abc import Iterable, Mapping
from dataclasses import MISSING, dataclass, fields
from pathlib import Path
from typing import Any

from hatsolve.formats.summary_tables import SummaryTable, csv_text, find_header, rows_after
from hatsolve.model.errors import InputError
from hatsolve.runtime.files import read_text, write_text

TABLE_NAME = "census.csv"
RESULT_NAME = re.compile(r"(v[0-9]+-e[0-9]+-[0-9a-f]+)\.json(\.gz)?")


@dataclass(frozen=True, kw_only=True)
class CensusRow:
    """The graph's hat guessing number lies between `lower` and `upper`, as `file` proves."""

    graph6: str
    vertices: int
    edges: int | None = None
    lower: int
    upper: int
    certified: bool
    lower_method: str = ""
    upper_method: str = ""
    seconds: float = 0.0
    searches: int = 0
    deals: str = "all"
    guesses: int = 1
    file: str
    command: str = ""  # Regenerates a file that is not stored, or replays an outline.
    repeats: str = ""  # The same graph as it was given with other numberings, separated by spaces.

    @property
    def closed(self) -> bool:
        return self.lower == self.upper

    @property
    def is_outline(self) -> bool:
        return self.command.startswith("hatsolve replay ")


COLUMNS = {column.name: column.type for column in fields(CensusRow)}
REQUIRED = [column.name for column in fields(CensusRow) if column.default is MISSING]


def cells_of(row: CensusRow) -> list[str]:
    cells = ("" if cell is None else cell for cell in vars(row).values())
    return [str(cell).lower() if isinstance(cell, bool) else str(cell) for cell in cells]


def write_table(path: Path, rows: Iterable[CensusRow]) -> None:
    """Write a new table, whatever the file holds."""
    write_text(path, csv_text([COLUMNS, *map(cells_of, rows)]))


def census_table(folder: Path) -> SummaryTable:
    def graph_of(row: Mapping[str, str]) -> str | None:
        """A row with no file cannot be rebuilt, so it counts as someone else's."""
        return row["graph6"] if RESULT_NAME.fullmatch(row["file"]) else None

    return SummaryTable(folder / TABLE_NAME, list(COLUMNS), REQUIRED, key=graph_of)


def read_table(path: Path) -> tuple[dict[int, CensusRow], list[str]]:
    """The rows by line number, and a message for each line that is no row."""
    lines = read_text(path).split("\n")
    if not (header := find_header(lines[:20], {"graph6"})):
        raise InputError(f"{path} has no header with the columns {', '.join(REQUIRED)}")
    for name in COLUMNS:
        if header.names.count(name) > 1 or (name in REQUIRED and name not in header.names):
            raise InputError(f"{path}, line {header.line}: the header needs one column named {name}")
    above = [
        f"{path}, line {number}: a line of data stands above the header"
        for number, line in enumerate(lines[: header.line - 1], 1)
        if _looks_like_data(line, header.delimiter)
    ]
    rows, problems = rows_after(header, path, lines, _row)
    return rows, above + problems


def _looks_like_data(line: str, delimiter: str) -> bool:
    """Several cells with a number among them, also if they have another delimiter than the header."""
    cells = next(csv.reader([line[: csv.field_size_limit()]], delimiter=delimiter, skipinitialspace=True), [])
    several = sum(bool(cell.strip()) for cell in cells) > 1 and re.search("[0-9]", line)
    return bool(several or re.search(r'[,;\t][ "]*[0-9]+[ "]*[,;\t]', line))


def _row(cells: Mapping[str, str]) -> CensusRow:
    given = {name: text for name, text in cells.items() if name in COLUMNS}
    if missing := [name for name in REQUIRED if name not in given]:
        raise InputError(f"the row ends before the column {missing[0]}")
    return CensusRow(**{name: _value(name, text) for name, text in given.items() if text or name in REQUIRED})


def _value(column: str, text: str) -> Any:
    kind = COLUMNS[column]
    if kind is str:
        return text
    if kind is bool:
        if text.lower() not in ("true", "false"):
            raise InputError(f"{column} must be true or false, not {text[:40]!r}")
        return text.lower() == "true"
    if kind is float:
        if re.fullmatch(r"[0-9]*[.,]?[0-9]+([eE][-+]?[0-9]+)?", text):
            number = float(text.replace(",", "."))
            if math.isfinite(number):
                return number
        raise InputError(f"{column} must be a number, not {text[:40]!r}")
    if not (whole := re.fullmatch(r"([0-9]{1,18})(\.0)?", text)):
        raise InputError(f"{column} must be a whole number, not {text[:40]!r}")
    return int(whole[1])
