"""A loss because some deals demand more than their cells can supply."""

import numpy as np

from hatsolve.base import limits
from hatsolve.check.certificate import Kind, Refutation
from hatsolve.check.claim import Claim, require
from hatsolve.model.deals import deal_blocks, first_choices, right_choices
from hatsolve.model.features import GUARANTEES, TABLE_RESTRICTIONS
from hatsolve.model.restrictions import fixed_choices


class Hall(Kind, Refutation, frozen=True, tag="hall"):
    """These deals (by number; None is all that occur) demand more than their cells can supply."""

    allows = GUARANTEES | TABLE_RESTRICTIONS

    deals: list[int] | None = None

    def totals(self, claim: Claim) -> tuple[int, int]:
        """The right guesses that the set's deals demand, and the most that any strategy supplies to them."""
        game = claim.game
        limits.CELLS.require(game.cell_count * max(game.colors), "counting over this game's cells")
        limits.DEALS.require(game.deal_space, "counting over this game's deals")
        if self.deals is not None:
            require(all(0 <= deal < game.deal_space for deal in self.deals), "the Hall set names no deal")
            require(len(set(self.deals)) == len(self.deals), "the Hall set repeats a deal")
        members = None if self.deals is None else np.array(self.deals, dtype=np.int64)
        first = first_choices(game)
        right_in = np.zeros(first[-1], dtype=np.int64)
        demand = found = 0
        for block in deal_blocks(game):
            chosen = block if members is None else block.select(np.isin(block.numbers, members))
            np.add.at(right_in, right_choices(chosen).ravel(), 1)
            demand += int(chosen.demand.sum(dtype=np.int64))
            found += len(chosen)
        require(members is None or found == len(members), "the Hall set holds a deal that does not occur")
        fixed, made = fixed_choices(game, claim.restrictions)
        right_in[fixed & ~made] = 0
        supply = 0
        for counts, colors, guesses in zip(
            np.split(right_in, first[1:-1]), game.colors, game.guesses, strict=True
        ):
            supply += int(np.sort(counts.reshape(-1, colors), axis=1)[:, -min(guesses, colors) :].sum())
        return demand, supply

    def check(self, claim: Claim) -> None:
        demand, supply = self.totals(claim)
        require(
            demand > supply, f"the Hall set demands {demand:,} right guesses, and {supply:,} can be supplied"
        )
