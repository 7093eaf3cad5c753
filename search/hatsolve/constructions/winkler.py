"""Winkler's game with two colors: what its rules share, and the pairing and majority strategies."""

from abc import abstractmethod
from functools import cached_property, lru_cache

import numpy as np

from hatsolve.constructions.base import Construction, Names
from hatsolve.model import families
from hatsolve.model.deals import Ints
from hatsolve.model.game import Game

BLUE, RED = 0, 1


class WinklerRule(Construction):
    """A rule with a theorem on its right guesses. docs/winkler.md proves each."""

    def __init__(self, players: int) -> None:
        super().__init__(players, 2)

    @abstractmethod
    def promised_right(self) -> Ints:
        """For 0..n red hats, the right guesses that the theorem promises on every such deal."""

    @cached_property
    def loss(self) -> int:
        """The loss that the theorem guarantees."""
        return int((majority_counts(self.players) - self.promised_right()).max())

    @cached_property
    def game(self) -> Game:
        return families.winkler(self.players, loss=self.loss)

    def critical_deal(self, random: "np.random.Generator") -> Ints:
        """A random deal near the counts at which players change their behavior."""
        return hats_with(self.players // 2 + int(random.integers(-2, 4)), self.players, random)


@lru_cache(maxsize=1)
def majority_counts(players: int) -> Ints:
    """For 0..n red hats, how many wear the commoner color."""
    reds = np.arange(players + 1)
    counts = np.maximum(reds, players - reds)
    counts.flags.writeable = False
    return counts


def hats_with(reds: int, players: int, random: "np.random.Generator") -> Ints:
    """So many red hats, or as near as can be: mostly shuffled, and sometimes in two runs."""
    hats = (np.arange(players) < reds).astype(np.int8)
    return random.permutation(hats) if random.integers(3) else np.roll(hats, random.integers(players + 1))


def red_counts(views: Ints) -> Ints:
    counts: Ints = views.sum(axis=0, dtype=np.int32)
    return counts


def paired_guesses(player: int, views: Ints) -> Ints:
    """The first of a pair calls the other's color, the second the opposite, and an odd last player red."""
    if player % 2:
        opposite: Ints = 1 - views[player - 1]
        return opposite
    return views[player] if player < len(views) else np.full(views.shape[1], RED, dtype=np.int8)


def paired_guesses_on(deal: Ints) -> Ints:
    even = len(deal) // 2 * 2
    said = np.full(len(deal), RED, dtype=np.int8)
    said[:even:2], said[1:even:2] = deal[1:even:2], 1 - deal[:even:2]
    return said


def explain_pairing(player: int, view: Ints, names: Names) -> str:
    if player % 2:
        partner = names.player(player - 1)
        return f"calls the opposite of partner {partner}, who wears {names.color(view[player - 1])}"
    if player < len(view):
        partner = names.player(player + 1)
        return f"calls the color of partner {partner}, who wears {names.color(view[player])}"
    return f"has no partner, and always says {names.red}"


class Pairing(WinklerRule):
    name = "pairing"

    def guesses(self, player: int, views: Ints) -> Ints:
        return paired_guesses(player, views)

    def guesses_on(self, deal: Ints) -> Ints:
        return paired_guesses_on(deal)

    def _explain(self, player: int, view: Ints, names: Names) -> str:
        return explain_pairing(player, view, names)

    def promised_right(self) -> Ints:
        right = np.full(self.players + 1, self.players // 2)
        right[-1] += self.players % 2
        return right


class MajorityVote(WinklerRule):
    name = "majority"

    def guesses(self, player: int, views: Ints) -> Ints:
        return major_color(red_counts(views), self.players)

    def guesses_on(self, deal: Ints) -> Ints:
        return major_color(red_counts(deal) - deal, self.players)

    def _explain(self, player: int, view: Ints, names: Names) -> str:
        reds = int(view.sum())
        choice = f"a tie says {names.red}" if 2 * reds == len(view) else "calls the commoner color"
        return f"counts {reds} {names.red} and {len(view) - reds} {names.blue}: {choice}"

    def promised_right(self) -> Ints:
        right = majority_counts(self.players).copy()
        right[self.players // 2] = 0
        return right


def major_color(reds_seen: Ints, players: int) -> Ints:
    """The commoner color in a view, and red for a tie."""
    return (2 * reds_seen >= players - 1).astype(np.int8)


def pairing(players: int) -> WinklerRule:
    """Exactly one of each pair (0,1), (2,3), ... is right."""
    return Pairing(players)


def majority(players: int) -> WinklerRule:
    """Everyone calls the color that they see more of, and red on a tie."""
    return MajorityVote(players)
