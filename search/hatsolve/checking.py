"""What the verifier's own process runs. It is sent plain data, which it reads as it would read a file.

The kernel knows no rule. This joins it to the rules' theorems, which are loaded only when needed.
"""

from dataclasses import replace
from typing import Any

import msgspec

from hatsolve.check.blob import Blob
from hatsolve.check.certifying import check_certificate
from hatsolve.check.claim import Rejected
from hatsolve.check.reading import claim_from_data, game_from_data, statement_from_data
from hatsolve.check.score import Score
from hatsolve.check.verifier import Verdict, verify_statement
from hatsolve.model.deals import Ints
from hatsolve.model.errors import InputError
from hatsolve.model.game import Game
from hatsolve.model.strategy import Rule, Tables

# Tables skip the file's packing, which would take longer than playing them.
TablesCopy = tuple[dict[str, Any], tuple[Ints, ...]]


def read_rule(data: dict[str, Any]) -> Rule:
    from hatsolve.theorems import rule_from_data

    return rule_from_data(data)


def by_theorem(game: Game, rule: Rule) -> Score | None:
    from hatsolve.theorems import score_by_theorem

    return score_by_theorem(game, rule)


def verify_copy(text: bytes, blobs: dict[str, Blob], tables: TablesCopy | None, plain: bool) -> Verdict:
    statement = statement_from_data(msgspec.json.decode(text), blobs, None, read_rule)
    if tables:
        statement = replace(statement, strategy=Tables(game_from_data(tables[0]), tables[1]))
    return verify_statement(statement, plain=plain, by_theorem=by_theorem)


def flaw_in_cube(text: bytes, literals: tuple[int, ...], proof: Blob) -> str | None:
    """Check a cube as it ends. This makes no verdict, but the verifier remembers it for the whole result.

    `text` is the JSON of a claim and of the options of its formula.
    """
    from hatsolve.check.lemmas.lrat import Cube, Lrat, OneCube

    claim, lrat = msgspec.json.decode(text)
    try:
        check_certificate(claim_from_data(claim), OneCube(msgspec.convert(lrat, Lrat), Cube(literals, proof)))
    except (Rejected, InputError) as flaw:
        return str(flaw)
    return None


def verify_completion(partial: Ints, answer: Ints | Blob) -> Verdict:
    """Check a completion of a partial Latin hypercube, or a proof that it has none."""
    from hatsolve.check.lemmas.cnf.latin import check_completion

    try:
        check_completion(partial, answer)
    except Rejected as rejection:
        return Verdict(valid=False, rejected=True, reason=str(rejection))
    return Verdict(valid=True)
