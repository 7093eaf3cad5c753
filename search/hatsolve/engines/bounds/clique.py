"""The two wins that need no search: a clique with enough chances, and a ring of two-color players."""

from itertools import islice

from hatsolve import tuning
from hatsolve.check.certificates.clique import Clique
from hatsolve.check.certificates.ring import Ring
from hatsolve.check.chances import total_chance
from hatsolve.check.claim import Claim
from hatsolve.check.subgames import MONOTONE
from hatsolve.engines.base import Context, Engine, Finds, at_once
from hatsolve.symmetry.sight import sight_digraph


def _attempt(claim: Claim, context: Context) -> Clique | Ring | None:
    game = claim.game
    if game.complete_sight:
        return Clique(tuple(range(game.players))) if total_chance(game.guesses, game.colors) >= 1 else None
    import networkx as nx

    sight = sight_digraph(game)
    for clique in islice(nx.find_cliques(sight.to_undirected(reciprocal=True)), tuning.CLIQUES_TRIED):
        if total_chance((game.guesses[p] for p in clique), (game.colors[p] for p in clique)) >= 1:
            return Clique(tuple(sorted(clique)))
    two_colors = sight.subgraph(player for player, colors in enumerate(game.colors) if colors == 2)
    for part in nx.strongly_connected_components(two_colors):
        if len(part) > 1:
            return Ring(tuple(arc[0] for arc in nx.find_cycle(sight.subgraph(part))))
    return None


CLIQUE = Engine(
    name="clique",
    about="a clique whose chances add up to 1, or a ring of players with two colors",
    finds=Finds.WINS,
    allows=MONOTONE,
    search=at_once(_attempt),
    quick=lambda claim: claim.game.complete_sight or claim.game.players <= tuning.CLIQUE_QUICK_PLAYERS,
)
