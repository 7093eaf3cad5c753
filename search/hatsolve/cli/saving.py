"""Saves a result that may have taken hours to find."""

import tempfile
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

from hatsolve.base.errors import InputError
from hatsolve.cli.alarm import silence_alarm

if TYPE_CHECKING:
    from hatsolve.check.result import Result


def save_or_rescue(result: "Result", output: Path) -> None:
    """If the file cannot be written after all, keep the result somewhere else and name that place."""
    from hatsolve.formats.results import save

    silence_alarm()
    try:
        save(result, output)
    except InputError as error:
        for folder in (None, ".", Path.home()):
            with suppress(OSError, InputError):
                refuge = Path(tempfile.mkdtemp(prefix="hatsolve-", dir=folder), "result.json").absolute()
                try:
                    save(result, refuge)
                except InputError:
                    refuge.parent.rmdir()
                    raise
                break
        else:
            raise
        raise InputError(f"{error}; the result is kept in {refuge}") from None
