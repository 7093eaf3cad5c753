"""One turn of work on one graph: the job that runs in a local thread or on a Dask worker."""

import time
from dataclasses import dataclass
from functools import cache

from hatsolve import tuning
from hatsolve.base.deadline import Deadline
from hatsolve.check.claim import Claim
from hatsolve.engines.local.walks import LOCAL
from hatsolve.engines.sat.plain import SAT
from hatsolve.model.families import suits
from hatsolve.model.game import Game
from hatsolve.portfolio.bounds import Bounds, Finding
from hatsolve.portfolio.levels import counting_bound, levels_to_search
from hatsolve.portfolio.planning import Plan
from hatsolve.portfolio.race import Race
from hatsolve.portfolio.schedule import SCHEDULE, Stage
from hatsolve.portfolio.tasks import nested_context
from hatsolve.runtime.executors import Stop
from hatsolve.runtime.pool import Workers, wait_for_any
from hatsolve.runtime.steps import finish
from hatsolve.solving import colors_ladder


@dataclass(frozen=True)
class Job:
    """It names only the open numbers of colors, so no proof travels to a worker.

    With no `levels`, nothing is known yet, and only the methods that need no search are tried.
    """

    game: Game
    seconds: float
    levels: range | None = None
    seed: int = 0


@dataclass(frozen=True)
class Outcome:
    """What the engines say. The folder has it verified before it keeps any of it."""

    found: tuple[Finding, ...]
    seconds: float
    exhausted: bool = False  # Every engine has given up, so more time would not help.


def attempt(stop: Stop, job: Job) -> Outcome:
    """It ends at the first finding of a search, so that the census can save it and pass it on at once."""
    ladder = colors_ladder(job.game)
    levels = levels_to_search(ladder)
    with Workers(1) as pool:
        if job.levels is None:
            bounds = Bounds(ladder, levels).improved(counting_bound(ladder))
        else:
            bounds = Bounds(ladder, range(max(levels.start, job.levels.start), job.levels.stop))
            _warm_up(pool, stop)
        start, deadline = time.time(), Deadline.after(job.seconds)
        slots = [slot for slot in SCHEDULE if job.levels is not None or slot.stage is Stage.BOUND]
        race: Race = Race(
            bounds,
            pool,
            Plan(slots, False, job.seed, 1, deadline),
            stop=lambda: stop() or (job.levels is not None and race.bounds.latest is not None),
        )
        race.run()
        race.take_late(Deadline.after(tuning.CENSUS_LATE_SECONDS))
    exhausted = race.bounds.latest is None and not deadline.passed and not stop()
    return Outcome(tuple(filter(None, (race.bounds.win, race.bounds.loss))), time.time() - start, exhausted)


def _warm_up(pool: Workers, stop: Stop) -> None:
    """Load the solvers off the clock. A short budget would kill a worker that is still compiling."""
    deadline = Deadline.after(tuning.CENSUS_WARM_UP_SECONDS)
    wait_for_any([pool.latest(0)], deadline)
    loaded = pool.submit(0, _load_solvers)
    while not (wait_for_any([loaded], deadline.within(0.2)) or deadline.passed or stop()):
        pass


@cache
def _load_solvers() -> None:
    for engine, claim in ((LOCAL, Claim(suits(2))), (SAT, Claim(suits(2).replace(colors=3)))):
        finish(engine.search(claim, nested_context(engine, 0, Deadline())))
