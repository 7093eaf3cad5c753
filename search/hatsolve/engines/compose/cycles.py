"""The wins of a cycle with one guess each, and the search for cycles. docs/constructors.md has the proofs."""

from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise

from hatsolve import tuning
from hatsolve.check.certificates.built import Piece
from hatsolve.check.certificates.tables import Lookup
from hatsolve.check.constructors import NewPath, NewPlayer
from hatsolve.check.subgames import Players, Shape
from hatsolve.constructions.drafts import Draft
from hatsolve.model.game import Game

Adjacency = Sequence[frozenset[int]]


@dataclass(frozen=True)
class Plan:
    """Some players who win together. `write` drafts their game, under the numbers that it is given."""

    players: Players
    write: Callable[[Draft, Players], None]


def mutual_neighbors(game: Game) -> Adjacency:
    return [watchers.intersection(seen) for watchers, seen in zip(game.seen_by, game.sees, strict=True)]


def wins_with_three(length: int) -> bool:
    return length == 4 or length % 3 == 0


def cycle_plan(cycle: Players, colors: Mapping[int, int]) -> Plan | None:
    """A win of the cycle or of an arc of it, for 4 or more players with 2 or more colors each."""
    length, hats = len(cycle), [colors[player] for player in cycle]
    twos = [place for place, count in enumerate(hats) if count == 2]
    arcs = [(a, b + 1) for a, b in pairwise([*twos, twos[0] + length])] if len(twos) > 1 else []
    around, hats_around = cycle * 2, hats * 2
    if arcs := [(a, b) for a, b in arcs if max(hats_around[a:b]) <= 4]:
        start, stop = min(arcs, key=lambda arc: arc[1] - arc[0])
        return Plan(around[start:stop], Draft.path)
    if twos and max(hats) <= 4:
        two, *rest = around[twos[0] : twos[0] + length]
        if colors[rest[0]] == colors[rest[-1]] == 3:
            return Plan((two, *rest), _close_by_player)
        for turned in (rest, rest[::-1]):
            if colors[turned[0]] == colors[turned[1]] == 3:
                return Plan((two, *turned), _close_by_path)
    return Plan(cycle, _three_colors) if max(hats) <= 3 and wins_with_three(length) else None


def _close_by_player(draft: Draft, cycle: Players) -> None:
    draft.path(cycle[1:])
    draft.steps.append(NewPlayer((cycle[1], cycle[-1]), cycle[0]))


def _close_by_path(draft: Draft, cycle: Players) -> None:
    draft.path(cycle[2:])
    draft.steps.append(NewPath((cycle[-1], *cycle[:3])))


def _three_colors(draft: Draft, cycle: Players) -> None:
    length = len(cycle)

    def guess(player: int, before: int, after: int) -> int:
        if length == 4:
            return (before if player == 0 else -before) + (-after if player == 3 else after)
        # Across the edge that closes the cycle, the colors are turned by one.
        before, after = before - (player == 0), after + (player == length - 1)
        return after + ((before - after) % 3 == 0)

    views = [(before, after) for before in range(3) for after in range(3)]
    sees = tuple(((player - 1) % length, (player + 1) % length) for player in range(length))
    win = Lookup([[guess(p, *view) % 3 for view in views] for p in range(length)], tuple(range(length)))
    draft.take(Piece(Shape((3,) * length, sees, (1,) * length), win), cycle)


def short_cycles(adjacent: Adjacency, among: Collection[int], roots: int) -> Iterator[Players]:
    """The cycles that one more edge closes in trees grown breadth first, from so many roots in turn."""
    players = sorted(among, key=lambda player: -len(adjacent[player]))
    steps = tuning.CYCLE_STEPS
    for turn in range(min(roots, len(players))):
        parents: dict[int, int] = {}
        depths: dict[int, int] = {}
        closing = []
        for root in players[turn:] + players[:turn]:
            if root in depths:
                continue
            depths[root], parents[root], found = 0, root, [root]
            for player in found:
                for other in adjacent[player]:
                    if other in among and other not in depths:
                        depths[other], parents[other] = depths[player] + 1, player
                        found.append(other)
                    elif other in among and (depths[other], other) < (depths[player], player):
                        closing += [(player, other)] * (other != parents[player])
        for ends in closing:
            left, right = [ends[0]], [ends[1]]
            while left[-1] != right[-1]:
                deeper = left if depths[left[-1]] >= depths[right[-1]] else right
                deeper.append(parents[deeper[-1]])
            yield (*left, *reversed(right[:-1]))
            if (steps := steps - len(left) - len(right)) < 0:
                return
        if len(closing) < 2:
            return
