"""Reductions that lose nothing: dropping leaves, and taking strongly connected components one by one."""

from collections.abc import Sequence
from functools import lru_cache

from hatsolve.check.certificates import (
    Component,
    Components,
    Evidence,
    Leaves,
    Lift,
    Lookup,
    Loss,
    Players,
    Shape,
    Win,
)
from hatsolve.check.claim import Claim
from hatsolve.check.reductions import is_leaf
from hatsolve.engines.base import Context, Engine, Finds, Role, Search, needs
from hatsolve.engines.bounds.clique import sight_digraph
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
    needs(claim.is_classic, "all deals, the goal `someone` and no restriction")
    needs(leaves(claim.game) or len(strong_components(claim.game)) > 1, "a leaf, or several components")


def _search(claim: Claim, context: Context) -> Search:
    game = claim.game
    if removed := leaves(game):
        kept = sorted(set(range(game.players)).difference(removed))
        evidence = yield from context.solve(Claim(core := game.induced(kept)))
        return Leaves(removed, evidence) if isinstance(evidence, Loss) else lift(core, kept, evidence)
    parts = strong_components(game)
    losses: dict[Players, Loss] = {}

    def settle(players: Players) -> Steps[Lift | None]:
        evidence = yield from context.solve(Claim(part := game.induced(players)))
        if isinstance(evidence, Loss):
            losses[players] = evidence
        return lift(part, players, evidence)

    if win := (yield from first_of((settle(players), 1) for players in parts)):
        return win
    return Components(tuple(Component(p, losses[p]) for p in parts)) if len(losses) == len(parts) else None


# Two copies, so that the searches for a win and for a proof of the reduced game still race.
ENGINES = tuple(
    Engine(name="reduce", role=Role.EXACT, finds=finds, require=_require, search=_search, rank=rank)
    for finds, rank in ((Finds.WINS, 20), (Finds.LOSSES, 21))
)
