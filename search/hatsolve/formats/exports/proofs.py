"""The CNF formula and LRAT proof behind a loss, for an outside checker."""

import itertools
import json
from collections.abc import Iterator

from msgspec.structs import replace

from hatsolve.base.files import PathLike, atomic_write
from hatsolve.check.certificate import SolverWord, walk
from hatsolve.check.certificates.lrat import Lrat
from hatsolve.check.claim import Claim
from hatsolve.check.reading.games import game_to_data
from hatsolve.check.statement import Statement
from hatsolve.model.restrictions import restriction_name

Proof = tuple[Claim, Lrat]
# Some checkers read comments into a buffer of fixed size.
LONGEST_COMMENT = 4000


def refutations(statement: Statement) -> list[Proof]:
    """Each LRAT proof in the evidence of a loss, with the claim that it refutes, in the order told."""
    if statement.loss is None or isinstance(statement.loss, SolverWord) or statement.refuted is None:
        return []
    nodes = walk(statement.refuted, statement.loss)
    return [(node.claim, node.certificate) for node in nodes if isinstance(node.certificate, Lrat)]


def write_dimacs(claim: Claim, proof: Lrat, path: PathLike) -> None:
    formula = proof.formula(claim)
    lines = itertools.chain(
        (f"c {comment}\n" for comment in _comments(claim, proof, len(formula.clauses))),
        [f"p cnf {formula.variables} {len(formula.clauses)}\n"],
        (f"{' '.join(map(str, clause))} 0\n" for clause in formula.clauses),
    )
    with atomic_write(path) as file:
        file.writelines(map(str.encode, lines))


def _comments(claim: Claim, proof: Lrat, clauses: int) -> Iterator[str]:
    """Say which game this is, and which clauses an outside checker takes on trust."""
    game = claim.game.replace(player_names=None, color_names=None)
    yield f"hatsolve encoding {proof.encoding}"
    if len(data := json.dumps(game_to_data(game))) <= LONGEST_COMMENT:
        yield f"game {data}"
    if restriction := restriction_name(claim.restrictions):
        yield f"restriction {restriction}"
    if claim.wins is not None:
        things = "deals" if claim.boundary is None else f"colorings of the players {list(claim.boundary)}"
        yield f"to win at least {claim.wins} {things}"
    # The added clauses come last but one.
    end = clauses - 1
    for kind, simpler in (
        ("symmetry", replace(proof, symmetries=())),
        ("tightness", replace(proof, symmetries=(), tight=False)),
    ):
        if proof.symmetries if kind == "symmetry" else proof.tight:
            start = len(simpler.formula(claim).clauses)
            if start <= end:
                yield f"{kind} clauses {start} to {end}: justified by hatsolve verify, not by the LRAT proof"
            end = start - 1


def write_lrat(proof: Lrat, path: PathLike) -> None:
    with atomic_write(path) as file:
        file.writelines(proof.proof.chunks())
