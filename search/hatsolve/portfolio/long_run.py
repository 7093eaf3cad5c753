"""What a race needs to run for hours: an executor for its cubes, and a checkpoint."""

from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from dataclasses import dataclass

from hatsolve.base.deadline import Deadline
from hatsolve.base.errors import InputError
from hatsolve.base.files import PathLike
from hatsolve.check.ladder import Ladder
from hatsolve.portfolio.bounds import Bounds
from hatsolve.portfolio.certifying import Certifier
from hatsolve.portfolio.checkpoint import Checkpoint, checkpoint_at
from hatsolve.portfolio.conquerors import Conquerors
from hatsolve.runtime.executors import Scheduler, SchedulerLost, executor_for


@dataclass(frozen=True)
class LongRun:
    conquerors: Conquerors
    checkpoint: Checkpoint | None

    def restore(self, bounds: Bounds, certifier: Certifier, deadline: Deadline) -> Bounds:
        return self.checkpoint.restore(bounds, certifier, deadline) if self.checkpoint else bounds

    def accept(self, certifier: Certifier, bounds: Bounds, deadline: Deadline) -> Bounds | None:
        self.conquerors.free_the_verifier(deadline)
        accepted = certifier.accept(bounds, deadline)
        if accepted and self.checkpoint and certifier.result.certified:
            self.checkpoint.keep_bounds(certifier.result, deadline)
        return accepted


@contextmanager
def long_run(
    ladder: Ladder, checkpoint: PathLike | None, scheduler: "Scheduler | None", workers: int, seed: int
) -> Iterator[LongRun]:
    with ExitStack() as stack:
        kept = None if checkpoint is None else stack.enter_context(checkpoint_at(checkpoint, ladder))
        executor = stack.enter_context(
            closing(executor_for(workers if scheduler is None else None, scheduler))
        )
        try:
            yield LongRun(stack.enter_context(closing(Conquerors(executor, kept, seed))), kept)
        except SchedulerLost as lost:
            if kept:
                raise
            raise InputError(
                f"lost the Dask scheduler at {lost.address}; with --checkpoint, such a run can be resumed"
            ) from None
