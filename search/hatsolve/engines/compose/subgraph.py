"""Looks for a win among a few of the players."""

from collections.abc import Iterator
from itertools import combinations, islice

from hatsolve import tuning
from hatsolve.check.certificate import Refutation
from hatsolve.check.certificates.lift import Lift
from hatsolve.check.claim import Claim
from hatsolve.engines.base import Context, Engine, Finds, Search, needs
from hatsolve.engines.compose.reduce import lift
from hatsolve.model.game import Game
from hatsolve.runtime.steps import Steps, first_of
from hatsolve.symmetry.sight import sight_digraph


def _require(claim: Claim) -> None:
    needs(
        claim.game.players > 3 and not claim.game.complete_sight,
        "a graph of 4 or more players that is no clique",
    )


def _player_sets(game: Game) -> Iterator[frozenset[int]]:
    """Small stars where leaves can help; then short cycles, and unions of two or three that meet."""
    import networkx as nx

    if not game.is_classic or max(game.guesses) > 1 or min(game.colors) < 3:
        for center, around in enumerate(game.neighbors[: tuning.SUBGRAPH_CYCLES]):
            yield from (frozenset([center, *sorted(around)[:arms]]) for arms in (1, 2, 3))
    graph = sight_digraph(game).to_undirected()
    cycles: dict[frozenset[int], None] = {}
    for length in range(3, tuning.SUBGRAPH_PLAYERS + 1):
        found = islice(nx.simple_cycles(graph, length_bound=length), tuning.SUBGRAPH_CYCLES - len(cycles))
        cycles |= dict.fromkeys(map(frozenset, found))
    yield from cycles
    pairs = dict.fromkeys(
        a | b for a, b in combinations(cycles, 2) if a & b and len(a | b) <= tuning.SUBGRAPH_PLAYERS
    )
    yield from pairs
    yield from (a | b for a in islice(pairs, tuning.SUBGRAPH_CYCLES) for b in cycles if a & b)


def _search(claim: Claim, context: Context) -> Search:
    import networkx as nx

    game = claim.game
    distinct: dict[object, list[int]] = {}
    for count, chosen in enumerate(islice(dict.fromkeys(_player_sets(game)), tuning.SUBGRAPH_SETS)):
        if (
            len(chosen) < game.players
            and (part := game.induced(sorted(chosen))).deal_space <= tuning.SUBGRAPH_DEALS
        ):
            shape = sight_digraph(part).to_undirected()
            hats = zip(part.colors, part.guesses, map(len, part.sees), strict=True)
            nx.set_node_attributes(shape, dict(enumerate(hats)), "hat")
            distinct.setdefault(nx.weisfeiler_lehman_graph_hash(shape, node_attr="hat"), sorted(chosen))
        if count % 100 == 99:
            yield 0.1
    hopeful = [
        ps for ps in distinct.values() if not isinstance(context.bound(Claim(game.induced(ps))), Refutation)
    ]
    # The densest of each size first, from small to large.
    hopeful.sort(key=lambda players: (len(players), -sum(map(len, game.induced(players).sees))))
    place = [sum(len(other) == len(ps) for other in hopeful[:index]) for index, ps in enumerate(hopeful)]
    best = [players for _, players in sorted(zip(place, hopeful, strict=True), key=lambda pair: pair[0])]

    def settle(players: list[int]) -> Steps[Lift | None]:
        part = game.induced(players)
        return lift(part, players, (yield from context.solve(Claim(part))))

    return (yield from first_of((settle(players), 1) for players in best[: tuning.SUBGRAPH_SEARCHES]))


SUBGRAPH = Engine(
    name="subgraph",
    about="a win among a few of the players",
    finds=Finds.WINS,
    allows=Lift.allows,
    search=_search,
    require=_require,
)
