"""Counters of how often a player names each color, and the clauses that sort the colors by them.

Stored proofs refer to clauses by number, so what is emitted here is frozen.
"""

from collections.abc import Sequence
from itertools import pairwise

from hatsolve.check.claim import Claim, require
from hatsolve.check.lemmas.cnf.formula import Formula
from hatsolve.check.subgames import Players, require_players
from hatsolve.model.deals import first_choices
from hatsolve.model.features import CHANCE_GOALS, GUARANTEES, Feature
from hatsolve.model.game import Game
from hatsolve.model.symmetry import Symmetry, flaw

COUNTED = GUARANTEES | CHANCE_GOALS | Feature.BOUNDARY

# For each player and color, the variables that say "named at least once", "at least twice", and so on.
Counters = dict[int, list[list[int]]]


def add_counts(
    formula: Formula, claim: Claim, counted: Players, ordered: Players, broken: Sequence[Symmetry]
) -> Counters:
    """The `ordered` players name each color at least as often as the next. `broken` have lex-leaders."""
    claim.admit("counting the guesses", COUNTED)
    game, first = claim.game, first_choices(claim.game).tolist()
    require_players(game, counted)
    require(set(ordered) <= set(counted), "only a counted player's colors can be ordered")
    require(can_order(game, ordered), "sorting these players' colors does not preserve the game")
    require(
        all(keeps_order(symmetry, ordered) for symmetry in broken), "a symmetry upsets the ordered counts"
    )
    counters: Counters = {}
    for player in counted:
        choices, colors = range(first[player] + 1, first[player + 1] + 1), game.colors[player]
        counters[player] = [_counter(formula, choices[color::colors]) for color in range(colors)]
    for player in ordered:
        for commoner, rarer in pairwise(counters[player]):
            for often, as_often in zip(rarer, commoner, strict=True):
                formula.add([-often, as_often])
    return counters


def can_order(game: Game, ordered: Players) -> bool:
    """Whether each of these players' colors can be permuted at will, while the others' stay."""

    def can_swap(color: int, wearers: Sequence[int]) -> bool:
        swap = {color: color + 1, color + 1: color}
        colors = [
            tuple(swap.get(c, c) if player in wearers else c for c in range(count))
            for player, count in enumerate(game.colors)
        ]
        return flaw(game, Symmetry(tuple(range(game.players)), tuple(colors))) is None

    return all(
        can_swap(color, [player]) or (len(ordered) == 1 and can_swap(color, range(game.players)))
        for player in ordered
        for color in range(game.colors[player] - 1)
    )


def keeps_order(symmetry: Symmetry, ordered: Players) -> bool:
    return all(
        symmetry.players[player] in ordered
        and list(symmetry.colors[player]) == sorted(symmetry.colors[player])
        for player in ordered
    )


def _counter(formula: Formula, literals: Sequence[int]) -> list[int]:
    """Output k-1 is true exactly if at least k of the literals are."""
    if len(literals) == 1:
        return list(literals)
    middle = len(literals) // 2
    left, right = _counter(formula, literals[:middle]), _counter(formula, literals[middle:])
    outputs = [formula.new_variable() for _ in literals]
    for i in range(len(left) + 1):
        for j in range(len(right) + 1):
            if i + j > 0:
                reached = left[max(i - 1, 0) : i] + right[max(j - 1, 0) : j]
                formula.add([*(-literal for literal in reached), outputs[i + j - 1]])
            if i + j < len(outputs):
                formula.add([*left[i : i + 1], *right[j : j + 1], -outputs[i + j]])
    return outputs
