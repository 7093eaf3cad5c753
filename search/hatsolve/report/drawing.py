"""What all pictures share: the paints for the colors, the places of the players, and the lines of sight."""

import itertools
import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from hatsolve.model.game import Game

# Light enough for black text. Blue is 0 and red is 1.
PAINTS = {
    "blue": "#7db3ee",
    "red": "#f2857b",
    "green": "#86cf8b",
    "yellow": "#f5d657",
    "purple": "#c4a0e3",
    "orange": "#f7ae61",
    "cyan": "#79d5d8",
    "pink": "#f3a9d0",
    "brown": "#c3a583",
    "lime": "#c6dc6e",
    "gray": "#c6c6c6",
    "black": "#8e8e8e",
    "white": "#f1f1f1",
}
# Players are drawn with their names, or in a sparse graph as dots. Of a larger game, only a part is drawn.
MOST_DRAWN = 60
MOST_AS_DOTS = 200
MOST_LINES = 1000
MOST_JOINED_IN_FULL = 24
DRAWN_OF_DENSE = 10
DRAWN_OF_SPARSE = 24

Points = NDArray[np.floating[Any]]


def color_words(game: Game) -> Sequence[str]:
    most = max(game.colors)
    return game.color_names or (("blue", "red") if most == 2 else [str(color) for color in range(most)])


def guess_words(game: Game) -> Sequence[str]:
    """A word for each thing that can be said."""
    return [f"answer {number}" for number in range(len(game.answers))] if game.answers else color_words(game)


def color_paints(game: Game) -> list[str]:
    """A color that is named like a paint gets it. The others take the rest in turn."""
    words = [word.lower() for word in color_words(game)]
    spare = itertools.cycle([paint for name, paint in PAINTS.items() if name not in words] or PAINTS.values())
    return [PAINTS.get(word) or next(spare) for word in words]


@dataclass(frozen=True)
class Sketch:
    """A picture of a game of any size. A line is a watcher, whom they see, and whether that is mutual."""

    places: dict[int, tuple[float, float]]
    lines: list[tuple[int, int, bool]]
    caption: str
    facts: dict[int, list[str]]

    @property
    def has_labels(self) -> bool:
        return len(self.places) <= MOST_DRAWN

    def direction(self, start: int, end: int) -> float:
        """The angle, in degrees, of the line from one player to another."""
        (x, y), (to_x, to_y) = self.places[start], self.places[end]
        return math.degrees(math.atan2(to_y - y, to_x - x))


def sketch(game: Game) -> Sketch:
    """Of a game too large for a picture, the part around its first player."""
    if game.complete_sight:
        shown = list(range(game.players if game.players <= MOST_JOINED_IN_FULL else DRAWN_OF_DENSE))
        part = Game(colors=[2] * len(shown), sees="everyone")
    else:
        is_small = game.players <= MOST_AS_DOTS and sum(map(len, game.sees)) <= 2 * MOST_LINES
        shown = list(range(game.players)) if is_small or game.players <= MOST_DRAWN else _nearest(game)
        place = {player: index for index, player in enumerate(shown)}
        part = Game(colors=2, sees=[[place[seen] for seen in game.sees[p] if seen in place] for p in shown])
    lines = [(shown[watcher], shown[seen], mutual) for watcher, seen, mutual in sight_lines(part)]
    notes = []
    if any(mutual for *_, mutual in lines):
        notes.append("A line joins two who see each other.")
    if not all(mutual for *_, mutual in lines):
        notes.append("An arrow points at a hat that is seen.")
    if len(shown) < game.players:
        notes.append(f"Only {len(shown)} of the {game.players:,} players are drawn.")
    places = {player: (x, y) for player, (x, y) in zip(shown, positions(part).tolist(), strict=True)}
    return Sketch(places, lines, " ".join(notes), uneven_facts(game, shown))


def uneven_facts(game: Game, players: Sequence[int]) -> dict[int, list[str]]:
    """Each player's number of colors and of guesses, where the players differ in it."""
    numbers = {"colors": game.colors, "guesses": game.guesses}
    uneven = {word: row for word, row in numbers.items() if len(set(row)) > 1}
    return {player: [f"{word}: {row[player]}" for word, row in uneven.items()] for player in players}


def _nearest(game: Game) -> list[int]:
    """The first players of a breadth-first search. Where sight is dense, fewer are taken."""
    most = DRAWN_OF_SPARSE if sum(map(len, game.sees)) <= 20 * game.players else DRAWN_OF_DENSE
    found: list[int] = []
    for visited in range(most):
        if visited == len(found):
            found.append(next(player for player in range(game.players) if player not in found))
        found += list(
            itertools.islice((seen for seen in game.sees[found[visited]] if seen not in found), most)
        )
    return sorted(found[:most])


def sight_lines(game: Game) -> list[tuple[int, int, bool]]:
    """Each watcher and whom they see, and whether that is mutual. A mutual pair comes once."""
    lines = ((i, j, j in game.seen_by[i]) for i, row in enumerate(game.sees) for j in row)
    return [(i, j, mutual) for i, j, mutual in lines if i < j or not mutual]


def positions(game: Game) -> Points:
    """Points in the square from -1 to 1: spread by distance in the graph if that is clear, or on a circle."""
    angles = np.pi / 2 - 2 * np.pi * np.arange(game.players) / game.players
    circle: Points = np.column_stack([np.cos(angles), np.sin(angles)])
    if game.players < 3:
        return np.array([[0.0, 0.0]] if game.players == 1 else [[-0.6, 0.0], [0.6, 0.0]])
    edges = np.array([line[:2] for line in sight_lines(game)], dtype=int).reshape(-1, 2)
    if len(edges) in (0, game.players * (game.players - 1) // 2):
        return circle
    distances = _distances(game.players, edges)
    if game.players > MOST_DRAWN:  # No circle is clear here, and one good start is all there is time for.
        return _spread(_principal_axes(distances) + circle / 100, distances)
    jitter = np.random.default_rng(0).normal(size=(8, *circle.shape))
    spreads = (_spread(start, distances) for start in (circle + jitter[0] / 100, *jitter))
    # A layout by distance shows more of the graph's shape, so it may be more crowded than the circle.
    clear = [points for points in spreads if 2 * _clearance(points, edges) > _clearance(circle, edges)]
    return min(clear, key=lambda points: round(_stress(points, distances), 3), default=circle)


def _principal_axes(distances: Points) -> Points:
    """Classical multidimensional scaling."""
    centering = np.eye(len(distances)) - 1 / len(distances)
    values, vectors = np.linalg.eigh(centering @ distances**2 @ centering / -2)
    axes: Points = vectors[:, -2:] * np.sqrt(np.abs(values[-2:]))
    return axes


def _stress(points: Points, distances: Points) -> float:
    """How unevenly the picture scales the distances in the graph."""
    pairs = np.triu_indices(len(points), 1)
    scales = np.linalg.norm(points[:, None] - points, axis=2)[pairs] / distances[pairs]
    return float(scales.std() / scales.mean())


def _distances(players: int, edges: NDArray[np.int_]) -> Points:
    """Floyd-Warshall. Separate components get a moderate distance, which keeps the picture compact."""
    steps = np.full((players, players), np.inf)
    steps[edges[:, 0], edges[:, 1]] = steps[edges[:, 1], edges[:, 0]] = 1
    np.fill_diagonal(steps, 0)
    for via in range(players):
        steps = np.minimum(steps, steps[:, [via]] + steps[[via]])
    return np.where(np.isinf(steps), steps[np.isfinite(steps)].max() / 2 + 1, steps)


def _spread(points: Points, distances: Points) -> Points:
    """Stress majorization. networkx's version needs SciPy."""
    weights = np.divide(1, distances**2, out=np.zeros_like(distances), where=distances > 0)
    inverse = np.linalg.pinv(np.diag(weights.sum(axis=1)) - weights)
    for _ in range(150):
        pulls = weights * distances / np.maximum(np.linalg.norm(points[:, None] - points, axis=2), 1e-9)
        points = inverse @ (np.diag(pulls.sum(axis=1)) - pulls) @ points
    points = points @ np.linalg.svd(points, full_matrices=False)[2].T
    points = points - (points.max(axis=0) + points.min(axis=0)) / 2
    scaled: Points = points / np.abs(points).max()
    return scaled


def _clearance(points: Points, edges: NDArray[np.int_]) -> float:
    """How far each player stays from the others, and from lines that are not theirs."""
    apart = np.linalg.norm(points[:, None] - points, axis=2)[np.triu_indices(len(points), 1)]
    start, along = points[edges[:, 0]], points[edges[:, 1]] - points[edges[:, 0]]
    offsets = points[:, None] - start
    share = np.clip((offsets * along).sum(axis=2) / np.maximum((along**2).sum(axis=1), 1e-9), 0, 1)
    gaps = np.linalg.norm(offsets - share[:, :, None] * along, axis=2)
    gaps[edges.T, np.arange(len(edges))] = np.inf
    return float(min(apart.min() / 2, gaps.min()))
