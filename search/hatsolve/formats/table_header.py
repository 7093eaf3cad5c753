"""Finds the header of a strategy table, and says what each column holds."""

import csv
import itertools
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from hatsolve.base import limits
from hatsolve.base.errors import InputError

NO_HEADER = (
    "found no header with the columns player, hat_0, hat_1, ... and guess, "
    "nor one with a hat and a guess for each player, such as A hat, B hat, A guess, B guess"
)
MOST_TITLE_LINES = 100
DELIMITERS = ",;\t|"
NUMBERED_HAT = re.compile(r"hat[ _.-]*([0-9]{1,9})", re.IGNORECASE)
HAT = r"hat[ _.-]colou?r|hats?|colou?r|wears"
GUESS = r"guess(?:es)?|says|answer"
MENTION = re.compile(GUESS, re.IGNORECASE)


@dataclass(frozen=True)
class Header:
    """`wearers` name the hat columns. With a `player` column there is a row for each cell, and one guess.

    With none there is a row for each deal, and `guesses` has a column for each wearer.
    """

    line: int
    delimiter: str
    titles: list[str]
    wearers: list[str]
    hats: list[int]
    guesses: list[int]
    player: int | None = None


def plain_titles(row: Sequence[str]) -> list[str]:
    return [cell.strip().strip("'\"") for cell in row]


def find_header(lines: Sequence[str], players: Sequence[str] | None = None) -> Header:
    """`players` are the names that a column may bear."""
    for number, line in enumerate(lines, start=1):
        if not MENTION.search(line):
            continue
        for delimiter in DELIMITERS + " ":
            titles = _split(line, delimiter)
            folded = [title.casefold() for title in titles]
            if "player" in folded and {"guess", "answer"} & set(folded) and delimiter != " ":
                return _of_cells(number, delimiter, titles, players)
            if header := _of_deals(number, delimiter, titles):
                return header
            if number < len(lines) and any(re.fullmatch(GUESS, title) for title in folded):
                both = _joined(titles, _split(lines[number], delimiter))
                if header := _of_deals(number + 1, delimiter, both):
                    return header
    raise InputError(NO_HEADER)


def has_header(text: str) -> bool:
    """Whether the text starts like a strategy table, even a faulty one."""
    try:
        find_header(text.split("\n", MOST_TITLE_LINES)[:MOST_TITLE_LINES])
    except InputError as error:
        return str(error) != NO_HEADER
    return True


def _split(line: str, delimiter: str) -> list[str]:
    try:
        return plain_titles(next(csv.reader([line], delimiter=delimiter, skipinitialspace=True), []))
    except csv.Error:
        return []


def _latest(earlier: str, title: str) -> str:
    return title or earlier


def _joined(upper: Sequence[str], lower: Sequence[str]) -> list[str]:
    """A header of two lines: `Hats` and `Guesses`, each over the players' names."""
    padded = [*upper, *[""] * len(lower)]
    groups = itertools.accumulate(padded, _latest)
    return [f"{group} {name}" if name else "" for group, name in zip(groups, lower, strict=False)]


def _owner(title: str, kind: str) -> str | None:
    """Whose hat or guess this is, in titles such as hat_A, hatA, guess of A, A hat and A's guess."""
    leading = rf"(?i:{kind})(?:[ _.:-]+(?i:(?:of|on|by)[ _.-]+)?|(?=[0-9A-Z(\[]))[(\[]?(.{{1,100}}?)[)\]]?"
    trailing = rf"(.{{1,100}}?)(?:['’]s)?[ _.-]+(?i:{kind})"
    if re.fullmatch(kind, title, re.IGNORECASE):
        return None
    if not (match := re.fullmatch(leading, title) or re.fullmatch(trailing, title)):
        return None
    name = re.sub(r"(?i)^player[ _.-]*(?=[0-9])|^player[ _.-]+(?=.)", "", match[1])
    return str(int(name)) if name.isdecimal() else name


def _owned(titles: Sequence[str], kind: str) -> list[tuple[str, int]]:
    return [(owner, column) for column, title in enumerate(titles) if (owner := _owner(title, kind))]


def _require_once(titles: Sequence[str]) -> None:
    for title, uses in Counter(titles).items():
        if uses > 1:
            raise InputError(f"the header has {uses} columns named {title:.60}, and needs one")


def _of_cells(line: int, delimiter: str, titles: list[str], players: Sequence[str] | None) -> Header:
    folded = [title.casefold() for title in titles]
    guess = "guess" if "guess" in folded else "answer"
    _require_once([title for title in folded if title in ("player", guess)])
    hats = [
        (str(int(hat[1])), at) for at, title in enumerate(titles) if (hat := NUMBERED_HAT.fullmatch(title))
    ]
    if not any(wearer == "0" for wearer, _ in hats):
        hats = _owned(titles, f"{HAT}|sees")
    if not hats:
        known = {name.strip().casefold() for name in players} if players else set(folded) - {""}
        hats = [(titles[at], at) for at, name in enumerate(folded) if name in known - {"player", guess}]
    if not hats:
        raise InputError("the header has no columns named hat_0, and needs one")
    limits.PLAYERS.require(len(hats), "this table")
    _require_once([f"hat_{wearer}" for wearer, _ in hats])
    wearers, columns = [wearer for wearer, _ in hats], [column for _, column in hats]
    return Header(line, delimiter, titles, wearers, columns, [folded.index(guess)], folded.index("player"))


def _of_deals(line: int, delimiter: str, titles: list[str]) -> Header | None:
    guessers = _owned(titles, GUESS)
    if len(guessers) < 2:
        return None
    guesses = {guesser.casefold(): column for guesser, column in guessers}
    hats = [(wearer, column) for wearer, column in _owned(titles, HAT) if column not in guesses.values()]
    if not any(wearer.casefold() in guesses for wearer, _ in hats):
        hats = [(title, column) for column, title in enumerate(titles) if title.casefold() in guesses]
    if not hats:
        return None
    _require_once([f"guess_{guesser}" for guesser, _ in guessers])
    _require_once([f"hat_{wearer}" for wearer, _ in hats])
    wearers = [wearer for wearer, _ in hats]
    worn = {wearer.casefold() for wearer in wearers}
    for names, others, missing in (
        (wearers, guesses, "guess"),
        ([name for name, _ in guessers], worn, "hat"),
    ):
        if lacking := [name for name in names if name.casefold() not in others]:
            raise InputError(f"line {line}: the header has no column for the {missing} of {lacking[0]:.60}")
    columns = [guesses[wearer.casefold()] for wearer in wearers]
    return Header(line, delimiter, titles, wearers, [column for _, column in hats], columns)
