"""hatsolve solve --solutions"""

from contextlib import suppress
from pathlib import Path

from hatsolve.check.ladder import Ladder
from hatsolve.cli.output import Exit, print_json, progress_line
from hatsolve.cli.saving import kept_fields, print_outcome, save_or_rescue
from hatsolve.cli.searching import SearchOptions, is_proved, result_fields
from hatsolve.cli.stopping import silence_alarm
from hatsolve.formats.results import save
from hatsolve.model.errors import InputError
from hatsolve.report.answer import describe_result, headline
from hatsolve.report.claims import counted
from hatsolve.result import Result
from hatsolve.runtime.deadline import Deadline
from hatsolve.runtime.files import new_files
from hatsolve.saving import require_replaceable, rescuing
from hatsolve.studies.several import Several, several_solutions

STEM = "solution-"
ANSWER_NAME = "result.json"  # For a run that finds no solution.


def answer_several(
    ladder: Ladder, wanted: int, search: SearchOptions, deadline: Deadline, *, folder: Path | None, json: bool
) -> Exit:
    if search.checkpoint is not None or search.scheduler is not None:
        raise InputError("--checkpoint and --scheduler are for one answer, not for --solutions")
    if folder:
        _require_free(folder)
    with progress_line("searching"):
        found = several_solutions(
            ladder, wanted, deadline=deadline, engine=search.engine, workers=search.workers, seed=search.seed
        )
    silence_alarm()
    files: list[Path] = []
    kept = None
    try:
        if folder and found.solutions:
            files = _save_solutions(found.solutions, folder, digits=len(str(wanted)))
        elif folder:
            with suppress(OSError):  # Saving names the cause, and rescues the result.
                folder.mkdir(exist_ok=True)
            kept = save_or_rescue(found.first, folder / ANSWER_NAME, deadline)
            files = [folder / ANSWER_NAME]
    finally:
        if json:
            counts = {"solutions": len(found.solutions), "exhausted": found.exhausted}
            saved = {"files": list(map(str, files))} | kept_fields(kept)
            print_json(result_fields(found.first) | counts | saved)
        else:
            print(_in_words(found, wanted))
    if folder and not json:
        print_outcome(folder, kept)
    is_complete = found.exhausted or len(found.solutions) == wanted
    return Exit.ANSWERED if is_complete and is_proved(found.first) else Exit.UNDECIDED


def _require_free(folder: Path) -> None:
    """Files of an earlier run could be equivalent to the new ones, so they are not mixed."""
    if folder.exists() and not folder.is_dir():
        raise InputError(f"cannot write to {folder}: with --solutions, -o names a folder")
    if earlier := next(folder.glob(f"{STEM}*.json"), None):
        raise InputError(f"{folder} already holds {earlier.name}: name another folder, or remove those files")
    require_replaceable(folder / ANSWER_NAME if folder.exists() else folder)


def _save_solutions(solutions: list[Result], folder: Path, digits: int) -> list[Path]:
    """Write all or none, since a part of them would block the next run."""
    names = [f"{STEM}{number:0{digits}}.json" for number in range(1, len(solutions) + 1)]

    def write(into: Path) -> Path:
        _require_free(into)  # Another run may have filled it meanwhile.
        with new_files(into) as draft:
            for name, solution in zip(names, solutions, strict=True):
                save(solution, draft / name)
        return into

    with rescuing(write):
        write(folder)
    return [folder / name for name in names]


def _in_words(found: Several, wanted: int) -> str:
    if not found.solutions:
        return describe_result(found.first)
    tally = f"Found {counted(len(found.solutions), 'inequivalent solution')}"
    if found.exhausted:
        tally += ", and a full listing has no other."
    else:
        tally += "." if len(found.solutions) == wanted else f" of {wanted:,}; whether more exist is unknown."
    kinds = (result.notes.get("kind") for result in found.solutions)
    return "\n".join(
        [str(headline(found.first)), tally, *(f"{n:3}. {k}" for n, k in enumerate(kinds, 1) if k)]
    )
