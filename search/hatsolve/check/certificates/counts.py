"""A win by tables of the counts of the colors, checked a tally at a time."""

import itertools
import math
import operator
from collections import Counter
from collections.abc import Iterator

from hatsolve.base.limits import Limit
from hatsolve.check.certificate import Kind, Win
from hatsolve.check.chances import Aim
from hatsolve.check.claim import Claim, require
from hatsolve.check.counted import COUNTED, counts_anonymously, require_countable, tally_count
from hatsolve.check.tallies import TALLIED, Tally, color_weights, has_tallies, tallies, wearers
from hatsolve.model.features import Feature
from hatsolve.model.game import Game

SPREADS = Limit("SPREADS", 2**22, "ways to spread hats over players")

Said = tuple[int | None, ...]  # What a player says in the deals of one tally, for each hat of their own.


class Counts(Kind, Win, frozen=True, tag="counts"):
    """One table for all, or one for each player, with a color or a pass for each tally of a view."""

    allows = COUNTED | TALLIED

    tables: tuple[tuple[int | None, ...], ...]

    def check(self, claim: Claim) -> None:
        game, colors = claim.game, claim.game.colors[0]
        if game.is_guarantee:
            claim.admit("a guarantee by tables of counts", COUNTED)
        anonymous = counts_anonymously(claim) if claim.restrictions else False
        require_countable(game)
        require(has_tallies(game), "counts need independent hats")
        require(
            len(self.tables) in (1, 1 if anonymous else game.players), "there are too many or too few tables"
        )
        views = tally_count(game.players - 1, colors)
        require(all(len(table) == views for table in self.tables), "a table needs a guess for each tally")
        said = {guess for table in self.tables for guess in table}
        require(all(guess is None or 0 <= guess < colors for guess in said), "a guess is no color")
        # With other goals a pass does no better than any guess, so it needs no check.
        must_guess = Feature.RIGHT_GUESSES_THAT_HURT in game.features and not game.goal.may_pass
        require(not (must_guess and None in said), "a table has a pass where nobody may pass")
        wanted = game.deal_space if game.is_guarantee else claim.wins or 0
        require(self.weight_won(game) >= wanted, "the tables of counts do not win enough deals")

    def weight_won(self, game: Game) -> int:
        """The weight of the deals that are won: their number, in a game with no weights."""
        players, colors, weights = game.players, game.colors[0], color_weights(game)
        place = {view: index for index, view in enumerate(tallies(players - 1, colors))}
        aim, won = None if game.is_guarantee else Aim.of(game), 0
        for tally in tallies(players, colors):
            worn, counts, views = zip(*wearers(tally), strict=True)
            # Only the colors that are worn matter, so they are numbered anew. Any other guess is just wrong.
            renumbered: dict[int | None, int | None] = {None: None} | {c: at for at, c in enumerate(worn)}
            groups = Counter(
                tuple(renumbered.get(table[place[view]], -1) for view in views) for table in self.tables
            )
            sizes = {said: count * players // len(self.tables) for said, count in groups.items()}
            for right, wrong, deals in _outcomes(sizes, counts):
                if aim:
                    is_won = right in aim.right and wrong <= aim.most_wrong
                else:
                    is_won = right >= game.goal.demand_by_count(max(tally), players)
                if is_won:
                    won += deals * math.prod(map(pow, weights, tally))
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
