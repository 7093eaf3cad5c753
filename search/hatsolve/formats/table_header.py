"""Finds the header of a strategy table, and says what each column holds."""

import re
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass

from hatsolve.formats.csv_rows import MOST_TITLE_LINES, delimiter_of, plain_cell, split_rows
from hatsolve.model import limits
from hatsolve.model.errors import InputError

NO_HEADER = (
    "found no header with the columns player, hat_0, hat_1, ... and guess, "
    "nor one with a hat and a guess for each player, such as A hat, B hat, A guess, B guess, "
    "nor one with player and then each view, such as player, 00, 01, 10, 11"
)
HAT = r"hat[ _.-]colou?r|hats?|colou?r|wears|sees"
GUESS = r"guess(?:es)?|says|answer"
HEARD = r"heard(?:[ _.-]from)?|hears"
MENTION = re.compile(f"player|{GUESS}", re.IGNORECASE)
VIEW = re.compile(r"(?i:(?:sees|view)[ _:]*)?[(\[]?([^()\[\]]+?),?[)\]]?")

Columns = dict[str, int]  # By the player whom the title names.


@dataclass(frozen=True)
class Header:
    """With a `player` column, a row is one cell, or, if there are `views`, all the cells of one player.

    With none, a row is a deal, and `guesses` has a column for each of the `hats`, in their order.
    """

    line: int
    delimiter: str
    titles: list[str]
    player: int | None
    hats: Columns
    guesses: list[int]
    heard: Columns
    views: list[str]


def find_header(lines: Sequence[str], players: Sequence[str] | None = None) -> Header | None:
    """The first line that is a header. `players` are the names that a column may bear."""
    for number, line in enumerate(lines, start=1):
        if not MENTION.search(line):
            continue
        titles = _titles(line, delimiter := delimiter_of(line))
        folded = [title.casefold() for title in titles]
        if "player" in folded and {"guess", "answer"} & set(folded) and delimiter != " ":
            return _of_cells(number, delimiter, titles, players)
        if header := _of_deals(number, delimiter, titles):
            return header
        below = _titles("".join(lines[number : number + 1]), delimiter)
        if any(re.fullmatch(GUESS, title) for title in folded):
            # `Hats` and `Guesses` each stand over the players' names.
            groups = [*titles, *[""] * len(below)]
            for column in range(1, len(groups)):
                groups[column] = groups[column] or groups[column - 1]
            joined = [f"{group} {name}" if name else "" for group, name in zip(groups, below, strict=False)]
            if header := _of_deals(number + 1, delimiter, joined):
                return header
        if "player" in folded and any(_owner(title, "hat") == "0" for title in titles):
            raise InputError(f"line {number}: the header has no column named guess, and needs one")
        views = [VIEW.fullmatch(title) for title in titles[1:] if title]
        if folded[:1] == ["player"] and delimiter != " " and len(views) > 1 and all(views):
            columns = [column for column, title in enumerate(titles) if column and title]
            return Header(number, delimiter, titles, 0, {}, columns, {}, [view[1] for view in views if view])
    return None


def has_header(text: str) -> bool:
    """Whether the text starts like a strategy table, even a faulty one."""
    try:
        header = find_header(text.split("\n", MOST_TITLE_LINES)[:MOST_TITLE_LINES])
    except InputError:
        return True
    # A row for each player looks like an adjacency matrix, and is no strategy without a game.
    return header is not None and not header.views


def _titles(line: str, delimiter: str) -> list[str]:
    with suppress(InputError):
        for row in split_rows([line], delimiter):
            return list(map(plain_cell, row.cells))
    return []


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


def _columns(owners: Sequence[str | None], prefix: str) -> Columns:
    for owner, uses in Counter(filter(None, owners)).items():
        if uses > 1:
            raise InputError(f"the header has {uses} columns named {prefix}{owner:.60}, and needs one")
    return {owner: column for column, owner in enumerate(owners) if owner}


def _of_cells(line: int, delimiter: str, titles: list[str], players: Sequence[str] | None) -> Header:
    folded = [title.casefold() for title in titles]
    guess = "guess" if "guess" in folded else "answer"
    fixed = _columns([title if title in ("player", guess) else None for title in folded], "")
    heard = _columns([_owner(title, HEARD) for title in titles], "heard_")
    hats = _columns([_owner(title, HAT) for title in titles], "hat_")
    if "0" in hats:  # Beside numbered hats, a column such as `hat size` is a remark.
        hats = {wearer: column for wearer, column in hats.items() if wearer.isdecimal()}
    if not hats:
        known = ({name.strip().casefold() for name in players} if players else set(folded)) - fixed.keys()
        hats = _columns([title if title.casefold() in known else None for title in titles], "")
    if not hats:
        raise InputError("the header has no columns named hat_0, and needs one")
    limits.PLAYERS.require(len(hats), "this table")
    return Header(line, delimiter, titles, fixed["player"], hats, [fixed[guess]], heard, [])


def _of_deals(line: int, delimiter: str, titles: list[str]) -> Header | None:
    guessers = [_owner(title, GUESS) for title in titles]
    named = {guesser.casefold() for guesser in guessers if guesser}
    wearers = [
        None if guesser else _owner(title, HAT) for title, guesser in zip(titles, guessers, strict=True)
    ]
    if named.isdisjoint(wearer.casefold() for wearer in wearers if wearer):
        wearers = [title if title.casefold() in named else None for title in titles]
    if len(named) < 2 or not any(wearers):
        return None
    hats = _columns(wearers, "hat_")
    guesses = _columns([guesser and guesser.casefold() for guesser in guessers], "guess_")
    worn = {wearer.casefold() for wearer in hats}
    for name in filter(None, [*hats, *guessers]):
        if name.casefold() not in worn & named:
            missing = "guess" if name in hats else "hat"
            raise InputError(f"line {line}: the header has no column for the {missing} of {name:.60}")
    return Header(
        line, delimiter, titles, None, hats, [guesses[wearer.casefold()] for wearer in hats], {}, []
    )
