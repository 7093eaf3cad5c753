"""Tables for a narrow graph, and for a theta graph inside any graph, found by best responses."""

from functools import lru_cache
from itertools import count, pairwise

import numpy as np

from hatsolve import tuning
from hatsolve.base.compiled import slowdown
from hatsolve.check.certificates.lift import Lift
from hatsolve.check.certificates.tables import Lookup
from hatsolve.check.claim import Claim
from hatsolve.check.elimination import Bag, cost, narrow_bags
from hatsolve.check.subgames import MONOTONE, Players, Shape
from hatsolve.engines.base import Context, Engine, Finds, Search, if_it_holds, needs
from hatsolve.engines.compose.cycles import mutual_neighbors, short_cycles
from hatsolve.model.features import SIGHT_AND_GUESSES
from hatsolve.model.game import Game
from hatsolve.model.strategy import tables_from_choices, use_up_guesses
from hatsolve.runtime.steps import Steps


@lru_cache(maxsize=64)
def _bags(game: Game) -> list[Bag]:
    return narrow_bags(game) or []


def _require_narrow(claim: Claim) -> None:
    game = claim.game
    cheap = _bags(game) and cost(game, _bags(game)) <= min(tuning.RESPOND_ENTRIES, game.deal_space)
    needs(cheap, "a narrow graph, on which elimination costs less than playing every deal")


def _anneal(claim: Claim, context: Context) -> Steps[Lookup]:
    from hatsolve.engines.local.responding import Responses

    game, bags = claim.game, _bags(claim.game)
    responses, work = Responses(game, bags, context.seed), 0.0
    per_sweep = responses.products * tuning.RESPOND_SECONDS_PER_PRODUCT * slowdown()
    for run in count():
        responses.restart()
        # Every fourth run is longer, and more so as time goes by.
        sweeps = tuning.RESPOND_SWEEPS * (1 + run // 4 if run % 4 == 3 else 1)
        for temperature in np.linspace(tuning.RESPOND_HOTTEST, 0, sweeps).tolist():
            work += tuning.RESPOND_SWEEP_SECONDS + per_sweep
            if work >= tuning.SLICE_SECONDS or not run:
                yield work
                work = 0.0
            if responses.sweep(temperature):
                tables = tables_from_choices(game, use_up_guesses(game, responses.named.copy()))
                # The sums are floats, and a very small one rounds to 0.
                if win := if_it_holds(claim, Lookup(tables.to_lists(), tuple(b.hats[0] for b in bags))):
                    return win
                break
    raise AssertionError


@lru_cache(maxsize=64)
def _theta(game: Game) -> tuple[Players, ...]:
    """A closed cycle and a path between two of its players, all with 3 colors at most."""
    among = {player for player, colors in enumerate(game.colors) if colors <= 3}
    if game.complete_sight or len(among) < 4:
        return ()
    owners: dict[frozenset[int], Players] = {}
    for cycle in sorted(short_cycles(mutual_neighbors(game), among, 1), key=len):
        edges = list(map(frozenset, pairwise(cycle + cycle[:1])))
        if first := next((owners[edge] for edge in edges if edge in owners), None):
            shared, around = set(first), cycle * 2
            meetings = pairwise(place for place, player in enumerate(around) if player in shared)
            ears = (around[start : stop + 1] for start, stop in meetings)
            return first + first[:1], next(e for e in ears if owners.get(frozenset(e[:2])) is not first)
        owners |= dict.fromkeys(edges, cycle)
    return ()


def _require_theta(claim: Claim) -> None:
    needs(_theta(claim.game), "three paths between two players, with at most 3 colors each")


def _win_theta(claim: Claim, context: Context) -> Search:
    paths = _theta(claim.game)
    place = {player: index for index, player in enumerate(dict.fromkeys(paths[0] + paths[1]))}
    sees: list[list[int]] = [[] for _ in place]
    for path in paths:
        for first, second in pairwise(map(place.__getitem__, path)):
            sees[first].append(second)
            sees[second].append(first)
    theta = Game(colors=3, sees=map(sorted, sees))
    return Lift(Shape.of(theta), tuple(place), (yield from _anneal(Claim(theta), context)))


RESPOND = Engine(
    name="respond",
    about="tables for a narrow graph, by best responses",
    finds=Finds.WINS,
    allows=MONOTONE,
    search=_anneal,
    require=_require_narrow,
)

THETA = Engine(
    name="theta",
    about="a win with 3 colors on three paths between two players, by best responses",
    finds=Finds.WINS,
    allows=SIGHT_AND_GUESSES,
    search=_win_theta,
    require=_require_theta,
)
