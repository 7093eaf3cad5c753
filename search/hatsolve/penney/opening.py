"""The best words for the player who picks first."""

from collections.abc import Container
from dataclasses import dataclass
from fractions import Fraction

import numpy as np
from numpy.typing import NDArray

from hatsolve.model.numbers import exact_repr
from hatsolve.penney import limits
from hatsolve.penney.alphabet import Bias, Coin, read_length
from hatsolve.penney.checks import Check, require_agreement, sample
from hatsolve.penney.replies import FULL_SEARCH, Reply, best_reply, check_replies
from hatsolve.penney.tables import Matchups, Ratios

# Far more than the rounding error of a quotient, so floats never rule out a best word.
MARGIN = 1e-9


@dataclass(frozen=True)
class First:
    value: Fraction  # The first player's chance against a best reply.
    words: tuple[str, ...]
    replies: dict[str, tuple[str, ...]]
    cross_checks: tuple[Check, ...]

    __repr__ = exact_repr


def _upper_bounds(matchups: Matchups) -> NDArray[np.float64]:
    """Each word's least chance against the usual best replies: a letter and then its start, or a run."""
    indices = matchups.indices
    bounds = np.ones(matchups.size)
    for place, letter in enumerate(matchups.coin.letters):
        ahead = place * (matchups.size // matchups.base) + indices // matchups.base
        against_ahead = matchups.each_against(ahead).decimals()
        against_ahead[ahead == indices] = 1
        run = matchups.index(letter * matchups.length)
        row = matchups.row(run)
        against_run = Ratios(row.losses, row.wins).decimals()
        against_run[run] = 1
        bounds = np.minimum(bounds, np.minimum(against_ahead, against_run))
    return bounds


def _check_the_rest(matchups: Matchups, best: Container[int], value: Fraction) -> Check:
    rest = [index for index in range(matchups.size) if index not in best]
    chosen = sample(rest, matchups.rows_to_check)
    for index in chosen:
        worse = matchups.row(index).worst(skip=index)[0] < value
        require_agreement(True, worse, FULL_SEARCH, [matchups.word(index)])
    return Check(f"{FULL_SEARCH} of the other words", len(chosen), len(rest))


def first(length: int, *, bias: Bias = None) -> First:
    """The words that do best against their best reply.

    Any reply bounds a word's worth from above. The words are searched exactly in the order of their
    bounds, until no bound is left that reaches the best value.
    """
    coin = Coin.read(bias)
    length = read_length(length)
    coin.require_all_matchups(length, limits.FIRST)
    matchups = Matchups(coin, length)
    bounds = _upper_bounds(matchups)
    value = Fraction(0)
    best: dict[int, Reply] = {}
    for index in map(int, np.argsort(-bounds)):
        if bounds[index] < float(value) * (1 - MARGIN):
            break
        answer = best_reply(matchups.word(index), coin)
        if 1 - answer.odds > value:
            value, best = 1 - answer.odds, {}
        if 1 - answer.odds == value:
            best[index] = answer
    answers = [best[index] for index in sorted(best)]
    replies = {answer.words[0]: answer.replies for answer in answers}
    checks = *check_replies(answers, matchups), _check_the_rest(matchups, best, value)
    return First(value, tuple(replies), replies, tuple(check for check in checks if check.total))
