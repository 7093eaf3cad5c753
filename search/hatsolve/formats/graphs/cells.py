"""Splits the lines of an edge list or a matrix into cells."""

import csv
import re
import unicodedata
from collections.abc import Sequence
from typing import NamedTuple

from hatsolve.formats.graphs.building import Line, fault
from hatsolve.formats.spelling import SPREADSHEET_ERROR

DELIMITERS = "\t;,"
# What follows an edge in networkx's files, or a comment.
REMARK = re.compile(r"\s(#\s.*|\{(['\"][^{}]*)?\})$")
WORD = re.compile(r'"([^"]*)"|(\S+)')
NESTED_LISTS = re.compile(r"[\[({][\s0-9.,;\[\](){}]*")
INNER_LIST = re.compile(r"[\[({]([^\[\](){}]*)[\])}]")


class CellRow(NamedTuple):
    line: int
    cells: list[str]


def split_rows(lines: Sequence[Line]) -> list[CellRow]:
    """Leave out empty rows, empty cells at the end of a row, and an empty first column."""
    if NESTED_LISTS.fullmatch("".join(line.text for line in lines).strip()):
        return _bracketed(lines)
    # A name with an accent is one vertex, however the accent is stored.
    texts = [unicodedata.normalize("NFC", REMARK.sub("", line.text)) for line in lines]
    delimiter = _delimiter(texts)
    rows = []
    for line, text in zip(lines, texts, strict=True):
        if error := SPREADSHEET_ERROR.search(text):
            raise fault(line.number, f"a cell holds the spreadsheet error {error[0]}")
        cells = _cells(line.number, text, delimiter)
        while cells and not cells[-1]:
            cells.pop()
        if cells and not text.startswith("sep="):
            rows.append(CellRow(line.number, cells))
    margin = min((next(at for at, cell in enumerate(row.cells) if cell) for row in rows), default=0)
    return [CellRow(row.line, row.cells[margin:]) for row in rows] if margin else rows


def _delimiter(texts: Sequence[str]) -> str | None:
    """The mark that splits the most lines, or None where spaces split more of the others."""
    uses = {mark: sum(mark in text for text in texts) for mark in DELIMITERS}
    best = max(uses, key=uses.__getitem__)
    spaced = sum(" " in text.strip() and best not in text for text in texts)
    return best if uses[best] >= max(1, spaced) else None


def _cells(line: int, text: str, delimiter: str | None) -> list[str]:
    if delimiter is None or re.fullmatch(r"[0-9][0-9 \t]*", text):
        return [quoted or bare for quoted, bare in WORD.findall(text)] if '"' in text else text.split()
    if '"' not in text:
        return [cell.strip() for cell in text.split(delimiter)]
    try:
        [cells] = csv.reader([text.rstrip(" ")], delimiter=delimiter, skipinitialspace=True, strict=True)
    except csv.Error as error:
        raise fault(line, f"the quotes do not match ({error})") from None
    return [cell.strip() for cell in cells]


def _bracketed(lines: Sequence[Line]) -> list[CellRow]:
    """Lists as Python, Sage or Mathematica print them."""
    rows, depth = [], 0
    for number, text in lines:
        depth += sum(map(text.count, "[({")) - sum(map(text.count, "])}"))
        if re.search("[0-9]", INNER_LIST.sub("", text)):
            raise fault(number, "a number stands outside the brackets of an edge or a row")
        groups = (part for group in INNER_LIST.findall(text) for part in group.split(";"))
        rows += [CellRow(number, cells) for group in groups if (cells := group.replace(",", " ").split())]
    if depth:
        raise fault(lines[-1].number, "the brackets do not match")
    return rows
