"""The wins that need no search: a clique with few enough colors, and a ring of two-color players."""

from collections.abc import Iterator
from functools import lru_cache
from itertools import islice

from hatsolve import tuning
from hatsolve.check.certificates.affine import Affine
from hatsolve.check.certificates.clique import Clique
from hatsolve.check.certificates.proper_clique import ProperClique, most_colors
from hatsolve.check.chances import total_chance
from hatsolve.check.claim import Claim
from hatsolve.check.subgames import MONOTONE, Players
from hatsolve.engines.base import Context, Engine, Finds, at_once
from hatsolve.engines.rules.teams import Bench, ring_team
from hatsolve.model.game import Game, Sight
from hatsolve.symmetry.sight import graph_of, is_sparse


def _greedy_cliques(near: list[set[int]]) -> Iterator[Players]:
    """One from each of the best connected players, for a graph with too many cliques to list."""
    ranked = sorted(range(len(near)), key=lambda player: -len(near[player]))
    for start in ranked[: tuning.CLIQUES_GREEDY]:
        clique, common = [start], near[start]
        for player in ranked:
            if player in common:
                clique.append(player)
                common = common & near[player]
        yield tuple(sorted(clique))


@lru_cache(maxsize=8)
def _cliques(sees: Sight) -> list[Players]:
    """Maximal cliques, the largest first. They serve every number of colors."""
    import networkx as nx

    rows = list(map(set, sees))
    near = [{other for other in row if player in rows[other]} for player, row in enumerate(rows)]
    most = tuning.CLIQUES_TRIED + len(near)
    listed = islice(nx.find_cliques(graph_of(near)), most)
    cliques = [tuple(sorted(clique)) for clique in listed]
    return sorted([*cliques, *(_greedy_cliques(near) if len(cliques) == most else ())], key=len, reverse=True)


def _within(game: Game, clique: Players) -> Clique | ProperClique | None:
    if total_chance((game.guesses[p] for p in clique), (game.colors[p] for p in clique)) >= 1:
        return Clique(clique)
    # Those with the most colors may do better to stay out.
    members = sorted(clique, key=game.colors.__getitem__) if game.deals == "proper" else []
    while members and game.colors[members[-1]] > (most := most_colors(game, tuple(members))):
        members = [player for player in members if game.colors[player] <= most]
    return ProperClique(tuple(sorted(members))) if members else None


def _attempt(claim: Claim, context: Context) -> Clique | ProperClique | Affine | None:
    game = claim.game
    if game.complete_sight:
        return _within(game, tuple(range(game.players)))
    # Rounding may only let too many through: even on proper deals, these must add up to over 1.
    rough = [
        (g + (game.deals == "proper")) / q * 1.001 for g, q in zip(game.guesses, game.colors, strict=True)
    ]
    best = max(rough)
    for clique in _cliques(game.sees):
        if len(clique) * best < 1:
            break
        if sum(rough[player] for player in clique) >= 1 and (win := _within(game, clique)):
            return win
    two_colors = Bench(game, (player for player, colors in enumerate(game.colors) if colors == 2))
    ring = next(two_colors.rings(), None)
    return Affine((ring_team(ring, 2, False, 1, 1),)) if ring else None


CLIQUE = Engine(
    name="clique",
    about="a clique with few enough colors, or a ring of players with two colors",
    finds=Finds.WINS,
    allows=MONOTONE,
    search=at_once(_attempt),
    quick=lambda claim: (
        claim.game.complete_sight
        or claim.game.players <= tuning.CLIQUE_QUICK_PLAYERS
        or is_sparse(claim.game)
    ),
)
