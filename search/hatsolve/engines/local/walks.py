"""Local search: on the whole game, and on the game folded by random groups of its symmetries."""

from collections import defaultdict
from itertools import count
from typing import TYPE_CHECKING

import numpy as np

from hatsolve import tuning
from hatsolve.base import limits
from hatsolve.check.claim import Claim
from hatsolve.engines.base import Context, Engine, Finds, Search
from hatsolve.model.deals import all_deals, right_choices
from hatsolve.model.features import GUARANTEES, Feature
from hatsolve.model.restrictions import Symmetric
from hatsolve.model.strategy import Tables, tables_from_choices, use_up_guesses
from hatsolve.model.symmetry import Symmetry

if TYPE_CHECKING:
    from hatsolve.engines.local.tabu import Walk


def _require(claim: Claim) -> None:
    game = claim.game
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
            if walk.advance(tuning.SLICE_SECONDS):
                return _tables(claim, walk)
            yield tuning.SLICE_SECONDS
    return None


def _imposed(claim: Claim, context: Context) -> Search:
    """Try many groups briefly. Of every few, the one that came closest goes on to a longer round."""
    from hatsolve.engines.local.tabu import Walk
    from hatsolve.symmetry.orbits import fold, random_group

    game, random = claim.game, np.random.default_rng(context.seed)
    block = all_deals(game)
    right = right_choices(block)
    folding = 1e-3 + right.size * tuning.IMPOSED_SECONDS_PER_HAT
    rounds: dict[int, list[Walk]] = defaultdict(list)
    while True:
        folded = fold(block, random_group(game, random) + _imposed_by_user(claim), right)
        walk = Walk(folded, block.demand[folded.deals], int(random.integers(2**62)))
        yield folding
        for level in range(0 if walk.hopeless else tuning.IMPOSED_ROUNDS):
            left = max(tuning.IMPOSED_FIRST_SECONDS, folding) * tuning.IMPOSED_GROWTH**level
            while left > 0:
                if walk.advance(seconds := min(left, tuning.SLICE_SECONDS)):
                    return _tables(claim, walk)
                left -= seconds
                yield seconds
            rounds[level].append(walk)
            if len(rounds[level]) < tuning.IMPOSED_RIVALS:
                break
            walk = min(rounds.pop(level), key=lambda rival: rival.promise)


LOCAL = Engine(
    name="local",
    about="tables, by tabu search",
    finds=Finds.WINS,
    allows=GUARANTEES | Feature.IMPOSED_SYMMETRY,
    search=_local,
    require=_require,
)

IMPOSED = Engine(
    name="imposed",
    about="tables, by tabu search under random groups of symmetries",
    finds=Finds.WINS,
    allows=GUARANTEES | Feature.IMPOSED_SYMMETRY,
    search=_imposed,
    require=_require,
)
