"""A census folder. Its result files are the record; census.csv is rebuilt from them."""

import hashlib
import logging
import re
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path
from shlex import quote

from hatsolve.check.certificate import Refutation, Win
from hatsolve.check.claim import Rejected, require
from hatsolve.check.statement import Status
from hatsolve.constructions.tabulating import tables_of
from hatsolve.formats.outlines import is_outline
from hatsolve.formats.results import load
from hatsolve.model.errors import InputError, InternalError, LimitError
from hatsolve.model.game import Game
from hatsolve.model.goals import Question
from hatsolve.model.strategy import Tables
from hatsolve.result import Result
from hatsolve.runtime.deadline import Deadline, Overdue
from hatsolve.runtime.files import remove_drafts, set_aside
from hatsolve.saving import contents_of, store
from hatsolve.studies.census_table import (
    RESULT_NAME,
    TABLE_NAME,
    CensusRow,
    cells_of,
    census_table,
    read_table,
)
from hatsolve.studies.sharing import Fact, PortableBound
from hatsolve.symmetry.graphs import Graph
from hatsolve.verifying import verify_in_time

CENSUS_TABULATED_DEALS = 2**17  # Up to here a file also holds plain tables.
CENSUS_TABLE_SHARE = 0.05  # Of the time, for rewriting census.csv.

log = logging.getLogger("hatsolve")

FILE_NAME = re.compile(rf"{RESULT_NAME.pattern}|{re.escape(TABLE_NAME)}")
OUTLINE_NAME = re.compile(rf"{RESULT_NAME.pattern}(\.[0-9]+)?\.outline")
NO_PROOFS = "it is an outline"
METHOD = re.compile(r"[a-z][a-z0-9 ()-]{0,40}")


def file_stem(graph: Graph) -> str:
    """Lowercase, since graph6 tells `a` from `A` and many file systems do not."""
    code = graph.graph6.encode()
    name = code.hex() if len(code) <= 16 else hashlib.sha256(code).hexdigest()[:40]
    return f"v{graph.vertices}-e{graph.edges:02}-{name}"


@dataclass(frozen=True)
class Bound:
    """One side of what is known about a graph. Its evidence stays on disk, which keeps memory flat."""

    value: int
    method: str
    portable: PortableBound | None = None


@dataclass(eq=False)
class Entry:
    graph: Graph
    file: str
    lower: Bound = Bound(1, "trivial")
    upper: Bound | None = None  # None until the file is written.
    seconds: float = 0.0
    searches: int = 0
    repeats: dict[str, None] = field(default_factory=dict)

    @property
    def closed(self) -> bool:
        return self.upper is not None and self.lower.value == self.upper.value

    @property
    def open_levels(self) -> range:
        return range(self.lower.value + 1, self.upper.value + 1) if self.upper else range(0)


class Folder:
    def __init__(self, path: Path, deals: str, guesses: int) -> None:
        self.path, self.deals, self.guesses = path, deals, guesses
        self.entries: list[Entry] = []
        self._table = census_table(path)
        self._table_is_stale = False
        self._table_due = 0.0

    def game(self, graph: Graph, colors: int = 2) -> Game:
        return graph.game(self.deals, self.guesses, colors)

    def resume(self, report: Callable[[str], None]) -> None:
        """Take in the files that verify, and set the others aside."""
        self._table.require_ours()
        rows, damaged = self._old_rows(), {}
        old_rows = {row.file: row for row in rows}
        names = sorted(path.name for path in self.path.iterdir())
        results = list(filter(RESULT_NAME.fullmatch, names))
        for done, name in enumerate(results, 1):
            if Deadline.cut_short:  # Nothing has been found or changed yet.
                raise Overdue
            report(f"verifying file {done} of {len(results)}")
            contents_of(self.path / name)  # Someone else's file is refused.
            if isinstance(entry := self._stored_entry(name), str):
                damaged[name] = entry
            else:
                self.entries.append(_with_history(entry, old_rows.get(name)))
        # Nothing is changed before the folder is known to be for this game.
        remove_drafts(self.path, FILE_NAME)
        for name, reason in damaged.items():
            aside = set_aside(self.path / name, "outline" if reason == NO_PROOFS else "damaged")
            if reason != NO_PROOFS:
                log.warning(f"{self.path / name} is damaged, and set aside as {aside.name}: {reason}")
            (self.path / name).unlink()
        self._warn_of_unproved(rows)
        self._table_is_stale = True

    def _warn_of_unproved(self, rows: list[CensusRow]) -> None:
        """Say how to get back the bounds that were published without their proofs."""
        files = {file_stem(entry.graph): entry for entry in self.entries}
        for path in sorted(self.path.glob("*.outline")):
            if not (name := OUTLINE_NAME.fullmatch(path.name)):
                continue
            if not ((entry := files.get(name[1])) and entry.closed):
                full = self.path / (entry.file if entry else f"{name[1]}.json")
                log.warning(
                    f"{path} is an outline: a result without its proofs, whose bounds the census cannot use. "
                    f"To get them back, run `hatsolve replay {quote(str(path))} -o {quote(str(full))}` "
                    "while no census runs here, delete the outline, and run the census again"
                )
        for row in rows:
            if not row.file:
                log.warning(
                    f"{row.graph6} has no file in {self.path}, so its bounds {row.lower} and {row.upper} "
                    f"are dropped. To get them back, run `{row.command}` in that folder"
                )

    def _old_rows(self) -> list[CensusRow]:
        rows: dict[int, CensusRow] = {}
        with suppress(InputError):
            rows, _ = read_table(self.path / TABLE_NAME)
        for row in rows.values():
            if row.deals in ("all", "proper") and not row.file:  # Any other row's file speaks for it.
                self._require_options(row.deals, row.guesses)
        return list(rows.values())

    def _require_options(self, deals: str, guesses: int) -> None:
        if (deals, guesses) != (self.deals, self.guesses):
            made = f"with{'' if deals == 'proper' else 'out'} --proper and with --guesses {guesses}"
            raise InputError(f"{self.path} holds a census made {made}: use those options, or another folder")

    def _stored_entry(self, name: str) -> Entry | str:
        """The entry that a file proves, or what is wrong with the file."""
        try:
            result = load(self.path / name)
            game, graph = result.game, Graph.of_game(result.game)
            require(result.question is Question.MOST_COLORS, "it is no hat guessing number")
            as_named = graph.game(str(game.deals), game.guesses[0], game.colors[0])
            require(game == as_named and name.startswith(f"{file_stem(graph)}."), "it is about another game")
            if is_outline(result):
                self._require_options(str(game.deals), game.guesses[0])
                return NO_PROOFS
            entry = Entry(graph, name, seconds=result.seconds or 0.0)
            self._enter(entry, self._verified(result))
        except LimitError:
            raise
        except (InputError, Rejected) as error:
            return str(error).removeprefix(f"{self.path / name}: ")
        self._require_options(str(game.deals), game.guesses[0])
        return entry

    def _verified(self, result: Result) -> Result:
        refuted = result.refuted
        if result.lower is None or refuted is None or not isinstance(result.loss, Refutation):
            raise Rejected("a bound or its proof is missing")
        verdict = verify_in_time(result, Deadline())
        if not verdict.valid and not verdict.rejected:
            raise InternalError(f"a result of the census could not be checked: {verdict.reason}")
        require(verdict.valid, verdict.reason)
        return replace(result, certified=True, cross_checks=verdict.cross_checks)

    def _enter(self, entry: Entry, result: Result) -> None:
        win, loss = (self._fact(result, is_win) for is_win in (True, False))
        if win:
            entry.lower = Bound(
                win.portable.colors, win.method, None if win.is_found_anywhere else win.portable
            )
        if loss:
            entry.upper = Bound(loss.portable.colors - 1, loss.method, loss.portable)

    def _fact(self, result: Result, is_win: bool) -> Fact | None:
        method = result.notes.get(_method_key(is_win), "")
        method = method if METHOD.fullmatch(method) else "stored"
        if is_win:
            win = result.win or result.strategy
            return Fact.of(result.game, win, method) if isinstance(win, Tables | Win) else None
        refuted = result.refuted
        return (
            Fact.of(refuted.game, result.loss, method)
            if refuted and isinstance(result.loss, Refutation)
            else None
        )

    def fact(self, entry: Entry, is_win: bool) -> Fact | None:
        """Read back the evidence for one of an entry's bounds."""
        return self._fact(load(self.path / entry.file), is_win)

    def record(self, entry: Entry, *improvements: tuple[int, Tables | Win | Refutation, str]) -> None:
        """Verify the entry's file with this evidence in it, each for a number of colors, and then save it."""
        if entry.upper:
            result = load(self.path / entry.file)
        else:
            result = Result(game=self.game(entry.graph, 1), question=Question.MOST_COLORS, lower=1)
        try:
            for colors, evidence, method in improvements:
                result = _improved(result, colors, evidence, method)
            result = self._verified(replace(result, seconds=round(entry.seconds, 3)))
        except Rejected as rejection:
            raise InternalError(
                f"the verifier rejects the result for {entry.graph.graph6}: {rejection}"
            ) from None
        # A long run of `hatsolve number` may have saved better bounds under this name meanwhile.
        if (kept := store(result, self.path / entry.file, Deadline())) and kept.held:
            log.warning(kept)
            with suppress(Rejected):
                result = self._verified(kept.held)
        self._enter(entry, result)
        self._table_is_stale = True

    def charge(self, entry: Entry, seconds: float, searches: int) -> None:
        entry.seconds += seconds
        entry.searches += searches
        self._table_is_stale = True

    def row(self, entry: Entry) -> CensusRow:
        if entry.upper is None:
            raise InternalError(f"the graph {entry.graph.graph6} has no upper bound")
        return CensusRow(
            graph6=entry.graph.graph6,
            vertices=entry.graph.vertices,
            edges=entry.graph.edges,
            lower=entry.lower.value,
            upper=entry.upper.value,
            certified=True,
            lower_method=entry.lower.method,
            upper_method=entry.upper.method,
            seconds=round(entry.seconds, 2),
            searches=entry.searches,
            deals=self.deals,
            guesses=self.guesses,
            file=entry.file,
            repeats=" ".join(entry.repeats),
        )

    def update_table(self, *, now: bool = False) -> None:
        start = time.monotonic()
        if self._table_is_stale and (now or start > self._table_due):
            rows = (self.row(entry) for entry in self.entries if entry.upper)
            self._table.write(map(cells_of, sorted(rows, key=lambda r: (r.vertices, r.edges, r.graph6))))
            self._table_is_stale = False
            self._table_due = start + (time.monotonic() - start) / CENSUS_TABLE_SHARE


def _method_key(is_win: bool) -> str:
    return "lower_method" if is_win else "upper_method"


def _with_history(entry: Entry, row: CensusRow | None) -> Entry:
    """Add what only the table remembers."""
    if row:
        entry.seconds, entry.searches = row.seconds, row.searches
        for text in row.repeats.split():
            with suppress(InputError):
                if (repeat := Graph.of_graph6(text)).is_isomorphic(entry.graph):
                    entry.repeats[repeat.graph6] = None
    return entry


def _improved(result: Result, colors: int, evidence: Tables | Win | Refutation, method: str) -> Result:
    if isinstance(evidence, Refutation):
        result = replace(result, upper=colors - 1, loss=evidence)
    else:
        claim = result.ladder.claim(colors)
        tables, win = (evidence, None) if isinstance(evidence, Tables) else (None, evidence)
        # With too few colors there may be no proper deal, and so nothing to score tables on.
        has_deals = claim.game.deals == "all" or colors > max(map(len, claim.game.sees))
        if win and has_deals and claim.game.deal_space <= CENSUS_TABULATED_DEALS:
            tables = tables_of(claim, win)
        result = replace(result, game=claim.game, lower=colors, strategy=tables, win=win)
    closed = result.lower == result.upper
    return replace(
        result,
        status=Status.OPTIMAL if closed else Status.UNKNOWN,
        value=result.lower if closed else None,
        engine=method.split()[0],
        notes={**result.notes, _method_key(not isinstance(evidence, Refutation)): method},
    )
