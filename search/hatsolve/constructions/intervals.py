"""The interval strategy for two colors, which loses at most f(n) + 1. docs/winkler.md has the proof."""

from collections.abc import Sequence
from functools import lru_cache
from typing import Any

import numpy as np

from hatsolve.constructions.base import Names, checked_size
from hatsolve.constructions.bounds import counting_bound
from hatsolve.constructions.winkler import WinklerRule, majority_counts, red_counts
from hatsolve.model.arguments import in_order
from hatsolve.model.deals import Bools, Ints
from hatsolve.model.errors import InputError
from hatsolve.model.numbers import whole_number

# Past this many players, shares that follow from the loss are left out of a file.
MOST_SHARES_STORED = 10_000


def sweep(demands: Ints) -> Ints | None:
    """The least shares that promise `demands[r]` right guesses with r red hats. A failure proves nothing."""
    players = len(demands) - 1
    # With fewer red hats than `first_hard` all may say blue. From `steady` up, demands rise one by one.
    first_hard = int(np.append(demands > players - np.arange(players + 1), True).argmax())
    steady = players - int(np.append(np.diff(demands)[::-1] != 1, True).argmax())
    runs, wrongs, reds, blue_right = [], [], players, 0
    while reds:
        share = max(0, demands.item(reds) - blue_right)
        if share > reds:
            return None
        if not share and reds <= first_hard:
            break
        wrong, last = reds - share, reds
        if share and (players - reds + 1) * wrong // reds == blue_right:
            # Skip to the layer after which more blue wearers are right. Until then, as many red are wrong.
            last = min(reds, max(steady, wrong, (players + 1) * wrong // (blue_right + 1 + wrong), 1))
        runs.append(reds - last + 1)
        wrongs.append(wrong)
        reds, blue_right = last - 1, (players - last + 1) * wrong // last
    shares = np.zeros(players, dtype=np.int64)
    shares[reds:] = np.arange(reds + 1, players + 1) - np.repeat(wrongs, runs or 0)[::-1]
    shares.flags.writeable = False
    return shares if reds or blue_right >= demands[0] else None


@lru_cache(maxsize=2)
def _sweep_for_loss(players: int, loss: int) -> Ints | None:
    return sweep(majority_counts(players) - loss)


def least_loss(players: int) -> int:
    """The least loss that the sweep reaches: f(n) or f(n) + 1."""
    loss = counting_bound(players)
    while _sweep_for_loss(players, loss) is None:
        loss += 1
    return loss


class Interval(WinklerRule):
    """Of any r + 1 consecutive labels, `shares[r]` say red on seeing r red hats, as evenly spread as can be.

    `loss` is what the rule claims. Whether its shares keep that is for the verifier to say.
    """

    name = "interval"

    def __init__(self, players: int, loss: int | None = None, shares: Sequence[int] | None = None) -> None:
        super().__init__(players)
        n = self.players
        if loss is not None:
            self.loss = whole_number(loss, "the loss")
            if self.loss > n:
                raise InputError(f"the loss of {n} players is at most {n}, not {self.loss}")
        self._follows_from_loss = shares is None
        if shares is not None:
            self.shares = _checked_shares(shares, n)
            return
        self.loss = least_loss(n) if loss is None else self.loss
        if (found := _sweep_for_loss(n, self.loss)) is None:
            raise InputError(f"the sweep finds no shares for a loss of {self.loss} with {n:,} players")
        self.shares = found

    def parameters(self) -> dict[str, Any]:
        stored = self.players <= MOST_SHARES_STORED or not self._follows_from_loss
        shares = {"shares": self.shares.tolist()} if stored else {}
        return {"players": self.players, "loss": self.loss, **shares}

    def _says_red(self, reds_seen: Ints, labels: Ints) -> Bools:
        period, share = reds_seen + 1, self.shares[reds_seen]
        # Reducing the label first keeps the product within 64 bits.
        return (labels + 1) % period * share % period < share

    def _labels(self, player: int, views: Ints) -> Ints:
        # A red hat adds its wearer's number and, if they come earlier, takes one from the blue ones before.
        weights = np.arange(-1, self.players - 2)
        weights[player:] += 2
        labels: Ints = player + np.einsum("s,sc->c", weights, views)
        return labels

    def guesses(self, player: int, views: Ints) -> Ints:
        return self._says_red(red_counts(views), self._labels(player, views)).astype(np.int8)

    def guesses_on(self, deal: Ints) -> Ints:
        red, blue = np.flatnonzero(deal), np.flatnonzero(deal == 0)
        said, total = np.empty(self.players, dtype=np.int8), red.sum()
        if len(red):
            said[red] = self._says_red(np.array(len(red) - 1), total - np.arange(len(red)))
        if len(blue):
            said[blue] = self._says_red(np.array(len(red)), total + np.arange(len(blue)))
        return said

    def _explain(self, player: int, view: Ints, names: Names) -> str:
        reds, label = int(view.sum()), int(self._labels(player, view[:, None])[0])
        share = int(self.shares[reds])
        left = (label + 1) * share % (reds + 1)
        verdict = (
            f"is below the share, so {names.red}"
            if left < share
            else f"is not below the share, so {names.blue}"
        )
        return (
            f"sees {reds} {names.red}, for a share of {share}, and has the label {label}: "
            f"({label} + 1) x {share} mod {reds + 1} = {left} {verdict}"
        )

    def promised_right(self) -> Ints:
        periods = np.arange(1, self.players + 1)
        blue_right = periods[::-1] * (periods - self.shares) // periods
        right: Ints = np.append(0, self.shares) + np.append(blue_right, 0)
        return right

    def worst_deal(self, reds: int) -> Ints:
        """A deal with so many red hats on which no more are right than promised."""
        deal = (np.arange(self.players) <= reds).astype(np.int8)
        if reds < self.players:
            # Turning one of these hats blue gives each remainder of the first blue label.
            period, share = reds + 1, self.shares[reds]
            first = (reds * period // 2 - np.arange(period)) % period
            saying_red = (first + self.players - reds) * share // period - first * share // period
            deal[saying_red.argmax()] = 0
        return deal

    def critical_deal(self, random: "np.random.Generator") -> Ints:
        """The sweep leaves nothing to spare from the middle layer up."""
        chance = random.uniform(0.5, 1) if random.integers(2) else 0.5
        return (random.random(self.players, dtype=np.float32) < chance).astype(np.int8)


def _checked_shares(shares: Sequence[int], players: int) -> Ints:
    if len(shares) != players:
        raise InputError(f"the interval rule needs {players:,} shares, not {len(shares):,}")
    for reds, share in enumerate(shares):
        if not 0 <= share <= reds + 1:
            raise InputError(f"the share for {reds} red hats in view must be 0..{reds + 1}, not {share}")
    return np.array(shares, dtype=np.int64)


def interval(players: int, *, demands: Sequence[int] | None = None) -> WinklerRule:
    """The interval strategy with the least loss that its sweep reaches, which is f(n) or f(n) + 1.

    With `demands`, one for each of 0..n red hats, it gets at least so many right instead.
    """
    if demands is None:
        return Interval(players)
    players = checked_size(players)
    needed = [min(whole_number(d, "a demand"), players + 1) for d in in_order(demands, "the demands")]
    if len(needed) != players + 1:
        raise InputError(f"give one demand for each of 0..{players} red hats, not {len(needed):,} demands")
    if (shares := sweep(np.array(needed))) is None:
        raise InputError("the sweep finds no shares for these demands; another strategy may still meet them")
    return Interval(players, shares=shares.tolist())
