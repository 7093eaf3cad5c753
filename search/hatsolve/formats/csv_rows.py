"""The one rule by which lines of text become rows of cells, for arrays and for strategy tables."""

import csv
import re
import unicodedata
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from hatsolve.formats.spelling import whole
from hatsolve.model.errors import InputError

# In this order, since a cell of a file with semicolons may hold a decimal comma.
DELIMITERS = "\t;,|"
MOST_TITLE_LINES = 100
RULED_LINE = re.compile(r"[-=+|: \[\]]*")


class Row(NamedTuple):
    line: int
    cells: list[str]


def delimiter_of(line: str) -> str:
    """The delimiter that this line shows, outside quotes. A line with none is split at its spaces."""
    unquoted = re.sub(r'"[^"]*"', "", line)
    return next((delimiter for delimiter in DELIMITERS if delimiter in unquoted), " ")


def is_ruled(line: str) -> bool:
    return ("---" in line or "===" in line) and RULED_LINE.fullmatch(line) is not None


def split_rows(lines: Iterable[str], delimiter: str, *, first_line: int = 1) -> Iterator[Row]:
    """Split each line that is neither empty nor ruled. The cells are as written: see `plain_cell`."""

    def content(line: str) -> str:
        line = "" if is_ruled(line) else line.strip(" ")
        # Markdown puts a bar at each end of a row.
        return line[1:-1] if delimiter == "|" and line.startswith("|") and line.endswith("|") else line

    reader = csv.reader(map(content, lines), delimiter=delimiter, skipinitialspace=True)
    try:
        for cells in reader:
            if cells:
                yield Row(first_line - 1 + reader.line_num, cells)
    except csv.Error as error:
        raise InputError(f"line {first_line - 1 + reader.line_num}: {error}; is a quote left open?") from None


def plain_cell(cell: str) -> str:
    """A cell without the spaces and quotes around it, and with 1.0, 1,0 or 1E+00 written as 1."""
    text = unicodedata.normalize("NFC", cell).strip().strip("'\"`")
    number = whole(re.sub(",0+$", "", folded(text)))
    return text if number is None or is_number(text) else str(number)


def folded(word: str) -> str:
    """What all spellings of a word share, in any letter case and width."""
    return unicodedata.normalize("NFKC", word).casefold()


def is_number(word: str) -> bool:
    return word.isascii() and word.isdigit() and len(word) < 10
