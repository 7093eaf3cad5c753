"""What `solve` and `number` share: the search options, the run, and the answer."""

import logging
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from cyclopts import Parameter

from hatsolve.cli.options import Checkpoint, Scheduler, Seed, TimeLimit, Verbose, Workers
from hatsolve.cli.output import Exit, print_json, progress_line, users_code
from hatsolve.cli.saving import kept_fields, print_outcome, save_or_rescue
from hatsolve.cli.stopping import silence_alarm
from hatsolve.cli.subjects import users_function
from hatsolve.runtime.deadline import Deadline
from hatsolve.runtime.pool import VERIFIERS

if TYPE_CHECKING:
    from hatsolve.check.ladder import Ladder
    from hatsolve.result import Result


@Parameter(name="*", group="The search")
@dataclass(frozen=True, kw_only=True)
class SearchOptions:
    engine: Annotated[
        str, Parameter(help="Run only this engine (see hatsolve engines), or your own as module:function.")
    ] = "auto"
    time_limit: TimeLimit = None
    workers: Workers = None
    seed: Seed = 0
    checkpoint: Checkpoint = None
    scheduler: Scheduler = None
    verbose: Verbose = False

    def start(self) -> Deadline:
        """Start the clock, and the verifier's process, which loads while this one does."""
        deadline = Deadline.after(self.time_limit)
        VERIFIERS.prepare()
        logging.getLogger("hatsolve").setLevel(logging.INFO if self.verbose else logging.NOTSET)
        return deadline

    def chosen_engine(self) -> str | Callable[..., Any]:
        if ":" not in self.engine:
            return self.engine
        function: Callable[..., Any] = users_function(self.engine)
        return users_code(f"the engine {self.engine}")(function)

    def settle(
        self, ladder: "Ladder", deadline: Deadline, *, tables: bool = False, simple: bool = False
    ) -> "Result":
        from hatsolve.solving.solve import settle

        with progress_line("starting") as progress:
            return settle(
                ladder,
                deadline=deadline,
                engine=self.chosen_engine(),
                workers=self.workers,
                seed=self.seed,
                progress=progress,
                tables=tables,
                checkpoint=self.checkpoint,
                scheduler=self.scheduler,
                simple=simple,
            )


DEFAULT_SEARCH = SearchOptions()


def result_fields(result: "Result") -> dict[str, Any]:
    from hatsolve.check.strategies import rule_loss_field

    fields: dict[str, Any] = {
        "status": result.status,
        "certified": result.certified,
        "restriction": result.restriction,
        "engine": result.engine,
        "seconds": result.seconds,
        "cross_checks": [vars(check) for check in result.cross_checks],
    }
    if result.question != "decide":
        fields |= {"value": result.value, "lower": result.lower, "upper": result.upper}
    fields |= rule_loss_field(result)
    fields |= {} if result.cubes is None else {"cubes": result.cubes, "reused": result.reused}
    fields |= {key: result.notes[key] for key in ("form", "rule") if key in result.notes}
    fields |= {"reason": result.reason} if result.reason else {}
    return fields | ({"notes": dict(result.notes)} if result.notes else {})


def is_proved(result: "Result") -> bool:
    """Exit code 0 promises this."""
    return result.certified and result.status != "unknown"


def answer(result: "Result", output: Path | None, json: bool, deadline: Deadline) -> Exit:
    """Print the result and save it. It is printed even if saving fails, so that the answer is not lost."""
    silence_alarm()
    kept = None
    try:
        if output:
            kept = save_or_rescue(result, output, deadline)
    finally:
        if json:
            print_json(result_fields(result) | kept_fields(kept))
        else:
            from hatsolve.report.answer import describe_result

            print(describe_result(result))
    if result.cubes and not json:
        print(f"Cubes in the checkpoint: {result.cubes:,}, of which {result.reused:,} from earlier runs.")
    if output and not json:
        print_outcome(output, kept)
    return Exit.ANSWERED if is_proved(result) else Exit.UNDECIDED
