"""The rows of a strategy table, found in whatever a spreadsheet has made of it."""

import csv
import logging
import re
import unicodedata
from array import array
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from operator import itemgetter
from typing import TypeVar

import numpy as np

from hatsolve.base import limits
from hatsolve.base.errors import InputError
from hatsolve.base.files import located
from hatsolve.formats.spelling import is_comment, whole
from hatsolve.formats.table_header import NO_HEADER, Header, find_header, plain_titles
from hatsolve.model.deals import Ints
from hatsolve.model.game import Game

T = TypeVar("T")

EMPTY = -1
UNDECIDED = "?"
NOTHING = {"", "-", "–", "—", "na", "n/a", "nan", "null", "none"}
LARGEST = 2**31 - 2
TWO_COLORS = ("blue", "red")
RULE = re.compile(r"[-|: ]*---[-|: ]*")
HEARD = re.compile(r"(?:heard|hears)[ _.:-]*(?:(?:from|of)[ _.-]+)?(.+)", re.IGNORECASE)

notice = logging.getLogger("hatsolve").warning


class Numbers:
    """Turns the word for a player or a color into its number. Numerals count from `first`."""

    def __init__(self, what: str, names: Sequence[str] | None, *, first: int = 0) -> None:
        self.what, self.names, self.first = what, names, first
        self.names_first = False
        self.exact = {_word(name): index for index, name in enumerate(names or ())}
        self.folded = {name.casefold(): index for name, index in self.exact.items()}
        if len(self.folded) < len(self.exact):
            self.folded = {}

    def named(self, word: str) -> int | None:
        return self.exact.get(word, self.folded.get(word.casefold(), self.exact.get(str(_numeral(word)))))

    def settle(self, words: Collection[str], count: int) -> None:
        """Where names are numerals too, the words of a table say which are meant, or else get a note."""
        numerals = {word: number for word in words if (number := _numeral(word)) is not None}
        if not all(self.named(word) is not None for word in numerals):
            return
        if any(number >= count for number in numerals.values()):
            self.names_first = True
        elif any(self.named(word) != number for word, number in numerals.items()):
            notice(f"note: the {self.what}s in the table are read as numbers from 0, and not as their names")

    def __call__(self, cell: str) -> int:
        word = _word(cell)
        number, named = _numeral(word), self.named(word)
        if named is not None and (number is None or self.names_first):
            return named
        if number is not None and number > LARGEST:
            raise InputError(f"{word[:40]} is too large for a {self.what}")
        if number is not None and number >= self.first:
            return number - self.first
        if word.casefold() in NOTHING:
            return EMPTY
        names = f", or one of {', '.join(self.names)[:200]!r}" if self.names else ""
        raise InputError(
            f"{word[:40]!r} is not a {self.what}: expected a whole number, counting from {self.first}{names}"
        )

    def several(self, cell: str) -> tuple[int, ...]:
        """Read a guess: colors separated by spaces, or none for a pass."""
        word = _word(cell)
        if re.fullmatch(r"[0-9]+(,[0-9])+", word):
            raise InputError(f"the guess {word[:40]!r} is ambiguous: separate several colors by spaces")
        if self.named(word) is not None:
            return (self(word),)
        if word.casefold() == "pass":
            return ()
        return tuple(sorted({self(part) for part in word.split()} - {EMPTY}))


@dataclass(frozen=True)
class TableRows:
    """For each row: its line, `hats[row, wearer]`, and `said[row, guesser]`, an index into `texts`.

    A row for a cell has one guesser, in `players`. In a row for a deal all guess, and `players` is None.
    `player_names` and `color_names` are those that a table with no game brings along. `heard[speaker]` is
    a column of indices into `texts` too.
    """

    lines: Ints
    players: Ints | None
    hats: Ints
    said: Ints
    texts: list[str]
    colors: Numbers
    player_names: Sequence[str] | None
    color_names: Sequence[str] | None
    heard: Mapping[int, Ints]


class _Spellings(dict[str, int]):
    """Numbers the distinct texts of some cells, so that each is read once."""

    def __missing__(self, cell: str) -> int:
        self[cell] = len(self)
        return self[cell]

    def words(self) -> list[str]:
        return [word for word in map(_word, self) if word.casefold() not in NOTHING]


def _word(cell: str) -> str:
    return unicodedata.normalize("NFC", cell.strip().removeprefix("'"))


def _numeral(word: str) -> int | None:
    return whole(re.sub(",0+$", "", word))


def read_rows(text: str, game: Game | None, *, whole_table: bool = True) -> TableRows:
    lines = text.split("\n")
    header = find_header(lines, game.player_names if game else None)
    who, worn, said = _Spellings(), _Spellings(), _Spellings()
    speakers = _speakers(header, game)
    numbers, players, hats, guesses = _cells(lines, header, list(speakers), who, worn, said)
    player = _player_numbers(header, who.words(), game)
    places = np.argsort([player(wearer) for wearer in header.wearers])
    are_sets = bool(game and game.answers)
    colors = _color_numbers(worn.words(), [] if are_sets else said.words(), game, whole_table=whole_table)
    hats = np.array(read_each(colors, list(worn), hats, numbers), dtype=np.intc)[hats[:, places]]
    names = (None, None) if game else (player.names, None if colors.names == TWO_COLORS else colors.names)
    colors = Numbers("set", None) if are_sets else colors
    if header.player is None:
        guesses = guesses[:, places]
        return TableRows(numbers, None, hats, guesses, list(said), colors, *names, dict(enumerate(guesses.T)))
    with located(f"line {header.line}"):
        heard = dict(zip(map(player, speakers.values()), guesses.T[1:], strict=True))
        if len(heard) < len(speakers):
            raise InputError("the header has two columns for what is heard from one player")
    players = np.array(read_each(player, list(who), players, numbers), dtype=np.intc)[players[:, 0]]
    if len(nobody := np.flatnonzero(players == EMPTY)):
        raise InputError(f"line {numbers[nobody[0]]}: the row names no player")
    return TableRows(numbers, players, hats, guesses, list(said), colors, *names, heard)


def _speakers(header: Header, game: Game | None) -> dict[int, str]:
    """The columns that hold a guess heard, each with the player who made it."""
    if header.player is None:
        return {}
    titles = (pair for pair in enumerate(header.titles) if pair[0] not in header.hats)
    speakers = {column: match[1] for column, title in titles if (match := HEARD.fullmatch(title))}
    if speakers and not (game and game.hears):
        remedy = "but in this game all guess at once" if game else "so name its game with --game"
        raise InputError(f"line {header.line}: the table lists guesses that are heard, {remedy}")
    if game is None and header.titles[header.guesses[0]].casefold() == "answer":
        raise InputError(f"line {header.line}: the table does not say what each answer means: use --game")
    return speakers


def read_each(read: Callable[[str], T], texts: Sequence[str], cells: Ints, lines: Ints) -> list[T]:
    """Read each text once. `cells[row]` holds indices of texts, and shows where a bad one stands."""
    meanings = []
    for index, text in enumerate(texts):
        try:
            meanings.append(read(text))
        except InputError as error:
            raise InputError(f"line {lines[np.argwhere(cells == index)[0, 0]]}: {error}") from None
    return meanings


def _player_numbers(header: Header, guessers: Sequence[str], game: Game | None) -> Numbers:
    """Match the hat columns with the players: by number from 0, by name, by number from 1, or in order."""
    wearers = list(map(_word, header.wearers))
    numerals = [number for number in map(_numeral, wearers) if number is not None]
    numbers = Numbers("player", game.player_names if game else None)
    if sorted(numerals) == list(range(len(wearers))):
        numbers.settle(guessers, len(wearers))
        return numbers
    if len({numbers.named(wearer) for wearer in wearers} - {None}) == len(wearers):
        numbers.names_first = True
        return numbers
    if sorted(numerals) == list(range(1, len(wearers) + 1)) and 0 not in map(_numeral, guessers):
        notice("note: the table counts the players from 1, and the answer counts them from 0")
        return Numbers("player", numbers.names, first=1)
    if len(numerals) == len(wearers):
        missing = min(set(range(len(wearers))) - set(numerals))
        raise InputError(f"the header has no columns named hat_{missing}, and needs one")
    if numbers.names:
        stranger = next((wearer for wearer in wearers if numbers.named(wearer) is None), wearers[0])
        raise InputError(
            f"line {header.line}: the column for {stranger[:40]!r} fits no player of its own: "
            f"the players are {', '.join(numbers.names)[:200]!r}"
        )
    if len(set(wearers) - {""}) < len(wearers):
        raise InputError(NO_HEADER)
    if game:
        notice(f"note: the game names no players, so {', '.join(wearers)[:200]!r} play in this order")
    numbers = Numbers("player", wearers)
    numbers.names_first = True
    return numbers


def _color_numbers(
    hats: Sequence[str], guesses: Sequence[str], game: Game | None, *, whole_table: bool
) -> Numbers:
    colors = Numbers("color", game.color_names if game and game.color_names else TWO_COLORS)
    count = max(game.colors) if game else LARGEST
    words = {*hats, *(part for guess in guesses for part in guess.split())}
    colors.settle(words, count)
    numerals = set(map(_numeral, hats))
    if colors.names_first or not hats:
        return colors
    if (
        numerals == {None}
        and not (game and game.color_names)
        and any(colors.named(hat) is None for hat in hats)
    ):
        names = sorted({hat.casefold(): hat for hat in reversed(hats)}.values())
        if game is None or (whole_table and len(names) == count):
            if game:
                notice(f"note: the game names no colors, so {', '.join(names)[:200]!r} count from 0")
            return Numbers("color", names)
    from_one = numerals == set(range(1, len(numerals) + 1)) and 0 not in map(_numeral, words)
    if from_one and whole_table and (game is None or len(numerals) == count):
        notice("note: the table counts the colors from 1, and the answer counts them from 0")
        return Numbers("color", colors.names, first=1)
    return colors


def _cells(
    lines: list[str], header: Header, heard: list[int], who: _Spellings, worn: _Spellings, said: _Spellings
) -> tuple[Ints, Ints, Ints, Ints]:
    """The line of each row, and its cells of players, hats and guesses as numbers of spellings."""
    groups = [[] if header.player is None else [header.player], header.hats, header.guesses + heard]
    needed = max(column for group in groups for column in group) + 1
    titles = [title.casefold() for title in header.titles[:needed]]
    numbers, stores = array("i"), [array("i") for _ in groups]
    # A column more keeps the getter's value a tuple when a group has only one.
    readers = [
        (store.extend, spellings.__getitem__, itemgetter(*group, group[0]))
        for store, spellings, group in zip(stores, (who, worn, said), groups, strict=True)
        if group
    ]
    most, key = limits.CELLS.value, header.guesses[0]
    for line, row in _records(lines, header.line, header.delimiter):
        if len(row) != len(header.titles):
            row = _fitted(row, len(header.titles), line, cut_off=line == len(lines) and len(row) < needed)
        if row[key] not in said and [title.casefold() for title in plain_titles(row[:needed])] == titles:
            continue
        numbers.append(line)
        for extend, spelling, cells in readers:
            extend(map(spelling, cells(row)))
        if len(stores[1]) > most:
            limits.CELLS.require(len(stores[1]), "this table, at the least,")
    players, hats, guesses = (
        np.frombuffer(store, dtype=np.intc).reshape(-1, len(group) + 1)[:, :-1]
        for store, group in zip(stores, groups, strict=True)
    )
    return np.frombuffer(numbers, dtype=np.intc), players, hats, guesses


def _records(lines: list[str], skipped: int, delimiter: str) -> Iterator[tuple[int, list[str]]]:
    """The rows that hold anything but a comment or a rule, with their line numbers."""
    kept = (
        "" if is_comment(line) or ("---" in line and RULE.fullmatch(line)) else line
        for line in lines[skipped:]
    )
    reader = csv.reader(kept, delimiter=delimiter, skipinitialspace=True)
    try:
        for row in reader:
            if any(map(str.strip, row)):
                yield skipped + reader.line_num, row
    except csv.Error as error:
        raise InputError(f"line {skipped + reader.line_num}: {error}; is a quote left open?") from None


def _fitted(row: list[str], width: int, line: int, *, cut_off: bool) -> list[str]:
    """Some programs drop a row's last empty cells, and others add more."""
    if cut_off:
        raise InputError(f"line {line}: the file is cut off in this row")
    if any(map(str.strip, row[width:])):
        raise InputError(f"line {line}: the row has {len(row)} cells, but the header has {width}")
    return row[:width] + [""] * (width - len(row))
