"""hatsolve replay"""

import logging
from pathlib import Path
from typing import Annotated

from cyclopts import Parameter

from hatsolve.cli.options import Checkpoint, Json, Scheduler, Seed, TimeLimit, Verbose, Workers
from hatsolve.cli.output import Exit, progress_line
from hatsolve.cli.saving import kept_fields, print_outcome, require_output, save_or_rescue
from hatsolve.cli.stopping import silence_alarm
from hatsolve.cli.verify import answer_verdict
from hatsolve.model.numbers import whole_number
from hatsolve.runtime.deadline import Deadline


def command(
    file: Annotated[str, Parameter(allow_leading_hyphen=True, help="An outline, from export --to outline.")],
    /,
    *,
    output: Annotated[
        Path | None, Parameter(name=["--output", "-o"], help="Save the full result here, if it is valid.")
    ] = None,
    time_limit: TimeLimit = None,
    workers: Workers = None,
    seed: Seed = 0,
    checkpoint: Checkpoint = None,
    scheduler: Scheduler = None,
    verbose: Verbose = False,
    json: Json = False,
) -> Exit:
    """Find the proofs that an outline leaves out, and check them.

    Example: hatsolve replay outline.json -o full.json
    """
    deadline = Deadline.after(time_limit)
    from hatsolve.formats.results import load
    from hatsolve.runtime.pool import worker_count
    from hatsolve.solving.replaying import replay
    from hatsolve.solving.solve import long_run

    (log := logging.getLogger("hatsolve")).setLevel(logging.INFO if verbose else logging.NOTSET)
    require_output(output)
    outline, cores, seed = load(file), worker_count(workers), whole_number(seed, "the seed")
    with (
        long_run(outline.ladder, checkpoint, scheduler, cores, seed) as (_, open_cubes),
        progress_line("starting") as show,
    ):
        result, verdict = replay(outline, open_cubes(), deadline, log.info if verbose else show)
    silence_alarm()
    saves = output if verdict.valid else None
    kept = None
    try:
        if saves:
            kept = save_or_rescue(result, saves, deadline)
    finally:
        code = answer_verdict(result, verdict, json, **kept_fields(kept))
    if saves and not json:
        print_outcome(saves, kept)
    return code
