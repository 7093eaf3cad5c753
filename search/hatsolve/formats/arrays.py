"""Latin hypercubes and winner arrays, as people write them. docs/latin.md lists the forms."""

import csv
import io
import json
import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from hatsolve.base.errors import InputError
from hatsolve.base.files import PathLike, atomic_write, read_bytes, read_text, source_name
from hatsolve.model.deals import Ints, color_type
from hatsolve.model.lines import EMPTY, cell_name, first_repeat

BLANKS = {"", ".", "_", "*", "?", "-", "·", "null", "none", "nan", "na", "n/a"}
NUMBER = re.compile(r"[-+]?[0-9]{1,9}([.,]0*)?|[-+]?[0-9](\.[0-9]+)?[eE][-+]0[0-9]")
DIGIT_ROW = re.compile(r"[0-9._*?·]{2,}")
DECIMAL = re.compile(r"[0-9]+\.0+")
RULE = re.compile(r"[-=+|: ]*[-=]{3}[-=+|: ]*")
OPENING = re.compile(r"\s*(?:\w+\s*=\s*)?(?:[\w.]+\(\s*(?=\[))?(?=[\[({])")
MOST_AXES = 32


@dataclass(frozen=True)
class Row:
    line: int
    entries: list[str]


@dataclass(frozen=True, eq=False)
class WrittenArray:
    """`array` counts from 0, with -1 for an empty cell. The file counted from `base`."""

    array: Ints
    base: int
    source: str
    row_lines: Sequence[int] = ()

    @property
    def base_is_assumed(self) -> bool:
        """Whether the symbols could as well count from 1."""
        return not self.base and bool((self.array > 0).any() and (self.array != 0).all())

    def place(self, cell: Sequence[int]) -> str:
        """The file, and the line in it that holds this cell."""
        if not self.row_lines:
            return self.source
        row = int(np.ravel_multi_index(tuple(cell), self.array.shape)) // len(self.array)
        return f"{self.source}, line {self.row_lines[row]}"

    def require_full(self) -> None:
        if len(empty := np.argwhere(self.array == EMPTY)):
            cell = empty[0].tolist()
            raise InputError(f"{self.place(cell)}: the cell {cell_name(cell)} is empty")

    def require_no_repeat(self) -> None:
        if repeat := first_repeat(self.array):
            kind = ("column", "row")[repeat.axis] if self.array.ndim == 2 else "line"
            raise InputError(
                f"{self.place(repeat.cell)}: not Latin: the symbol {repeat.symbol + self.base} "
                f"is repeated in the {kind} {repeat.line}"
            )


def read_latin(path: PathLike) -> Ints:
    """Read a whole Latin hypercube of any dimension, with its symbols counted from 0."""
    written = read_array(path)
    written.require_full()
    written.require_no_repeat()
    return written.array


def read_array(path: PathLike) -> WrittenArray:
    """Read a hypercube that may have empty cells and repeats."""
    if Path(path).suffix.lower() == ".npy":
        return _checked(_read_npy(path), str(path))
    return parse_array(read_text(path), source_name(path))


def parse_array(text: str, source: str) -> WrittenArray:
    text = re.sub(r"#(?![A-Z/0-9]+[!?]|N/A).*|```.*", "", text.replace("−", "-"))
    opening = OPENING.match(text)
    rows, axes = _nested_rows(text, opening.end(), source) if opening else (_plain_rows(text, source), None)
    if not rows or not rows[0].entries:
        raise InputError(f"{source} holds no array: expected rows of whole numbers, such as 012 120 201")
    order = len(rows[0].entries)
    for row in rows:
        if len(row.entries) != order:
            raise InputError(
                f"{source}, line {row.line}: the array is ragged: the row {' '.join(row.entries)[:40]!r} "
                f"has {len(row.entries)} entries, but the first has {order}"
            )
    if axes is None and not (axes := _axes(len(rows), order)):
        raise InputError(
            f"{source}, line {rows[-1].line}: the array is ragged: it has {len(rows)} rows of {order} "
            f"entries, but a square needs {order} rows and a cube {order**2}"
        )
    numbers = np.array([[_symbol(entry, row, source) for entry in row.entries] for row in rows])
    return _checked(numbers.reshape((order,) * axes), source, [row.line for row in rows])


def _axes(rows: int, order: int) -> int | None:
    if order == 1:
        return 2 if rows == 1 else None
    return next((axes for axes in range(1, MOST_AXES) if order ** (axes - 1) == rows), None)


def _symbol(entry: str, row: Row, source: str) -> int:
    if entry.lower() in BLANKS:
        return EMPTY
    if not NUMBER.fullmatch(entry) or not (number := float(entry.replace(",", "."))).is_integer():
        raise InputError(f"{source}, line {row.line}: {entry[:40]!r} is not a whole number or an empty cell")
    return int(number)


def _checked(numbers: Ints, source: str, row_lines: Sequence[int] = ()) -> WrittenArray:
    order = len(numbers)
    # Of a file that has both 0 and the order, the rarer one is the slip.
    base = int((numbers == order).sum() > (numbers == 0).sum())
    wrong = (numbers != EMPTY) & ((numbers < base) | (numbers >= order + base))
    if wrong.any():
        cell = np.argwhere(wrong)[0].tolist()
        raise InputError(
            f"{WrittenArray(numbers, base, source, row_lines).place(cell)}: the symbol "
            f"{numbers[tuple(cell)]} in the cell {cell_name(cell)} is out of range: use 0..{order - 1} "
            f"or 1..{order} throughout, and . for an empty cell"
        )
    array = np.where(numbers == EMPTY, EMPTY, numbers - base).astype(color_type(order + 1))
    return WrittenArray(array, base, source, row_lines)


def _read_npy(path: PathLike) -> Ints:
    data = read_bytes(path)
    try:
        array = np.lib.format.read_array(io.BytesIO(data), allow_pickle=False)
    except (ValueError, EOFError, MemoryError) as error:
        raise InputError(f"{path} is not a .npy file of numbers: {error}") from None
    if len(set(array.shape)) != 1 or not array.size:
        raise InputError(
            f"{path}: the array is ragged: its shape is {array.shape}, not the same on each axis"
        )
    if array.dtype.kind not in "iuf":
        raise InputError(f"{path}: expected whole numbers, not the type {array.dtype}")
    values = np.nan_to_num(array.astype(np.float64), nan=EMPTY)
    if len(broken := np.argwhere((values != np.round(values)) | (abs(values) > 2**31))):
        cell = broken[0].tolist()
        raise InputError(f"{path}: {array[tuple(cell)]} in the cell {cell_name(cell)} is not a symbol")
    return values.astype(np.int64)


def _nested_rows(text: str, start: int, source: str) -> tuple[list[Row], int]:
    """The innermost lists, and how deep they lie."""
    rows: list[Row] = []
    lengths: list[tuple[int, int]] = []
    open_lists: list[int] = []
    line, axes, inner = text.count("\n", 0, start) + 1, 0, False
    for piece in re.finditer(r"([\[\](){}])([^\[\](){}]*)", text[start:]):
        bracket, between = piece.groups()
        if bracket in "[({":
            if open_lists:
                open_lists[-1] += 1
            open_lists.append(0)
            inner = text[start + piece.end() : start + piece.end() + 1] not in ("[", "(", "{")
        elif (length := open_lists.pop()) > 0:
            lengths.append((line, length))
        if bracket in "[({" and inner:
            axes = axes or len(open_lists)
            if len(open_lists) != axes or axes > MOST_AXES:
                raise InputError(f"{source}, line {line}: the array is ragged: its lists differ in depth")
            rows.append(Row(line, _listed_entries(between)))
        elif not open_lists:
            if not re.fullmatch(r"[\s;,]*(dtype=[\w.]+)?[\s);]*", text[start + piece.start() + 1 :]):
                raise InputError(f"{source}, line {line}: the array ends here, but more text follows")
            break
        elif stray := between.strip(", \t\n"):
            raise InputError(
                f"{source}, line {line}: the array is ragged: {stray[:40]!r} is outside the rows"
            )
        line += between.count("\n")
    if open_lists:
        raise InputError(f"{source}, line {line}: a bracket is never closed")
    if _are_digit_rows(rows):
        lengths += [(row.line, len(row.entries)) for row in rows]
        rows, axes = _split_digits(rows), axes + 1
    for line, length in lengths:
        if length != len(rows[0].entries):
            raise InputError(
                f"{source}, line {line}: the array is ragged: a list has {length} parts, "
                f"but the first row has {len(rows[0].entries)} entries"
            )
    return rows, axes


def _listed_entries(text: str) -> list[str]:
    entries = text.strip().removesuffix(",").split(",") if "," in text else text.split()
    return [entry.strip().strip("\"'") for entry in entries]


def _plain_rows(text: str, source: str) -> list[Row]:
    lines = [(number, line) for number, line in enumerate(text.split("\n"), 1) if not _is_caption(line)]
    body = "\n".join(line for _, line in lines)
    # In "0 1 2; 1 2 0; 2 0 1" the delimiter parts the rows.
    spaced = re.search(r"[0-9.] +[-0-9.]", body)
    delimiter = None if spaced else next((mark for mark in "\t;," if mark in body), None)
    if delimiter:
        rows = [Row(number, _fields(line, delimiter, source)) for number, line in lines if line.strip(" ")]
    else:
        parts = ((number, part) for number, line in lines for part in re.split("[;,/]", line))
        rows = [Row(number, entries) for number, part in parts if (entries := part.replace("|", " ").split())]
        rows = [Row(row.line, [entry.strip("\"'") for entry in row.entries]) for row in rows]
    return _split_digits(rows) if _are_digit_rows(rows) else _without_margins(rows)


def _is_caption(line: str) -> bool:
    """Whether the line is a title, a header, a ruled line or the label of a slice."""
    first = re.match(r"[\s\"',;|]*([^\W\d_]\w*)", line)
    if not first:
        return bool(RULE.fullmatch(line))
    # One word before several numbers is a row with a slip in it.
    others = re.split(r"[\s,;|]+", line.strip())[1:]
    is_row = len(others) > 1 and all(NUMBER.fullmatch(entry) or entry in BLANKS for entry in others)
    return first[1].lower() not in BLANKS and not (is_row and any(map(str.isdecimal, others)))


def _fields(line: str, delimiter: str, source: str) -> list[str]:
    try:
        fields = next(csv.reader([line], delimiter=delimiter, skipinitialspace=True))
    except csv.Error as error:
        raise InputError(f"{source}: {error}") from None
    return [field.strip() for field in fields]


def _are_digit_rows(rows: Sequence[Row]) -> bool:
    """Whether most entries are whole rows such as 012, and not numbers such as 12."""

    def is_row(entry: str, width: int) -> bool:
        padded = len(entry) == 2 and width > 8
        if entry.isdecimal() and len(entry) < 9 and (entry[0] != "0" or padded):
            return int(entry) > width
        return bool(DIGIT_ROW.fullmatch(entry))

    entries = [(entry, len(row.entries)) for row in rows for entry in row.entries if entry]
    if all(DECIMAL.fullmatch(entry.removeprefix("-")) or entry.lower() in BLANKS for entry, _ in entries):
        return False
    return 2 * sum(is_row(*entry) for entry in entries) > len(entries)


def _split_digits(rows: Sequence[Row]) -> list[Row]:
    return [Row(row.line, list(entry)) for row in rows for entry in row.entries if entry]


def _has_labels(rows: Sequence[Row]) -> bool:
    """Whether this is a square with an empty corner, under and beside the numbers 0, 1, ... or 1, 2, ...

    A partial square of one more row could look the same, so the labels must head a full body.
    """
    if len(rows) < 3 or any(len(row.entries) != len(rows) or not all(row.entries[1:]) for row in rows):
        return False
    labels = [["", *map(str, range(base, base + len(rows) - 1))] for base in (0, 1)]
    symbols = {entry for row in rows[1:] for entry in row.entries[1:]}
    in_order = rows[0].entries in labels and [row.entries[0] for row in rows] == rows[0].entries
    return in_order and len(symbols) < len(rows) and all(map(str.isdecimal, symbols))


def _without_margins(rows: list[Row]) -> list[Row]:
    """Drop a spreadsheet's empty rows and outer columns, unless the array needs them as empty cells."""
    filled = [row for row in rows if any(row.entries)]
    if _has_labels(filled):
        return [Row(row.line, row.entries[1:]) for row in filled[1:]]
    if not filled:
        return rows
    first = min(next(place for place, entry in enumerate(row.entries) if entry) for row in filled)
    stop = max(place + 1 for row in filled for place, entry in enumerate(row.entries) if entry)
    for columns in (slice(None), slice(stop), slice(first, None), slice(first, stop)):
        for kept in (rows, filled):
            if (_axes(len(kept), len(kept[0].entries[columns])) or 0) > 1:
                return [Row(row.line, row.entries[columns]) for row in kept]
    return filled


def array_text(array: Ints, *, base: int = 0, delimiter: str = " ") -> str:
    """One row to a line, and an empty line between squares."""
    order = len(array)
    width = len(str(order - 1 + base)) if delimiter == " " else 0
    rows = [delimiter.join(f"{s + base:{width}}" for s in row) for row in array.reshape(-1, order).tolist()]
    return "\n\n".join("\n".join(rows[start : start + order]) for start in range(0, len(rows), order))


def write_array(path: PathLike, array: Ints, *, base: int = 0) -> None:
    """Write .npy, .json, .csv, or plain rows under any other name."""
    suffix = Path(path).suffix.lower()
    with atomic_write(path) as file:
        if suffix == ".npy":
            np.save(file, array + base)
        elif suffix == ".json":
            file.write(f"{json.dumps((array + base).tolist())}\n".encode())
        else:
            file.write(
                f"{array_text(array, base=base, delimiter=',' if suffix == '.csv' else ' ')}\n".encode()
            )
