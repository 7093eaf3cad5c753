"""Reductions that lose nothing: dropping leaves, and taking strongly connected components one by one."""

from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache

from hatsolve.check.certificate import Evidence, Refutation, Win
from hatsolve.check.certificates.chain import Box, Chain, Drop
from hatsolve.check.certificates.lift import Lift
from hatsolve.check.certificates.tables import Lookup
from hatsolve.check.claim import Claim
from hatsolve.check.subgames import Players, Shape
from hatsolve.engines.base import Context, Engine, Finds, Search, needs
from hatsolve.engines.losing.peeling import chained, components, idle_leaves
from hatsolve.model.game import Game
from hatsolve.model.strategy import Tables
from hatsolve.runtime.steps import Steps, first_of


def as_win(evidence: Evidence | None) -> Win | None:
    """The evidence in the form that a larger certificate can hold, if it shows a win."""
    if isinstance(evidence, Tables):
        return Lookup(evidence.to_lists())
    return evidence if isinstance(evidence, Win) else None


def lift(part: Game, players: Sequence[int], evidence: Evidence | None) -> Lift | None:
    win = as_win(evidence)
    return None if win is None else Lift(Shape.of(part), tuple(players), win)


leaves = lru_cache(maxsize=64)(idle_leaves)
parts_of = lru_cache(maxsize=64)(components)


def _require(claim: Claim) -> None:
    needs(leaves(claim.game) or len(parts_of(claim.game)) > 1, "a leaf, or several components")


def _search(claim: Claim, context: Context) -> Search:
    game = claim.game
    if removed := leaves(game):
        kept = sorted(set(range(game.players)).difference(removed))
        evidence = yield from context.solve(Claim(core := game.induced(kept)))
        if isinstance(evidence, Refutation):
            return chained([Drop(removed)], kept, evidence)
        return lift(core, kept, evidence)
    parts = [tuple(sorted(part)) for part in parts_of(game)]
    losses: dict[Players, Refutation] = {}

    def settle(players: Players) -> Steps[Lift | None]:
        evidence = yield from context.solve(Claim(part := game.induced(players)))
        if isinstance(evidence, Refutation):
            losses[players] = evidence
        return lift(part, players, evidence)

    if win := (yield from first_of((settle(players), 1) for players in parts)):
        return win
    if len(losses) < len(parts):
        return None
    return chained([Box(part, losses[part]) for part in parts[:-1]], parts[-1], losses[parts[-1]])


# Two copies, so that the searches for a win and for a proof of the reduced game still race.
REDUCE_TO_WIN = Engine(
    name="reduce",
    about="drops leaves, and takes strongly connected components one by one",
    finds=Finds.WINS,
    allows=Chain.allows & Lift.allows,
    search=_search,
    require=_require,
)
REDUCE_TO_LOSE = replace(REDUCE_TO_WIN, finds=Finds.LOSSES)
