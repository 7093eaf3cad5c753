"""Lopsided strategies for the N-suit game, by swaps along alternating cycles."""

import numpy as np

from hatsolve.check.claim import Claim
from hatsolve.check.ladder import Ladder, Question
from hatsolve.engines.base import Context, Engine, Finding, Findings, Finds, Role, Search, needs
from hatsolve.engines.suits.alternating import Walk
from hatsolve.engines.suits.latin import fixed_winners, require_winner_array, restriction_kinds, seeded_latin
from hatsolve.model.lines import EMPTY
from hatsolve.model.restrictions import FewLatinLines, Fixed, Lopsided
from hatsolve.model.strategy import Tables
from hatsolve.model.winners import tables_for, winner_array

# With fewer players, or with fixed cells, the aim can be out of reach, and the walk must end for a proof.
FREE_PLAYERS = 4
SWAPS_WITHOUT_GAIN = 100
MIXING_MOVES = 20_000


def _is_free(claim: Claim) -> bool:
    reachable = all(r.most >= 0 for r in claim.restrictions if isinstance(r, FewLatinLines))
    return claim.game.players >= FREE_PLAYERS and Fixed not in restriction_kinds(claim) and reachable


def _require(claim: Claim, *, free: bool) -> None:
    kinds = restriction_kinds(claim) - {Fixed}
    needs(kinds and kinds <= {Lopsided, FewLatinLines}, "a lopsided strategy to look for")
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


def _improvements(claim: Claim, seed: int) -> Findings:
    """Strategies that meet the claim with ever fewer Latin lines. The level is minus their number."""
    if (walk := _start(claim, seed)) is None:
        return
    most, patience = _most_latin_lines(claim), SWAPS_WITHOUT_GAIN
    while most >= 0 and (patience or _is_free(claim)):
        moves = walk.moves
        yield from walk.swap()
        # Small games are mixed first, so that each seed has a strategy of its own.
        if moves < walk.moves < MIXING_MOVES and len(walk.winner) < MIXING_MOVES:
            continue
        patience -= 1
        if (lines := walk.latin_lines) <= most:
            yield Finding(-lines, tables_for(claim.game, walk.winners))
            most, patience = lines - 1, SWAPS_WITHOUT_GAIN


def _search(claim: Claim, context: Context) -> Search:
    for step in _improvements(claim, context.seed):
        if isinstance(step, Finding):
            return step.evidence
        yield step
    return None


def _optimize(ladder: Ladder, context: Context) -> Findings:
    return _improvements(ladder.claim(ladder.easiest), context.seed)


def _engine(*, free: bool) -> Engine:
    return Engine(
        name="cycles",
        role=Role.EXACT if free else Role.RACER,
        finds=Finds.WINS,
        require=lambda claim: _require(claim, free=free),
        search=_search,
        quick=lambda claim: claim.game.players <= FREE_PLAYERS and restriction_kinds(claim) == {Lopsided},
        optimize=_optimize,
        optimizes=(Question.MOST_LOPSIDED,),
        rank=16,
        nests=False,
    )


ENGINES = (_engine(free=True), _engine(free=False))
