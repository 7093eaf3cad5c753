"""The tasks of a race that wait for cubes, and how the cores are shared between engines and cubes."""

import time
from collections.abc import Collection, Mapping
from concurrent.futures import Future
from typing import Any

from hatsolve import tuning
from hatsolve.engines.sat.conquest import Problem
from hatsolve.portfolio.conquerors import Conquerors
from hatsolve.portfolio.desk import Answers, Asking
from hatsolve.portfolio.tasks import Task


class WaitingRoom:
    def __init__(self, conquerors: Conquerors | None, cores: int) -> None:
        self._conquerors, self._cores = conquerors, cores
        self._asked: dict[Task, dict[str, Problem]] = {}
        self._idle_until: dict[Task, float] = {}
        self._news_due = 0.0
        # The seconds that cubes may still have, and what engines and cubes had when that was reckoned.
        self._credit, self._had = 0.0, (0.0, 0.0)

    def note(self, task: Task, asking: Asking) -> None:
        self._asked[task] = asking.problems
        self._idle_until[task] = time.monotonic() + tuning.CUBE_IDLE_SECONDS * asking.idle

    def serve(self, homes: Mapping[Task, int | None], steps_running: int, engine_seconds: float) -> None:
        """Take in the cubes that have ended, and start as many as their share of the cores allows.

        `homes` has each task that is wanted, with its worker.
        """
        if not (conquerors := self._conquerors) or not self._asked:
            self._had = engine_seconds, 0.0
            return
        conquerors.collect()
        conquerors.want({k: p for task in homes for k, p in self._asked.get(task, {}).items()})
        near_end = conquerors.seconds_left < tuning.CUBES_NEAR_END * (engine_seconds + conquerors.seconds)
        share = tuning.CUBES_SHARE_NEAR_END if near_end else tuning.CUBES_SHARE
        self._credit += share * (engine_seconds - self._had[0]) - (conquerors.seconds - self._had[1])
        self._had = engine_seconds, conquerors.seconds
        # Neither side saves up time that it has no use for.
        self._credit = max(-2 * tuning.CUBE_SECONDS, min(self._credit, self._cores * tuning.CUBE_SECONDS))
        rivals = len({homes[task] for task in self.ready(homes, has_core=True)})
        owed = max(0, int(self._credit / tuning.CUBE_SECONDS + 0.5))
        conquerors.start(self._cores - steps_running, most_cubes=max(owed, self._cores - rivals))

    @property
    def awaited(self) -> list[Future[Any]]:
        return self._conquerors.awaited if self._conquerors else []

    @property
    def cores_left(self) -> int:
        local = self._conquerors and self._conquerors.executor.is_local
        return self._cores - (self._conquerors.cores_in_use if self._conquerors and local else 0)

    def ready(self, tasks: Collection[Task], *, has_core: bool) -> list[Task]:
        """The tasks that can take a step. One with an answer comes first, and needs no free core."""
        if answered := [task for task in tasks if self._answered(task)]:
            return answered
        return [task for task in tasks if has_core and self._idle_until.get(task, 0) <= time.monotonic()]

    def _answered(self, task: Task) -> Answers:
        answers = self._conquerors.answers if self._conquerors else {}
        return {key: answers[key] for key in self._asked.get(task, ()) if key in answers}

    def answers_for(self, task: Task) -> Answers:
        for key in (answers := self._answered(task)):
            del self._asked[task][key]
            self._idle_until[task] = 0
        return answers

    @property
    def has_news(self) -> bool:
        if due := bool(self.awaited) and time.monotonic() > self._news_due:
            self._news_due = time.monotonic() + tuning.CUBES_NEWS_SECONDS
        return due

    def describe(self) -> str | None:
        return self._conquerors.describe() if self._conquerors else None
