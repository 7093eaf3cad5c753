"""Groups of a game's symmetries, kept as a few random elements: enough for orbits and stabilizers."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from hatsolve.model.deals import DealBlock, Ints, first_choices
from hatsolve.model.game import Game
from hatsolve.model.symmetry import Symmetry, choice_images, deal_permutation
from hatsolve.symmetry.orbits import orbit_leaders

GROUP_ELEMENTS = 10  # Random ones. If they miss part of the group, a proof is only longer.


@dataclass(frozen=True, eq=False)
class Group:
    """Each generator permutes some points (deals, and perhaps choices) and then each player's colors."""

    game: Game
    points: int
    generators: Sequence[Ints]

    @classmethod
    def of(
        cls,
        block: DealBlock,
        symmetries: Sequence[Symmetry],
        random: np.random.Generator,
        *,
        choices: bool = False,
    ) -> "Group":
        points = len(block) + (int(first_choices(block.game)[-1]) if choices else 0)
        first = points + np.cumsum([0, *block.game.colors])

        def permutation(symmetry: Symmetry) -> Ints:
            hats = (
                first[p] + np.array(row) for p, row in zip(symmetry.players, symmetry.colors, strict=True)
            )
            moved = [len(block) + choice_images(block.game, symmetry)] if choices else []
            return np.concatenate([deal_permutation(block, symmetry), *moved, *hats])

        return cls(
            block.game, points, _distinct(_random_elements(list(map(permutation, symmetries)), random))
        )

    @cached_property
    def leaders(self) -> Ints:
        """The least point in each point's orbit."""
        return orbit_leaders(self.points, [image[: self.points] for image in self.generators])

    def stabilizer(self, point: int, random: np.random.Generator) -> "Group":
        """The symmetries that keep a point in its place."""
        if np.count_nonzero(self.leaders == self.leaders[point]) == 1:
            return self
        inverses = [np.argsort(image) for image in self.generators]
        way_back, queue = {point: 0}, [point]
        for member in queue:
            for index, image in enumerate(self.generators):
                if (reached := int(image[member])) not in way_back:
                    way_back[reached] = index
                    queue.append(reached)
        kept = []
        for element in _random_elements(self.generators, random):
            while element[point] != point:
                element = inverses[way_back[int(element[point])]][element]
            kept.append(element)
        return Group(self.game, self.points, _distinct(kept))

    def witnesses(self, point: int) -> tuple[Symmetry, ...]:
        """A few symmetries under which the point has its whole orbit."""
        points, used = self.points, 0
        whole = np.count_nonzero(self.leaders == self.leaders[point])
        leaders: Ints = np.arange(points)
        while np.count_nonzero(leaders == leaders[point]) < whole:
            used += 1
            leaders = orbit_leaders(points, [image[:points] for image in self.generators[:used]])
        return tuple(map(self._symmetry, self.generators[:used]))

    def _symmetry(self, image: Ints) -> Symmetry:
        first = np.cumsum([0, *self.game.colors])
        rows = np.split(image[self.points :] - self.points, first[1:-1])
        players = [int(np.searchsorted(first, row[0], side="right")) - 1 for row in rows]
        colors = (tuple((row - first[p]).tolist()) for row, p in zip(rows, players, strict=True))
        return Symmetry(tuple(players), tuple(colors))


def _random_elements(generators: Sequence[Ints], random: np.random.Generator) -> list[Ints]:
    """Product replacement, with a running product that gives the elements."""
    if not generators:
        return []
    slots = [generators[index % len(generators)] for index in range(max(len(generators), 4))]
    product, elements = slots[0], []
    for _ in range(GROUP_ELEMENTS):
        for index, offset in enumerate(random.integers(1, len(slots), len(slots)).tolist()):
            slots[index] = slots[index][slots[index - offset]]
            if random.random() < 0.5:
                product = product[slots[index]]
        elements.append(product)
    return elements


def _distinct(elements: Sequence[Ints]) -> list[Ints]:
    moving = (element for element in elements if (element != np.arange(len(element))).any())
    return list({element.tobytes(): element for element in moving}.values())
