"""OR-Tools' maximum flow."""

import numpy as np
from ortools.graph.python import max_flow

from hatsolve.model.deals import Bools, Ints
from hatsolve.model.errors import LimitError

SOURCE, SINK, FIRST_NODE = 0, 1, 2


class Network:
    def __init__(self, nodes: int) -> None:
        if nodes >= 2**31:  # OR-Tools would truncate the numbers in silence.
            raise LimitError("the flow network has more nodes than OR-Tools can number")
        self._network = max_flow.SimpleMaxFlow()

    def add(self, tails: Ints | int, heads: Ints | int, capacities: Ints | int) -> None:
        tail, head, room = np.broadcast_arrays(tails, heads, capacities)
        self._network.add_arcs_with_capacity(
            tail.astype(np.int32), head.astype(np.int32), room.astype(np.int64)
        )

    def starved(self, needed: int, nodes: int) -> Bools:
        """Find the flow. If it is too small, mark those of the first nodes on the source's side of a cut."""
        self._network.add_arc_with_capacity(SOURCE, SINK, 0)  # Both must exist even if nothing is demanded.
        if (status := self._network.solve(SOURCE, SINK)) != self._network.OPTIMAL:
            raise RuntimeError(f"the maximum flow failed with {status}")
        starved = np.zeros(nodes, dtype=bool)
        if self._network.optimal_flow() < needed:
            side = np.array(self._network.get_source_side_min_cut()) - FIRST_NODE
            starved[side[(side >= 0) & (side < nodes)]] = True
        return starved

    def flows(self, arcs: int) -> Ints:
        """The flow on the arcs that were added first."""
        flows: Ints = self._network.flows(np.arange(arcs, dtype=np.int32))
        return flows
