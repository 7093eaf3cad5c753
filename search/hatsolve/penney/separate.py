"""A race in which each player flips a coin of their own, once in every round."""

import math
from collections.abc import Sequence
from itertools import product
from typing import Any

from flint import fmpq, fmpz_mat

from hatsolve.penney import limits
from hatsolve.penney.checks import MARKOV_CHAIN, require_agreement
from hatsolve.penney.overlaps import Endings
from hatsolve.penney.players import Players
from hatsolve.penney.walks import Walk, by_automaton, by_overlaps, stop_at_a_word


def _joint(vectors: Sequence[Sequence[int]]) -> fmpz_mat:
    return fmpz_mat([list(map(math.prod, product(*vectors)))])


def _solve(walks: Sequence[Walk], players: Players) -> Endings:
    """Solve the product of the players' walks."""
    sides = players.coin.denominator
    scale = sides ** len(walks)
    steps = [[list(map(int, row)) for row in walk.matrix().tolist()] for walk in walks]
    system = [[-math.prod(entries) for entries in product(*rows)] for rows in product(*steps)]
    for state, row in enumerate(system):
        row[state] += scale
    # The expected number of rounds that begin in each state, over the scale.
    visits: Any = fmpz_mat(system).solve(_joint([walk.start for walk in walks]).transpose())

    # What a state is worth to a player who goes on after the round, and to one who finishes in it.
    outcomes = []
    for walk in walks:
        going = list(map(int, (fmpz_mat([walk.total]) * walk.matrix()).entries()))
        outcomes.append((going, [sides * total - on for total, on in zip(walk.total, going, strict=True)]))
    chances: dict[frozenset[str], fmpq] = {}
    for finished in product((True, False), repeat=len(walks)):
        worth = _joint([outcome[done] for outcome, done in zip(outcomes, finished, strict=True)])
        if any(finished) and (chance := (worth * visits)[0, 0]):
            chances[frozenset(name for name, done in zip(players.held, finished, strict=True) if done)] = (
                chance
            )
    return Endings(chances, (_joint([walk.total for walk in walks]) * visits)[0, 0] * scale)


def endings_on_separate_coins(players: Players) -> Endings:
    """The sets in the answer hold players' names, and its length counts rounds."""
    letters = [sum(map(len, watch.words)) for watch in players.watches]
    limits.STATES.require(math.prod(count + 1 for count in letters), "this game on separate coins")
    players.coin.require_digits(math.prod(letters) * len(letters), words=2 ** len(letters))
    endings, second = (
        _solve([build(watch, players.coin, stop_at_a_word) for watch in players.watches], players)
        for build in (by_overlaps, by_automaton)
    )
    require_agreement(endings, second, MARKOV_CHAIN, list(players.held))
    return endings
