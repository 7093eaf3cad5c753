"""The best bound that Shannon's inequalities give on the deals in which everyone is right."""

import math
from fractions import Fraction
from itertools import combinations

from hatsolve import tuning
from hatsolve.check.certificates.entropy import Entropy, closure
from hatsolve.check.claim import Rejected
from hatsolve.check.subgames import Players
from hatsolve.model.game import Game
from hatsolve.solvers.glop import LinearProgram


def entropy_bound(game: Game) -> tuple[int, Entropy] | None:
    """The fewest wins that are ruled out, with the proof."""

    def players(mask: int) -> Players:
        return tuple(player for player in range(game.players) if mask >> player & 1)

    closed = [sum(1 << p for p in closure(game, players(mask))) for mask in range(2**game.players)]
    program, pairs, seen = LinearProgram(set(closed)), [], set()
    for common in set(closed):
        for a, b in combinations(players(~common), 2):
            one, other = common | 1 << a, common | 1 << b
            terms = {common: 1, closed[one | other]: 1}
            for mask in (closed[one], closed[other]):
                terms[mask] = terms.get(mask, 0) - 1
            if (row := frozenset(terms.items())) not in seen:
                seen.add(row)
                program.at_most(terms, 0)
                pairs.append((players(one), players(other)))
    sizes = [0, *(1 << player for player in range(game.players))]
    for mask in sizes:
        program.at_most({closed[mask]: 1}, sum(math.log(game.colors[p]) for p in players(mask)))
    program.set_worth(closed[-1], 1)
    if program.maximum() is None:
        return None
    duals = [Fraction(dual).limit_denominator(tuning.ENTROPY_DENOMINATOR) for dual in program.duals()]
    if (scale := math.lcm(*(dual.denominator for dual in duals))) > tuning.ENTROPY_DENOMINATOR:
        return None
    weights = [int(dual * scale) for dual in duals]
    proof = Entropy(
        [(weight, *pair) for weight, pair in zip(weights, pairs, strict=False) if weight],
        [
            (weight, players(mask))
            for weight, mask in zip(weights[len(pairs) :], sizes, strict=True)
            if weight
        ],
    )
    try:
        power, most = proof.bound(game)
    except Rejected:  # The rounding has missed the exact duals.
        return None
    won = 0
    for bit in reversed(range(game.deal_space.bit_length())):
        won |= ((won | 1 << bit) ** power <= most) << bit
    return won + 1, proof
