"""Latin and irreducible strategies for the N-suit game, built from Latin squares."""

import itertools
import math
import random

import numpy as np

from hatsolve import tuning
from hatsolve.algebra.sampling import SMALLEST_IRREDUCIBLE_ORDER, random_composition, random_irreducible
from hatsolve.base import limits
from hatsolve.check.claim import Claim
from hatsolve.engines.base import Context, Engine, Finds, Search, at_once, needs
from hatsolve.model.deals import Ints
from hatsolve.model.features import Feature
from hatsolve.model.lines import EMPTY, first_repeat
from hatsolve.model.restrictions import Fixed, Irreducible, Latin
from hatsolve.model.strategy import Tables
from hatsolve.model.winners import tables_for


def restriction_kinds(claim: Claim) -> set[type]:
    return set(map(type, claim.restrictions))


def require_winner_array(claim: Claim) -> None:
    needs(claim.game.is_suit_game and claim.is_guarantee, "the N-suit game")
    limits.DEALS.require(claim.game.deal_space, "a winner array for this game")


def seeded_latin(players: int, seed: int, *, irreducible: bool = False) -> Ints:
    """The first line is the seed's own permutation, so that nearby seeds never give the same array."""
    build = random_irreducible if irreducible else random_composition
    cube = build(players, players, random.Random(seed))
    lines = itertools.permutations(range(players))
    line = list(next(itertools.islice(lines, seed % math.factorial(players), None)))
    return cube.take(np.argsort(cube.ravel()[:players])[line], axis=-1)


def _require_construction(claim: Claim) -> None:
    kinds = restriction_kinds(claim)
    needs(kinds, "the restriction `latin` or `irreducible`")
    require_winner_array(claim)
    large = claim.game.players >= SMALLEST_IRREDUCIBLE_ORDER
    needs(large or kinds == {Latin}, f"{SMALLEST_IRREDUCIBLE_ORDER} players for an irreducible strategy")


def _construct(claim: Claim, context: Context) -> Tables:
    irreducible = Irreducible in restriction_kinds(claim)
    return tables_for(claim.game, seeded_latin(claim.game.players, context.seed, irreducible=irreducible))


def fixed_winners(claim: Claim) -> Ints | None:
    """The partial winner array that the fixed cells give, or None if they waste a guess."""
    game = claim.game
    winners = np.full(game.colors, EMPTY, dtype=np.int8)
    for restriction in claim.restrictions:
        for (player, view), guess in restriction.cells if isinstance(restriction, Fixed) else ():
            if not guess:
                return None
            hats = dict(zip((*game.sees[player], player), (*view, *guess), strict=True))
            deal = tuple(hats[wearer] for wearer in range(game.players))
            if winners[deal] != EMPTY:
                return None
            winners[deal] = player
    return winners


def _require_fit(claim: Claim) -> None:
    needs(restriction_kinds(claim) == {Latin, Fixed}, "the restriction `latin`")
    require_winner_array(claim)


def _fit(claim: Claim, context: Context) -> Search:
    from hatsolve.engines.suits.completion import fit_composition

    partial = fixed_winners(claim)
    if partial is None or first_repeat(partial):
        return None
    cube = yield from fit_composition(partial, context.seed)
    return None if cube is None else tables_for(claim.game, cube)


LATIN = Engine(
    name="latin",
    about="Latin and irreducible N-suit strategies, composed of Latin squares",
    finds=Finds.WINS,
    allows=Feature.LATIN_RESTRICTION | Feature.IRREDUCIBLE_RESTRICTION,
    search=at_once(_construct),
    require=_require_construction,
    quick=lambda claim: claim.game.players <= tuning.LATIN_QUICK_PLAYERS,
)

LATIN_FIT = Engine(
    name="latin",
    about="a Latin N-suit strategy that keeps fixed cells",
    finds=Finds.WINS,
    allows=Feature.LATIN_RESTRICTION | Feature.FIXED_CELLS,
    search=_fit,
    require=_require_fit,
)
