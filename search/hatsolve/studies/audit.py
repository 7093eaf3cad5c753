"""Checks every result under a folder, and each row of a census.csv or frontier.csv against its file."""

import os
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path
from typing import NoReturn

from hatsolve.check.statement import Statement, Status
from hatsolve.formats import frontiers
from hatsolve.formats.frontiers import colors_in_words
from hatsolve.formats.results import load
from hatsolve.formats.summary_tables import find_header, rows_after
from hatsolve.model.errors import InputError
from hatsolve.model.game import Game
from hatsolve.model.goals import Question
from hatsolve.runtime.deadline import Deadline
from hatsolve.runtime.files import read_text
from hatsolve.studies.antichains import ANY, FEWEST, FRONTIER_PLAYERS, Border, Vector
from hatsolve.studies.census_table import TABLE_NAME, CensusRow, read_table
from hatsolve.symmetry.graphs import Graph
from hatsolve.verifying import verify_in_time


@dataclass
class Audit:
    files: int = 0
    rows_without_file: int = 0
    undecided_lists: int = 0  # The rows of frontiers that claim nothing.
    malformed: list[str] = field(default_factory=list)
    rejected: list[str] = field(default_factory=list)
    unproved: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class _Reading:
    """What a file says and whether that holds, without its evidence."""

    claim: Statement
    valid: bool
    rejected: bool
    reason: str


def audit_folder(
    folder: Path,
    *,
    plain: bool = False,
    deadline: Deadline = Deadline(),  # noqa: B008
    progress: Callable[[str], None] = lambda _: None,
) -> Audit:
    paths = sorted(_files_under(folder))
    results = [path for path in paths if path.name.lower().endswith((".json", ".json.gz"))]
    if not results:
        raise InputError(f"there is no result file (.json or .json.gz) under {folder}")
    audit = Audit(files=len(results))
    # A file that is there but has no reading has been reported already.
    readings: dict[Path, _Reading | None] = dict.fromkeys(results)
    done = 0
    for path, reading in _readings(results, plain, deadline):
        done += 1
        progress(f"checked {done} of {len(results)} files")
        if isinstance(reading, str):
            audit.malformed.append(reading)
            continue
        readings[path] = reading
        if not reading.valid:
            (audit.rejected if reading.rejected else audit.unproved).append(f"{path}: {reading.reason}")
    if done < len(results):
        audit.unproved.append(
            f"{results[done]}: time ran out, with {len(results) - done} files left to check"
        )
    for path in paths:
        if path.name.lower() == TABLE_NAME:
            _audit_census(path, readings, audit)
        elif path.name.lower() == frontiers.TABLE_NAME:
            try:
                _audit_frontier(path, readings, audit)
            except InputError as error:
                audit.malformed.append(_about(path, error))
    return audit


def _files_under(folder: Path) -> Iterator[Path]:
    def refuse(error: OSError) -> NoReturn:
        raise InputError(f"cannot read {error.filename}: {error.strerror}")

    for parent, _, names in os.walk(folder, onerror=refuse):
        yield from (Path(os.path.normpath(Path(parent, name))) for name in names)


def _readings(paths: list[Path], plain: bool, deadline: Deadline) -> Iterator[tuple[Path, _Reading | str]]:
    for path in paths:
        try:
            result = load(path)
            verdict = verify_in_time(result, deadline, plain=plain)
            if deadline.passed and not verdict.valid and not verdict.rejected:
                return
        except InputError as error:
            yield path, _about(path, error)
        else:
            claim = replace(result, strategy=None, win=None, loss=None)
            yield path, _Reading(claim, verdict.valid, verdict.rejected, verdict.reason)


def _about(path: Path, error: InputError) -> str:
    return str(error) if str(path) in str(error) else f"{path}: {error}"


def _reading_of_row(
    table: Path, line: int, file: str, readings: dict[Path, _Reading | None], audit: Audit
) -> _Reading | None:
    """None if the row has no file that could be read, which is then reported."""
    path = Path(os.path.normpath(table.parent / file))
    if not file:
        audit.rows_without_file += 1
        audit.unproved.append(f"{table}, line {line}: the row has no file, so it is not proved")
    elif path not in readings:
        audit.rejected.append(f"{table}, line {line}: there is no result file {file[:100]!r} in the folder")
    return readings.get(path)


def _audit_frontier(table: Path, readings: dict[Path, _Reading | None], audit: Audit) -> None:
    rows, problems = _frontier_rows(table)
    audit.malformed += problems
    decided = {line: row for line, row in rows.items() if row.status is not Status.UNKNOWN}
    audit.undecided_lists += len(rows) - len(decided)
    games: dict[FrontierRow, Game] = {}
    for line, row in decided.items():
        if reading := _reading_of_row(table, line, row.file, readings, audit):
            if fault := _frontier_disagreement(row, reading.claim):
                audit.rejected.append(f"{table}, line {line}: {fault}")
            else:
                games[row] = reading.claim.game
    if not problems and all(row in games for row in decided.values() if row.file):
        faults = _faults_as_a_whole(list(rows.values()), games)
        audit.rejected += [f"{table}: {fault}" for fault in faults]


def _audit_census(table: Path, readings: dict[Path, _Reading | None], audit: Audit) -> None:
    try:
        rows, problems = read_table(table)
    except InputError as error:
        rows, problems = {}, [str(error)]
    audit.malformed += problems
    for line, row in rows.items():
        try:
            graph, *repeats = map(Graph.of_graph6, [row.graph6, *row.repeats.split()])
        except InputError as error:
            audit.malformed.append(f"{table}, line {line}: {error}")
            continue
        fault = _fault_in_row(row, graph, repeats)
        if reading := _reading_of_row(table, line, row.file, readings, audit):
            fault = fault or _disagreement(row, graph, reading)
        if fault:
            audit.rejected.append(f"{table}, line {line}: {fault}")


def _fault_in_row(row: CensusRow, graph: Graph, repeats: list[Graph]) -> str | None:
    if row.vertices != graph.vertices or row.edges not in (None, graph.edges):
        return f"the row miscounts: its graph has {graph.vertices} vertices and {graph.edges} edges"
    if not all(map(graph.is_isomorphic, repeats)):
        return "one of the row's repeats is another graph"
    return "the row's bounds cross" if row.lower > row.upper else None


def _disagreement(row: CensusRow, graph: Graph, reading: _Reading) -> str | None:
    claim, game = reading.claim, reading.claim.game
    if claim.question is not Question.MOST_COLORS:
        return f"{row.file} answers the question {claim.question}, not {Question.MOST_COLORS}"
    same_size = game.players == graph.vertices and sum(map(len, game.sees)) == 2 * graph.edges
    # With as many arcs as the graph has, the same neighbors mean that all sight is mutual.
    if not same_size or not graph.is_isomorphic(Graph.of_game(game)):
        return f"{row.file} is about another graph"
    if game.deals != row.deals:
        return f"the row is for {row.deals[:40]} deals, and {row.file} is not"
    if set(game.guesses) != {row.guesses}:
        return f"the row is for {row.guesses} guesses each, and {row.file} is not"
    lower, upper = claim.lower, claim.upper
    if (lower, upper) != (row.lower, row.upper):
        return f"the row has the bounds {row.lower} and {row.upper}, but {row.file} has {lower} and {upper}"
    if row.certified != reading.valid:
        return f"the row's `certified` is wrong: {row.file} is {'' if reading.valid else 'not '}proved"
    return None


# Checks a frontier.csv: each row against its file, and the rows together as the frontier of one graph.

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


def _frontier_rows(path: Path) -> tuple[dict[int, FrontierRow], list[str]]:
    """The rows by line number, and a message for each line that is no row."""
    lines = read_text(path).split("\n")
    if not (header := find_header(lines, {"status", "file"})):
        raise InputError(f"{path} has no header with the columns status, colors_0, ... and file")
    players = sum(bool(re.fullmatch("colors_[0-9]+", name)) for name in header.names)
    FRONTIER_PLAYERS.require(players, str(path))
    columns = ["status", *(f"colors_{player}" for player in range(max(players, 1))), "file"]
    for name in columns:
        if header.names.count(name) != 1:
            raise InputError(f"{path}, line {header.line}: the header needs one column named {name}")
    # A title may stand above the header, but a row there would escape the check.
    above = [
        f"{path}, line {number}: a row stands above the header"
        for number, line in enumerate(lines[: header.line - 1], 1)
        if ROW_START.search(line)
    ]
    rows, problems = rows_after(header, path, lines, partial(_row, columns))
    return rows, above + problems


def _row(columns: Sequence[str], cells: Mapping[str, str]) -> FrontierRow:
    status, *counts, file = (cells.get(name, "") for name in columns)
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


def _frontier_disagreement(row: FrontierRow, claim: Statement) -> str | None:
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


def _faults_as_a_whole(rows: Sequence[FrontierRow], games: dict[FrontierRow, Game]) -> Iterator[str]:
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
