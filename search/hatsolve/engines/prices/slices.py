"""Prices on slices, from linear programs that rule out as many profiles as they can."""

import math
from collections import Counter
from collections.abc import Hashable, Iterable, Iterator, Sequence
from contextlib import suppress
from fractions import Fraction
from itertools import combinations

from hatsolve.check.claim import Claim, Rejected
from hatsolve.check.lemmas.slices import Aspect, Prices, Profile, Slices, Slicing, first_round, later_round
from hatsolve.engines.base import Context, Engine, Finds, Search, small_graph
from hatsolve.model.errors import LimitError
from hatsolve.model.game import Game
from hatsolve.runtime.steps import Steps, first_of

SLICES_PLAYERS = 8  # Every choice of leaves is listed,
SLICES_LEAVES = 2  # with up to so many.
SLICES_STATES = 700  # The most states,
SLICES_PACKINGS = 30_000  # sets of boxes,
SLICES_ROWS = 12_000  # and rows of a program, which cannot pause.
SLICES_PROFILES = 1000  # With more left, no further round is tried.
SLICES_HEAD_START_SECONDS = 1.0  # Small games are done before a linear program has loaded.
SLICES_PROGRAM_SECONDS = 5.0  # For one program.
SLICES_SECONDS_PER_ROW = 1e-4  # Estimated work,
SLICES_SECONDS_PER_PROFILE = 4e-3  # and that of listing the lines for a later round.
SLICES_DENOMINATOR = 10**5  # The largest that a price is rounded to.

Row = list[tuple[Hashable, float]]  # The sum of its terms is at most zero.


def _line_rows(slicing: Slicing, place: int, aspects: Iterable[Aspect]) -> Iterator[Row]:
    """Each rest of a line has a variable that is at least its price. The whole line and the end have none."""
    for lines in slicing.lines(place, aspects):
        ends = (None, next(reversed(lines)))
        for rest, steps in lines.items():
            for aspect, shorter in steps:
                sides = ((shorter, 1), (rest, -1))
                yield [
                    ((place, aspect), 1),
                    *(((place, end), sign) for end, sign in sides if end not in ends),
                ]


def _best_prices(slicing: Slicing, profiles: Sequence[Profile] | None) -> Steps[Prices | None]:
    """Each profile earns up to 1 for costing more than zero.

    With no profiles yet, each state earns for costing more than a floor that its box has.
    """
    from hatsolve.solvers.glop import maximize

    listed = profiles or [(state,) for state in slicing.boxes]
    aspects = [slicing.aspects(place, listed) for place in range(len(slicing.fixed))]
    priced = [sorted(set(own)) for own in aspects]
    rows: list[Row] = [
        [(index, 1), *(((place, own[index]), -1) for place, own in enumerate(aspects))]
        for index in range(len(listed))
    ]
    if not profiles:
        for row, box in zip(rows, slicing.boxes.values(), strict=True):
            row.append((("floor", box), 1))
        rows += [[(("floor", box), -n) for box, n in Counter(boxes).items()] for boxes in slicing.packings]
    rows += [row for place, own in enumerate(priced) for row in _line_rows(slicing, place, own)]
    yield SLICES_SECONDS_PER_ROW * len(rows)
    if len(rows) > SLICES_ROWS:
        return None
    earners = range(len(listed))
    worths, ranges = dict.fromkeys(earners, 1), dict.fromkeys(earners, (0, 1))
    values = maximize(worths, rows, ranges, SLICES_PROGRAM_SECONDS)
    if values is None or max(values[index] for index in earners) < 0.5:
        return None
    exact = [
        [Fraction(values[place, aspect]).limit_denominator(SLICES_DENOMINATOR) for aspect in own]
        for place, own in enumerate(priced)
    ]
    scale = math.lcm(*(price.denominator for own in exact for price in own))
    return tuple(tuple(int(price * scale) for price in own) for own in exact)


def _refute(slicing: Slicing) -> Steps[Slices | None]:
    rounds: list[Prices] = []
    profiles = None
    yield SLICES_SECONDS_PER_ROW * slicing.packing_count
    with suppress(Rejected, LimitError):  # The prices were rounded badly, or too much is left.
        while prices := (yield from _best_prices(slicing, profiles)):
            rounds.append(prices)
            profiles = later_round(slicing, profiles, prices) if profiles else first_round(slicing, prices)
            if not profiles:
                return Slices(slicing.hub, slicing.leaves, tuple(rounds))
            if len(profiles) > SLICES_PROFILES:
                break
            yield SLICES_SECONDS_PER_PROFILE * len(profiles)
    return None


def _slicings(game: Game) -> Iterator[Slicing]:
    """The hub is treated as seeing everyone, which gives too much away unless they nearly do."""
    most = max(game.players - 2, *map(len, game.sees))
    for hub in (player for player in range(game.players) if len(game.sees[player]) == most):
        others = [player for player in range(game.players) if player != hub]
        for leaves in (some for size in range(SLICES_LEAVES + 1) for some in combinations(others, size)):
            try:
                slicing = Slicing(game, hub, leaves)
            except (Rejected, LimitError):
                continue
            if slicing.state_count <= SLICES_STATES and slicing.packing_count <= SLICES_PACKINGS:
                yield slicing


def _search(claim: Claim, context: Context) -> Search:
    yield SLICES_HEAD_START_SECONDS
    return (yield from first_of((_refute(slicing), 1) for slicing in _slicings(claim.game)))


SLICES = Engine(
    name="slices",
    about="a loss, by prices on the slices in which only a hub and some leaves vary",
    finds=Finds.LOSSES,
    allows=Slices.allows,
    search=_search,
    require=small_graph(SLICES_PLAYERS),
)
