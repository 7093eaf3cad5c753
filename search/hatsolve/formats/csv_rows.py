"""The rows of a strategy table, found in whatever a spreadsheet has made of it."""

import csv
import re
from array import array
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from operator import itemgetter

import numpy as np

from hatsolve.base import limits
from hatsolve.base.errors import InputError
from hatsolve.formats.spelling import is_comment, whole
from hatsolve.model.deals import Ints
from hatsolve.model.game import Game

EMPTY = -1
UNDECIDED = "?"
NOTHING = {"", "-", "na", "n/a", "nan", "null", "none"}
LARGEST = 2**31 - 2
HAT_COLUMN = re.compile(r"hat[ _.-]*([0-9]{1,9})")
NO_HEADER = "found no header with the columns player, hat_0, hat_1, ... and guess"


@dataclass(frozen=True)
class Rows:
    """For each row: its line, player, `hats[row, wearer]`, and `said[row]`, an index into `texts`."""

    lines: Ints
    players: Ints
    hats: Ints
    said: Ints
    texts: list[str]


class Numbers(dict[str, int]):
    """Reads each distinct spelling of a player or a color once. A number comes before a name."""

    def __init__(self, what: str, names: Sequence[str] | None) -> None:
        self.what = what
        self.exact = {name: index for index, name in enumerate(names or ())}
        self.folded = {name.strip().casefold(): index for name, index in self.exact.items()}
        if len(self.folded) < len(self.exact):
            self.folded = {}

    def __missing__(self, cell: str) -> int:
        word = cell.strip().removeprefix("'")
        if (number := whole(re.sub(",0+$", "", word))) is not None:
            if number > LARGEST:
                raise InputError(f"{word[:40]} is too large for a {self.what}")
        elif word in self.exact or word.casefold() in self.folded:
            number = self.exact[word] if word in self.exact else self.folded[word.casefold()]
        elif word.casefold() in NOTHING:
            number = EMPTY
        else:
            raise InputError(f"{word[:40]!r} is not a {self.what}: expected a whole number, counting from 0")
        self[cell] = number
        return number

    def several(self, cell: str) -> tuple[int, ...]:
        """Read a guess: colors separated by spaces, or none for a pass."""
        word = cell.strip()
        if re.fullmatch(r"[0-9]+(,[0-9])+", word):
            raise InputError(f"the guess {word[:40]!r} is ambiguous: separate several colors by spaces")
        if word.casefold() in self.folded or word in self.exact:
            return (self[word],)
        if word.casefold() == "pass":
            return ()
        return tuple(sorted({self[part] for part in word.split()} - {EMPTY}))


def color_numbers(game: Game | None) -> Numbers:
    return Numbers("color", game.color_names if game and game.color_names else ("blue", "red"))


def read_rows(text: str, game: Game | None) -> Rows:
    lines = text.split("\n")
    skipped, delimiter, header = _find_header(lines)
    player_column, hat_columns, guess_column = _columns(header)
    width = max(player_column, guess_column, *hat_columns) + 1
    # Two columns keep the getter's value a tuple when there is one player.
    hat_cells = itemgetter(*hat_columns, hat_columns[0])
    color = color_numbers(game).__getitem__
    player = Numbers("player", game.player_names if game else None)
    texts: dict[str, int] = {}
    facts, hats, most = array("i"), array("i"), limits.CELLS.value
    for line, row in _records(lines, skipped, delimiter):
        try:
            if len(row) != len(header):
                row = _fitted(row, len(header), cut_off=line == len(lines) and len(row) < width)
            who, seen = player[row[player_column]], list(map(color, hat_cells(row)))
            if who == EMPTY:
                raise InputError("the row names no player")
        except InputError as error:
            if _titles(row)[:width] == header[:width]:
                continue
            raise InputError(f"line {line}: {error}") from None
        facts.extend((line, who, texts.setdefault(row[guess_column], len(texts))))
        hats.extend(seen)
        if len(hats) > most:
            limits.CELLS.require(len(hats), "this table, at the least,")
    numbers, players, said = np.frombuffer(facts, dtype=np.intc).reshape(-1, 3).T
    grid = np.frombuffer(hats, dtype=np.intc).reshape(-1, len(hat_columns) + 1)[:, :-1]
    return Rows(numbers, players, grid, said, list(texts))


def _titles(row: Sequence[str]) -> list[str]:
    return [cell.strip().strip("'\"").casefold() for cell in row]


def _find_header(lines: list[str]) -> tuple[int, str, list[str]]:
    for number, line in enumerate(lines, start=1):
        if "guess" in line.casefold():
            for delimiter in ",;\t|":
                titles = _titles(line.split(delimiter))
                if "player" in titles and "guess" in titles:
                    return number, delimiter, _titles(next(_records([line], 0, delimiter), (0, []))[1])
    raise InputError(NO_HEADER)


def _columns(header: list[str]) -> tuple[int, list[int], int]:
    titles = [f"hat_{int(hat[1])}" if (hat := HAT_COLUMN.fullmatch(title)) else title for title in header]
    place, uses = {title: column for column, title in enumerate(titles)}, Counter(titles)
    players = max(1, sum(1 for title in place if HAT_COLUMN.fullmatch(title)))
    limits.PLAYERS.require(players, "this table")
    needed = ["player", *(f"hat_{player}" for player in range(players)), "guess"]
    for title in needed:
        if uses[title] != 1:
            raise InputError(f"the header has {uses[title] or 'no'} columns named {title}, and needs one")
    return place["player"], [place[title] for title in needed[1:-1]], place["guess"]


def _records(lines: list[str], skipped: int, delimiter: str) -> Iterator[tuple[int, list[str]]]:
    """The rows that hold anything but a comment, with their line numbers."""
    kept = ("" if is_comment(line) else line for line in lines[skipped:])
    reader = csv.reader(kept, delimiter=delimiter, skipinitialspace=True)
    try:
        for row in reader:
            if any(map(str.strip, row)):
                yield skipped + reader.line_num, row
    except csv.Error as error:
        raise InputError(f"line {skipped + reader.line_num}: {error}; is a quote left open?") from None


def _fitted(row: list[str], width: int, *, cut_off: bool) -> list[str]:
    """Some programs drop a row's last empty cells, and others add more."""
    if cut_off:
        raise InputError("the file is cut off in this row")
    if any(map(str.strip, row[width:])):
        raise InputError(f"the row has {len(row)} cells, but the header has {width}")
    return row[:width] + [""] * (width - len(row))
