"""A random walk on the winning strategies of the N-suit game, which match deals with cells."""

import random
from array import array
from collections.abc import Collection

import numpy as np

from hatsolve import tuning
from hatsolve.model.deals import Ints
from hatsolve.model.lines import line_cells
from hatsolve.runtime.steps import Steps


class Walk:
    """Swaps along alternating cycles, and leaves the winners of the `frozen` deals alone."""

    def __init__(
        self, winners: Ints, seed: int, *, frozen: Collection[int] = (), shun_latin: bool = False
    ) -> None:
        self.players = players = winners.ndim
        self.rng, self.frozen, self.shun_latin = random.Random(seed), frozen, shun_latin
        self.moves = 0
        flat = winners.ravel()
        self.winner = bytearray(flat.astype(np.uint8))
        # A line along player p's axis is one of p's cells, and its holder is the deal in which p is right.
        self.holder, self.sums = array("i"), array("i")
        for player, lines in enumerate(line_cells(players, players)):
            self.holder.frombytes(lines[flat[lines] == player].astype(np.intc).tobytes())
            # N powers of 2 add up to 2^N - 1 only if they all differ.
            self.sums.frombytes((1 << flat[lines].astype(np.intc)).sum(axis=1, dtype=np.intc).tobytes())
        steps = [players**power for power in reversed(range(players))]
        self.axes = [(player * steps[0], step * players, step) for player, step in enumerate(steps)]

    @property
    def winners(self) -> Ints:
        return np.array(self.winner, dtype=np.int8).reshape((self.players,) * self.players)

    @property
    def latin_lines(self) -> int:
        return int(np.count_nonzero(np.frombuffer(self.sums, dtype=np.intc) == 2**self.players - 1))

    def swap(self) -> Steps[None]:
        """Free one cell. A deal with no cell takes another's, until one takes the free cell."""
        winner, holder, sums, axes, frozen = self.winner, self.holder, self.sums, self.axes, self.frozen
        chance, players, latin = self.rng.random, self.players, 2**self.players - 1
        deal = self.rng.randrange(len(winner))
        if deal in frozen:
            return
        start, block, step = axes[winner[deal]]
        holder[start + deal // block * step + deal % step] = -1
        begun, patience, shun_latin = self.moves, tuning.CYCLES_MOVES_PER_DEAL * len(winner), self.shun_latin
        while deal >= 0:
            self.moves += 1
            if not self.moves % tuning.CYCLES_MOVES_PER_PAUSE:
                yield tuning.CYCLES_MOVES_PER_PAUSE * tuning.CYCLES_SECONDS_PER_MOVE
            lines = [start + deal // block * step + deal % step for start, block, step in axes]
            player = int(chance() * players)
            change = (1 << player) - (1 << winner[deal])
            if holder[lines[player]] in frozen:
                continue
            unwanted = shun_latin and change and latin - change in [sums[line] for line in lines]
            if unwanted and chance() > ((self.moves - begun) / patience) ** 3:
                continue
            for line in lines:
                sums[line] += change
            winner[deal] = player
            holder[lines[player]], deal = deal, holder[lines[player]]
