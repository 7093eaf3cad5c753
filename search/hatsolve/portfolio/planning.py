"""Which tasks the schedule wants for some bounds, and with what share of the time."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass

from hatsolve import tuning
from hatsolve.base.deadline import Deadline
from hatsolve.base.errors import LimitError
from hatsolve.check.claim import Claim
from hatsolve.engines.base import Finds
from hatsolve.model.features import TABLE_RESTRICTIONS
from hatsolve.model.goals import Question
from hatsolve.portfolio.bounds import Bounds
from hatsolve.portfolio.schedule import SCHEDULE, Slot, Stage, searchers
from hatsolve.portfolio.tasks import Task

Shares = dict[Task, float]


@dataclass(frozen=True)
class Plan:
    slots: Sequence[Slot]
    named: bool  # The user has picked the engine.
    seed: int
    workers: int
    deadline: Deadline
    delegates: bool = False  # The race has conquerors.

    def require_an_engine(self, claim: Claim) -> None:
        # The bounds ignore a restriction on tables, so they alone are no reason to start on one.
        ignored = Stage.BOUND if claim.features & TABLE_RESTRICTIONS and not self.named else None
        objections = []
        for engine in (slot.engine for slot in self.slots if slot.stage is not ignored):
            if (objection := engine.objection(claim)) is None:
                return
            objections.append(objection)
        reason = next(
            (found for found in objections if isinstance(found, LimitError)),
            objections[-1 if self.named else 0],
        )
        who = f"the engine {self.slots[0].engine.name} cannot" if self.named else "no engine can"
        raise type(reason)(f"{who} take this game: {reason}")

    def _task(self, bounds: Bounds, slot: Slot, level: int | None, seed: int = 0) -> Task:
        return Task(
            place=SCHEDULE.index(slot),
            level=None if bounds.ladder.question in slot.climbs else level,
            seed=self.seed + seed,
            levels=bounds.open_levels,
            ladder=bounds.ladder,
            deadline=self.deadline,
            threads=self.workers if self.named else 1,
            alone=self.named,
            delegates=self.delegates,
        )

    def bounding(self, bounds: Bounds, finished: Collection[Task]) -> Shares:
        """One bound at a time, since each narrows the levels for the next."""
        claim = bounds.ladder.claim(bounds.open_levels[0])
        # A seed asks for another strategy than the textbook's, which a flow can find.
        fits = claim.game.complete_sight and claim.game.deal_space <= tuning.FLOW_TABLE_DEALS
        plain = not claim.restrictions and not self.named and bounds.ladder.question is Question.DECIDE
        wants_fresh_table = fits and plain and bool(self.seed)
        for slot in self.slots:
            if slot.stage is not Stage.BOUND or (task := self._task(bounds, slot, None)) in finished:
                continue
            if slot.engine.applies(claim) and not (slot.engine.finds is Finds.WINS and wants_fresh_table):
                return {task: 1}
        return {}

    def _searchers(self, claim: Claim) -> list[Slot]:
        if self.named:
            return [s for s in self.slots if s.stage is not Stage.BOUND and s.engine.applies(claim)]
        return searchers(self.slots, claim)

    def searching(self, bounds: Bounds, finished: Collection[Task]) -> Shares:
        ladder, levels = bounds.ladder, bounds.open_levels
        slots = self._searchers(easiest := ladder.claim(levels[0]))
        if slots and all(slot.stage is Stage.EXACT and slot.engine.finds is Finds.BOTH for slot in slots):
            # The bounds from counting are mostly tight, so an exact engine starts from them.
            level = levels[0] if ladder.question is Question.MOST_COLORS else levels[-1]
            tasks: Shares = {self._task(bounds, slot, level): 1 for slot in slots}
        else:
            if ladder.question is Question.BEST_CHANCE and not self.named:
                extra = (s for s in self.slots if s.stage is Stage.BY_NAME and ladder.question in s.climbs)
                slots += [slot for slot in extra if slot.engine.applies(easiest)]
            tasks = {self._task(bounds, slot, levels[0]): slot.share for slot in slots}
            for slot in self._searchers(ladder.claim(levels[-1])) if levels[0] != levels[-1] else ():
                if slot.engine.finds & Finds.LOSSES and ladder.question not in slot.climbs:
                    tasks[self._task(bounds, slot, levels[-1])] = slot.share * tuning.SHARE_OF_HIGH_LEVELS
            seeded = [slot for slot in slots if slot.stage is Stage.RACE and slot.engine.finds is Finds.WINS]
            for spare in range(self.workers - len(tasks) if seeded else 0):
                tasks[self._task(bounds, seeded[spare % len(seeded)], levels[0], spare + 1)] = 1
        return {task: share for task, share in tasks.items() if task not in finished}
