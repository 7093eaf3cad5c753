"""The stored examples, from which the tests here learn of every kind of certificate."""

from functools import cache
from pathlib import Path

from hatsolve.check.certificate import Certificate, walk
from hatsolve.formats.results import load

STORED = Path(__file__).parents[1] / "stored" / "format-1"
RESULT_FILES = sorted(STORED.glob("*.json*"))


def roots(result):
    """The certificates of a result, each with the claim that it speaks of."""
    ladder = result.ladder
    if result.win is not None:
        yield ladder.claim(0 if result.reached is None else ladder.level(result.reached)), result.win
    if isinstance(result.loss, Certificate):
        yield result.refuted, result.loss


@cache
def stored_nodes():
    """For each kind, every claim and certificate in a stored tree, the smallest game first."""
    found = {}
    for file in RESULT_FILES:
        for node in (node for root in roots(load(file)) for node in walk(*root)):
            found.setdefault(node.certificate.kind, []).append((node.claim, node.certificate))
    return {kind: sorted(nodes, key=lambda node: node[0].game.deal_space) for kind, nodes in found.items()}
