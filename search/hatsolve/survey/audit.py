"""Checks every result under a folder, and each row of a census.csv against its file."""

import os
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import NoReturn

from hatsolve.base.deadline import Deadline
from hatsolve.base.errors import InputError
from hatsolve.check.ladder import Value
from hatsolve.check.reading.results import load
from hatsolve.model.game import Game
from hatsolve.model.goals import Question
from hatsolve.survey.table import TABLE_NAME, CensusRow, read_table
from hatsolve.symmetry.graphs import Graph
from hatsolve.verifying import verify_in_time


@dataclass
class Audit:
    files: int = 0
    rows_without_file: int = 0
    malformed: list[str] = field(default_factory=list)
    rejected: list[str] = field(default_factory=list)
    unproved: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class _Reading:
    """What a file says and whether that holds, without its evidence."""

    game: Game
    question: Question
    bounds: tuple[Value | None, Value | None]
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
            _audit_table(path, readings, audit)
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
            yield path, str(error) if str(path) in str(error) else f"{path}: {error}"
        else:
            said = result.game, result.question, (result.lower, result.upper)
            yield path, _Reading(*said, verdict.valid, verdict.rejected, verdict.reason)


def _audit_table(table: Path, readings: dict[Path, _Reading | None], audit: Audit) -> None:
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
        path = Path(os.path.normpath(table.parent / row.file))
        if not row.file:
            audit.rows_without_file += 1
            audit.unproved.append(f"{table}, line {line}: the row has no file, so it is not proved")
        elif path not in readings:
            fault = fault or f"there is no result file {row.file[:100]!r} in the folder"
        elif reading := readings[path]:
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
    game = reading.game
    if reading.question is not Question.MOST_COLORS:
        return f"{row.file} answers the question {reading.question}, not {Question.MOST_COLORS}"
    same_size = game.players == graph.vertices and sum(map(len, game.sees)) == 2 * graph.edges
    # With as many arcs as the graph has, the same neighbors mean that all sight is mutual.
    if not same_size or not graph.is_isomorphic(Graph.of_game(game)):
        return f"{row.file} is about another graph"
    if game.deals != row.deals:
        return f"the row is for {row.deals[:40]} deals, and {row.file} is not"
    if set(game.guesses) != {row.guesses}:
        return f"the row is for {row.guesses} guesses each, and {row.file} is not"
    if reading.bounds != (row.lower, row.upper):
        lower, upper = reading.bounds
        return f"the row has the bounds {row.lower} and {row.upper}, but {row.file} has {lower} and {upper}"
    if row.certified != reading.valid:
        return f"the row's `certified` is wrong: {row.file} is {'' if reading.valid else 'not '}proved"
    return None
