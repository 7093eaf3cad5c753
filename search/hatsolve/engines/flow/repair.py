"""Two colors: a cell is an edge between two deals, and makes one of them right.

Start from a good strategy, and push each shortfall along the edges toward a deal with a surplus. Sets of
deals are arrays of bits, so that a step of the search takes 64 deals at a time.
"""

import math
from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from hatsolve.check.lemmas.counting import Hall
from hatsolve.engines import tuning
from hatsolve.model.deals import Bools, Ints, deal_blocks
from hatsolve.model.game import Game
from hatsolve.model.goals import AtLeast, Majority
from hatsolve.model.strategy import Tables

Bits = NDArray[np.uint64]
WORD: np.dtype[np.uint64] = np.dtype("<u8")
# For a step within a word, the places whose partner lies above them.
LOWER_PLACES = {
    step: np.uint64(sum(1 << place for place in range(64) if not place & step))
    for step in (1, 2, 4, 8, 16, 32)
}


def repair(game: Game, seed: int) -> Tables | Hall:
    random = np.random.default_rng(seed)
    surplus, right = -_demands(game), {}
    for step, is_right in _start(game, random, seed):
        surplus += is_right
        right[step] = _packed(is_right)
    while (short := surplus < 0).any():
        levels = _levels(right, _packed(surplus > 0), _packed(short))
        if not levels[-1].any():
            # The deals that were not reached have all the cells around them, and no surplus.
            return Hall(np.flatnonzero(~_unpacked(np.bitwise_or.reduce(levels), len(surplus))).tolist())
        for distance in range(len(levels) - 1, 0, -1):
            deals = _members(levels[distance] & _packed(surplus < 0))
            _push(deals, right, surplus, levels[distance - 1] if distance > 1 else None)
    steps = sorted(right, reverse=True)
    return Tables(game, [_table(right[step], step, len(surplus)) for step in steps])


def _demands(game: Game) -> Ints:
    n = game.players
    if not isinstance(game.goal, AtLeast | Majority):
        return np.concatenate([block.demand.astype(np.int8) for block in deal_blocks(game)])
    by_reds = [game.goal.demand_by_count(max(reds, n - reds), n) for reds in range(n + 1)]
    return np.array(by_reds, dtype=np.int8)[np.bitwise_count(np.arange(2**n))]


def _shares(game: Game) -> NDArray[np.float64]:
    """By the red hats in view, the share of the cells that say red in the best fractional strategy."""
    n = game.players
    shares = np.full(n, 0.5)
    if isinstance(game.goal, Majority):
        excess, tail = n * math.comb(n - 1, (n - 1) // 2) / 2**n, 0
        for reds in range(n - 1, n // 2 - 1, -1):
            tail += math.comb(n, reds + 1)
            shares[reds] = 1 - excess * tail / ((reds + 1) * math.comb(n, reds + 1))
            shares[n - 1 - reds] = 1 - shares[reds]
    return shares


def _start(game: Game, random: np.random.Generator, seed: int) -> Iterator[tuple[int, Bools]]:
    """For each player, the step between the two deals of a cell, and the deals on which they are right.

    This is the interval strategy. Small games start anywhere, so that seeds give unlike strategies.
    """
    n = game.players
    steps = 2 ** random.permutation(n)
    if seed and game.deal_space <= tuning.FLOW_QUICK_DEALS:
        for step in steps.tolist():
            said = random.integers(2, size=(2 ** (n - 1) // step, 1, step))
            yield step, (said == np.arange(2)[:, None]).ravel()
        return
    labels = n * (n + 1) // 2
    reached = np.floor(_shares(game)[:, None] * np.arange(labels + 1) + random.random())
    says_red = np.diff(reached).ravel() > 0
    is_right = np.concatenate([~says_red, says_red])
    for player, step in enumerate(steps.tolist()):
        # The place in `is_right` is linear in the hats.
        weights = labels + np.arange(n) - (np.arange(n) < player)
        weights[player] = len(says_red)
        by_bit = weights[np.argsort(steps)]
        low, high = _subset_sums(by_bit[:16]) + player, _subset_sums(by_bit[16:])
        yield step, np.concatenate([is_right[start:].take(low) for start in high])


def _subset_sums(weights: Ints) -> Ints:
    sums = np.zeros(1, dtype=np.intp)
    for weight in weights:
        sums = np.concatenate([sums, sums + weight])
    return sums


def _levels(right: dict[int, Bits], spare: Bits, short: Bits) -> list[Bits]:
    """The deals at each distance from a surplus, as far as a short one lies."""
    levels, unreached = [spare], ~spare
    while (short & unreached).any() and levels[-1].any():
        following = np.zeros_like(spare)
        for step, deals in right.items():
            following |= _across(levels[-1] & deals, step)
        levels.append(following & unreached)
        unreached &= ~following
    return levels


def _push(deals: Ints, right: dict[int, Bits], surplus: Ints, nearer: Bits | None) -> None:
    """Let short deals take right guesses from neighbors that are `nearer`, or else have a surplus."""
    for step, bits in right.items():
        others = deals ^ step
        gives = surplus[others] > 0 if nearer is None else _holds(nearer, others)
        takers = deals[gives & _holds(bits, others)]
        surplus[takers] += 1
        surplus[takers ^ step] -= 1
        changed = np.concatenate([takers, takers ^ step])
        np.bitwise_xor.at(bits.view(np.uint8), changed >> 3, (1 << (changed & 7)).astype(np.uint8))
        deals = deals[surplus[deals] < 0]


def _across(deals: Bits, step: int) -> Bits:
    """The deals that differ from these in one player's hat."""
    if step >= 64:
        return deals.reshape(-1, 2, step // 64)[:, ::-1].ravel()
    lower, shift = LOWER_PLACES[step], np.uint64(step)
    moved: Bits = np.left_shift(deals & lower, shift) | np.right_shift(deals, shift) & lower
    return moved


def _table(right: Bits, step: int, deals: int) -> Ints:
    """A cell says red if it is right on its red deal."""
    return _unpacked(right, deals).reshape(-1, 2, step)[:, 1].ravel().view(np.int8)


def _packed(marks: Bools) -> Bits:
    packed = np.packbits(marks, bitorder="little")
    return np.pad(packed, (0, -len(packed) % 8)).view(WORD)


def _unpacked(bits: Bits, count: int) -> Bools:
    return np.unpackbits(bits.view(np.uint8), count=count, bitorder="little").view(np.bool_)


def _members(bits: Bits) -> Ints:
    return np.flatnonzero(_unpacked(bits, 64 * len(bits)))


def _holds(bits: Bits, deals: Ints) -> Bools:
    held: Bools = bits.view(np.uint8)[deals >> 3] >> (deals & 7).astype(np.uint8) & 1 == 1
    return held
