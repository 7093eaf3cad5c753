"""Splits the text of an array into rows of entries, whichever program laid it out."""

import csv
import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass, field

from hatsolve.base.errors import InputError
from hatsolve.base.files import located
from hatsolve.formats.typeset import plain_table, without_prompts

BLANKS = {*"._*?-·•□–—", "", "null", "none", "nan", "na", "n/a", "<na>", "fail", "nothing", "missing"}
NUMBER = re.compile(r"[-+]?[0-9]{1,9}([.,]0*)?|[-+]?[0-9](\.[0-9]+)?[eE][-+]0[0-9]")
DIGIT_ROW = re.compile(r"[0-9._*?·]{2,}")
DECIMAL = re.compile(r"[0-9]+\.0+")
RULE = re.compile(r"[-=+|: ]*[-=]{3}[-=+|: ]*|\s*\[[-+]{3,}\]\s*")
COMMENT = re.compile(r"#(?![A-Z/0-9]+[!?]|N/A).*|```.*")
OPENING = re.compile(r"\s*(?:\w+\s*:?=\s*)?(?:[\w.]+\(\s*(?:\w+\s*,\s*)*(?=[\[\w]))*(?=[\[({])")
BRACKETED_ROW = re.compile(r"^[ \t]*\[([^\[\]\n]*)\],?[ \t]*$", re.MULTILINE)
PLAIN_SIGNS = str.maketrans("−０１２３４５６７８９", "-0123456789")
MOST_AXES = 32


@dataclass(frozen=True)
class ArrayRow:
    line: int
    entries: list[str]


@dataclass
class Layout:
    """An array's rows, and what was seen around them. `notes` tell of each reading that was a choice."""

    source: str
    rows: list[ArrayRow] = field(default_factory=list)
    axes: int | None = None
    captions: list[ArrayRow] = field(default_factory=list)
    labels: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)

    def fault(self, row: ArrayRow, message: str) -> InputError:
        return InputError(f"{self.source}, line {row.line}: {message}")


def is_blank(entry: str) -> bool:
    return entry.lower() in BLANKS or entry in ("-1", "-1.0")


def symbols_in(rows: Sequence[ArrayRow]) -> set[str]:
    return {entry for entry in {entry for row in rows for entry in row.entries} if not is_blank(entry)}


def axes_of(rows: int, order: int) -> int | None:
    """The dimension of a hypercube with so many rows."""
    if order == 1:
        return 2 if rows == 1 else None
    return next((axes for axes in range(1, MOST_AXES) if order ** (axes - 1) == rows), None)


def split_array(text: str, source: str, *, words: bool = False) -> Layout:
    """Symbols are numbers, and a line that begins with a word is a caption, unless `words` is set."""
    with located(source):
        text = plain_table(
            without_prompts(COMMENT.sub("", unicodedata.normalize("NFC", text)).translate(PLAIN_SIGNS))
        )
    unruled = "\n".join("" if RULE.fullmatch(line) else line for line in text.split("\n"))
    bare, bracketed = BRACKETED_ROW.subn(r"\1", unruled)
    if bracketed > 1 and "[" not in bare:  # Sage's matrices.
        text = bare
    if opening := OPENING.match(text):
        rows, axes = _nested_rows(text, opening.end(), source)
        return Layout(source, _spelled_alike(rows), axes)
    layout = Layout(source)
    lines = []
    for number, line in enumerate(text.split("\n"), 1):
        if not words and _is_caption(line):
            layout.captions.append(ArrayRow(number, re.findall(r"[^\s,;|\"']+", line)))
        elif not RULE.fullmatch(line):
            lines.append((number, line))
    rows = _plain_rows(lines, source, words=words)
    if words:
        rows = _without_titles(rows, layout)
    layout.rows = _split_digits(rows) if _are_digit_rows(rows) else _without_margins(rows, layout.notes)
    layout.rows = _spelled_alike(layout.rows)
    return layout


def _spelled_alike(rows: Sequence[ArrayRow]) -> list[ArrayRow]:
    """Write 1.0 and 1E+00 as 1, so that equal symbols are equal text."""
    numerals = {entry for row in rows for entry in row.entries}
    numbers = {entry: float(entry.replace(",", ".")) for entry in numerals if NUMBER.fullmatch(entry)}
    plain = {entry: str(int(number)) for entry, number in numbers.items() if number.is_integer()}
    return [ArrayRow(row.line, [plain.get(entry, entry) for entry in row.entries]) for row in rows]


def _nested_rows(text: str, start: int, source: str) -> tuple[list[ArrayRow], int]:
    """The innermost lists, and how deep they lie."""
    rows: list[ArrayRow] = []
    lengths: list[tuple[int, int]] = []
    open_lists: list[int] = []
    open_ended: list[bool] = []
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
            rows.append(ArrayRow(line, _listed_entries(between)))
            open_ended.append(between.rstrip().endswith(","))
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
    # A last comma is Python's habit, or stands before an empty cell.
    width = max(len(row.entries) for row in rows)
    for row, is_open in zip(rows, open_ended, strict=True):
        if is_open and len(row.entries) == width - 1:
            row.entries.append("")
    if _are_digit_rows(rows):
        lengths += [(row.line, len(row.entries)) for row in rows]
        rows, axes = _split_digits(rows), axes + 1
    # With two axes, the caller may take a rectangle.
    for line, length in lengths if axes > 2 else ():
        if length != len(rows[0].entries):
            raise InputError(
                f"{source}, line {line}: the array is ragged: a list has {length} parts, "
                f"but the first row has {len(rows[0].entries)} entries"
            )
    return rows, axes


def _listed_entries(text: str) -> list[str]:
    entries = text.strip().removesuffix(",").split(",") if "," in text else text.replace("|", " ").split()
    return [entry.strip().strip("\"'") for entry in entries]


def _plain_rows(lines: Sequence[tuple[int, str]], source: str, *, words: bool) -> list[ArrayRow]:
    filled = [(number, line.strip()) for number, line in lines if line.strip()]
    if filled and all(re.fullmatch(r"\|(\s*[^\s|]*\s*\|){2,}", line) for _, line in filled):  # Markdown.
        return [
            ArrayRow(number, [cell.strip().strip("`") for cell in line[1:-1].split("|")])
            for number, line in filled
        ]
    body = "\n".join(line for _, line in lines)
    # In "0 1 2; 1 2 0; 2 0 1" the delimiter parts the rows.
    spaced = (
        re.search(r"[\w.] +[-\w.]", filled[-1][1])
        if words and filled
        else re.search(r"[0-9.] +[-0-9.]", body)
    )
    if delimiter := None if spaced else next((mark for mark in "\t;," if mark in body), None):
        return [
            ArrayRow(number, _fields(line, delimiter, source)) for number, line in lines if line.strip(" ")
        ]
    parts = ((number, part) for number, line in lines for part in re.split("[;,]|(?<![nN])/|/(?![aA])", line))
    rows = [
        ArrayRow(number, entries) for number, part in parts if (entries := part.replace("|", " ").split())
    ]
    return [ArrayRow(row.line, [entry.strip("\"'") for entry in row.entries]) for row in rows]


def _is_caption(line: str) -> bool:
    """Whether the line is a title, a header or the label of a slice."""
    first = re.match(r"[\s\"',;|]*([^\W\d_]\w*(?:/[aA])?)", line)
    if not first:
        return False
    # One word before several numbers is a row with a label, or with a slip in it.
    others = re.split(r"[\s,;|]+", line.strip(" |"))[1:]
    is_row = len(others) > 1 and all(NUMBER.fullmatch(entry) or is_blank(entry) for entry in others)
    return not is_blank(first[1]) and not (is_row and any(others))


def _without_titles(rows: list[ArrayRow], layout: Layout) -> list[ArrayRow]:
    """Among rows of words, a title has another shape than the last row, and words of its own."""
    filled = [row for row in rows if any(row.entries)]
    if not filled:
        return rows

    def shape(row: ArrayRow) -> set[int]:
        return {len(entry) for entry in row.entries} if is_packed else {len(row.entries)}

    is_packed = _are_digit_rows(filled[-1:])
    usual = [row for row in filled if shape(row) == shape(filled[-1])]
    known = symbols_in(_split_digits(usual[1:]) if is_packed else usual[1:])
    lettered = all(len(symbol) == 1 for symbol in known)
    kept: list[ArrayRow] = []
    for row in rows:
        strangers = [
            word for word in symbols_in([row]) - known if len(word) > 1 and not NUMBER.fullmatch(word)
        ]
        is_lone = row is filled[0] and len(rows) > 2 and sum(map(bool, row.entries)) == 1
        is_title = shape(row) != shape(filled[-1]) or (is_lone and (lettered or " " in "".join(row.entries)))
        (layout.captions if strangers and is_title else kept).append(row)
    return kept


def _fields(line: str, delimiter: str, source: str) -> list[str]:
    try:
        fields = next(csv.reader([line], delimiter=delimiter, skipinitialspace=True))
    except csv.Error as error:
        raise InputError(f"{source}: {error}") from None
    return [field.strip() for field in fields]


def _are_digit_rows(rows: Sequence[ArrayRow]) -> bool:
    """Whether most entries are whole rows such as 012 or AB., and not symbols such as 12 or red."""

    def is_row(entry: str, width: int) -> bool:
        padded = len(entry) == 2 and width > 8
        if entry.isdecimal() and len(entry) < 9 and (entry[0] != "0" or padded):
            return int(entry) > width
        return bool(DIGIT_ROW.fullmatch(entry))

    entries = [(entry, len(row.entries)) for row in rows for entry in row.entries if entry]
    words = {entry for entry, _ in entries}
    if any(re.search(r"[^\W\d_]", word) and not (NUMBER.fullmatch(word) or is_blank(word)) for word in words):
        length = len(entries[0][0])
        if all(len(word) == length > 1 for word in words):
            return len(set("".join(words)) - BLANKS) <= length
    if all(DECIMAL.fullmatch(entry.removeprefix("-")) or entry.lower() in BLANKS for entry, _ in entries):
        return False
    return 2 * sum(is_row(*entry) for entry in entries) > len(entries)


def _split_digits(rows: Sequence[ArrayRow]) -> list[ArrayRow]:
    return [ArrayRow(row.line, list(entry)) for row in rows for entry in row.entries if entry]


def _without_margins(rows: list[ArrayRow], notes: list[str]) -> list[ArrayRow]:
    """Drop a spreadsheet's empty rows and outer columns, unless the array needs them as empty cells."""
    filled = [row for row in rows if any(row.entries)]
    if not filled:
        return rows
    first = min(next(place for place, entry in enumerate(row.entries) if entry) for row in filled)
    stop = max(place + 1 for row in filled for place, entry in enumerate(row.entries) if entry)
    for columns in (slice(None), slice(stop), slice(first, None), slice(first, stop)):
        for kept in (rows, filled):
            order, width = len(kept[0].entries[columns]), len(kept[0].entries)
            if (axes_of(len(kept), order) or 0) > 1 and (order > 1 or width == 1):
                if order < width:
                    notes.append(
                        f"the empty outer columns are left out, so the order is {order} and not {width}"
                    )
                return [ArrayRow(row.line, row.entries[columns]) for row in kept]
    # In a rectangle an empty row keeps the rows below it in their places.
    return rows if len(rows) < len(filled[0].entries) else filled
