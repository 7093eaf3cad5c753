"""The loss of a cycle with three colors, by transfer matrices. docs/lemmas.md has the proof."""

from collections import defaultdict
from functools import cache
from itertools import product
from operator import itemgetter

from hatsolve.check.certificate import Kind, Refutation
from hatsolve.check.claim import Claim, require
from hatsolve.model.features import NONE
from hatsolve.model.game import Game

HATS = range(3)
PAIRS = tuple(product(HATS, repeat=2))
# For each pair of hats on an edge, how many next hats make the second wearer wrong.
Counts = tuple[int, ...]
# For each pair of hats on one edge, a bit for each pair on a later edge that leaves everyone between wrong.
Matrix = tuple[int, ...]
# A row of players: the counts on its first edge, those that the edge after it must have, and its matrix.
State = tuple[Counts, Counts, Matrix]


@cache
def fitting_tables() -> tuple[State, ...]:
    """Each table that a winning strategy can hold, as a row of one player. The pair (a, b) is 3a + b."""
    found = []
    # A table that names one color on a whole line has a count of 0, so it does not fit.
    misses = {
        line: [3 - line.count(b) for b in HATS] for line in product(HATS, repeat=3) if len(set(line)) > 1
    }
    for table in product(misses, repeat=3):
        if not misses.keys() >= set(columns := tuple(zip(*table, strict=True))):
            continue
        wrong = ((a, b, c) for a, b in PAIRS for c in HATS if table[a][c] != b)
        if all(misses[table[a]][b] + misses[columns[c]][b] >= 4 for a, b, c in wrong):
            counts = tuple(misses[table[a]][b] for a, b in PAIRS)
            after = tuple(4 - misses[columns[c]][b] for b, c in PAIRS)
            matrix = tuple(sum(1 << 3 * b + c for c in HATS if table[a][c] != b) for a, b in PAIRS)
            found.append((counts, after, matrix))
    return tuple(found)


@cache
def rows_by_length() -> tuple[tuple[frozenset[State], ...], int]:
    """The states of rows of 1, 2, ... players until they repeat, and the place to which they go back."""
    following = defaultdict(list)
    for counts, after, matrix in fitting_tables():
        images = [0]  # Of every set of pairs.
        for reached in matrix:
            images += [image | reached for image in images]
        following[counts].append((after, images))

    @cache
    def extended(last: Counts, matrix: Matrix) -> list[tuple[Counts, Matrix]]:
        return [(after, itemgetter(*matrix)(images)) for after, images in following[last]]

    rows = [frozenset(fitting_tables())]
    while True:
        longer = frozenset(
            (first, *end) for first, last, matrix in rows[-1] for end in extended(last, matrix)
        )
        if longer in rows:
            return tuple(rows), rows.index(longer)
        rows.append(longer)


def can_win(players: int) -> bool:
    """Whether some row of fitting tables closes into a cycle of this length with no lost deal."""
    rows, start = rows_by_length()
    place = players - 1 if players <= start else start + (players - 1 - start) % (len(rows) - start)
    return any(
        first == last and not any(reached >> pair & 1 for pair, reached in enumerate(matrix))
        for first, last, matrix in rows[place]
    )


def is_cycle(game: Game) -> bool:
    if game.complete_sight or any(len(near) != 2 for near in game.neighbors):
        return False
    previous, player, length = 0, min(game.neighbors[0]), 1
    while player:
        previous, player, length = player, min(game.neighbors[player] - {previous}), length + 1
    return length == game.players >= 4


class Transfer(Kind, Refutation, frozen=True, tag="transfer"):
    """No tables that fit each other around this cycle win with three colors."""

    allows = NONE

    def check(self, claim: Claim) -> None:
        require(set(claim.game.colors) == {3}, "every player of the cycle must have three colors")
        require(is_cycle(claim.game), "the graph is no cycle of four or more players")
        require(not can_win(claim.game.players), "the transfer matrices do not rule out a win")
