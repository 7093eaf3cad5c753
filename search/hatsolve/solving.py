"""`solve` and `hat_number`."""

import time
from collections.abc import Callable, Iterable
from contextlib import ExitStack
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from hatsolve.base.deadline import Deadline
from hatsolve.base.errors import InputError
from hatsolve.base.numbers import whole_number
from hatsolve.check.certificates import Counting, Win
from hatsolve.check.ladder import BestChance, Decide, Ladder, LeastLoss, MostColors
from hatsolve.check.result import Result
from hatsolve.constructions.tabulating import tables_of
from hatsolve.engines.base import Finding
from hatsolve.model.families import graph_game
from hatsolve.model.game import Game
from hatsolve.model.goals import SOMEONE, Majority
from hatsolve.model.restrictions import Restriction, require_applicable
from hatsolve.portfolio.bounds import Bounds
from hatsolve.portfolio.levels import levels_to_search
from hatsolve.portfolio.race import Race
from hatsolve.portfolio.remarks import remarks
from hatsolve.portfolio.selection import AUTO
from hatsolve.portfolio.tasks import Checked, check
from hatsolve.runtime.pool import Pool

if TYPE_CHECKING:
    import networkx as nx


def solve(
    game: Game,
    *,
    restriction: Restriction | Iterable[Restriction] | None = None,
    engine: str = AUTO,
    time_limit: float | None = None,
    workers: int | None = None,
    seed: int = 0,
) -> Result:
    """Find the best strategy, or prove that none wins.

    A `Majority` goal with no loss asks for the least loss, and a `Probability` goal for the best chance.
    """
    if not isinstance(game, Game):
        raise InputError(f"solve takes a Game, not {type(game).__name__}; graph_game makes one of a graph")
    given = restriction if isinstance(restriction, Iterable) else [restriction] if restriction else []
    ladder = natural_ladder(game, tuple(given))
    return settle(ladder, engine=engine, deadline=Deadline.after(time_limit), workers=workers, seed=seed)


def hat_number(
    graph: "nx.Graph[Any] | Game",
    *,
    guesses: int | Iterable[int] | None = None,
    proper: bool = False,
    engine: str = AUTO,
    time_limit: float | None = None,
    workers: int | None = None,
    seed: int = 0,
) -> Result:
    """Find the most colors with which someone is always right. Of a `Game`, the colors are ignored."""
    game = graph if isinstance(graph, Game) else graph_game(graph)
    game = game.replace(
        guesses=game.guesses if guesses is None else guesses, deals="proper" if proper else game.deals
    )
    ladder = colors_ladder(game)
    return settle(ladder, engine=engine, deadline=Deadline.after(time_limit), workers=workers, seed=seed)


def natural_ladder(game: Game, restrictions: tuple[Restriction, ...] = ()) -> Ladder:
    """The question that a game's goal asks."""
    kind = LeastLoss if game.goal == Majority(None) else Decide if game.is_guarantee else BestChance
    return kind(game, restrictions)


def colors_ladder(game: Game) -> Ladder:
    if game.goal != SOMEONE or game.deals not in ("all", "proper"):
        raise InputError(
            "the hat guessing number is for the goal `someone`, with all deals or the proper ones"
        )
    return MostColors(game)


def counting_bound(game: Game) -> Checked:
    """The upper bound on the colors that every graph has, however little time it gets."""
    ladder = colors_ladder(game)
    return check(ladder, Finding(levels_to_search(ladder)[-1], Counting()), "counting")


def settle(
    ladder: Ladder,
    *,
    deadline: Deadline,
    engine: str = AUTO,
    workers: int | Pool | None = None,
    seed: int = 0,
    known: Iterable[Checked] = (),
    progress: Callable[[str], None] | None = None,
) -> Result:
    """Answer any question. `known` is checked evidence to start from, and a given pool stays open."""
    start = time.perf_counter()
    seed = whole_number(seed, "the seed")
    require_applicable(ladder.game, ladder.restrictions)
    bounds = Bounds(ladder, levels_to_search(ladder))
    for found in known:
        bounds.add(found)
    if isinstance(ladder, MostColors):
        bounds.add(counting_bound(ladder.game))
    with ExitStack() as stack:
        pool = workers if isinstance(workers, Pool) else stack.enter_context(Pool(workers))
        race = Race(bounds, pool, engine=engine, seed=seed, deadline=deadline, progress=progress)
        race.run()
    result = _with_tables(bounds)
    faults = {"faults": "; ".join(race.notices)} if race.notices else {}
    return replace(
        result,
        notes=remarks(result, deadline) | faults,
        engine=bounds.latest.engine if engine == AUTO and bounds.latest else engine,
        seed=seed,
        seconds=round(time.perf_counter() - start, 3),
    )


def _with_tables(bounds: Bounds) -> Result:
    """The result, with a certificate of a win also spelled out as tables where they fit."""
    won, ladder = bounds.win, bounds.ladder
    if won and isinstance(won.evidence, Win) and (tables := tables_of(ladder.claim(won.level), won.evidence)):
        bounds.win = check(ladder, Finding(won.level, tables), won.engine)
        return replace(bounds.result(), win=won.evidence)
    return bounds.result()
