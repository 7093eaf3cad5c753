"""The two wins that need no search: a clique with enough chances, and a ring of two-color players."""

from collections.abc import Iterable
from itertools import islice
from typing import TYPE_CHECKING

from hatsolve.check.certificates import Clique, Ring
from hatsolve.check.claim import Claim
from hatsolve.check.counting import total_chance
from hatsolve.check.reductions import is_monotone
from hatsolve.engines.base import Context, Engine, Finds, Role, at_once, needs
from hatsolve.model.game import Game

if TYPE_CHECKING:
    import networkx as nx

MOST_CLIQUES = 100_000


def sight_digraph(game: Game) -> "nx.DiGraph[int]":
    import networkx as nx

    return nx.DiGraph(dict[int, Iterable[int]](enumerate(map(list, game.sees))))


def _attempt(claim: Claim, context: Context) -> Clique | Ring | None:
    game = claim.game
    if game.complete_sight:
        return Clique(tuple(range(game.players))) if total_chance(game.guesses, game.colors) >= 1 else None
    import networkx as nx

    sight = sight_digraph(game)
    for clique in islice(nx.find_cliques(sight.to_undirected(reciprocal=True)), MOST_CLIQUES):
        if total_chance((game.guesses[p] for p in clique), (game.colors[p] for p in clique)) >= 1:
            return Clique(tuple(sorted(clique)))
    two_colors = sight.subgraph(player for player, colors in enumerate(game.colors) if colors == 2)
    for part in nx.strongly_connected_components(two_colors):
        if len(part) > 1:
            return Ring(tuple(arc[0] for arc in nx.find_cycle(sight.subgraph(part))))
    return None


ENGINES = (
    Engine(
        name="clique",
        role=Role.BOUND,
        finds=Finds.WINS,
        require=lambda claim: needs(is_monotone(claim), "the goal `someone`, with no restriction"),
        search=at_once(_attempt),
        quick=lambda claim: claim.game.complete_sight or claim.game.players <= 24,
        rank=2,
    ),
)
