"""Finds symmetries of a game."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import combinations, islice

import networkx as nx

from hatsolve.check.claim import Claim
from hatsolve.check.lemmas.cnf.priced_lines import keeps_lines
from hatsolve.model.game import Game
from hatsolve.model.goals import SOMEONE
from hatsolve.model.symmetry import Symmetry, flaw
from hatsolve.symmetry.sight import sight_digraph

AUTOMORPHISMS_LISTED = 720  # A larger group is cut short.
AUTOMORPHISMS_BROKEN = 60  # Those that get lex-leader clauses.


def automorphisms(game: Game) -> Iterator[tuple[int, ...]]:
    """Those of the sight graph that keep colors and guesses."""
    graph = sight_digraph(game)
    nx.set_node_attributes(graph, dict(enumerate(zip(game.colors, game.guesses, strict=True))), "hat")
    for match in nx.vf2pp_all_isomorphisms(graph, graph, node_label="hat"):
        yield tuple(match[player] for player in range(game.players))


@lru_cache(maxsize=32)
def player_permutations(game: Game) -> list[tuple[int, ...]]:
    """Some automorphisms, those that move fewest first."""
    players, found = range(game.players), set(islice(automorphisms(game), AUTOMORPHISMS_LISTED))
    # A large group is cut short above, and its swaps are worth the most.
    for a, b in combinations(players, 2):
        if (
            flaw(
                game.replace(deals="all", goal=SOMEONE, weights=None),
                moving_players(game, swap := _swapped(game.players, a, b)),
            )
            is None
        ):
            found.add(swap)
    return sorted(found | {tuple(players)}, key=lambda image: (sum(p != image[p] for p in players), image))


def _swapped(size: int, a: int, b: int) -> tuple[int, ...]:
    return tuple(b if item == a else a if item == b else item for item in range(size))


def moving_players(game: Game, image: Sequence[int]) -> Symmetry:
    return Symmetry(tuple(image), tuple(tuple(range(colors)) for colors in game.colors))


def _swapping_colors(game: Game, wearers: Sequence[int], a: int, b: int) -> Symmetry:
    colors = (_swapped(q, a, b) if p in wearers else tuple(range(q)) for p, q in enumerate(game.colors))
    return Symmetry(tuple(range(game.players)), tuple(colors))


def _color_pairs(colors: int) -> Iterator[tuple[int, int]]:
    return combinations(range(colors), 2) if colors <= 6 else ((c, c + 1) for c in range(min(colors, 30) - 1))


def symmetries_to_break(claim: Claim) -> tuple[Symmetry, ...]:
    """Swaps of one player's colors, or failing that of everyone's, and permutations of the players."""
    game, players = claim.game, range(claim.game.players)
    swaps = [_swapping_colors(game, [p], a, b) for p in players for a, b in _color_pairs(game.colors[p])]
    swaps = [swap for swap in swaps if game.deals != "proper" and flaw(game, swap) is None]
    if not swaps:
        together = (_swapping_colors(game, players, a, b) for a, b in _color_pairs(min(game.colors)))
        swaps = [swap for swap in together if flaw(game, swap) is None]
    boundary = set(claim.boundary or ())
    images = (image for image in player_permutations(game)[1:] if {image[p] for p in boundary} == boundary)
    images = (image for image in images if keeps_lines(claim, image))
    moves = (moving_players(game, image) for image in islice(images, AUTOMORPHISMS_BROKEN))
    return (*swaps, *(move for move in moves if flaw(game, move) is None))
