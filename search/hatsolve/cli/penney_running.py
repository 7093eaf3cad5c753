"""What the commands for Penney's game share: the time limit, the files and the form of an answer."""

import os
import shutil
from collections.abc import Callable, Iterable, Mapping
from contextlib import redirect_stdout
from dataclasses import asdict, fields
from io import StringIO
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from hatsolve.base.deadline import Deadline
from hatsolve.base.errors import InputError
from hatsolve.base.files import atomic_write, require_writable
from hatsolve.cli.output import Exit, notice, print_json, progress_line
from hatsolve.formats.suffixes import require_fitting_suffix
from hatsolve.penney.alphabet import Coin
from hatsolve.report import penney as report
from hatsolve.report.figures import require_plottable
from hatsolve.writing.document import Block, as_text

Options = Mapping[str, Any]
Printed = tuple[list[str], str]  # The notices, and the standard output.


class Answer:
    """A result of `hatsolve.penney`, whose fields are its JSON keys, and its lines for a person."""

    def __init__(self, result: Any, lines: Iterable[Block], **keys: object) -> None:
        self.lines = lines
        found = {field.name: getattr(result, field.name) for field in fields(result)} if result else {}
        # A key set to None here leaves out the field of that name.
        self.keys: dict[str, Any] = {
            key: value for key, value in (found | keys).items() if value is not None and key[0] != "_"
        }


def _work(function: Callable[..., Answer], arguments: tuple[object, ...], options: Options) -> Printed:
    """Answer a command, and write the answer out too: that can take longer than finding it."""
    answer = function(*arguments, **options)
    notices = list(dict.fromkeys([*answer.keys.get("notices", ()), *Coin.read(options.get("bias")).notices]))
    checks = answer.keys.get("cross_checks", ())
    if not options.get("json"):
        return notices, as_text([*answer.lines, *report.checks(checks)]) + "\n"
    keys = answer.keys | {"cross_checks": [asdict(check) | {"ok": True} for check in checks]}
    with redirect_stdout(StringIO()) as printed:
        print_json(keys | {"notices": notices} if notices else keys)
    return notices, printed.getvalue()


def _work_until(
    deadline: Deadline, function: Callable[..., Answer], arguments: tuple[object, ...], options: Options
) -> Printed | None:
    """Work in a process that can be stopped. It writes only drafts, so that it leaves nothing behind."""
    from hatsolve.runtime.pool import in_time

    with TemporaryDirectory() as folder:
        drafts = {
            key: Path(folder, key + options[key].suffix) for key in ("output", "plot") if options.get(key)
        }
        printed = in_time(deadline, _work, function, arguments, {**options, **drafts})
        for key, draft in drafts.items() if printed else ():
            with draft.open("rb") as source, atomic_write(options[key]) as target:
                shutil.copyfileobj(source, target)
        return printed


def run(function: Callable[..., Answer], arguments: tuple[object, ...], options: Options) -> Exit:
    """Run a command, with the options that are the same in all of them."""
    output, plot, seconds = map(options.get, ("output", "plot", "time_limit"))
    deadline = Deadline.after(seconds)
    if output and plot and os.path.realpath(output) == os.path.realpath(plot):
        raise InputError(f"-o and --plot both name {plot}: the picture would replace the table")
    if output:
        require_fitting_suffix(output, "csv")
        require_writable(output)
    if plot:
        require_plottable(plot)
    with progress_line(f"penney {function.__name__}"):
        if seconds is None:
            printed: Printed | None = _work(function, arguments, options)
        else:
            printed = _work_until(deadline, function, arguments, options)
    if printed is None:
        if options.get("json"):
            print_json({"status": "unknown"})
        else:
            cause = "the time limit passed" if deadline.passed else "the work stopped"
            print(f"Unknown: {cause} before there was an answer.")
        return Exit.UNDECIDED
    notices, answer = printed
    for message in notices:
        notice(f"notice: {message}")
    print(answer, end="")
    return Exit.ANSWERED
