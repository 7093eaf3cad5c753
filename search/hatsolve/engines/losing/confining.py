"""Chooses whom to confine, and to which colorings."""

from collections.abc import Iterator
from contextlib import suppress
from itertools import islice, product

from msgspec.structs import replace

from hatsolve import tuning
from hatsolve.check.certificates.chain import Box, Chain, HallSet
from hatsolve.check.certificates.counting import Counting
from hatsolve.check.claim import Rejected
from hatsolve.check.remainder import Remainder
from hatsolve.check.subgames import Players, Shape
from hatsolve.engines.losing.acyclic import acyclic_order
from hatsolve.engines.losing.peeling import Refute, components, ending
from hatsolve.model.game import Deal, Game
from hatsolve.runtime.steps import Steps


def _candidates(game: Game) -> Iterator[Players]:
    """The hubs; the loneliest player's neighbors; one hub; the fewest colors; those who close each cycle."""
    players, degrees = range(game.players), list(map(len, game.neighbors))
    if game.deals == "proper":  # With no polynomial to turn to, one side of a bipartite graph is worth it.
        side = set[int]()
        for player in components(game)[0]:
            side.update([player] if side.isdisjoint(game.neighbors[player]) else [])
        if all(player in side or game.neighbors[player] <= side for player in players):
            yield tuple(sorted(side))
    for least in sorted(set(degrees), reverse=True)[: tuning.CONFINED_DEGREES]:
        yield tuple(player for player in players if degrees[player] >= least)
    yield tuple(sorted(game.neighbors[min(players, key=degrees.__getitem__)]))
    yield (max(players, key=lambda player: (degrees[player], game.colors[player])),)
    yield (min(players, key=lambda player: (game.colors[player], -degrees[player])),)
    if not game.mutual_sight:
        yield tuple(sorted(set(players).difference(acyclic_order(game))))


def _clique_set(players: int) -> list[Deal]:
    """1 + 1 + 2² + ... + nⁿ deals, on which a clique of n has one cell fewer."""
    deals: list[Deal] = [()]
    for size in range(1, players + 1):
        deals = [*product(range(size), repeat=size), *((size, *deal) for deal in deals)]
    return deals


def _hall_sets(shape: Shape, most: int) -> Iterator[list[Deal]]:
    size = len(shape.colors)
    if not any(shape.sees):
        if (
            (points := sum(shape.guesses) + 1) <= min(shape.colors)
            and size > 1
            and points * size <= tuning.CONFINED_HATS
        ):
            yield [(color,) * size for color in range(points)]
    elif size**size < most and size ** (size + 1) <= tuning.CONFINED_HATS:
        yield _clique_set(size)


def _boxes(shape: Shape, most: int) -> Iterator[tuple[int, ...]]:
    """Growing boxes, from the smallest in which nobody is sure to be right."""
    for extra in range(1, max(shape.colors) + 1):
        box = tuple(min(g * extra + 1, q) for g, q in zip(shape.guesses, shape.colors, strict=True))
        if max(box) >= most:
            return
        yield box
        if box == shape.colors:
            return


def _left_after(game: Game, step: Box | HallSet) -> Remainder | None:
    """What the step leaves, unless it is not allowed or lets somebody name all their colors."""
    with suppress(Rejected):
        step.apply(rest := Remainder(game))
        if all(rest.guesses[player] < rest.colors[player] for player in rest.left):
            return rest
    return None


def by_confinement(game: Game, cycles: int, refute: Refute) -> Steps[Chain | None]:
    most = max(game.colors)  # A watcher with so many views can name every color.
    for players in dict.fromkeys(_candidates(game)):
        # In a large game, it pays only to confine those through whom most cycles run.
        broken = sum(len(game.neighbors[player]) for player in players)
        if not 0 < len(players) < game.players or cycles > 2 * broken + tuning.CONFINED_SPARE_CYCLES:
            continue
        shape = Remainder(game).shape(players)
        for deals in _hall_sets(shape, most):
            rest = _left_after(game, hall := HallSet(players, tuple(deals)))
            if rest and (chain := (yield from ending([hall], rest, refute))):
                return chain
        for box in islice(_boxes(shape, most), tuning.CONFINED_BOXES):
            if not (rest := _left_after(game, step := Box(players, Counting(), box))):
                break
            if loss := (yield from refute(replace(shape, colors=box).game(game))):
                if chain := (yield from ending([replace(step, loss=loss)], rest, refute)):
                    return chain
                break
    return None
