"""Local search: on the whole game, and on the game folded by random groups of its symmetries."""

from collections import defaultdict
from importlib.util import find_spec
from itertools import count
from typing import TYPE_CHECKING

import numpy as np

from hatsolve.base import limits
from hatsolve.check.claim import Claim
from hatsolve.engines.base import Context, Engine, Finds, Role, Search, needs
from hatsolve.model.deals import all_deals, right_choices
from hatsolve.model.restrictions import Symmetric
from hatsolve.model.strategy import Tables, tables_from_choices, use_up_guesses
from hatsolve.model.symmetry import Symmetry

if TYPE_CHECKING:
    from hatsolve.engines.local.tabu import Walk

SLICE_SECONDS = 0.05
FIRST_TRY_SECONDS = 0.003
RIVALS, GROWTH, MOST_ROUNDS = 6, 4, 6
SECONDS_PER_FOLDED_HAT = 5e-8


def _require(claim: Claim) -> None:
    game = claim.game
    needs(claim.is_guarantee, "a guarantee, not a probability goal")
    needs(all(isinstance(r, Symmetric) for r in claim.restrictions), "no restriction but a symmetry")
    needs(find_spec("numba"), "numba, which is not installed")
    limits.LITERALS.require(game.deal_space * game.players + game.cell_count * max(game.colors), "this game")


def _imposed_by_user(claim: Claim) -> list[Symmetry]:
    return [s for r in claim.restrictions if isinstance(r, Symmetric) for s in r.symmetries]


def _tables(claim: Claim, walk: "Walk") -> Tables:
    made = walk.choices_made
    # Filling the idle cells could break a symmetry that the claim asks for.
    return tables_from_choices(claim.game, made if claim.restrictions else use_up_guesses(claim.game, made))


def _local(claim: Claim, context: Context) -> Search:
    from hatsolve.engines.local.tabu import Walk
    from hatsolve.symmetry.orbits import fold

    block = all_deals(claim.game)
    folded = fold(block, _imposed_by_user(claim))
    for restart in count():
        walk = Walk(folded, block.demand[folded.deals], context.seed * 1000 + restart)
        if walk.hopeless:
            break
        for _ in range(10 * 2**restart):
            if walk.advance(SLICE_SECONDS):
                return _tables(claim, walk)
            yield SLICE_SECONDS
    return None


def _imposed(claim: Claim, context: Context) -> Search:
    """Try many groups briefly. Of every few, the one that came closest goes on to a longer round."""
    from hatsolve.engines.local.tabu import Walk
    from hatsolve.symmetry.orbits import fold, random_group

    game, random = claim.game, np.random.default_rng(context.seed)
    block = all_deals(game)
    right = right_choices(block)
    folding = 1e-3 + right.size * SECONDS_PER_FOLDED_HAT
    rounds: dict[int, list[Walk]] = defaultdict(list)
    while True:
        folded = fold(block, random_group(game, random) + _imposed_by_user(claim), right)
        walk = Walk(folded, block.demand[folded.deals], int(random.integers(2**62)))
        yield folding
        for level in range(0 if walk.hopeless else MOST_ROUNDS):
            left = max(FIRST_TRY_SECONDS, folding) * GROWTH**level
            while left > 0:
                if walk.advance(seconds := min(left, SLICE_SECONDS)):
                    return _tables(claim, walk)
                left -= seconds
                yield seconds
            rounds[level].append(walk)
            if len(rounds[level]) < RIVALS:
                break
            walk = min(rounds.pop(level), key=lambda rival: rival.promise)


ENGINES = (
    Engine(
        name="local", role=Role.RACER, finds=Finds.WINS, require=_require, search=_local, rank=24, share=0.5
    ),
    Engine(name="imposed", role=Role.RACER, finds=Finds.WINS, require=_require, search=_imposed, rank=26),
)
