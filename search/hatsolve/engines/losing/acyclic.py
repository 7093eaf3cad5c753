"""Finds many players among whom no line of sight closes a cycle."""

import heapq

from hatsolve.check.subgames import Players
from hatsolve.model.game import Game


def acyclic_order(game: Game) -> Players:
    """Players of whom none sees a later one. Whoever is on no cycle is taken, and the busiest is left out."""
    sees, seen_by = list(map(set, game.sees)), list(map(set, game.seen_by))

    def urgency(player: int) -> tuple[bool, float, int]:
        paths = len(sees[player]) * len(seen_by[player])
        return paths > 0, -paths * game.colors[player] / game.guesses[player], player

    early, late, left = list[int](), list[int](), set(range(game.players))
    heapq.heapify(queue := list(map(urgency, left)))
    while queue:
        player = (entry := heapq.heappop(queue))[2]
        if player not in left:
            continue
        if entry != urgency(player):
            heapq.heappush(queue, urgency(player))
            continue
        left.remove(player)
        if not entry[0]:
            (late if sees[player] else early).append(player)
        for other in sees[player] | seen_by[player]:
            sees[other].discard(player)
            seen_by[other].discard(player)
            if not (sees[other] and seen_by[other]):
                heapq.heappush(queue, urgency(other))
    return (*early, *reversed(late))
