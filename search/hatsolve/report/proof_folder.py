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
        write_proofs(result, folder, tell(result.refuted, result.loss))
    except Rejected as rejection:
        raise InputError(f"the evidence does not fit the game: {rejection}") from None
