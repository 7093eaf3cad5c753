"""Doerr's strategies for Winkler's game: blocks of pairs that follow a clear majority in the block."""

import itertools
from collections.abc import Iterable
from typing import Any

import numpy as np

from hatsolve.constructions.base import Names
from hatsolve.constructions.winkler import (
    BLUE,
    RED,
    WinklerRule,
    explain_pairing,
    hats_with,
    majority_counts,
    paired_guesses,
    paired_guesses_on,
    red_counts,
)
from hatsolve.model.arguments import in_any_order
from hatsolve.model.deals import Ints
from hatsolve.model.errors import InputError
from hatsolve.model.numbers import whole_number
from hatsolve.model.strategy import checked_player


def _by_thresholds(reds_seen: Ints, a: Ints | int, b: Ints | int, paired: Ints) -> Ints:
    return np.where(reds_seen >= b, np.int8(RED), np.where(reds_seen <= a, np.int8(BLUE), paired))


def _explain_thresholds(player: int, view: Ints, names: Names, reds_seen: int, a: int, b: int) -> str:
    seen = f"{reds_seen} {names.red} in the block"
    if reds_seen >= b:
        return f"{seen} is at least b = {b}, so {names.red}"
    if reds_seen <= a:
        return f"{seen} is at most a = {a}, so {names.blue}"
    return f"{seen} is between a = {a} and b = {b}, so {explain_pairing(player, view, names)}"


class Partial(WinklerRule):
    """S(T, a, b) for the players of the block T, and the pairing strategy for all others."""

    name = "partial"

    def __init__(self, players: int, a: int, b: int, block: Iterable[int] | None = None) -> None:
        super().__init__(players)
        given = range(self.players // 2 * 2) if block is None else in_any_order(block, "the block")
        self.inside = np.zeros(self.players, dtype=bool)
        for player in given:
            if self.inside[checked_player(player, self.players)]:
                raise InputError(f"the block lists player {player} twice")
            self.inside[player] = True
        for player in np.flatnonzero(self.inside).tolist():
            if player ^ 1 == self.players or not self.inside[player ^ 1]:
                raise InputError(f"the block must hold whole pairs, but player {player} has no partner in it")
        self.size = int(self.inside.sum())
        self.a, self.b = whole_number(a, "a", least=-self.players - 1), whole_number(b, "b")
        if not self.a < self.size // 2 <= self.b <= 2 * self.players or self.a + 2 > self.b:
            raise InputError(
                f"the thresholds need a < {self.size // 2} (half the block) <= b <= {2 * self.players} "
                f"and a + 2 <= b, not a = {self.a} and b = {self.b}"
            )

    def parameters(self) -> dict[str, Any]:
        whole = self.size == self.players // 2 * 2
        block = {} if whole else {"block": np.flatnonzero(self.inside).tolist()}
        return {"players": self.players, "a": self.a, "b": self.b, **block}

    def _reds_seen(self, player: int, views: Ints) -> Ints:
        return red_counts(views[np.delete(self.inside, player)])

    def guesses(self, player: int, views: Ints) -> Ints:
        paired = paired_guesses(player, views)
        if not self.inside[player]:
            return paired
        return _by_thresholds(self._reds_seen(player, views), self.a, self.b, paired)

    def guesses_on(self, deal: Ints) -> Ints:
        paired = paired_guesses_on(deal)
        reds_seen = red_counts(deal[self.inside]) - deal
        return np.where(self.inside, _by_thresholds(reds_seen, self.a, self.b, paired), paired)

    def _explain(self, player: int, view: Ints, names: Names) -> str:
        if not self.inside[player]:
            return f"is outside the block: {explain_pairing(player, view, names)}"
        return _explain_thresholds(player, view, names, int(self._reds_seen(player, view)), self.a, self.b)

    def promised_in_block(self) -> Ints:
        """The five cases: the right guesses within the block, for each number of red hats in it."""
        reds, most, half = np.arange(self.size + 1), majority_counts(self.size), self.size // 2
        clear = (reds > self.b) | (reds <= self.a)
        fails = (reds == self.b) | (reds == self.a + 1)
        return np.select([clear, fails], [most, most - half], half)

    def promised_right(self) -> Ints:
        outside = self.players - self.size
        # With r red hats in all, the block has between r - outside and r.
        padded = np.pad(self.promised_in_block(), outside, constant_values=self.players)
        return _window_minimum(padded, outside + 1) + outside // 2

    def critical_deal(self, random: "np.random.Generator") -> Ints:
        deal = random.integers(2, size=self.players, dtype=np.int8)
        reds = (self.a + 1, self.b)[random.integers(2)] + int(random.integers(-1, 2))
        deal[self.inside] = hats_with(reds, self.size, random)
        return deal


def _window_minimum(values: Ints, width: int) -> Ints:
    covered = 1
    while covered < width:
        step = min(covered, width - covered)
        values, covered = np.minimum(values[:-step], values[step:]), covered + step
    return values


class Doerr(WinklerRule):
    """k blocks, whose thresholds depend on the hats outside them so that at most one block fails."""

    name = "doerr"

    def __init__(self, players: int, k: int | None = None) -> None:
        super().__init__(players)
        pairs = self.players // 2
        self.k = usual_blocks(self.players) if k is None else whole_number(k, "k", least=1)
        if self.k > max(pairs, 1):
            raise InputError(
                f"k = {self.k} is too large: each block needs a pair, so k is at most {max(pairs, 1)}"
            )
        self.halves = pairs // self.k + (np.arange(self.k) < pairs % self.k)
        self.starts = 2 * np.concatenate([[0], np.cumsum(self.halves)])
        self.even = 2 * pairs

    def parameters(self) -> dict[str, Any]:
        return {"players": self.players, "k": self.k}

    def thresholds(self, block: Ints | int, reds_outside: Ints) -> tuple[Ints, Ints]:
        """a and b for a block that is counted from 0. Its number in the congruence is one more."""
        half = self.halves[block]
        b = half + (block + 1 - reds_outside - half) % self.k
        return b - self.k - 1, b

    def _blocks(self) -> Ints:
        return np.repeat(np.arange(self.k), 2 * self.halves)

    def _counts(self, player: int, views: Ints) -> tuple[int, Ints, Ints]:
        """The player's block, and the red hats that they see inside and outside it."""
        block = int(np.searchsorted(self.starts, player, side="right")) - 1
        inside = red_counts(views[self.starts[block] : self.starts[block + 1] - 1])
        return block, inside, red_counts(views[: self.even - 1]) - inside

    def guesses(self, player: int, views: Ints) -> Ints:
        paired = paired_guesses(player, views)
        if player == self.even:
            return paired
        block, inside, outside = self._counts(player, views)
        return _by_thresholds(inside, *self.thresholds(block, outside), paired)

    def guesses_on(self, deal: Ints) -> Ints:
        said, hats = paired_guesses_on(deal), deal[: self.even]
        blocks = self._blocks()
        in_block = np.bincount(blocks[hats == RED], minlength=self.k)[blocks]
        a, b = self.thresholds(blocks, red_counts(hats) - in_block)
        said[: self.even] = _by_thresholds(in_block - hats, a, b, said[: self.even])
        return said

    def _explain(self, player: int, view: Ints, names: Names) -> str:
        if player == self.even:
            return explain_pairing(player, view, names)
        block, inside, outside = self._counts(player, view)
        a, b = self.thresholds(block, outside)
        decision = _explain_thresholds(player, view, names, int(inside), int(a), int(b))
        return f"is in block {block + 1} of {self.k}, with {outside} {names.red} in the others; {decision}"

    def promised_right(self) -> Ints:
        loss = int(self.halves[0]) + (self.k - 1) ** 2 + self.players % 2
        return np.maximum(majority_counts(self.players) - loss, 0)

    def critical_deal(self, random: "np.random.Generator") -> Ints:
        """Every block is near its thresholds, and the first, a largest one, is right at one."""
        deal = random.integers(2, size=self.players, dtype=np.int8)
        blocks = self._blocks()
        reds = self.halves + random.integers(-self.k, self.k + 1, size=self.k)
        shuffled = np.argsort(blocks + random.random(self.even) / 2)
        deal[shuffled] = np.arange(self.even) < (self.starts[:-1] + reds)[blocks]
        size = int(self.starts[1])
        a, b = self.thresholds(0, red_counts(deal[size : self.even]))
        deal[:size] = hats_with(int(b if random.integers(2) else a + 1), size, random)
        return deal


def usual_blocks(players: int) -> int:
    """The least k for which 4k³ reaches the even part of n."""
    return next(k for k in itertools.count(1) if 4 * k**3 >= players // 2 * 2)


def partial(players: int, *, a: int, b: int, block: Iterable[int] | None = None) -> WinklerRule:
    """Doerr's S(T, a, b): a player of the block T says red on seeing b red hats in it, and blue on at most a.

    Otherwise, and outside the block, players keep to their pairs. By default the block holds every pair.
    """
    return Partial(players, a, b, block)


def doerr(players: int, *, k: int | None = None) -> WinklerRule:
    """Doerr's strategy with k blocks. With the usual k it loses at most 1.2·n^(2/3) + 2."""
    return Doerr(players, k)
