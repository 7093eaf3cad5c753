"""A frontier's folder. Each result is saved as it is found, so a run that is killed can be resumed."""

import logging
import re
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import replace
from pathlib import Path

from hatsolve.check.statement import Status
from hatsolve.formats.frontiers import (
    RESULT_NAME,
    TABLE_NAME,
    colors_in_name,
    frontier_table,
    result_name,
    table_row,
)
from hatsolve.formats.results import load
from hatsolve.model.errors import InputError, LimitError
from hatsolve.model.game import Game
from hatsolve.model.goals import Question
from hatsolve.result import Result
from hatsolve.runtime.deadline import Deadline
from hatsolve.runtime.files import PathLike, locked_folder, remove_drafts, require_path, set_aside
from hatsolve.saving import contents_of, rescuing, store
from hatsolve.studies.antichains import ANY, FEWEST, Border, Vector
from hatsolve.verifying import verify_in_time

log = logging.getLogger("hatsolve")

LOCK_NAME = ".frontier.lock"
FILE_NAME = re.compile(rf"{RESULT_NAME.pattern}\.json|{re.escape(TABLE_NAME)}")


def as_colors(vector: Vector) -> list[int | None]:
    return [None if colors == ANY else int(colors) for colors in vector]


def rows_of(border: Border) -> tuple[list[Vector], list[Vector], list[Vector]]:
    """Up to symmetry: the maximal wins, the minimal losses, and the minimal lists that are undecided."""
    beyond = border.classes(border.beyond)
    lost = [vector for vector in beyond if border.outcome(vector) is False]
    return border.classes(border.won), lost, [vector for vector in beyond if vector not in lost]


@contextmanager
def frontier_folder(path: PathLike | None, players: int) -> Iterator["FrontierFolder | None"]:
    """Make or reopen the folder, if there is to be one, and keep every other run out of it."""
    if path is None:
        yield None
        return
    require_path(path)
    with locked_folder(Path(path), "frontier", LOCK_NAME):
        yield FrontierFolder(Path(path), players)


class FrontierFolder:
    def __init__(self, path: Path, players: int) -> None:
        self.path, self.players = path, players
        # Until each stored result has been checked, the folder may know more than this run.
        self.is_resumed = False
        self._table = frontier_table(path, players)
        self._saved: dict[Vector, Path] = {}
        self._has_warned = False

    def resume(
        self, border: Border, subgame: Callable[[Vector], Game], deadline: Deadline
    ) -> Iterator[tuple[Vector, Result]]:
        """The stored results that the verifier accepts before the deadline. Damaged ones are set aside."""
        stored, damaged = self._read(subgame)
        self._table.require_ours()
        for path, (vector, result) in stored.items():
            if result.status is Status.UNKNOWN or vector != min(border.images(vector)):
                continue
            verdict = verify_in_time(result, deadline)
            if verdict.valid:
                if path.name == result_name(result.status, as_colors(vector)):
                    self._saved[vector] = path
                yield vector, replace(result, certified=True)
            elif verdict.rejected:
                damaged[path] = verdict.reason
            elif deadline.passed:
                return
        try:
            remove_drafts(self.path, FILE_NAME)
            for path, reason in damaged.items():
                log.warning(f"{path} is damaged, and set aside as {set_aside(path, 'damaged')}: {reason}")
                path.unlink()
        except OSError as error:
            raise InputError(f"cannot remove {error.filename}: {error.strerror}") from None
        self.is_resumed = True

    def _read(
        self, subgame: Callable[[Vector], Game]
    ) -> tuple[dict[Path, tuple[Vector, Result]], dict[Path, str]]:
        """The results by file, and what is wrong with the other files. Another game's folder is refused."""
        stored, damaged = {}, {}
        for path in sorted(self.path.glob("*.json")):
            if not RESULT_NAME.fullmatch(path.stem):
                continue
            contents_of(path)  # Someone else's file is refused.
            try:
                result = load(path)
            except LimitError:
                raise
            except InputError as error:
                damaged[path] = str(error).removeprefix(f"{path}: ")
                continue
            vector = tuple(ANY if count is None else count for count in colors_in_name(path))
            fits = len(vector) == self.players and FEWEST <= min(vector) != ANY
            is_plain = result.question is Question.DECIDE and not result.restrictions
            if not fits or not is_plain or result.game != subgame(vector):
                raise InputError(f"{path} is about another game: give each frontier a folder of its own")
            stored[path] = vector, result
        return stored, damaged

    def save_so_far(self, border: Border, results: Mapping[Vector, Result]) -> None:
        """A full disk does not end the search, whose results wait in memory for the next try."""
        try:
            self._write(border, results)
        except InputError as error:
            if not self._has_warned:
                log.warning(f"{error}; the search goes on, and saving is tried again")
            self._has_warned = True

    def save(self, border: Border, results: Mapping[Vector, Result]) -> None:
        """Bring the folder up to date, or else rescue the frontier to another."""

        def rescue(refuge: Path) -> Path:
            FrontierFolder(refuge, self.players)._write(border, results)
            return refuge

        if self.is_resumed:
            with rescuing(rescue):
                self._write(border, results)

    def _write(self, border: Border, results: Mapping[Vector, Result]) -> None:
        """In this order, the table names only files that are there, wherever the run is killed."""
        won, lost, undecided = rows_of(border)
        # A loss without some of the players is in no row, but saves work until the frontier is exact.
        helpful = [vector for vector in results if undecided and results[vector].status is Status.LOSS]
        wanted = dict.fromkeys([*won, *lost, *helpful])
        for vector in wanted:
            if vector not in self._saved:
                path = self.path / result_name(results[vector].status, as_colors(vector))
                store(results[vector], path, Deadline())
                self._saved[vector] = path
        groups = {"win": won, "loss": lost, "unknown": undecided}
        self._table.write(
            table_row(status, as_colors(vector)) for status, vectors in groups.items() for vector in vectors
        )
        for vector in self._saved.keys() - wanted:  # Each of these follows from one that stays.
            with suppress(OSError):
                self._saved.pop(vector).unlink()
