"""The quota strategy for Winkler's game, which loses about √n."""

from bisect import bisect_left
from typing import Any

import numpy as np

from hatsolve.constructions.base import Names
from hatsolve.constructions.winkler import WinklerRule, hats_with, major_color, red_counts
from hatsolve.model.deals import Bools, Ints, color_type
from hatsolve.model.errors import InputError
from hatsolve.model.numbers import whole_number


def _middle_quotas(players: int, loss: int) -> list[int]:
    """u[m] from m = n//2 + 1 upward: two at least, and as far as it can differ from max(0, m - loss)."""
    top = (players + loss) // 2 + 2
    quotas = [0 if top > players else max(0, top - loss)]
    for m in range(min(top - 1, players), players // 2, -1):
        quotas.append(max(0, m - loss - max(0, players - m - quotas[-1])))
    return quotas[::-1]


def _right_in_middle(players: int, first: int, second: int) -> int:
    """The promise for n//2 red hats, where players disagree on the major color, from the first two quotas."""
    half = players // 2
    if players % 2:
        return max(0, half + 1 - first) + max(0, half - second)
    return 2 * max(0, half - first)


def least_loss(players: int) -> int:
    """The least loss whose quotas leave enough for the middle layer. More loss only lowers the quotas."""

    def enough(loss: int) -> bool:
        return _right_in_middle(players, *_middle_quotas(players, loss)[:2]) >= (players + 1) // 2 - loss

    above = 1
    while not enough(above):
        above *= 2
    return bisect_left(range(above), True, key=enough)


class Quota(WinklerRule):
    """Each player supposes that they wear the major color, and says it if their rank is within a quota."""

    name = "quota"

    def __init__(self, players: int, loss: int | None = None) -> None:
        super().__init__(players)
        n = self.players
        self.aim = least_loss(n) if loss is None else whole_number(loss, "the loss")
        if self.aim > n:
            raise InputError(f"the loss of {n} players is at most {n}, not {self.aim}")
        self.quotas = np.append(np.maximum(np.arange(n + 1) - self.aim, 0), 0)
        middle = _middle_quotas(n, self.aim)
        self.quotas[n // 2 + 1 :][: len(middle)] = middle

    def parameters(self) -> dict[str, Any]:
        return {"players": self.players, "loss": self.aim}

    def _major(self, reds_seen: Ints) -> tuple[Ints, Ints]:
        """The major color, and how many wear it if the player does."""
        return major_color(reds_seen, self.players), np.maximum(reds_seen + 1, self.players - reds_seen)

    def _ranks(self, player: int, views: Ints, major: Ints) -> Ints:
        is_major = np.insert(views == major, player, True, axis=0)
        steps = 1 - 2 * is_major.astype(color_type(self.players + 1))
        heights = _heights(steps)
        higher = is_major[:player] & (heights[:player] > heights[player])
        as_high = is_major[player + 1 :] & (heights[player + 1 :] >= heights[player])
        ranks: Ints = higher.sum(axis=0, dtype=steps.dtype) + as_high.sum(axis=0, dtype=steps.dtype)
        return ranks

    def guesses(self, player: int, views: Ints) -> Ints:
        major, count = self._major(red_counts(views))
        return np.where(self._ranks(player, views, major) < self.quotas[count], major, 1 - major)

    def guesses_on(self, deal: Ints) -> Ints:
        major, count = self._major(red_counts(deal) - deal)
        ranks = np.empty(self.players, dtype=np.int64)
        for color in range(major.min(), major.max() + 1):
            ranks[major == color] = supposed_ranks(deal == color)[major == color]
        return np.where(ranks < self.quotas[count], major, 1 - major)

    def _explain(self, player: int, view: Ints, names: Names) -> str:
        major, count = self._major(red_counts(view[:, None]))
        rank, quota = self._ranks(player, view[:, None], major)[0], self.quotas[count[0]]
        word = names.color(major[0])
        verdict = "is below" if rank < quota else "is not below"
        return f"would be one of {count[0]} in {word}, with rank {rank}, which {verdict} the quota {quota}"

    def promised_right(self) -> Ints:
        n, quotas = self.players, self.quotas
        m = np.arange(n // 2 + 1, n + 1)
        right = np.empty(n + 1, dtype=np.int64)
        right[m] = right[n - m] = np.minimum(quotas[m], m) + np.maximum(n - m - quotas[m + 1], 0)
        right[n // 2] = _right_in_middle(n, int(quotas[n // 2 + 1]), int(quotas[n // 2 + 2]))
        return right

    def critical_deal(self, random: "np.random.Generator") -> Ints:
        reach = self.aim // 2 + 2 if random.integers(2) else 1
        return hats_with(self.players // 2 + int(random.integers(-reach, reach + 1)), self.players, random)


def _heights(steps: Ints) -> Ints:
    """The height before each step, for the walks in the columns of `steps`."""
    if steps.shape[1] < len(steps):
        before: Ints = np.cumsum(steps, axis=0, dtype=steps.dtype) - steps
        return before
    # For many short walks, whole rows at a time are far faster than numpy's cumsum.
    before = np.zeros_like(steps)
    for place in range(1, len(steps)):
        np.add(before[place - 1], steps[place - 1], out=before[place])
    return before


def supposed_ranks(is_major: Bools) -> Ints:
    """Each player's rank if they wore the major color, from one sorted list of the true major wearers."""
    n = len(is_major)
    places = np.arange(n)
    heights = _heights(1 - 2 * is_major.astype(np.int64)[:, None])[:, 0]
    keys = np.sort((heights * n + places)[is_major])

    def after(height: Ints, place: Ints | int) -> Ints:
        return len(keys) - np.searchsorted(keys, height * n + place, side="right")

    lowest = heights.min()
    above = after(np.arange(lowest, heights.max() + 2), n - 1)  # By height, the major wearers who are higher.
    # To change an upward step to a downward one lowers all later players by two.
    changed = above[heights - lowest] - after(heights + 1, places) + above[heights + 1 - lowest]
    return np.where(is_major, after(heights, places), changed)


def quota(players: int) -> WinklerRule:
    """The quota strategy, with the least loss that its theorem allows."""
    return Quota(players)
