"""Takes leaves, components and blocks off a game."""

from collections.abc import Callable, Sequence
from fractions import Fraction
from typing import cast

from msgspec.structs import replace

from hatsolve.check.certificate import Refutation
from hatsolve.check.certificates.chain import AnyStep, Box, Chain, Cut, Drop
from hatsolve.check.chances import total_chance
from hatsolve.check.remainder import Remainder
from hatsolve.check.subgames import Players
from hatsolve.model.game import Game
from hatsolve.runtime.steps import Steps
from hatsolve.symmetry.sight import graph_of, sight_digraph

Refute = Callable[[Game], Steps[Refutation | None]]
Block = tuple[int, Players]  # Its cut player, and its other players.


def game_left(rest: Remainder) -> Game:
    left = sorted(rest.left)
    return rest.game(left, rest.shape(left))


def chained(steps: Sequence[AnyStep], left: Sequence[int], loss: Refutation) -> Chain:
    """These steps and then the loss of the players who are `left`, as one flat chain."""
    if not isinstance(loss, Chain):
        return Chain(tuple(steps), loss)
    later = [replace(step, players=tuple(left[p] for p in step.players)) for step in loss.steps]
    later = [replace(step, at=left[step.at]) if isinstance(step, Cut) else step for step in later]
    return Chain((*steps, *later), loss.loss)


def idle_leaves(game: Game) -> Players:
    """As many leaves as can be dropped in turn, short of the last player."""
    if game.complete_sight and game.players > 2:
        return ()
    rest, dropped = Remainder(game), []
    near = game.neighbors if rest.proper else game.seen_by
    counts = list(map(len, near))
    waiting = [player for player, count in enumerate(counts) if count < 2]
    for player in waiting:
        if player in rest.left and len(rest.left) > 1 and rest.is_idle(player):
            rest.remove([player])
            dropped.append(player)
            for other in near[player] if rest.proper else game.sees[player]:
                counts[other] -= 1
                waiting += [other] * (counts[other] < 2)
    return tuple(dropped)


def components(game: Game) -> list[Players]:
    """The parts that play alone, in an order in which nobody sees into an earlier one."""
    if game.complete_sight:
        return [tuple(range(game.players))]
    if game.mutual_sight or game.deals == "proper":
        unplaced = set(range(game.players))
        return [_reached(game, p, unplaced) for p in range(game.players) if p in unplaced]
    import networkx as nx

    condensed = nx.condensation(sight_digraph(game))
    return [tuple(sorted(condensed.nodes[n]["members"])) for n in nx.topological_sort(condensed)]


def _reached(game: Game, start: int, unplaced: set[int]) -> Players:
    """Take all whom one player reaches, breadth first, so that alike parts are mostly numbered alike."""
    unplaced.discard(start)
    order = [start]
    for player in order:
        order += sorted(new := game.neighbors[player] & unplaced)
        unplaced -= new
    return tuple(order)


def blocks_inward(game: Game) -> list[Block]:
    """Each block but the largest, after those that hang on it. The game is connected."""
    if game.complete_sight:
        return []
    import networkx as nx

    blocks = cast(list[set[int]], list(nx.biconnected_components(graph_of(game.neighbors))))
    homes: list[list[int]] = [[] for _ in game.colors]
    for index, block in enumerate(blocks):
        for player in block:
            homes[player].append(index)
    root = max(range(len(blocks)), key=lambda index: len(blocks[index]))
    outward, waiting = [], [(player, root) for player in sorted(blocks[root])]
    for at, parent in waiting:
        for index in homes[at]:
            if index != parent:
                side = _reached(game, at, set(blocks[index]))[1:]
                outward.append((at, side))
                waiting += [(player, index) for player in side]
    return outward[::-1]


def best_cut(rest: Remainder, at: int, side: Players, refute: Refute) -> Steps[Cut | None]:
    """The way to cut this side off that leaves the cut player the smallest chance."""
    shape = rest.shape((at, *side))
    colors, guesses = shape.colors[0], shape.guesses[0]
    chance = total_chance(shape.guesses[1:], shape.colors[1:])
    is_clique = all(len(row) == len(side) for row in shape.sees)

    def cut(s: int, first: bool) -> Steps[Cut | None]:
        q, g = (colors, s) if first else (s + 1, guesses)
        if chance + Fraction(g, q) < 1:
            return Cut(side, at, s, first)
        if is_clique:
            return None
        changed = replace(shape, colors=(q, *shape.colors[1:]), guesses=(g, *shape.guesses[1:]))
        loss = yield from refute(changed.game(rest.whole))
        return None if loss is None else Cut(side, at, s, first, loss)

    def last(candidates: range, first: bool) -> Steps[Cut | None]:
        found = None
        while candidates:
            middle = len(candidates) // 2
            better = yield from cut(candidates[middle], first)
            found = better or found
            candidates = candidates[middle + 1 :] if better else candidates[:middle]
        return found

    if guesses >= colors:
        return None
    if idle := (yield from cut(guesses, first=False)):
        return idle
    if not (fewer_colors := (yield from last(range(guesses, colors), first=True))):
        return None
    # On a clique, more guesses are never better than fewer colors.
    useful = range(0 if is_clique else (colors * guesses - 1) // (fewer_colors.s + 1), guesses, -1)
    return (yield from last(useful, first=False)) or fewer_colors


def by_cuts(game: Game, blocks: Sequence[Block], refute: Refute) -> Steps[Chain | None]:
    rest, steps = Remainder(game), []
    for at, side in blocks:
        if (step := (yield from best_cut(rest, at, side, refute))) is None:
            return None
        step.apply(rest)
        steps.append(step)
    return (yield from ending(steps, rest, refute))


def ending(steps: Sequence[AnyStep], rest: Remainder, refute: Refute) -> Steps[Chain | None]:
    """A chain of these steps, if what they leave is lost."""
    loss = yield from refute(game_left(rest))
    return None if loss is None else chained(steps, sorted(rest.left), loss)


def by_leaves(game: Game, leaves: Players, refute: Refute) -> Steps[Chain | None]:
    (step := Drop(leaves)).apply(rest := Remainder(game))
    return (yield from ending([step], rest, refute))


def by_components(game: Game, parts: Sequence[Players], refute: Refute) -> Steps[Chain | None]:
    rest, steps = Remainder(game), []
    for part in parts[:-1]:
        if (loss := (yield from refute(rest.game(part, rest.shape(part))))) is None:
            return None
        steps.append(Box(part, loss))
        rest.remove(part)
    return (yield from ending(steps, rest, refute))
