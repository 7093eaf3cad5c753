"""Tells the labels around a square from its first row and column."""

from collections.abc import Iterable, Sequence

from hatsolve.formats.array_rows import NUMBER, ArrayRow, Layout, is_blank, symbols_in

OPERATORS = {*"+*·×∘⊕⊗\\", r"\circ", r"\times", r"\oplus", r"\otimes"}


def has_repeat(rows: Sequence[ArrayRow]) -> bool:
    lines: Iterable[Sequence[str]] = [
        *(row.entries for row in rows),
        *zip(*(row.entries for row in rows), strict=False),
    ]
    return any(
        len(set(filled)) < len(filled) for line in lines if (filled := [e for e in line if not is_blank(e)])
    )


def drop_labels(layout: Layout, order: int | None = None) -> None:
    """`order`, if it is known, settles whether a first row and column that could be cells are labels."""
    rows = layout.rows
    if len(rows) < 2 or layout.axes or len({len(row.entries) for row in rows[1:]}) > 1:
        return
    top, width = rows[0].entries, len(rows[1].entries)
    side = [row.entries[0] for row in rows]
    beside = [ArrayRow(row.line, row.entries[1:]) for row in rows]
    if len(top) == width - 1 == len(rows) - 1 > 1 and _are_labels(top) and _are_labels(side[1:]):
        if set(top) == set(side[1:]) or set(top).isdisjoint(side[1:]) or _counts_up(top):
            _keep(layout, beside[1:], top, side[1:], "the first row and column")
    elif len(top) != width or order == width == len(rows):
        return
    elif width == len(rows) > 2:
        if _frames_a_square(layout, beside[1:], known=order == width - 1):
            _keep(layout, beside[1:], top[1:], side[1:], "the first row and column")
    elif len(rows) == width + 1 and _are_labels(top) and len(symbols_in(rows[1:])) <= width:
        is_header = (
            has_repeat(rows) if _counts_up(top) else symbols_in(rows[1:]).isdisjoint(top) and _are_words(top)
        )
        if is_header and order != len(rows) and (width > 2 or _are_words(top)):
            _keep(layout, rows[1:], top, top, "the first row")
    elif len(rows) == width - 1 and _are_labels(side) and len(symbols_in(beside)) < width and order != width:
        headed = any(
            len(row.entries) in (width - 1, width) for row in layout.captions if row.line < rows[0].line
        )
        foreign = _are_words(side) and not any(map(_is_word, symbols_in(beside)))
        if foreign or (_counts_up(side) and (headed or has_repeat(rows))) or (headed and _are_words(side)):
            _keep(layout, beside, side, side, "the first column")


def _frames_a_square(layout: Layout, body: Sequence[ArrayRow], *, known: bool) -> bool:
    rows = layout.rows
    corner, *top = rows[0].entries
    side, symbols = [row.entries[0] for row in rows[1:]], symbols_in(body)
    if NUMBER.fullmatch(corner) or corner in (*symbols, *top) or len(symbols) > len(body):
        return False
    if not _are_labels(top) or not _are_labels(side):
        return False
    if has_repeat(rows) or len(symbols_in(rows)) > len(rows):
        return is_blank(corner) or corner in OPERATORS or (bool(symbols) and not has_repeat(body))
    if top != side or not symbols <= set(top):
        return False
    if known or not corner or (corner in OPERATORS and not any(corner in row.entries for row in body)):
        return True
    if is_blank(corner):
        layout.notes.append(
            "the first row and column are read as cells; if they are labels, write + in the corner"
        )
    return False


def _keep(layout: Layout, body: list[ArrayRow], top: list[str], side: list[str], dropped: str) -> None:
    if top != side and set(top) == set(side):
        # A table of products may list its columns in another order than its rows.
        places = [top.index(label) for label in side]
        body = [ArrayRow(row.line, [row.entries[place] for place in places]) for row in body]
        layout.notes.append("the columns are put in the order of the rows' labels")
    could_be_cells = not has_repeat(layout.rows) and len(symbols_in(layout.rows)) <= len(body) + 1
    remedy = f"; if they are cells, add --order {len(body) + 1}" if could_be_cells else ""
    layout.notes.append(f"the entries of {dropped} are read as labels{remedy}")
    layout.rows, layout.labels = body, side


def _is_word(entry: str) -> bool:
    return not NUMBER.fullmatch(entry) and not is_blank(entry)


def _are_words(entries: Sequence[str]) -> bool:
    return all(map(_is_word, entries))


def _counts_up(entries: list[str]) -> bool:
    return any(entries == [str(first + place) for place in range(len(entries))] for first in (0, 1))


def _are_labels(entries: list[str]) -> bool:
    return _counts_up(entries) or (_are_words(entries) and len(set(entries)) == len(entries))
