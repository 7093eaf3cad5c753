"""Reads a deal, and players, by number or by name."""

import csv
import re
from collections.abc import Sequence

from hatsolve.model.errors import InputError, unknown_name
from hatsolve.model.game import Deal, Game, checked_deal
from hatsolve.model.strategy import checked_player

# Spreadsheets and numpy write whole numbers as 1.0 or 1.00e+00 too.
NUMERAL = re.compile(r"(-?[0-9]{1,18})(\.0*)?([eE]\+?0+)?")
TWO_COLORS = ("blue", "red")


class Names:
    """Turns words into numbers. Where a name is itself a numeral, only names count."""

    def __init__(self, what: str, names: Sequence[str] | None) -> None:
        self.what = what
        self.exact = {name.strip(): number for number, name in enumerate(names or ())}
        folded = {name.casefold(): number for name, number in self.exact.items()}
        self.folded = folded if len(folded) == len(self.exact) else {}
        self.numerals = not any(map(NUMERAL.fullmatch, self.exact))

    def __contains__(self, word: str) -> bool:
        return word in self.exact or word.casefold() in self.folded

    def __call__(self, word: str) -> int:
        if word in self:
            return self.exact[word] if word in self.exact else self.folded[word.casefold()]
        if self.numerals and (match := NUMERAL.fullmatch(word)):
            return int(match[1])
        if self.exact:
            raise unknown_name(self.what, word, self.exact)
        raise InputError(f"a {self.what} of this game is a whole number, not {word[:40]!r}")


def read_player(word: str, game: Game) -> int:
    return checked_player(Names("player", game.player_names)(word.strip()), game.players)


def read_deal(text: str, game: Game) -> Deal:
    """Read `0,1,1`, `blue,red,red`, or `Ava=red,Bruce=blue` in any order."""
    colors = Names("color", game.color_names or (TWO_COLORS if max(game.colors) == 2 else None))
    words = _words(text, colors)
    if not any("=" in word and word not in colors for word in words):
        return checked_deal(map(colors, words), game.colors)
    players, hats = Names("player", game.player_names), {}
    for word in words:
        who, equals, hat = word.rpartition("=")
        if not equals:
            raise InputError(f"write all hats as PLAYER=COLOR, or none: {word[:40]!r} names no player")
        player = checked_player(players(who.strip()), game.players)
        if player in hats:
            raise InputError(f"the deal gives player {game.player_name(player)} two hats")
        hats[player] = colors(hat.strip())
    for player in range(game.players):
        if player not in hats:
            raise InputError(f"the deal gives player {game.player_name(player)} no hat")
    return checked_deal((hats[player] for player in range(game.players)), game.colors)


def _words(text: str, colors: Names) -> list[str]:
    text = text.strip()
    if text[:1] + text[-1:] in ("[]", "()") and text not in colors:
        text = text[1:-1]
    words: list[str] = []
    for line in map(str.strip, text.splitlines()):
        if line.startswith("# ") and line not in colors:
            continue
        unquoted = re.sub(r'"[^"]*"', "", line)
        delimiter = next((mark for mark in ",;\t" if mark in unquoted), " ")
        if line in colors or (delimiter == " " and line.count("=") == 1):
            delimiter = "\t"
        try:
            cells = next(csv.reader([line], delimiter=delimiter, skipinitialspace=True), [])
        except csv.Error as error:
            raise InputError(f"cannot read the deal: {error}") from None
        cells = [cell.strip() for cell in cells]
        while cells and not cells[-1]:
            cells.pop()
        if "" in cells:
            raise InputError(f"hat {len(words) + cells.index('')} of the deal is empty")
        words += cells
    return words
