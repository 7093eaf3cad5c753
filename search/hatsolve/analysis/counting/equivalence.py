"""Which strategies are the same but for the labels of colors and players."""

from collections.abc import Iterator, Sequence

import numpy as np

from hatsolve.analysis.counting.model_count import OutOfTime
from hatsolve.base.deadline import Deadline
from hatsolve.model.deals import Bools, Ints, all_deals, right_choices, strides
from hatsolve.model.game import Game
from hatsolve.model.strategy import Tables, choices_made
from hatsolve.model.symmetry import Symmetry, choice_images, flaw

Hat = tuple[int, int]  # A player and a color.
REFINEMENTS = 3


class _SymmetrySearch:
    def __init__(self, game: Game, move_players: bool, deadline: Deadline) -> None:
        self.game, self.move_players, self.deadline = game, move_players, deadline
        self.block = all_deals(game)
        self.hats = [
            (player, color) for player in range(game.players) for color in range(game.colors[player])
        ]
        self.salts = np.random.default_rng(0).integers(2**40, size=len(self.hats))

    def generators(self) -> list[Symmetry]:
        """From the last hat to the first, enough symmetries to move it wherever it can go while those
        before it stay: a stabilizer chain, so they generate the whole group."""
        found: list[Symmetry] = []
        for place in reversed(range(len(self.hats))):
            orbit = _orbit(self.hats[place], found)
            for target in self.hats[place + 1 :]:
                if target not in orbit and (symmetry := self._extended([*self.hats[:place], target])):
                    found.append(symmetry)
                    orbit = _orbit(self.hats[place], found)
        return found

    def _extended(self, images: list[Hat]) -> Symmetry | None:
        """A symmetry that takes the first hats to these images."""
        if self.deadline.passed:
            raise OutOfTime
        if not self._fits_players(images) or not self._fits_deals(images):
            return None
        if len(images) < len(self.hats):
            tries = (self._extended([*images, hat]) for hat in self.hats if hat not in images)
            return next(filter(None, tries), None)
        image, players = dict(zip(self.hats, images, strict=True)), range(self.game.players)
        colors = (tuple(image[p, color][1] for color in range(self.game.colors[p])) for p in players)
        symmetry = Symmetry(tuple(image[p, 0][0] for p in players), tuple(colors))
        return None if flaw(self.game, symmetry) else symmetry

    def _fits_players(self, images: Sequence[Hat]) -> bool:
        game, (player, color), target = self.game, self.hats[len(images) - 1], images[-1][0]
        if color:
            return target == images[-2][0]
        if target != player and not self.move_players:
            return False
        moved = {hat[0]: image[0] for hat, image in zip(self.hats, images, strict=False)}
        return (game.colors[player], game.guesses[player]) == (
            game.colors[target],
            game.guesses[target],
        ) and all(
            (a in game.sees[player], player in game.sees[a])
            == (b in game.sees[target], target in game.sees[b])
            for a, b in moved.items()
        )

    def _fits_deals(self, images: Sequence[Hat]) -> bool:
        """Whether the deals, told apart only by their demands and these hats, look alike on both sides."""

        def profile(hats: Sequence[Hat]) -> Ints:
            players, colors = np.array(hats).T
            worn = self.block.hats[players] == colors[:, None]
            return np.sort(self.salts[: len(hats)] @ worn + self.block.demand)

        return np.array_equal(profile(self.hats[: len(images)]), profile(images))


def _orbit(hat: Hat, symmetries: Sequence[Symmetry]) -> list[Hat]:
    orbit = [hat]
    for player, color in orbit:
        orbit += {(s.players[player], s.colors[player][color]) for s in symmetries}.difference(orbit)
    return orbit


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
        for symmetry in _SymmetrySearch(game, move_players, deadline).generators():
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
