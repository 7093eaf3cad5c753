"""A win by tables of the counts of the colors, checked a tally at a time."""

import itertools
import math
import operator
from collections import Counter
from collections.abc import Iterator

from hatsolve.base.limits import Limit
from hatsolve.check.certificate import Kind, Win
from hatsolve.check.claim import Claim, require
from hatsolve.check.counted import COUNTED, counts_anonymously, require_countable, tally_count
from hatsolve.check.tallies import Tally, changed, tallies
from hatsolve.model.game import Game

SPREADS = Limit("SPREADS", 2**22, "ways to spread hats over players")

Said = tuple[int | None, ...]  # What a player says in the deals of one tally, for each hat of their own.


class Counts(Kind, Win, frozen=True, tag="counts"):
    """One table for all, or one for each player, with a color or a pass for each tally of a view."""

    allows = COUNTED

    tables: tuple[tuple[int | None, ...], ...]

    def check(self, claim: Claim) -> None:
        game, colors = claim.game, claim.game.colors[0]
        anonymous = counts_anonymously(claim) if claim.restrictions else False
        require_countable(game)
        require(
            len(self.tables) in (1, 1 if anonymous else game.players), "there are too many or too few tables"
        )
        views = tally_count(game.players - 1, colors)
        require(all(len(table) == views for table in self.tables), "a table needs a guess for each tally")
        said = {guess for table in self.tables for guess in table if guess is not None}
        require(0 <= min(said, default=0) <= max(said, default=0) < colors, "a guess is no color")
        wanted = game.deal_space if game.is_guarantee else claim.wins or 0
        require(self.deals_won(game) >= wanted, "the tables of counts do not win enough deals")

    def deals_won(self, game: Game) -> int:
        players, colors = game.players, game.colors[0]
        place = {view: index for index, view in enumerate(tallies(players - 1, colors))}
        won = 0
        for tally in tallies(players, colors):
            views = [place.get(changed(tally, color, -1), 0) for color in range(colors)]
            groups = Counter(tuple(table[view] for view in views) for table in self.tables)
            sizes = {said: count * players // len(self.tables) for said, count in groups.items()}
            demand = game.goal.demand_by_count(max(tally), players)
            for right, wrong, deals in _outcomes(sizes, tally):
                won += deals if right >= demand and (game.is_guarantee or not wrong) else 0
        return won


def _outcomes(groups: dict[Said, int], tally: Tally) -> Iterator[tuple[int, int, int]]:
    """Right and wrong guesses, and on how many deals. Each group in turn takes some hats of the tally."""
    states = Counter({(tally, 0, 0): 1})
    for index, (said, size) in enumerate(groups.items(), start=1):
        spreads = () if index == len(groups) else tallies(size, len(tally))
        SPREADS.require(len(states) * len(spreads), "checking these tables of counts")
        before, states = states, Counter()
        for (left, right, wrong), deals in before.items():
            for spread in spreads or [left]:
                if min(rest := tuple(map(operator.sub, left, spread))) >= 0:
                    hits = sum(count for color, count in enumerate(spread) if said[color] == color)
                    spoken = sum(count for color, count in enumerate(spread) if said[color] is not None)
                    ways = math.prod(map(math.comb, itertools.accumulate(spread), spread))
                    states[rest, right + hits, wrong + spoken - hits] += deals * ways
    return ((right, wrong, deals) for (_, right, wrong), deals in states.items())
