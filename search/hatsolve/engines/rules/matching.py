"""Edmonds' largest matching. Unlike networkx's it is quick on large graphs, and tells why it is largest."""

from collections.abc import Collection, Mapping


class Matching:
    """Some largest matching misses each `missable` vertex. Their other neighbors are the `barrier`."""

    def __init__(self, neighbors: Mapping[int, Collection[int]]) -> None:
        self.neighbors = neighbors
        self.mate: dict[int, int] = {}
        self.missable: set[int] = set()
        self.barrier: set[int] = set()
        for vertex in sorted(neighbors, key=lambda vertex: len(neighbors[vertex])):
            free = (other for other in neighbors[vertex] if other not in self.mate)
            if vertex not in self.mate and (other := next(free, None)) is not None:
                self.mate[vertex], self.mate[other] = other, vertex
        for vertex in neighbors:
            if vertex not in self.mate:
                self._grow(vertex)

    @property
    def pairs(self) -> list[tuple[int, int]]:
        return sorted(pair for pair in self.mate.items() if pair[0] < pair[1])

    def _grow(self, root: int) -> None:
        """Match the root along an alternating path. A tree that has none is of no use to later roots."""
        mate, queue, outer = self.mate, [root], {root}
        back: dict[int, int] = {}  # The unmatched edge by which a path leaves a vertex for the root.
        merged: dict[int, int] = {}

        def base(vertex: int) -> int:
            while vertex in merged:
                merged[vertex] = merged.get(merged[vertex], merged[vertex])
                vertex = merged[vertex]
            return vertex

        def meeting(a: int | None, b: int | None) -> int:
            passed = set()
            while True:
                if a is not None:
                    if (a := base(a)) in passed:
                        return a
                    passed.add(a)
                    a = back[mate[a]] if a in mate else None
                a, b = b, a

        for vertex in queue:
            for other in self.neighbors[vertex]:
                if other in outer:
                    if base(other) == base(vertex):
                        continue
                    top, blossom = meeting(vertex, other), []
                    for at, before in ((vertex, other), (other, vertex)):
                        while base(at) != top:
                            back[at], before = before, mate[at]
                            blossom += [at, before]
                            at = back[before]
                    merged.update((member, top) for member in set(map(base, blossom)) - {top})
                    queue += [member for member in blossom if member not in outer]
                    outer.update(blossom)
                elif other not in back and other not in self.barrier:
                    back[other] = vertex
                    if other not in mate:
                        return self._flip(other, back)
                    outer.add(mate[other])
                    queue.append(mate[other])
        self.missable |= outer
        self.barrier |= back.keys() - outer
        return None

    def _flip(self, end: int | None, back: Mapping[int, int]) -> None:
        while end is not None:
            following = self.mate.get(back[end])
            self.mate[end], self.mate[back[end]] = back[end], end
            end = following
