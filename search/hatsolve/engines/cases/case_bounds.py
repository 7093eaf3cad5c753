"""Two ways to close a case under a probability goal: an exact LP dual, and a cover by cliques."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from hatsolve import tuning
from hatsolve.base.errors import InternalError
from hatsolve.check import relaxation
from hatsolve.check.certificates.cases import Cover, Cut, Dual, bits, members, rivals
from hatsolve.model.deals import DealBlock
from hatsolve.model.goals import EBERT, EVERYONE


@dataclass(frozen=True)
class Open:
    """A case that is not closed: the deals to try winning, if there are enough, and where to branch."""

    promising: int | None
    urgency: dict[int, float]


class CliqueBound:
    """For the goal `everyone` with one guess each, where the won deals are a set with no rivals."""

    rare_fate = True

    def __init__(self, block: DealBlock) -> None:
        self.rivals = rivals(block)
        self.cuts: list[Cut] = []
        self.work = 0.0

    def examine(self, won: int, lost: int, wins: int) -> Cover | Open:
        free = (1 << len(self.rivals)) - 1 & ~(won | lost)
        for deal in members(won):
            free &= ~self.rivals[deal]
        if (wanted := wins - won.bit_count()) <= 0:
            return Open(won, {})
        self.work += 1e-5 + free.bit_count() * (3e-7 + len(self.rivals) * 2e-10)
        cliques, left = self.cover(free, wanted - 1)
        if not left:
            return Cover(cliques)
        return Open(None, {deal: (self.rivals[deal] & free).bit_count() + 1 for deal in members(left)})

    def cover(self, left: int, most: int) -> tuple[list[list[int]], int]:
        """Take greedy cliques out of a set of deals, and return them with the deals that remain."""
        cliques: list[list[int]] = []
        while left and len(cliques) < most:
            clique, joinable = [], left
            while joinable:
                clique.append(deal := joinable.bit_length() - 1)
                joinable &= self.rivals[deal]
                left ^= 1 << deal
            cliques.append(clique)
        return cliques, left


class LinearBound:
    """GLOP in floating point, whose dual values are rounded and then checked exactly."""

    def __init__(self, block: DealBlock) -> None:
        from hatsolve.solvers.glop import LinearProgram

        self.deals = len(block)
        self.rare_fate = block.game.goal == EVERYONE
        self.rows = list(relaxation.base_rows(block))
        self.cuts = list(_covering_cuts(block))
        # The cuts say all that the other rows say about the deals, in far fewer terms.
        self.first_row = len(self.rows) if self.cuts else self.deals
        for cut in self.cuts:
            self.rows.append(relaxation.rounded(relaxation.combined(self.rows, cut.weights), cut.divisor))
        used = {variable for row in self.rows[self.first_row :] for variable in row.terms}
        self.program = LinearProgram(sorted(used), most=1, resumes=True)
        for row in self.rows[self.first_row :]:
            self.program.at_most(row.terms, row.most)
        for deal in range(self.deals):
            self.program.set_worth(deal, 1)
        self.won = self.lost = 0
        self.work = 0.0

    def optimum(self, won: int, lost: int) -> float:
        for deal in members(won ^ self.won | lost ^ self.lost):
            self.program.set_most(deal, 0 if lost >> deal & 1 else 1)
            self.program.set_worth(deal, 1 + tuning.LP_WORTH_OF_WON * (won >> deal & 1))
        self.won, self.lost = won, lost
        if (maximum := self.program.maximum()) is None:
            raise InternalError("GLOP found no optimum of a feasible, bounded program")
        self.work += 2e-4 + (len(self.rows) - self.first_row) * (2e-6 + 1e-7 * self.program.iterations)
        return maximum - tuning.LP_WORTH_OF_WON * won.bit_count()

    def dual(self, wins: int) -> Dual | None:
        """The last solution's dual, in the smallest whole numbers tried that rule out so many wins."""
        values = np.array(self.program.duals())
        for scale in tuning.LP_SCALES:
            whole = np.rint(values * scale).astype(np.int64)
            weights = [(self.first_row + row, int(whole[row])) for row in np.flatnonzero(whole > 0).tolist()]
            row = relaxation.combined(self.rows, weights)
            if relaxation.dual_bound(row, scale, self.deals, self.won, self.lost) < scale * wins:
                return Dual(weights, scale)
        return None

    def examine(self, won: int, lost: int, wins: int) -> Dual | Open:
        if self.optimum(won, lost) < wins - 1e-6 and (dual := self.dual(wins)):
            return dual
        shares = [self.program.value(deal) for deal in range(self.deals)]
        sure = bits(deal for deal, share in enumerate(shares) if share > 0.999)
        free = members((1 << self.deals) - 1 & ~(won | lost))
        urgency = {deal: shares[deal] if self.rare_fate else 1 - shares[deal] for deal in free}
        return Open(sure if sure.bit_count() >= wins else None, urgency)


def _covering_cuts(block: DealBlock) -> Iterator[Cut]:
    """Ebert's own game, in terms of the deals alone: within one hat of each deal, some deal is lost."""
    game, deals, players = block.game, len(block), block.game.players
    plain = game.complete_sight and game.deals == "all" and set(game.colors) == {2} and max(game.guesses) == 1
    if not plain or game.goal != EBERT:
        return
    first_cell_row = deals * (players + 1)
    first_right_row = first_cell_row + game.cell_count
    flips = [1 << players - 1 - player for player in range(players)]
    for deal, cells in enumerate(block.cells.T.tolist()):
        not_wrong = (deals * (player + 1) + (deal ^ flip) for player, flip in enumerate(flips))
        rows = (first_right_row + deal, *not_wrong, *(first_cell_row + cell for cell in cells))
        yield Cut([(row, 1) for row in rows], 1)
    if players % 2 == 0:
        # A ball has an odd size, and meets each other ball in no deal or in two.
        first_cut = first_right_row + deals
        for deal in range(deals):
            yield Cut([(deal, 1), *((first_cut + (deal ^ flip), 1) for flip in (0, *flips))], 2)
