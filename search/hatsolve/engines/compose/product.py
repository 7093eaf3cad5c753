"""Wins a game by gluing two smaller wins at a cut player."""

from collections.abc import Iterator
from functools import lru_cache
from itertools import islice

from hatsolve import tuning
from hatsolve.check.certificate import Refutation
from hatsolve.check.certificates.product import Factor, Product, factor_game
from hatsolve.check.claim import Claim
from hatsolve.check.subgames import Players
from hatsolve.engines.base import Context, Engine, Finds, Search, needs
from hatsolve.engines.compose.reduce import as_win
from hatsolve.model.game import Game
from hatsolve.runtime.steps import Steps, first_of
from hatsolve.symmetry.sight import sight_digraph

# A side's players with the shared one first, and that one's colors and guesses.
Side = tuple[Players, int, int]


@lru_cache(maxsize=64)
def _cuts(game: Game) -> list[tuple[Players, Players]]:
    import networkx as nx

    graph, cuts = sight_digraph(game).to_undirected(), []
    for shared in sorted(nx.articulation_points(graph)):
        others = set(graph) - {shared}
        pieces = sorted(nx.connected_components(graph.subgraph(others)), key=len)
        for piece in pieces[:1] if len(pieces) == 2 else pieces:
            cuts.append(((shared, *sorted(piece)), (shared, *sorted(others - piece))))
    return cuts


def _require(claim: Claim) -> None:
    game = claim.game
    needs(game.players <= tuning.PRODUCT_PLAYERS, f"at most {tuning.PRODUCT_PLAYERS} players")
    needs(not game.complete_sight and _cuts(game), "a player whose removal cuts the graph")


def _factorings(game: Game) -> Iterator[tuple[Side, Side]]:
    for left, right in _cuts(game):
        colors, guesses = game.colors[left[0]], game.guesses[left[0]]
        for left_colors in range(2, min(colors, 64)):
            right_colors = -(-colors // left_colors)
            if (left_colors - 1) * right_colors < colors:
                for left_guesses in range(1, min(guesses, left_colors - 1) + 1):
                    yield (left, left_colors, left_guesses), (right, right_colors, guesses // left_guesses)


def _search(claim: Claim, context: Context) -> Search:
    def side_claim(side: Side) -> Claim:
        return Claim(factor_game(claim.game, *side))

    def glue(sides: tuple[Side, Side]) -> Steps[Product | None]:
        factors = []
        for side in sides:
            if (win := as_win((yield from context.solve(side_claim(side))))) is None:
                return None
            factors.append(Factor(*side, win))
        return Product(*factors)

    hopeful = (
        sides
        for sides in _factorings(claim.game)
        if not any(isinstance(context.bound(side_claim(side)), Refutation) for side in sides)
    )
    return (yield from first_of((glue(sides), 1) for sides in islice(hopeful, tuning.PRODUCT_SEARCHES)))


PRODUCT = Engine(
    name="product",
    about="a win, by gluing two smaller wins at a cut player",
    finds=Finds.WINS,
    allows=Product.allows,
    search=_search,
    require=_require,
)
