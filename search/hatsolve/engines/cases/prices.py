"""Prices for right and wrong guesses in each tally, from the dual of a linear program over shares."""

import itertools
from collections import defaultdict

from hatsolve import tuning
from hatsolve.check.certificates.tally_prices import TallyPrices
from hatsolve.check.chances import Aim
from hatsolve.check.tallies import Tally, tallies, tally_weight, wearers
from hatsolve.model.deals import total_weight
from hatsolve.model.game import Game
from hatsolve.solvers.glop import LinearProgram


def best_prices(game: Game, most_rows: int, seconds: float) -> TallyPrices | None:
    """Tallies that are too rare to matter are left out of the program, and get no price."""
    players, colors, total = game.players, game.colors[0], total_weight(game)
    every = {tally: tally_weight(game, tally) / total for tally in tallies(players, colors)}
    chances = {tally: chance for tally, chance in every.items() if chance > tuning.PRICES_LEAST_CHANCE}
    if 4 * len(chances) > most_rows:
        return None
    wins = sorted(Aim.of(game).corners(game))
    corners = [*wins, (players, 0), (0, players), *[(0, 0)] * game.goal.may_pass]
    fresh, worths = itertools.count(), dict[int, float]()
    shares: dict[Tally, list[int]] = defaultdict(
        lambda: list(itertools.islice(fresh, colors + game.goal.may_pass))
    )
    balances, wholes = [], []
    for tally, chance in chances.items():
        wholes.append(parts := list(itertools.islice(fresh, len(corners))))
        worths |= dict.fromkeys(parts[: len(wins)], chance / tuning.PRICES_LEAST_CHANCE**0.5)
        right, wrong = (
            {part: corner[side] for part, corner in zip(parts, corners, strict=True)} for side in (0, 1)
        )
        for color, count, view in wearers(tally):
            for named, share in enumerate(shares[view][:colors]):
                (right if named == color else wrong)[share] = -count
        balances += [right, wrong]
    program = LinearProgram(range(next(fresh)))
    for terms in balances:
        program.exactly(terms, 0)
    for parts in (*wholes, *shares.values()):
        program.exactly(dict.fromkeys(parts, 1), 1)
    for variable, worth in worths.items():
        program.set_worth(variable, worth)
    if program.maximum(seconds) is None:
        return None
    scale, duals, prices = tuning.LP_SCALES[-1], iter(program.duals()), dict.fromkeys(every, (0, 0))
    for tally, chance in chances.items():
        pair = (next(duals) * tuning.PRICES_LEAST_CHANCE**0.5 / chance for _ in range(2))
        for_right, for_wrong = (
            round(scale * max(-tuning.PRICES_HIGHEST, min(price, tuning.PRICES_HIGHEST))) for price in pair
        )
        prices[tally] = for_right, for_wrong
    return TallyPrices(scale, list(prices.values()))
