"""The losing lemmas with no search, and with a search on the small games that they leave."""

from contextlib import closing
from functools import lru_cache
from itertools import count

from hatsolve import tuning
from hatsolve.check.certificate import Evidence, Refutation
from hatsolve.check.certificates.chain import Chain
from hatsolve.check.claim import Claim
from hatsolve.engines.base import Context, Engine, Finds, Search, needs
from hatsolve.engines.losing.peeling import blocks_inward, components
from hatsolve.engines.losing.prover import Prover, size_of
from hatsolve.model.features import SIGHT_AND_GUESSES
from hatsolve.model.game import Game
from hatsolve.runtime.steps import Need, Steps, work_of
from hatsolve.symmetry.sight import is_sparse


def _require(claim: Claim) -> None:
    needs(not claim.game.complete_sight, "a graph that is no clique")


def _seldom_pausing(steps: Steps[Refutation | None]) -> Search:
    work = 0.0
    with closing(steps):
        while True:
            try:
                pause = next(steps)
            except StopIteration as end:
                loss: Refutation | None = end.value
                return loss
            if isinstance(pause, Need):
                yield pause
            elif (work := work + work_of(pause)) > tuning.LEMMAS_PAUSE_SECONDS:
                yield work
                work = 0.0


LEMMAS = Engine(
    name="lemmas",
    about="a loss, by leaves, cut players, confinement, acyclic sets and the lemmas on cycles",
    finds=Finds.LOSSES,
    allows=Chain.allows,
    search=lambda claim, _: _seldom_pausing(Prover(claim.game).search()),
    require=_require,
    quick=lambda claim: size_of(claim.game) <= tuning.LEMMAS_QUICK_SIZE or is_sparse(claim.game),
)


@lru_cache(maxsize=64)
def _has_cut(game: Game) -> bool:
    return len(components(game)) == 1 and bool(blocks_inward(game))


def _require_blocks(claim: Claim) -> None:
    needs(_has_cut(claim.game), "a connected graph with a player whose removal cuts it")


def _search_blocks(claim: Claim, context: Context) -> Search:
    """Each round gives every small game that is still open more time."""
    searches: dict[Game, Search] = {}
    settled: dict[Game, Evidence | None] = {}
    spent: dict[Game, float] = {}

    def last_resort(game: Game) -> Steps[Refutation | None]:
        if game.deal_space <= tuning.BLOCKS_DEALS and game not in settled:
            search = searches.setdefault(game, context.solve(Claim(game)))
            try:
                while spent.setdefault(game, 0.0) < budget:
                    spent[game] += work_of(pause := next(search))
                    yield pause
                waiting.add(game)
            except StopIteration as end:
                settled[game] = end.value
        return loss if isinstance(loss := settled.get(game), Refutation) else None

    try:
        for round_ in count():
            budget, waiting = tuning.BLOCKS_FIRST_SECONDS * tuning.BLOCKS_GROWTH**round_, set[Game]()
            loss = yield from _seldom_pausing(Prover(claim.game, last_resort).search())
            if loss or not waiting:
                break
        return loss
    finally:
        for search in searches.values():
            search.close()


BLOCKS = Engine(
    name="blocks",
    about="a loss, by the same lemmas and a search on the blocks that they leave",
    finds=Finds.LOSSES,
    allows=SIGHT_AND_GUESSES,
    search=_search_blocks,
    require=_require_blocks,
)
