"""Whole and partial Latin hypercubes, in the symbols and the shapes in which people write them."""

import itertools
import logging
import math
import re
import string
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from hatsolve.base.errors import InputError
from hatsolve.base.files import PathLike, read_text, source_name
from hatsolve.base.limits import Limit
from hatsolve.formats.array_labels import drop_labels, has_repeat
from hatsolve.formats.array_rows import (
    MOST_AXES,
    NUMBER,
    ArrayRow,
    Layout,
    axes_of,
    is_blank,
    split_array,
    symbols_in,
)
from hatsolve.formats.arrays import (
    WrittenArray,
    counted_from_zero,
    numbers_of,
    read_npy,
    require_even_rows,
    whole_shape,
)
from hatsolve.model.deals import Ints, color_type
from hatsolve.model.lines import EMPTY, hypercubes_in_words

EXTENDED_CELLS = Limit("EXTENDED_CELLS", 2**24, "cells")

# No symbol can start a formula in a spreadsheet, or hold a delimiter.
WORD = re.compile(r"(?:\\?[^\W_]|[^\x00-\x7f\s])[\w'^*{}\\]{0,39}")
ALPHABETS = (string.ascii_uppercase, string.ascii_lowercase, "αβγδεζηθικλμνξοπρστυφχψω")


@dataclass(frozen=True)
class Expected:
    """What is known of an array before it is read. Only a partial one may be a corner of its hypercube."""

    partial: bool = True
    order: int | None = None
    dimension: int | None = None


def read_latin(path: PathLike) -> Ints:
    """Read a whole Latin hypercube of any dimension, with its symbols counted from 0."""
    written = read_partial_latin(path, Expected(partial=False))
    written.require_full()
    if written.words:
        _notice(
            written.source,
            [f"the symbols {', '.join(written.words):.200} are numbered from 0, in this order"],
        )
    return written.array


def read_partial_latin(path: PathLike, expected: Expected) -> WrittenArray:
    if Path(path).suffix.lower() != ".npy":
        return parse_latin(read_text(path), source_name(path), expected)
    numbers, layout = read_npy(path), Layout(str(path))
    _require_expected(numbers.shape, expected, layout)
    return _finished(_numbered(numbers, layout, expected, marked_minus_one=True), layout)


def parse_latin(text: str, source: str, expected: Expected) -> WrittenArray:
    """Symbols are read as numbers if they can be, and else as words. No line repeats one."""
    readings: list[tuple[WrittenArray, Layout]] = []
    errors: list[InputError] = []
    for words in (False, True):
        layout = split_array(text, source, words=words)
        entries = [entry for row in layout.rows for entry in row.entries if not is_blank(entry)]
        try:
            readings.append((_read(layout, expected, words=words), layout))
        except InputError as error:
            if words and 2 * sum(not NUMBER.fullmatch(entry) for entry in entries) > len(entries):
                raise
            errors.append(error)
        if readings and (readings[-1][0].array != EMPTY).any():
            break
    if not readings:
        raise errors[0]
    return _finished(*readings[-1])


def _finished(written: WrittenArray, layout: Layout) -> WrittenArray:
    _notice(layout.source, layout.notes)
    written.require_no_repeat()
    return written


def _notice(source: str, notes: Sequence[str]) -> None:
    for note in notes:
        logging.getLogger("hatsolve").warning(f"note: in {source}, {note}")


def _read(layout: Layout, expected: Expected, *, words: bool) -> WrittenArray:
    drop_labels(layout, expected.order)
    require_even_rows(layout)
    _refuse_a_list_of_squares(layout)
    _fold_one_line(layout, expected)
    shape = _shape(layout, expected)
    _require_expected(shape, expected, layout)
    symbols = symbols_in(layout.rows)
    marks = {symbol for symbol in symbols if not NUMBER.fullmatch(symbol)}
    if expected.partial and marks in ({"x"}, {"X"}) and marks != symbols:
        layout.notes.append(f"{min(marks)} is read as an empty cell")
        layout.rows = [
            ArrayRow(row.line, ["" if e in marks else e for e in row.entries]) for row in layout.rows
        ]
        marks = set()
    if words and marks:
        names = _words(layout, shape[0])
        places = {name: place for place, name in enumerate(names)}
        numbers = np.array([[places.get(entry, EMPTY) for entry in row.entries] for row in layout.rows])
        array = _extended(numbers, shape).astype(color_type(shape[0] + 1))
        return WrittenArray(array, 0, layout.source, [row.line for row in layout.rows], names)
    numbers = numbers_of(layout)
    if expected.partial and _zero_is_blank(numbers, shape[0]):
        layout.notes.append("0 is read as an empty cell, so the symbols count from 1")
        numbers = _extended(np.where(numbers == 0, EMPTY, numbers), shape)
        return counted_from_zero(numbers, layout.source, [row.line for row in layout.rows], base=1)
    minus_one = any("-1" in row.entries for row in layout.rows)
    return _numbered(_extended(numbers, shape), layout, expected, marked_minus_one=minus_one)


def _folded(row: ArrayRow) -> list[ArrayRow] | None:
    """The square that this row could be, written on one line."""
    order = math.isqrt(len(row.entries))
    if order < 2 or order**2 != len(row.entries) or len(symbols_in([row])) > order:
        return None
    return [ArrayRow(row.line, row.entries[start : start + order]) for start in range(0, order**2, order)]


def _fold_one_line(layout: Layout, expected: Expected) -> None:
    if len(layout.rows) > 1 or expected.dimension not in (None, 2) or not (square := _folded(layout.rows[0])):
        return
    if expected.order == len(square) or (expected.order is None and has_repeat(layout.rows)):
        layout.notes.append(f"the one line is read as a square of order {len(square)}, row by row")
        layout.rows, layout.axes = square, None


def _refuse_a_list_of_squares(layout: Layout) -> None:
    """McKay's lists have a whole square on each line. So may a cube, but its squares differ in every cell."""
    lines = itertools.groupby(layout.rows, key=lambda row: row.line)
    flat = [ArrayRow(line, [entry for row in rows for entry in row.entries]) for line, rows in lines]
    if len(flat) < 2 or any(is_blank(entry) for row in flat for entry in row.entries):
        return
    squares = list(map(_folded, flat))
    if not all(square and not has_repeat(square) for square in squares):
        return
    order = math.isqrt(len(flat[0].entries))
    columns = zip(*(row.entries for row in flat[:order]), strict=False)
    if not axes_of(len(layout.rows), order) or any(len(set(cells)) < order for cells in columns):
        raise InputError(
            f"{layout.source} holds several arrays: {len(flat):,} Latin squares of order {order}, one "
            "to a line, which do not stack to a Latin cube; keep one line"
        )


def _shape(layout: Layout, expected: Expected) -> tuple[int, ...]:
    rows, height, width = layout.rows, len(layout.rows), len(layout.rows[0].entries)
    if not expected.partial or expected.dimension == 1 or (layout.axes or 0) > 2:
        return whole_shape(layout)
    order = expected.order or max(height, width)
    # Rows of a square, or its columns. A cube has more rows than that, but no more symbols.
    is_columns = len(symbols_in(rows)) > width and not has_repeat(rows)
    is_corner = height <= width or is_columns or (width < order and expected.order is not None)
    dimension = expected.dimension or 2
    if not is_corner or max(height, width) > order or dimension > MOST_AXES:
        return whole_shape(layout)
    if (height, width, dimension) != (order, order, 2):
        if skipped := [caption for caption in layout.captions if caption.line > rows[0].line]:
            raise layout.fault(skipped[0], "the array is ragged, or this line is a row with a slip in it")
        EXTENDED_CELLS.require(order**dimension, "this array")
        given = (
            "one row is read as the first row" if height == 1 else f"{height} rows are read as the first rows"
        )
        given = given if width == order else f"{height}×{width} entries are read as the first corner"
        layout.notes.append(f"{given} of a {hypercubes_in_words(order, dimension, plural=False)}")
    return (order,) * dimension


def _require_expected(shape: Sequence[int], expected: Expected, layout: Layout) -> None:
    if expected.order not in (None, shape[0]):
        raise InputError(f"{layout.source} has order {shape[0]}, but --order is {expected.order}")
    if expected.dimension not in (None, len(shape)):
        raise InputError(
            f"{layout.source} has dimension {len(shape)}, but --dimension is {expected.dimension}"
        )


def _extended(rows: Ints, shape: tuple[int, ...]) -> Ints:
    array = np.full((math.prod(shape[:-1]), shape[-1]), EMPTY)
    array[: len(rows), : rows.shape[1]] = rows
    return array.reshape(shape)


def _zero_is_blank(rows: Ints, order: int) -> bool:
    """Whether no other mark is used, and the zeros are too many, or the order too frequent, for one slip."""
    zeros, highest = int((rows == 0).sum()), int((rows == order).sum())
    return (
        zeros > 0 and not (rows == EMPTY).any() and (zeros > len(rows) + 1 or highest > 1 or highest == zeros)
    )


def _numbered(numbers: Ints, layout: Layout, expected: Expected, *, marked_minus_one: bool) -> WrittenArray:
    order, given = len(numbers), set(np.unique(numbers).tolist()) - {EMPTY}
    base = None
    if expected.partial and given and given.isdisjoint((0, order)):
        # Programs that write -1 for an empty cell, as Sage does, count from 0.
        base = int(1 in given and not marked_minus_one)
        if layout.labels[:1] in (["0"], ["1"]) and not layout.captions:
            base = int(layout.labels[0])
        layout.notes.append(f"neither 0 nor {order} occurs, and the symbols are taken to count from {base}")
    return counted_from_zero(numbers, layout.source, [row.line for row in layout.rows], base=base)


def _words(layout: Layout, order: int) -> list[str]:
    """All the symbols, with those that the file does not show."""
    used = symbols_in(layout.rows)
    for row in layout.rows:
        if wrong := [e for e in row.entries if e in used and not (WORD.fullmatch(e) and e.isprintable())]:
            raise layout.fault(row, f"{wrong[0][:40]!r} is not a symbol or an empty cell")
    if len(layout.labels) == order and used <= set(layout.labels) and all(map(WORD.fullmatch, layout.labels)):
        return layout.labels
    words = sorted(used, key=lambda word: (len(word), word))
    if len(used) > order:
        raise InputError(
            f"{layout.source} has order {order}, but {len(used)} symbols: {', '.join(words):.200}"
        )
    if len({word.casefold() for word in used}) < len(used):
        layout.notes.append("symbols that differ only in case are read as different symbols")
    digits = any(map(str.isdecimal, used))
    # Letters may go on where the digits end. Other words among numbers are likelier to be slips.
    is_mixed = digits and (order < 10 or any(len(word) > 1 for word in used))
    if is_mixed and (len(used) < order or has_repeat(layout.rows[:order])):
        raise InputError(f"{layout.source} mixes numbers and words: {', '.join(words):.200}")
    letters = next((letters for letters in ALPHABETS if used <= {*letters, *string.digits}), "")
    if digits and letters:
        letters = string.digits["0" not in used :] + letters
    elif letters and (first := letters.index(words[0])) >= order:
        letters = letters[first:] + letters[:first][::-1]
    spare = itertools.chain(letters, (f"s{number}" for number in itertools.count(1)))
    added = list(itertools.islice((word for word in spare if word not in used), order - len(used)))
    if added:
        layout.notes.append(
            f"only {len(used)} of the {order} symbols occur; the others are named {', '.join(added):.200}"
        )
    return sorted([*words, *added], key=lambda word: (len(word), word))
