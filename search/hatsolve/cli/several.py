"""hatsolve solve --solutions"""

from pathlib import Path

from hatsolve.analysis.several import Several, several_solutions
from hatsolve.base.deadline import Deadline
from hatsolve.base.errors import InputError
from hatsolve.base.files import require_writable
from hatsolve.check.ladder import Ladder
from hatsolve.cli.alarm import silence_alarm
from hatsolve.cli.output import Exit, print_json, progress_line
from hatsolve.cli.searching import SearchOptions, result_fields
from hatsolve.formats.results import save
from hatsolve.report.answer import describe_result, headline
from hatsolve.report.wording import counted

STEM = "solution-"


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
    try:
        if folder:
            _save(found, folder, len(str(wanted)), files)
    finally:
        if json:
            counts = {"solutions": len(found.solutions), "exhausted": found.exhausted}
            print_json(result_fields(found.first) | counts | {"files": list(map(str, files))})
        else:
            print(_in_words(found, wanted))
    if folder and not json:
        print(f"Saved to {folder}.")
    return Exit.ANSWERED if found.exhausted or len(found.solutions) == wanted else Exit.UNDECIDED


def _require_free(folder: Path) -> None:
    """Files of an earlier run could be equivalent to the new ones, so they are not mixed."""
    if folder.exists() and not folder.is_dir():
        raise InputError(f"cannot write to {folder}: with --solutions, -o names a folder")
    if earlier := next(folder.glob(f"{STEM}*.json"), None):
        raise InputError(f"{folder} already holds {earlier.name}: name another folder, or remove those files")
    require_writable(folder / STEM if folder.exists() else folder)


def _save(found: Several, folder: Path, digits: int, files: list[Path]) -> None:
    try:
        folder.mkdir(exist_ok=True)
    except OSError as error:
        raise InputError(f"cannot write {folder}: {error.strerror}") from None
    named = {f"{STEM}{number:0{digits}}.json": result for number, result in enumerate(found.solutions, 1)}
    for name, result in (named or {"result.json": found.first}).items():
        save(result, folder / name)
        files.append(folder / name)


def _in_words(found: Several, wanted: int) -> str:
    if not found.solutions:
        return describe_result(found.first)
    tally = f"Found {counted(len(found.solutions), 'inequivalent solution')}"
    if found.exhausted:
        tally += ", and a full listing has no other."
    else:
        tally += "." if len(found.solutions) == wanted else f" of {wanted:,}; whether more exist is unknown."
    kinds = (result.notes.get("kind") for result in found.solutions)
    return "\n".join([headline(found.first), tally, *(f"{n:3}. {k}" for n, k in enumerate(kinds, 1) if k)])
