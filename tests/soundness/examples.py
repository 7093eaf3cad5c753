"""The stored examples, from which the tests here learn of every kind of certificate."""

import json
from functools import cache
from pathlib import Path

from hatsolve.check.certificate import Certificate, walk
from hatsolve.check.reading.results import load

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


def game(colors, sees="everyone", *, goal=1, **more):
    """A game as a file stores it. A number as the goal is a demand, and a word is a probability rule."""
    if not isinstance(goal, dict):
        goal = (
            {"kind": "at-least", "correct": goal}
            if isinstance(goal, int)
            else {"kind": "probability", "rule": goal}
        )
    return {"colors": colors, "sees": sees, "goal": goal, **more}


def tables(*rows):
    return {"kind": "tables", "tables": list(rows)}


def document(game, *, win=None, loss=None, **fields):
    status = "loss" if loss and "question" not in fields else "win"
    certificates = {"win": win, "loss": loss}
    return {"format": "hatsolve/1", "game": game, "status": status, "certificates": certificates} | fields


def written(data, name="claim.json"):
    Path(name).write_text(json.dumps(data))
    return name
