"""Saves a result that may have taken hours to find, and says what became of it."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

from hatsolve.cli.stopping import silence_alarm
from hatsolve.runtime.deadline import Deadline

if TYPE_CHECKING:
    from hatsolve.result import Result
    from hatsolve.saving import Kept


def require_output(output: Path | None) -> None:
    """Refuse a file that the result could not be saved to, before the work."""
    if output:
        from hatsolve.formats.suffixes import require_fitting_suffix
        from hatsolve.saving import require_replaceable

        if output.suffix.lower() != ".gz":
            require_fitting_suffix(output, "json")
        require_replaceable(output)


def save_or_rescue(result: "Result", output: Path, deadline: Deadline | None = None) -> "Kept | None":
    """If the file cannot be written after all, keep the result somewhere else and name that place."""
    from hatsolve.saving import rescuing, store

    def rescue(folder: Path) -> Path:
        store(result, folder / "result.json", Deadline())
        return folder / "result.json"

    silence_alarm()
    with rescuing(rescue):
        return store(result, output, deadline or Deadline())


def print_outcome(output: Path, kept: "Kept | str | None") -> None:
    from hatsolve.writing.document import one_line

    print(one_line(str(kept or f"Saved to {output}.")))


def kept_fields(kept: "Kept | None") -> dict[str, Any]:
    """The JSON key `kept`, with what the file says after the run."""
    if kept is None:
        return {}
    claim = {key: getattr(kept.held, key, None) for key in ("status", "value", "lower", "upper")}
    beside = kept.beside and str(kept.beside)
    return {"kept": {"file": str(kept.path), **claim, "merged": kept.merged, "beside": beside}}
