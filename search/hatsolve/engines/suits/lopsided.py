"""Lopsided strategies for the N-suit game, by swaps along alternating cycles."""

from dataclasses import replace
from functools import partial

import numpy as np

from hatsolve import tuning
from hatsolve.check.claim import Claim
from hatsolve.engines.base import Context, Engine, Finds, Search, needs
from hatsolve.engines.suits.alternating import Walk
from hatsolve.engines.suits.latin import fixed_winners, require_winner_array, restriction_kinds, seeded_latin
from hatsolve.model.features import Feature
from hatsolve.model.lines import EMPTY
from hatsolve.model.restrictions import FewLatinLines, Fixed, Lopsided
from hatsolve.model.strategy import Tables
from hatsolve.model.winners import tables_for, winner_array
from hatsolve.runtime.steps import Finding

# With fewer players, or with fixed cells, the aim can be out of reach, and the walk must end for a proof.
FREE_PLAYERS = 4


def _is_free(claim: Claim) -> bool:
    reachable = all(r.most >= 0 for r in claim.restrictions if isinstance(r, FewLatinLines))
    return claim.game.players >= FREE_PLAYERS and Fixed not in restriction_kinds(claim) and reachable


def _require(claim: Claim, *, free: bool) -> None:
    needs(restriction_kinds(claim) - {Fixed}, "a lopsided strategy to look for")
    require_winner_array(claim)
    needs(_is_free(claim) == free, "another size of game")


def _most_latin_lines(claim: Claim) -> int:
    lines = claim.game.cell_count
    bounds = (
        r.most if isinstance(r, FewLatinLines) else lines - isinstance(r, Lopsided)
        for r in claim.restrictions
    )
    return min(bounds)


def _start(claim: Claim, seed: int) -> Walk | None:
    shun_latin = FewLatinLines in restriction_kinds(claim)
    if Fixed not in restriction_kinds(claim):
        return Walk(seeded_latin(claim.game.players, seed), seed, shun_latin=shun_latin)
    from hatsolve.engines.flow.deal_flow import solve_deals

    given, tables = fixed_winners(claim), solve_deals(claim, seed)
    if given is None or not isinstance(tables, Tables):
        return None
    frozen = set(np.flatnonzero(given != EMPTY).tolist())
    return Walk(winner_array(tables), seed, frozen=frozen, shun_latin=shun_latin)


def _search(claim: Claim, context: Context) -> Search:
    """On a ladder, it goes on to ever fewer Latin lines. The level is minus their number."""
    if (walk := _start(claim, context.seed)) is None:
        return None
    most, patience = _most_latin_lines(claim), tuning.CYCLES_PATIENCE
    while most >= 0 and (patience or _is_free(claim)):
        moves = walk.moves
        yield from walk.swap()
        # Small games are mixed first, so that each seed has a strategy of its own.
        if moves < walk.moves < tuning.CYCLES_MIXING_MOVES and len(walk.winner) < tuning.CYCLES_MIXING_MOVES:
            continue
        patience -= 1
        if (lines := walk.latin_lines) <= most:
            if not context.ladder:
                return tables_for(claim.game, walk.winners)
            yield Finding(-lines, tables_for(claim.game, walk.winners))
            most, patience = lines - 1, tuning.CYCLES_PATIENCE
    return None


CYCLES = Engine(
    name="cycles",
    about="lopsided N-suit strategies, by swaps along alternating cycles",
    finds=Finds.WINS,
    allows=Feature.LOPSIDED_RESTRICTION | Feature.FEW_LATIN_LINES | Feature.FIXED_CELLS,
    search=_search,
    require=partial(_require, free=True),
    quick=lambda claim: claim.game.players <= FREE_PLAYERS and restriction_kinds(claim) == {Lopsided},
)
CYCLES_THAT_MAY_FAIL = replace(CYCLES, require=partial(_require, free=False))
