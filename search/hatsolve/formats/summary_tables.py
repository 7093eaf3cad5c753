"""The table of a census or a frontier, to which users may have added columns of their own."""

import csv
import io
import logging
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple, TypeVar

from hatsolve.model.errors import InputError
from hatsolve.runtime.files import read_text, require_writable, set_aside, write_text

DELIMITERS = ",;\t"
Row = TypeVar("Row")


def csv_text(rows: Iterable[Iterable[object]]) -> str:
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows(rows)
    return text.getvalue()


class Header(NamedTuple):
    line: int
    delimiter: str
    names: list[str]


def find_header(lines: Sequence[str], marks: set[str]) -> Header | None:
    """The first line that has all the `marks` among its column names."""
    for number, line in enumerate(lines, 1):
        for delimiter in DELIMITERS:
            if marks <= set(names := list(map(_column_name, line.split(delimiter)))):
                return Header(number, delimiter, names)
    return None


def rows_after(
    header: Header, path: Path, lines: Sequence[str], row_of: Callable[[dict[str, str]], Row]
) -> tuple[dict[int, Row], list[str]]:
    """The rows under the header, by line number, and a message for each line that is no row.

    A remark in quotes may span lines, but a quote that is never closed spoils only its own line.
    """
    rows, problems, lines_read = {}, [], header.line
    while lines_read < len(lines):
        rest = (f"{lines[index]}\n" for index in range(lines_read, len(lines)))
        reader = csv.reader(rest, delimiter=header.delimiter, skipinitialspace=True, strict=True)
        number = lines_read = lines_read + 1
        try:
            cells = next(reader)
            lines_read += reader.line_num - 1
            if _has_text(cells[len(header.names) :]):
                raise InputError(f"the row has {len(cells)} cells, but the header has {len(header.names)}")
            if _has_text(cells):
                rows[number] = row_of(dict(zip(header.names, map(str.strip, cells), strict=False)))
        except (InputError, csv.Error) as error:
            problems.append(f"{path}, line {number}: {error}")
    return rows, problems


@dataclass
class _Additions:
    """What a table holds beyond hatsolve's own cells."""

    names: list[str] = field(default_factory=list)
    cells: dict[Hashable, list[str]] = field(default_factory=dict)  # By the key of their row.
    has_others: bool = False  # Anything that belongs to no row, such as a title or a line of totals.


@dataclass(frozen=True)
class SummaryTable:
    """A table is hatsolve's if its header has the `required` columns.

    `key` tells the rows apart by their cells, and gives None for a row that hatsolve would not write.
    """

    path: Path
    columns: Sequence[str]
    required: Sequence[str]
    key: Callable[[Mapping[str, str]], Hashable | None]

    def require_ours(self) -> None:
        """Refuse someone else's file of this name, before any work."""
        require_writable(self.path)
        self._additions()

    def write(self, rows: Iterable[Sequence[str]]) -> None:
        """Added columns stay with their rows. If anything else would be lost, the old table is set aside."""
        try:
            added = self._additions()  # Only now, since a user may edit the table during a run.
        except InputError:
            added = _Additions(has_others=True)
        lines, blank = [[*self.columns, *added.names]], [""] * len(added.names)
        for row in rows:
            lines.append([*row, *added.cells.pop(self.key(dict(zip(self.columns, row, strict=True))), blank)])
        if added.has_others or added.cells:
            aside = set_aside(self.path, "old")
            logging.getLogger("hatsolve").warning(
                f"{self.path} held text that has no place in the new table, so it is kept as {aside}"
            )
        write_text(self.path, csv_text(lines))

    def _additions(self) -> _Additions:
        if not self.path.exists() or not (text := read_text(self.path)).strip():
            return _Additions()
        for delimiter in DELIMITERS:
            try:
                lines = list(filter(_has_text, csv.reader(io.StringIO(text), delimiter=delimiter)))
            except csv.Error:
                continue
            for above, header in enumerate(lines):
                if set(self.required) <= set(map(_column_name, header)):
                    added = self._additions_under(header, lines[above + 1 :])
                    added.has_others |= above > 0
                    return added
        raise InputError(
            f"{self.path} is not hatsolve's table, which has the columns {', '.join(self.required)}: "
            "move it away, or use another folder"
        )

    def _additions_under(self, header: list[str], lines: list[list[str]]) -> _Additions:
        names = list(map(_column_name, header))
        ours = {name: names.index(name) for name in self.columns if name in names}
        theirs = [place for place in range(len(header)) if place not in ours.values()]
        added = _Additions(names=[header[place] for place in theirs])
        for line in lines:
            cells = line + [""] * (len(header) - len(line))
            key = self.key({name: cells[place].strip() for name, place in ours.items()})
            if key is None or key in added.cells or _has_text(cells[len(header) :]):
                added.has_others = True
            elif _has_text(own := [cells[place] for place in theirs]):
                added.cells[key] = own
        return added


def _has_text(cells: Sequence[str]) -> bool:
    return any(cell.strip() for cell in cells)


def _column_name(cell: str) -> str:
    return cell.strip(' "').lower().replace(" ", "_")
