"""`export --to proofs`: a folder with every formula and proof of a result."""

from pathlib import Path

from hatsolve.base.errors import InputError
from hatsolve.check.claim import Rejected
from hatsolve.check.result import Result
from hatsolve.formats.exports.proofs import refutations, write_proofs
from hatsolve.formats.outlines import is_outline
from hatsolve.report.argument import tell


def export_proofs(result: Result, folder: Path) -> None:
    try:
        if not refutations(result) or not result.refuted or not result.loss:
            raise InputError("this result holds no LRAT proof: solve a game that is lost with --engine sat")
        if is_outline(result):
            raise InputError("this is an outline, which holds no proofs: run `hatsolve replay` on it first")
        # Files of another result would pass for proofs of this one.
        if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
            raise InputError(f"cannot write the proofs to {folder}: name a new or empty folder")
        folder.mkdir(exist_ok=True)
        write_proofs(result, folder, tell(result.refuted, result.loss))
    except Rejected as rejection:
        raise InputError(f"the evidence does not fit the game: {rejection}") from None
    except OSError as error:
        raise InputError(f"cannot write {folder}: {error.strerror}") from None
