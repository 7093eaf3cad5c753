"""Small random groups of symmetries, and a game folded by one."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from hatsolve.model.deals import (
    DealBlock,
    Ints,
    cell_of_choice,
    first_choices,
    per_cell,
    right_choices,
)
from hatsolve.model.game import Game
from hatsolve.model.symmetry import Symmetry, choice_images, deal_permutation, flaw
from hatsolve.symmetry.generators import player_permutations

NO_CHOICE = -1


def orbit_leaders(size: int, permutations: Sequence[Ints]) -> Ints:
    """The least member of each item's orbit under the group that the permutations generate."""
    leaders: Ints = np.arange(size)
    while True:
        before = leaders
        for permutation in permutations:
            leaders = np.minimum(leaders, leaders[permutation])
        leaders = leaders[leaders]
        if np.array_equal(leaders, before):
            return leaders


@dataclass(frozen=True)
class Folded:
    """A game with one deal, cell and choice for each orbit. Choices are numbered cell by cell."""

    choice_of: Ints  # For each of the game's choices; NO_CHOICE if it cannot or need not be made.
    cell: Ints  # By choice.
    guesses: Ints  # By cell.
    right: Ints  # By [deal, player]; NO_CHOICE where that player cannot be right.
    deals: Ints  # Each deal's place in the block.
    sizes: Ints  # How many deals each stands for.


def fold(block: DealBlock, group: Sequence[Symmetry], right: Ints | None = None) -> Folded:
    """`right` is `right_choices(block)`, for callers that fold one game many times."""
    game = block.game
    right = right_choices(block) if right is None else right
    deal_leaders = orbit_leaders(len(block), [deal_permutation(block, symmetry) for symmetry in group])
    deals = np.flatnonzero(deal_leaders == np.arange(len(block)))
    leaders = orbit_leaders(int(first_choices(game)[-1]), [choice_images(game, s) for s in group])
    cells = cell_of_choice(game)
    # An orbit that meets one cell twice would spend two guesses there.
    in_own_cell = np.bincount(leaders[cells == cells[leaders]], minlength=len(leaders))
    usable = np.zeros(len(leaders), dtype=bool)
    usable[leaders[right[:, deals]]] = True
    usable &= in_own_cell == 1
    choice_of = np.where(usable, np.cumsum(usable) - 1, NO_CHOICE)[leaders]
    kept_cells, cell = np.unique(cells[usable], return_inverse=True)
    guesses = np.minimum(per_cell(game, game.guesses)[kept_cells], np.bincount(cell))
    sizes = np.bincount(deal_leaders)[deals]
    return Folded(choice_of, cell, guesses, choice_of[right[:, deals]].T, deals, sizes)


def random_group(game: Game, random: np.random.Generator) -> list[Symmetry]:
    """Generators of a group that is usually small. The list may be empty."""
    together = game.deals != "all" or not game.is_classic
    # A translation acts on the first `span` colors as the digits of a number in these bases.
    colors = int(random.choice(game.colors))
    span = colors if random.random() < 0.8 or colors < 3 else int(random.integers(2, colors))
    bases = _random_factors(span, random)
    images = player_permutations(game)
    group: list[Symmetry] = []
    for _ in range(random.integers(1, max(3, game.players // 3) + 1)):
        moves = len(images) > 1 and random.random() < (0.05 if group else 0.35)
        image = images[random.integers(1, len(images))] if moves else images[0]
        scale = int(random.integers(1, span)) if span > 2 and random.random() < 0.15 else 1
        shifts = random.integers(
            0, span, 1 if together or random.random() < (0.05 if group else 0.25) else game.players
        )
        if moves and random.random() < 0.3:
            shifts[1:] = 0
        shifts = np.resize(shifts, game.players)
        relabelings = (
            _affine(q, bases, scale, int(shift)) for q, shift in zip(game.colors, shifts, strict=True)
        )
        if flaw(game, symmetry := Symmetry(image, tuple(relabelings))) is None:
            group.append(symmetry)
    return group


def _random_factors(number: int, random: np.random.Generator) -> tuple[int, ...]:
    divisor = int(random.choice([d for d in range(2, number + 1) if number % d == 0] or [1]))
    return (divisor,) if divisor == number else (divisor, *_random_factors(number // divisor, random))


def _affine(colors: int, bases: tuple[int, ...], scale: int, shift: int) -> tuple[int, ...]:
    """Scale and shift the digits of each color, in whole blocks; colors past the last block stay."""
    span = int(np.prod(bases))
    places = np.array(np.unravel_index(np.arange(span), bases))
    if scale > 1 and len(bases) > 1 and len(set(bases)) == 1:
        places = np.vstack([places[1:], places[0] + places[1] * (scale % 2)])
    elif np.gcd(scale, span) == 1:
        places *= scale
    shifted = places + np.array(np.unravel_index(shift, bases))[:, None]
    block = np.ravel_multi_index(tuple(shifted), bases, mode="wrap").tolist()
    return tuple(c - c % span + block[c % span] if c < colors - colors % span else c for c in range(colors))
