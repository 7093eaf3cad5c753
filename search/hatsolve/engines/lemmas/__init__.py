"""The losing lemmas: a prover that applies them in turn, and the engines that run it."""

from contextlib import closing
from functools import lru_cache, partial
from itertools import count

from hatsolve.check.certificate import Evidence, Refutation
from hatsolve.check.claim import Claim
from hatsolve.check.lemmas.chains import Chain, Transfer, is_cycle
from hatsolve.check.lemmas.counting import AcyclicSet, Counting
from hatsolve.engines.base import Context, Engine, Finds, Search, if_it_holds, needs
from hatsolve.engines.finders import acyclic_order
from hatsolve.engines.lemmas.polynomial import by_chances
from hatsolve.engines.lemmas.reductions import (
    Refute,
    blocks_inward,
    by_components,
    by_confinement,
    by_cuts,
    by_fixed_pair,
    by_leaves,
    components,
    idle_leaves,
)
from hatsolve.model.features import SIGHT_AND_GUESSES
from hatsolve.model.game import Game
from hatsolve.runtime.steps import Need, Steps, work_of
from hatsolve.symmetry.sight import is_sparse

LEMMAS_DEPTH = 10  # Lemmas within lemmas. Each takes up to four of a file's levels of nesting.
LEMMAS_SIZE_OF_ANY_GAME = 20  # A game's size is this, its players and its lines of sight.
LEMMAS_EFFORT = 60  # The smaller games that are tried add up to so many times the first one's size.
LEMMAS_CONFINING = 500  # Those that confinement leaves add up to this size,
LEMMAS_CONFINING_PER_SIZE = 2  # and so many times the first one's.
LEMMAS_POLYNOMIAL_STEPS = 3  # On a smaller game, for each unit of its size.
LEMMAS_SECONDS_PER_SIZE = 5e-6  # Estimated work.
LEMMAS_PAUSE_SECONDS = 0.05  # Of work between two pauses.
LEMMAS_QUICK_SIZE = 400  # Such a game takes milliseconds.
PAIR_MOST_CYCLES = 4  # Each fixed pair opens only one cycle.
BLOCKS_DEALS = 2**16  # The largest block that is searched.
BLOCKS_FIRST_SECONDS = 0.5  # For each block, in the first round.
BLOCKS_GROWTH = 4  # Each round is so many times longer.

# Tries the losing lemmas on a game, and on the smaller games that they leave.


class _EffortSpent(Exception):
    pass


def size_of(game: Game) -> int:
    return LEMMAS_SIZE_OF_ANY_GAME + game.players + (0 if game.complete_sight else sum(map(len, game.sees)))


def _has_sure_pair(game: Game) -> bool:
    """Whether one player wins alone, or two who see each other."""
    q, g = game.colors, game.guesses
    pairs = ((a, b) for a in range(game.players) if 2 * g[a] >= q[a] for b in game.sees[a])
    return any(g[a] >= q[a] for a in range(game.players)) or any(
        g[a] * q[b] + g[b] * q[a] >= q[a] * q[b] and b in game.seen_by[a] for a, b in pairs
    )


class Prover:
    """Gives up after games of a multiple of the first one's size. `last_resort` gets those that stay open."""

    def __init__(self, game: Game, last_resort: Refute | None = None) -> None:
        named = game.player_names or game.color_names
        self.game = game.replace(player_names=None, color_names=None) if named else game
        self.last_resort = last_resort
        self.effort = LEMMAS_EFFORT * size_of(game)
        self.confining = LEMMAS_CONFINING + LEMMAS_CONFINING_PER_SIZE * size_of(game)
        self.known: dict[Game, Refutation | None] = {}

    def search(self) -> Steps[Refutation | None]:
        try:
            return (yield from self._refute(LEMMAS_DEPTH, self.game))
        except _EffortSpent:
            return None

    def _refute(self, depth: int, game: Game) -> Steps[Refutation | None]:
        if game not in self.known:
            self.effort -= size_of(game)
            if self.effort < 0:
                raise _EffortSpent
            yield size_of(game) * LEMMAS_SECONDS_PER_SIZE
            counting = if_it_holds(Claim(game), Counting())
            self.known[game] = counting or (yield from self._by_lemma(depth, game))
        return self.known[game]

    def _by_lemma(self, depth: int, game: Game) -> Steps[Refutation | None]:
        if not depth or (game.complete_sight and game.deals == "all") or _has_sure_pair(game):
            return None
        deeper = partial(self._refute, depth - 1)
        # Leaves and components lose nothing, so no other lemma need follow them.
        if leaves := idle_leaves(game):
            return (yield from by_leaves(game, leaves, partial(self._refute, depth)))
        if len(parts := components(game)) > 1:
            return (yield from by_components(game, parts, deeper))
        if is_cycle(game) and set(game.colors) == {3} and game.features in Transfer.allows:
            # Szczechla's theorem says what the matrices will show, so only the verifier multiplies them.
            return Transfer() if game.players > 4 and game.players % 3 else None
        loss: Refutation | None = None
        cycles = 0 if game.complete_sight else sum(map(len, game.neighbors)) // 2 - game.players + 1
        if game.deals == "all":
            blocks = blocks_inward(game)
            loss = (yield from by_cuts(game, blocks, deeper)) if blocks else None
            loss = loss or (self._outright(game) if cycles else None)
            if not blocks and cycles <= PAIR_MOST_CYCLES:
                loss = loss or (yield from by_fixed_pair(game, deeper))
        if cycles and self.confining > 0:
            loss = loss or (yield from by_confinement(game, cycles, partial(self._confined, depth - 1)))
        if self.last_resort and game is not self.game:
            loss = loss or (yield from self.last_resort(game))
        return loss

    def _confined(self, depth: int, game: Game) -> Steps[Refutation | None]:
        """Any graph has players to confine, so that lemma has a smaller allowance of its own."""
        if self.confining <= 0:
            return None
        self.confining -= size_of(game)
        return (yield from self._refute(depth, game))

    def _outright(self, game: Game) -> Refutation | None:
        acyclic = None if game.mutual_sight else if_it_holds(Claim(game), AcyclicSet(acyclic_order(game)))
        if acyclic or game is self.game:  # The polynomial has had its own turn at the whole game.
            return acyclic
        return by_chances(Claim(game), LEMMAS_POLYNOMIAL_STEPS * size_of(game))


# The losing lemmas with no search, and with a search on the small games that they leave.


def _require_lemmas(claim: Claim) -> None:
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
            elif (work := work + work_of(pause)) > LEMMAS_PAUSE_SECONDS:
                yield work
                work = 0.0


LEMMAS = Engine(
    name="lemmas",
    about="a loss, by leaves, cut players, confinement, acyclic sets and the lemmas on cycles",
    finds=Finds.LOSSES,
    allows=Chain.allows,
    search=lambda claim, _: _seldom_pausing(Prover(claim.game).search()),
    require=_require_lemmas,
    quick=lambda claim: size_of(claim.game) <= LEMMAS_QUICK_SIZE or is_sparse(claim.game),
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
        if game.deal_space <= BLOCKS_DEALS and game not in settled:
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
            budget, waiting = BLOCKS_FIRST_SECONDS * BLOCKS_GROWTH**round_, set[Game]()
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
