"""`export`: a result as tables, code, a page or a proof."""

import logging
from pathlib import Path, PurePath
from typing import Any

from hatsolve.base.errors import InputError, unknown_name
from hatsolve.base.files import PathLike, require_path, require_writable
from hatsolve.base.numbers import whole_number
from hatsolve.check.certificate import Win
from hatsolve.check.certifying import check_certificate
from hatsolve.check.claim import Claim, Rejected
from hatsolve.check.cnf.plays import NEEDS_PLAYS
from hatsolve.check.result import Result
from hatsolve.check.rules import rule_loss_of
from hatsolve.check.statement import Status
from hatsolve.formats.exports import data, proofs
from hatsolve.formats.exports.cards import PRINTED_CELLS
from hatsolve.formats.exports.latex import write_latex
from hatsolve.formats.exports.module import write_python
from hatsolve.formats.exports.page import write_html
from hatsolve.formats.exports.rule_module import has_source, write_rule
from hatsolve.formats.outlines import outline_of
from hatsolve.formats.results import save
from hatsolve.model.features import NONE, refusal
from hatsolve.model.game import Game
from hatsolve.model.strategy import Tables, tabulate
from hatsolve.report.assessment import assess
from hatsolve.report.proof_folder import export_proofs
from hatsolve.verifying import statement_of

SUFFIXES = {
    "json": (".json", ".json.gz"),
    "csv": (".csv",),
    "npz": (".npz",),
    "python": (".py",),
    "latex": (".tex",),
    "html": (".html", ".htm"),
    "dimacs": (".cnf", ".dimacs"),
    "lrat": (".lrat",),
    "outline": (),
    "proofs": (),
}
DATA = {"json": data.write_json, "csv": data.write_csv, "npz": data.write_npz}
# These say whether the result is proved, so it is checked first.
DOCUMENTS = {"python": write_python, "latex": write_latex, "html": write_html}


def export(
    result: Any, path: PathLike, *, to: str | None = None, part: int | None = None, game: Game | None = None
) -> None:
    """Write a result as json, csv, npz, python, latex, html, dimacs or lrat; by default, as the suffix says.

    `to="outline"` leaves out the LRAT proofs, and `to="proofs"` writes them all into the folder `path`.
    Where a loss rests on several LRAT proofs, `part` picks one, counting from 0. With a `game`, the subject
    may be any strategy for it, such as `function(player, view)`.
    """
    if game is not None:
        result = statement_of(result, game)
    if not isinstance(result, Result):
        raise InputError(f"expected a Result, as solve and load return, not {type(result).__name__}")
    to = export_format(path, to)
    if part is not None and to not in ("dimacs", "lrat"):
        raise InputError("--part applies only to dimacs and lrat")
    if to == "proofs":
        export_proofs(result, Path(path))
        return
    require_writable(path)
    if to == "outline":
        save(outline_of(result), path)
        return
    if to in ("dimacs", "lrat"):
        claim, proof = _refutation(result, part)
        try:
            (proofs.write_dimacs if to == "dimacs" else proofs.write_lrat)(claim, proof, path)
        except Rejected as rejection:
            raise InputError(f"the evidence does not fit the game: {rejection}") from None
        return
    if to in ("latex", "html") and (undrawn := result.game.features & NEEDS_PLAYS):
        raise InputError(f"a {to} file {refusal(undrawn, NONE)}; export csv, json, npz or python")
    if to in ("latex", "html") and (result.strategy or result.win):
        PRINTED_CELLS.require(result.game.cell_count, f"a {to} file of this strategy")
    if (loss := rule_loss_of(result)) not in (None, result.upper):
        logging.getLogger("hatsolve").warning(
            f"note: this rule is sure only of a loss of {loss}, one more than the optimum"
        )
    if to == "python" and has_source(result.game, result.strategy):
        write_rule(result.game, result.strategy, path, assess(result).summary())
        return
    tables = tables_in(result)
    if to in DATA:
        DATA[to](result.game, tables, path)
    else:
        DOCUMENTS[to](result.game, tables, path, assess(result).summary())


def export_format(path: PathLike, to: str | None) -> str:
    require_path(path)
    if to is not None:
        if not isinstance(to, str) or to.lower() not in SUFFIXES:
            raise unknown_name("format", str(to), SUFFIXES)
        return to.lower()
    for name, suffixes in SUFFIXES.items():
        if PurePath(path).name.lower().endswith(suffixes):
            return name
    raise InputError(f"the name {path} does not tell the format: give --to, one of {', '.join(SUFFIXES)}")


def tables_in(result: Result) -> Tables:
    """The strategy of a result as tables, whether it is stored as tables, a rule or a certificate."""
    if result.strategy is not None:
        return tabulate(result.game, result.strategy)
    if result.win is None:
        hint = "; a loss can be exported as dimacs and lrat" if result.status is Status.LOSS else ""
        raise InputError(f"this result holds no strategy{hint}")
    return _spelled_out(result.game, result.win)


def _spelled_out(game: Game, win: Win) -> Tables:
    """Unlike the tables that `solve` stores, these may be for a game with too many deals to play."""
    from hatsolve.constructions.tabulating import NoTable, spell_out

    try:
        check_certificate(Claim(game), win)
        return spell_out(game, win)
    except Rejected as rejection:
        raise InputError(f"the certificate describes no winning strategy: {rejection}") from None
    except NoTable:
        raise InputError(
            "this result proves a win, but holds no tables: solve a smaller game, or use build"
        ) from None


def _refutation(result: Result, part: int | None) -> proofs.Proof:
    try:
        found = proofs.refutations(result)
    except Rejected as rejection:
        raise InputError(f"the evidence does not fit the game: {rejection}") from None
    if not found:
        raise InputError("this result holds no LRAT proof: solve a game that is lost with --engine sat")
    if (part is None and len(found) > 1) or whole_number(part or 0, "the part") >= len(found):
        raise InputError(
            f"this result holds {len(found)} LRAT proofs: choose --part 0..{len(found) - 1}, or --to proofs"
        )
    if found[part or 0][1] is not result.loss:
        logging.getLogger("hatsolve").warning(
            "note: this proof is about a derived game; only `hatsolve verify` checks the steps to it"
        )
    return found[part or 0]
