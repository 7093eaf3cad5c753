"""A loss for players of two colors who only count. The verifier finds the best such strategy itself.

The deals with r red hats depend only on what is said on seeing r - 1 red hats, and on seeing r. A move counts
the players for each pair of those answers, and a strategy is a chain of moves. docs/rules.md has the proof.
"""

import math
from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from hatsolve.base.limits import Limit
from hatsolve.check.certificate import Kind, Refutation
from hatsolve.check.claim import Claim, require
from hatsolve.check.counted import COUNTED, counts_anonymously, tally_count
from hatsolve.check.tallies import tallies
from hatsolve.model.deals import Bools, Ints

MOVES = Limit("MOVES", 2**23, "moves between counts")
BLUE, RED, PASS = range(3)


def require_chain(claim: Claim) -> None:
    anonymous, game = counts_anonymously(claim), claim.game
    require(game.colors[0] == 2, "a chain of counts needs two colors")
    free = (
        (game.players + 1) ** 2
        if game.is_guarantee
        else tally_count(game.players, 9 if game.goal.may_pass else 4)
    )
    MOVES.require((9 if anonymous else free) * (game.players + 1), "trying all tables of counts")


class Chain:
    """`moves[m, a, b]` players say a on seeing r - 1 red hats, and b on seeing r."""

    def __init__(self, claim: Claim) -> None:
        require_chain(claim)
        self.game, players = claim.game, claim.game.players
        answers = 3 if self.game.goal.may_pass else 2
        self.anonymous = counts_anonymously(claim)
        if self.anonymous:
            moves = players * np.eye(answers**2, dtype=np.int64)
        elif self.game.is_guarantee:
            # Those who say red before and those who say blue after do best to overlap all that they can.
            red, blue = np.indices((players + 1, players + 1)).reshape(2, -1)
            both = np.minimum(red, blue)
            moves = np.stack([blue - both, players - red - blue + both, both, red - both], axis=1)
        else:
            moves = np.array(tallies(players, answers**2))
        self.moves: Ints = np.zeros((len(moves), 3, 3), dtype=np.int64)
        self.moves[:, :answers, :answers] = moves.reshape(-1, answers, answers)
        # A state is how many players give each answer.
        ends = np.stack([self.moves.sum(axis=2), self.moves.sum(axis=1)]) @ [players + 1, 1, 0]
        self.before, self.after = np.unique(ends, return_inverse=True)[1].reshape(2, -1)
        self.wanted = players + 1 if self.game.is_guarantee else claim.wins or 0

    def totals(self) -> Iterator[NDArray[Any]]:
        """For each r and each move there, the most that is won up to r red hats: tallies, or else deals."""
        best = np.zeros(self.after.max() + 1, dtype=np.int64 if self.game.is_guarantee else object)
        for reds in range(self.game.players + 1):
            yield (total := best[self.before] + self._gain(reds))
            best = np.zeros_like(best)
            np.maximum.at(best, self.after, total)

    def _gain(self, reds: int) -> NDArray[Any]:
        if not self.game.is_guarantee:
            answer = np.arange(3)
            harmless, silent = (answer != BLUE, answer != RED), (answer == PASS, answer == PASS)
            return np.asarray(self._deals_where(reds, *harmless) - self._deals_where(reds, *silent))
        # The worst deal gives red to those who are right only in blue, and last to those right only in red.
        players, moves = self.game.players, self.moves
        fewest = moves[:, RED, BLUE] + np.maximum(moves[:, BLUE, BLUE] - reds, 0)
        fewest += np.maximum(moves[:, RED, RED] - (players - reds), 0)
        return np.asarray(fewest >= self.game.goal.demand_by_count(max(reds, players - reds), players))

    def _deals_where(self, reds: int, in_red: Bools, in_blue: Bools) -> NDArray[Any]:
        """The deals on which all in red give one of the first answers, and all in blue one of the second."""
        either, only_red, neither = (
            self.moves[:, a[:, None] & b].sum(axis=1)
            for a, b in ((in_red, in_blue), (in_red, ~in_blue), (~in_red, ~in_blue))
        )
        deals, some = np.zeros(len(self.moves), dtype=object), (neither == 0) & (only_red <= reds)
        deals[some] = list(map(math.comb, either[some].tolist(), (reds - only_red[some]).tolist()))
        return deals


class CountsChain(Kind, Refutation, frozen=True, tag="counts-chain"):
    """No tables of counts do so well: all are tried, for one number of red hats after another."""

    allows = COUNTED

    def check(self, claim: Claim) -> None:
        chain = Chain(claim)
        require(max(total.max() for total in chain.totals()) < chain.wanted, "some tables of counts do win")
