"""Several solutions, no two of which are the same but for the labels of colors and players."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice

import numpy as np

from hatsolve.algebra.hypercubes import reduced_hypercubes
from hatsolve.algebra.isotopy import representatives
from hatsolve.algebra.winners import tables_for
from hatsolve.check.claim import Rejected
from hatsolve.check.ladder import Ladder
from hatsolve.check.restricted import check_restrictions
from hatsolve.deadline import Deadline
from hatsolve.engines.backends.equivalence import fingerprint
from hatsolve.engines.backends.model_count import OutOfTime, StrategyCounter, table_bits
from hatsolve.engines.base import Finding
from hatsolve.engines.latin import restriction_kinds
from hatsolve.errors import LimitError
from hatsolve.goals import whole_number
from hatsolve.limits import Limit
from hatsolve.portfolio.counts import listed_classes, require_small
from hatsolve.portfolio.pool import Pool
from hatsolve.portfolio.selection import AUTO
from hatsolve.portfolio.solving import settle
from hatsolve.portfolio.tasks import Checked, check
from hatsolve.restrictions import Irreducible, Latin
from hatsolve.result import Result, Status
from hatsolve.strategy import Tables, tables_from_choices, tabulate, use_up_guesses

SOLUTIONS = Limit("SOLUTIONS", 10_000, "solutions")
# Games up to these sizes are listed in about a second.
LISTED_BITS, LISTED_LATIN_PLAYERS = 44, 4
REPEATS_BEFORE_GIVING_UP = 50


@dataclass(frozen=True)
class Several:
    """`first` is the answer to the question. If `exhausted`, no other class of solutions exists."""

    first: Result
    solutions: list[Result]
    exhausted: bool


def several_solutions(
    ladder: Ladder,
    wanted: int,
    *,
    deadline: Deadline,
    engine: str = AUTO,
    workers: int | None = None,
    seed: int = 0,
) -> Several:
    SOLUTIONS.require(whole_number(wanted, "the number of solutions", least=1), "this request")
    with Pool(workers) as pool:
        first = settle(ladder, deadline=deadline, engine=engine, workers=pool, seed=seed)
        if first.status in (Status.LOSS, Status.UNKNOWN):
            return Several(first, [], exhausted=first.certified and first.status is Status.LOSS)
        if first.strategy is None:
            raise LimitError("several solutions need tables, and this game is too large for them")
        search = _Search(ladder, first, pool, deadline, seed)
        if engine == AUTO and wanted > 1:
            with suppress(LimitError, OutOfTime):
                if (listed := search.listed()) is not None:
                    return search.taken(listed, wanted)
        return Several(first, list(islice(search.sampled(engine), wanted)), exhausted=False)


class _Search:
    """More strategies for the claim that the first result wins. They share its proof of optimality."""

    def __init__(self, ladder: Ladder, first: Result, pool: Pool, deadline: Deadline, seed: int) -> None:
        self.ladder, self.first, self.pool, self.deadline, self.seed = ladder, first, pool, deadline, seed
        self.level = ladder.easiest if first.value is None else ladder.level(first.value)
        self.claim = ladder.claim(self.level)
        self.known = [Checked(self.level + 1, first.loss, first.engine or AUTO)] if first.loss else []

    def listed(self) -> Iterator[Tables] | None:
        """One strategy of every class, if the game is small enough to list them."""
        game, kinds = self.claim.game, restriction_kinds(self.claim)
        if kinds and kinds <= {Latin, Irreducible} and game.players <= LISTED_LATIN_PLAYERS:
            cubes = representatives(reduced_hypercubes(game.players, game.players), "all")
            return filter(self._is_allowed, (tables_for(game, cube) for cube in cubes))
        if not self.claim.is_guarantee:
            return None
        require_small(game)
        # The list has no strategy that passes, or that guesses in a cell that never occurs.
        if table_bits(game) > LISTED_BITS or (kinds and not game.is_suit_game):
            return None
        strategies, leaders = listed_classes(game, StrategyCounter(game, self.deadline), move_players=True)
        classes = (
            (tables_from_choices(game, use_up_guesses(game, made)) for made in strategies[leaders == leader])
            for leader in np.unique(leaders)
        )
        return filter(None, (next(filter(self._is_allowed, members), None) for members in classes))

    def _is_allowed(self, tables: Tables) -> bool:
        try:
            check_restrictions(self.claim, tables)
        except Rejected:
            return False
        return True

    def taken(self, listed: Iterator[Tables], wanted: int) -> Several:
        solutions: list[Result] = []
        for tables in listed:
            if len(solutions) == wanted or (solutions and self.deadline.passed):
                return Several(self.first, solutions, exhausted=False)
            known = [*self.known, check(self.ladder, Finding(self.level, tables), "enumeration")]
            # With every level known, or the best one given on a solver's word, nothing is searched.
            solutions.append(
                settle(self.ladder, deadline=Deadline(0), workers=self.pool, known=known, seed=self.seed)
            )
        return Several(self.first, solutions, exhausted=True)

    def sampled(self, engine: str) -> Iterator[Result]:
        """Try one seed after another, and keep what has a new fingerprint."""
        seen: set[int] = set()
        result, seed, repeats = self.first, self.seed, 0
        while result.status is self.first.status and result.strategy is not None:
            mark = fingerprint(self.claim.game, tabulate(self.claim.game, result.strategy))
            repeats = repeats + 1 if mark in seen else 0
            if not repeats:
                seen.add(mark)
                yield result
            if repeats == REPEATS_BEFORE_GIVING_UP:
                return
            if repeats > 2 and engine == AUTO and not self.ladder.restrictions:
                engine = "sat"  # A construction gives the same strategy for every seed.
            seed += 1
            result = settle(
                self.ladder,
                deadline=self.deadline,
                engine=engine,
                workers=self.pool,
                seed=seed,
                known=self.known,
            )
