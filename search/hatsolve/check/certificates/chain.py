"""A loss by lemmas that take players off, one after another. docs/lemmas.md has the proofs."""

from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Sequence

from msgspec.structs import replace

from hatsolve.check.certificate import Kind, Premise, Record, Refutation
from hatsolve.check.chances import total_chance
from hatsolve.check.claim import Claim, require
from hatsolve.check.remainder import Piece, Remainder
from hatsolve.check.subgames import MONOTONE, Players, Shape
from hatsolve.model.game import Deal


class Step(Record, frozen=True, tag_field="lemma"):
    """`apply` checks the lemma's conditions, and leaves a game whose loss implies that of the one before."""

    players: Players


class Drop(Step, frozen=True, tag="leaves"):
    """Leaves that change nothing, in this order."""

    def apply(self, rest: Remainder) -> None:
        for player in self.players:
            rest.remove([player])
            require(rest.is_idle(player), f"player {player} is no leaf")


class Cut(Step, frozen=True, tag="cut"):
    """These players meet the others only `at` one player.

    That player has s guesses on the first side, and s + 1 colors on the second. With no `loss`, the
    chances on this side add up to less than 1.
    """

    at: int
    s: int
    first: bool
    loss: Refutation | None = None

    def apply(self, rest: Remainder) -> Piece | None:
        require(not rest.proper, "the lemma of the cut player does not allow: proper deals")
        rest.remove(self.players)
        require(self.at in rest.left, "the cut player must be one of those who are left")
        across = (rest.whole.neighbors[player] & rest.left for player in self.players)
        require(all(near <= {self.at} for near in across), "somebody sees across the cut")
        require(0 < self.s < rest.colors[self.at], "s must be between 0 and the cut player's colors")
        first, second = (rest.colors[self.at], self.s), (self.s + 1, rest.guesses[self.at])
        rest.colors[self.at], rest.guesses[self.at] = first if self.first else second
        side = rest.shape(players := (self.at, *self.players))
        rest.colors[self.at], rest.guesses[self.at] = second if self.first else first
        if self.loss is not None:
            return Piece(players, side, self.loss)
        require(total_chance(side.guesses, side.colors) < 1, "the chances on a side add up to 1 or more")
        return None


class Box(Step, frozen=True, tag="box"):
    """Confinement of these players to their first so many `colors`, by default all."""

    loss: Refutation
    colors: tuple[int, ...] | None = None

    def apply(self, rest: Remainder) -> Piece:
        rest.remove(self.players)
        shape = rest.shape(self.players)
        box = shape.colors if self.colors is None else self.colors
        require(len(box) == len(self.players), "a box needs a number of colors for each of its players")
        require(all(0 < size <= q for size, q in zip(box, shape.colors, strict=True)), "a box does not fit")
        for player, size in zip(self.players, box, strict=True):
            for watcher in rest.whole.seen_by[player] & rest.left:
                rest.guesses[watcher] = min(rest.guesses[watcher] * size, rest.colors[watcher])
        _reserve(rest, self.players, range(max(box)))
        return Piece(self.players, replace(shape, colors=box), self.loss)


class HallSet(Step, frozen=True, tag="hall-set"):
    """Confinement of these players to `deals`, which are more than they can be right on."""

    deals: tuple[Deal, ...]

    def apply(self, rest: Remainder) -> None:
        rest.remove(self.players)
        shape = rest.shape(self.players)
        require(len(set(self.deals)) == len(self.deals), "the Hall set repeats a deal")
        for deal in self.deals:
            require(len(deal) == len(self.players), "a deal needs a hat for each confined player")
            require(all(0 <= hat < q for hat, q in zip(deal, shape.colors, strict=True)), "a hat is no color")
            clash = any(deal[p] == deal[seen] for p, row in enumerate(_rows(shape)) for seen in row)
            require(not (rest.proper and clash), "the Hall set holds a deal that is not proper")
        require(self.supply(shape) < len(self.deals), "the confined players may cover the Hall set")
        in_view: dict[int, list[int]] = defaultdict(list)
        for place, player in enumerate(self.players):
            for watcher in rest.whole.seen_by[player] & rest.left:
                in_view[watcher].append(place)
        views = {
            row: len({_view(deal, row) for deal in self.deals}) for row in set(map(tuple, in_view.values()))
        }
        for watcher, row in in_view.items():
            rest.guesses[watcher] = min(rest.guesses[watcher] * views[tuple(row)], rest.colors[watcher])
        _reserve(rest, self.players, sorted({hat for deal in self.deals for hat in deal}))

    def supply(self, shape: Shape) -> int:
        """The most right guesses that the confined players can make on these deals."""
        total = 0
        for player, row in enumerate(_rows(shape)):
            cells: dict[Deal, Counter[int]] = defaultdict(Counter)
            for deal in self.deals:
                cells[_view(deal, row)][deal[player]] += 1
            total += sum(n for cell in cells.values() for _, n in cell.most_common(shape.guesses[player]))
        return total


def _rows(shape: Shape) -> tuple[Players, ...]:
    assert shape.sees != "everyone"
    return shape.sees


def _view(deal: Deal, seen: Players) -> Deal:
    return tuple(deal[player] for player in seen)


def _reserve(rest: Remainder, confined: Players, used: Sequence[int]) -> None:
    """With proper deals, the others give up these colors, unless none is next to a confined player."""
    if rest.proper and any(rest.whole.neighbors[player] & rest.left for player in confined):
        for player in rest.left:
            rest.colors[player] -= bisect_left(used, rest.colors[player])
            require(rest.colors[player], f"the confinement leaves player {player} no color")


AnyStep = Drop | Cut | Box | HallSet


class Chain(Kind, Refutation, frozen=True, tag="chain"):
    """Each step takes some players off, and those who are left lose."""

    allows = MONOTONE

    steps: tuple[AnyStep, ...]
    loss: Refutation

    def premises(self, claim: Claim) -> list[Premise]:
        rest = Remainder(claim.game)
        distinct: dict[Shape, list[Piece]] = defaultdict(list)
        for step in self.steps:
            piece = step.apply(rest)
            if piece and all(piece.loss != known.loss for known in distinct[piece.shape]):
                distinct[piece.shape].append(piece)
        left = tuple(sorted(rest.left))
        pieces = [
            *(p for alike in distinct.values() for p in alike),
            Piece(left, rest.shape(left), self.loss),
        ]
        return [(Claim(rest.game(piece.players, piece.shape)), piece.loss) for piece in pieces]
