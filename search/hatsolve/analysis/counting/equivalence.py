"""Which strategies are the same but for the labels of colors and players."""

from collections.abc import Iterator

import numpy as np

from hatsolve.base.deadline import Deadline, OutOfTime
from hatsolve.model.deals import Bools, Ints, all_deals, right_choices, strides
from hatsolve.model.game import Game
from hatsolve.model.strategy import Tables, choices_made
from hatsolve.model.symmetry import choice_images
from hatsolve.symmetry.whole_group import SymmetrySearch

REFINEMENTS = 3


def class_leaders(game: Game, strategies: Bools, *, move_players: bool, deadline: Deadline) -> Ints:
    """For each of all the winning strategies, given by [strategy, choice], the first one of its class."""
    from hatsolve.symmetry.orbits import orbit_leaders  # It loads networkx.

    if len(strategies) < 2:
        return np.arange(len(strategies))

    def ranking(rows: Bools) -> Ints:
        packed = np.ascontiguousarray(np.packbits(rows, axis=1))
        return np.argsort(packed.view(f"V{packed.shape[1]}").ravel())

    def images() -> Iterator[Ints]:
        ranked = ranking(strategies)
        for symmetry in SymmetrySearch(game, move_players, deadline).generators():
            if deadline.passed:
                raise OutOfTime
            # A symmetry permutes the winning strategies, so sorting pairs each with its image.
            yield ranked[np.argsort(ranking(strategies[:, choice_images(game, symmetry)]))]

    return orbit_leaders(len(strategies), list(images()))


def fingerprint(game: Game, tables: Tables) -> int:
    """A number that equivalent strategies share, and most others do not."""
    block = all_deals(game)
    right = np.zeros((game.players, game.deal_space), dtype=bool)
    right[:, block.numbers] = choices_made(tables)[right_choices(block)]
    crossings = [_crossings(game, right, player) for player in range(game.players)]
    labels = np.ones(game.players, dtype=np.uint64)
    for _ in range(REFINEMENTS):
        refined = []
        for player, counts in enumerate(crossings):
            marked = _mixed(labels + (np.arange(game.players) == player))
            summary = _mixed(counts + marked) + np.eye(game.players, dtype=np.uint64)
            summary = _mixed(summary).sum(axis=-1) + marked
            while summary.ndim:
                summary = _mixed(summary).sum(axis=-1)
            refined.append(summary)
        labels = _mixed(np.array(refined))
    return int(labels.sum())


def _crossings(game: Game, right: Bools, player: int) -> np.ndarray:
    """By [a, b, p, q]: how often p is right if this player wears a, and q if they wear b instead."""
    colors, step = game.colors[player], strides(game.colors)[player]
    slices = np.moveaxis(right.reshape(game.players, -1, colors, step), 2, 0)
    rows = slices.reshape(colors * game.players, -1).astype(np.float64)
    counts = (rows @ rows.T).reshape(colors, game.players, colors, game.players)
    return counts.swapaxes(1, 2).astype(np.uint64)


def _mixed(values: np.ndarray) -> np.ndarray:
    """SplitMix64's finalizer, so that a sum of mixed values stands for their multiset."""
    values = (values ^ values >> np.uint64(30)) * np.uint64(0xBF58476D1CE4E5B9)
    values = (values ^ values >> np.uint64(27)) * np.uint64(0x94D049BB133111EB)
    mixed: np.ndarray = values ^ values >> np.uint64(31)
    return mixed
