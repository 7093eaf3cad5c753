"""Reductions that lose nothing: dropping leaves, and taking strongly connected components one by one."""

from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache

from hatsolve.check.certificate import Evidence, Refutation, Win
from hatsolve.check.certificates.components import Component, Components
from hatsolve.check.certificates.leaves import Leaves, is_leaf
from hatsolve.check.certificates.lift import Lift
from hatsolve.check.certificates.tables import Lookup
from hatsolve.check.claim import Claim
from hatsolve.check.subgames import Players, Shape
from hatsolve.engines.base import Context, Engine, Finds, Search, needs
from hatsolve.model.game import Game
from hatsolve.model.strategy import Tables
from hatsolve.runtime.steps import Steps, first_of
from hatsolve.symmetry.sight import sight_digraph


def as_win(evidence: Evidence | None) -> Win | None:
    """The evidence in the form that a larger certificate can hold, if it shows a win."""
    if isinstance(evidence, Tables):
        return Lookup(evidence.to_lists())
    return evidence if isinstance(evidence, Win) else None


def lift(part: Game, players: Sequence[int], evidence: Evidence | None) -> Lift | None:
    win = as_win(evidence)
    return None if win is None else Lift(Shape.of(part), tuple(players), win)


@lru_cache(maxsize=64)
def leaves(game: Game) -> Players:
    """As many leaves as can be dropped in turn, short of the last player."""
    if game.complete_sight and game.players > 2:
        return ()
    watchers = [set(players) for players in game.seen_by]
    removed: dict[int, None] = {}
    waiting = list(range(game.players))
    while waiting and len(removed) < game.players - 1:
        player = waiting.pop()
        if player not in removed and len(watchers[player]) < 2 and is_leaf(game, player, [*watchers[player]]):
            removed[player] = None
            for seen in game.sees[player]:
                watchers[seen].discard(player)
                waiting.append(seen)
    return tuple(removed)


@lru_cache(maxsize=64)
def strong_components(game: Game) -> list[Players]:
    """In an order in which nobody sees into a later one."""
    if game.complete_sight:
        return [tuple(range(game.players))]
    import networkx as nx

    condensed = nx.condensation(sight_digraph(game))
    return [tuple(sorted(condensed.nodes[n]["members"])) for n in nx.topological_sort(condensed)][::-1]


def _require(claim: Claim) -> None:
    needs(leaves(claim.game) or len(strong_components(claim.game)) > 1, "a leaf, or several components")


def _search(claim: Claim, context: Context) -> Search:
    game = claim.game
    if removed := leaves(game):
        kept = sorted(set(range(game.players)).difference(removed))
        evidence = yield from context.solve(Claim(core := game.induced(kept)))
        return Leaves(removed, evidence) if isinstance(evidence, Refutation) else lift(core, kept, evidence)
    parts = strong_components(game)
    losses: dict[Players, Refutation] = {}

    def settle(players: Players) -> Steps[Lift | None]:
        evidence = yield from context.solve(Claim(part := game.induced(players)))
        if isinstance(evidence, Refutation):
            losses[players] = evidence
        return lift(part, players, evidence)

    if win := (yield from first_of((settle(players), 1) for players in parts)):
        return win
    return Components(tuple(Component(p, losses[p]) for p in parts)) if len(losses) == len(parts) else None


# Two copies, so that the searches for a win and for a proof of the reduced game still race.
REDUCE_TO_WIN = Engine(
    name="reduce",
    about="drops leaves, and takes strongly connected components one by one",
    finds=Finds.WINS,
    allows=Leaves.allows & Components.allows,
    search=_search,
    require=_require,
)
REDUCE_TO_LOSE = replace(REDUCE_TO_WIN, finds=Finds.LOSSES)
