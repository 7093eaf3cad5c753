"""Tries the losing lemmas on a game, and on the smaller games that they leave."""

from functools import partial

from hatsolve import tuning
from hatsolve.check.certificate import Refutation
from hatsolve.check.certificates.acyclic_set import AcyclicSet
from hatsolve.check.certificates.counting import Counting
from hatsolve.check.certificates.transfer import Transfer, is_cycle
from hatsolve.check.claim import Claim
from hatsolve.engines.base import if_it_holds
from hatsolve.engines.bounds.polynomial import by_chances
from hatsolve.engines.losing import peeling
from hatsolve.engines.losing.acyclic import acyclic_order
from hatsolve.engines.losing.confining import by_confinement
from hatsolve.engines.losing.pairs import by_fixed_pair
from hatsolve.engines.losing.peeling import Refute
from hatsolve.model.game import Game
from hatsolve.runtime.steps import Steps


class _EffortSpent(Exception):
    pass


def size_of(game: Game) -> int:
    return (
        tuning.LEMMAS_SIZE_OF_ANY_GAME
        + game.players
        + (0 if game.complete_sight else sum(map(len, game.sees)))
    )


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
        self.effort = tuning.LEMMAS_EFFORT * size_of(game)
        self.confining = tuning.LEMMAS_CONFINING + tuning.LEMMAS_CONFINING_PER_SIZE * size_of(game)
        self.known: dict[Game, Refutation | None] = {}

    def search(self) -> Steps[Refutation | None]:
        try:
            return (yield from self._refute(tuning.LEMMAS_DEPTH, self.game))
        except _EffortSpent:
            return None

    def _refute(self, depth: int, game: Game) -> Steps[Refutation | None]:
        if game not in self.known:
            self.effort -= size_of(game)
            if self.effort < 0:
                raise _EffortSpent
            yield size_of(game) * tuning.LEMMAS_SECONDS_PER_SIZE
            counting = if_it_holds(Claim(game), Counting())
            self.known[game] = counting or (yield from self._by_lemma(depth, game))
        return self.known[game]

    def _by_lemma(self, depth: int, game: Game) -> Steps[Refutation | None]:
        if not depth or (game.complete_sight and game.deals == "all") or _has_sure_pair(game):
            return None
        deeper = partial(self._refute, depth - 1)
        # Leaves and components lose nothing, so no other lemma need follow them.
        if leaves := peeling.idle_leaves(game):
            return (yield from peeling.by_leaves(game, leaves, partial(self._refute, depth)))
        if len(parts := peeling.components(game)) > 1:
            return (yield from peeling.by_components(game, parts, deeper))
        if is_cycle(game) and set(game.colors) == {3} and game.features in Transfer.allows:
            # Szczechla's theorem says what the matrices will show, so only the verifier multiplies them.
            return Transfer() if game.players > 4 and game.players % 3 else None
        loss: Refutation | None = None
        cycles = 0 if game.complete_sight else sum(map(len, game.neighbors)) // 2 - game.players + 1
        if game.deals == "all":
            blocks = peeling.blocks_inward(game)
            loss = (yield from peeling.by_cuts(game, blocks, deeper)) if blocks else None
            loss = loss or (self._outright(game) if cycles else None)
            if not blocks and cycles <= tuning.PAIR_MOST_CYCLES:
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
        return by_chances(Claim(game), tuning.LEMMAS_POLYNOMIAL_STEPS * size_of(game))
