"""Checks a frontier.csv: each row against its file, and the rows together as the frontier of one graph."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from hatsolve.analysis.antichains import ANY, FEWEST, FRONTIER_PLAYERS, Border, Vector
from hatsolve.base.errors import InputError
from hatsolve.base.files import read_text
from hatsolve.check.statement import Statement, Status
from hatsolve.formats.frontiers import colors_in_words
from hatsolve.formats.summary_tables import DELIMITERS, rows_after
from hatsolve.model.game import Game
from hatsolve.model.goals import Question

STATUSES = (Status.WIN, Status.LOSS, Status.UNKNOWN)
ROW_START = re.compile(r'\b(win|loss)[ "]*[,;\t]', re.IGNORECASE)


@dataclass(frozen=True)
class FrontierRow:
    status: Status
    colors: Vector
    file: str

    @property
    def playing(self) -> list[int]:
        """The players of the row's game. The others may have any number of colors."""
        return [player for player, count in enumerate(self.colors) if count != ANY]


def read_rows(path: Path) -> tuple[dict[int, FrontierRow], list[str]]:
    """The rows by line number, and a message for each line that is no row."""
    lines = read_text(path).split("\n")
    start, delimiter, header = _find_header(lines, path)
    players = sum(bool(re.fullmatch("colors_[0-9]+", name)) for name in header)
    FRONTIER_PLAYERS.require(players, str(path))
    columns = ["status", *(f"colors_{player}" for player in range(max(players, 1))), "file"]
    for name in columns:
        if header.count(name) != 1:
            raise InputError(f"{path}, line {start}: the header needs one column named {name}")
    # A title may stand above the header, but a row there would escape the check.
    above = [
        f"{path}, line {number}: a row stands above the header"
        for number, line in enumerate(lines[: start - 1], 1)
        if ROW_START.search(line)
    ]
    rows, problems = rows_after(start, path, lines, delimiter, partial(_row, header, columns))
    return rows, above + problems


def _find_header(lines: Sequence[str], path: Path) -> tuple[int, str, list[str]]:
    for number, line in enumerate(lines, 1):
        for delimiter in DELIMITERS:
            header = [name.strip(' "').lower().replace(" ", "_") for name in line.split(delimiter)]
            if "status" in header and "file" in header:
                return number, delimiter, header
    raise InputError(f"{path} has no header with the columns status, colors_0, ... and file")


def _row(header: Sequence[str], columns: Sequence[str], cells: Sequence[str]) -> FrontierRow:
    if any(cell.strip() for cell in cells[len(header) :]):
        raise InputError(f"the row has {len(cells)} cells, but the header has {len(header)}")
    given = dict(zip(header, cells, strict=False))
    status, *counts, file = (given.get(name, "").strip() for name in columns)
    if status.lower() not in STATUSES:
        raise InputError(f"the status must be win, loss or unknown, not {status[:40]!r}")
    return FrontierRow(Status(status.lower()), tuple(map(_count, counts)), file)


def _count(text: str) -> float:
    if text.lower() == "any":
        return ANY
    whole = re.fullmatch(r"([0-9]{1,9})(\.0)?", text)
    if not whole or int(whole[1]) < FEWEST:
        raise InputError(f"the colors must be {FEWEST} or more, or any, not {text[:40]!r}")
    return int(whole[1])


def disagreement(row: FrontierRow, claim: Statement) -> str | None:
    """Say how the row differs from what its file claims, if it does."""
    if claim.question is not Question.DECIDE or claim.restrictions or not claim.game.is_classic:
        return f"{row.file} answers another question than whether someone can always be right"
    if claim.status is not row.status:
        return f"the row says {row.status}, but {row.file} says {claim.status}"
    if list(claim.game.colors) != [row.colors[player] for player in row.playing]:
        return f"the row has the colors {_in_words(row.colors)}, and {row.file} has others"
    if row.status is Status.LOSS and ANY in row.colors:
        return "a loss of some of the players does not show that all of them lose"
    return None


def faults_as_a_whole(rows: Sequence[FrontierRow], games: dict[FrontierRow, Game]) -> Iterator[str]:
    """What is wrong with rows that each agree with their file. `games` holds the games of those files."""
    if conflict := _conflict(games):
        yield conflict
        return
    if any(row.status is Status.UNKNOWN for row in rows):
        return  # The table does not claim to be complete.
    if not any(row.status is Status.LOSS for row in rows):
        yield "the table is not complete: it has no list of colors that loses or is undecided"
        return
    whole = next((game for row, game in games.items() if ANY not in row.colors), None)
    if whole is None:
        return  # No loss has a file, so the table is reported as not proved already.
    border = Border.of(whole)
    for row in rows:
        (border.add_win if row.status is Status.WIN else border.add_loss)(row.colors)
    if missing := [vector for vector in border.beyond if border.outcome(vector) is None]:
        yield f"the table is not complete: no row decides the colors {_in_words(min(missing))}"
        return
    for row in rows:
        if row.status is Status.WIN and row.colors not in border.won:
            yield f"the win with the colors {_in_words(row.colors)} is not maximal"
        elif row.status is Status.LOSS and row.colors not in border.beyond:
            yield f"the loss with the colors {_in_words(row.colors)} is not minimal"


def _conflict(games: dict[FrontierRow, Game]) -> str | None:
    """The files must agree on each player's guesses, and on whether one player sees another."""
    known: dict[tuple[int, ...], tuple[int, str]] = {}
    for row, game in games.items():
        playing = row.playing
        facts: dict[tuple[int, ...], int] = {}
        for place, player in enumerate(playing):
            facts[player,] = game.guesses[place]
            facts |= {(player, other): at in game.sees[place] for at, other in enumerate(playing)}
        for subject, fact in facts.items():
            earlier, file = known.setdefault(subject, (fact, row.file))
            if earlier != fact:
                return f"{file} and {row.file} are about different graphs or guesses"
    return None


def _in_words(colors: Vector) -> str:
    return colors_in_words([None if count == ANY else int(count) for count in colors])
