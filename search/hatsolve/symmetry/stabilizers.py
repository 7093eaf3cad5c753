"""Groups of a game's symmetries, kept as a few random elements: enough for orbits and stabilizers."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from hatsolve import tuning
from hatsolve.model.deals import DealBlock, Ints
from hatsolve.model.symmetry import Symmetry, deal_permutation
from hatsolve.symmetry.orbits import orbit_leaders


@dataclass(frozen=True, eq=False)
class Group:
    """Each generator permutes the deals and, after them, each player's colors."""

    block: DealBlock
    generators: Sequence[Ints]

    @classmethod
    def of(cls, block: DealBlock, symmetries: Sequence[Symmetry], random: np.random.Generator) -> "Group":
        first = len(block) + np.cumsum([0, *block.game.colors])

        def permutation(symmetry: Symmetry) -> Ints:
            hats = (
                first[p] + np.array(row) for p, row in zip(symmetry.players, symmetry.colors, strict=True)
            )
            return np.concatenate([deal_permutation(block, symmetry), *hats])

        return cls(block, _distinct(_random_elements(list(map(permutation, symmetries)), random)))

    @cached_property
    def leaders(self) -> Ints:
        """The least deal in each deal's orbit."""
        return orbit_leaders(len(self.block), [image[: len(self.block)] for image in self.generators])

    def stabilizer(self, deal: int, random: np.random.Generator) -> "Group":
        """The symmetries that keep a deal in its place."""
        if np.count_nonzero(self.leaders == self.leaders[deal]) == 1:
            return self
        inverses = [np.argsort(image) for image in self.generators]
        way_back, queue = {deal: 0}, [deal]
        for member in queue:
            for index, image in enumerate(self.generators):
                if (reached := int(image[member])) not in way_back:
                    way_back[reached] = index
                    queue.append(reached)
        kept = []
        for element in _random_elements(self.generators, random):
            while element[deal] != deal:
                element = inverses[way_back[int(element[deal])]][element]
            kept.append(element)
        return Group(self.block, _distinct(kept))

    def witnesses(self, deal: int) -> tuple[Symmetry, ...]:
        """A few symmetries under which the deal has its whole orbit."""
        deals, used = len(self.block), 0
        whole = np.count_nonzero(self.leaders == self.leaders[deal])
        leaders: Ints = np.arange(deals)
        while np.count_nonzero(leaders == leaders[deal]) < whole:
            used += 1
            leaders = orbit_leaders(deals, [image[:deals] for image in self.generators[:used]])
        return tuple(map(self._symmetry, self.generators[:used]))

    def _symmetry(self, image: Ints) -> Symmetry:
        first = np.cumsum([0, *self.block.game.colors])
        rows = np.split(image[len(self.block) :] - len(self.block), first[1:-1])
        players = [int(np.searchsorted(first, row[0], side="right")) - 1 for row in rows]
        colors = (tuple((row - first[p]).tolist()) for row, p in zip(rows, players, strict=True))
        return Symmetry(tuple(players), tuple(colors))


def _random_elements(generators: Sequence[Ints], random: np.random.Generator) -> list[Ints]:
    """Product replacement, with a running product that gives the elements."""
    if not generators:
        return []
    slots = [generators[index % len(generators)] for index in range(max(len(generators), 4))]
    product, elements = slots[0], []
    for _ in range(tuning.GROUP_ELEMENTS):
        for index, offset in enumerate(random.integers(1, len(slots), len(slots)).tolist()):
            slots[index] = slots[index][slots[index - offset]]
            if random.random() < 0.5:
                product = product[slots[index]]
        elements.append(product)
    return elements


def _distinct(elements: Sequence[Ints]) -> list[Ints]:
    moving = (element for element in elements if (element != np.arange(len(element))).any())
    return list({element.tobytes(): element for element in moving}.values())
