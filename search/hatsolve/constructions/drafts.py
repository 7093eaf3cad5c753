"""Writes down the steps of a construction. Nothing here is trusted: the verifier takes the steps again."""

from collections.abc import Callable, Iterable, Sequence
from functools import lru_cache
from itertools import pairwise

import msgspec

from hatsolve.check.lemmas.cliques import Clique
from hatsolve.check.lemmas.constructors import Built, Join, Piece, Step, Take
from hatsolve.check.lemmas.monotone import Lift
from hatsolve.check.subgames import Players, Shape

_FIELDS_OF_PLAYERS = ("players", "stand_in", "stand_ins", "apexes", "new")


def renumbered(step: Step, number: Callable[[int], int]) -> Step:
    given = {name: getattr(step, name) for name in _FIELDS_OF_PLAYERS if hasattr(step, name)}
    changes = {name: number(p) if isinstance(p, int) else tuple(map(number, p)) for name, p in given.items()}
    return msgspec.structs.replace(step, **changes)


@lru_cache(maxsize=256)
def clique_piece(colors: tuple[int, ...], guesses: tuple[int, ...]) -> Piece:
    return Piece(Shape(colors, "everyone", guesses), Clique(tuple(range(len(colors)))))


class Draft:
    """Players who will be replaced get negative numbers, and equal pieces are stored once."""

    def __init__(self) -> None:
        self.pieces: list[Piece] = []
        self.steps: list[Step] = []
        self._places: dict[Shape, list[int]] = {}
        self._stand_ins = 0

    def stand_in(self) -> int:
        self._stand_ins += 1
        return -self._stand_ins

    def place_of(self, piece: Piece) -> int:
        places = self._places.setdefault(piece.game, [])
        if (place := next((at for at in places if self.pieces[at] == piece), None)) is None:
            places.append(place := len(self.pieces))
            self.pieces.append(piece)
        return place

    def copy(self, pieces: Sequence[Piece], steps: Iterable[Step], number: Callable[[int], int]) -> None:
        """Add the steps of another construction."""
        places = list(map(self.place_of, pieces))
        for step in (renumbered(step, number) for step in steps):
            self.steps.append(Take(step.players, places[step.piece]) if isinstance(step, Take) else step)

    def take(self, piece: Piece, players: Sequence[int]) -> None:
        self.steps.append(Take(tuple(players), self.place_of(piece)))

    def take_flat(self, piece: Piece, players: Sequence[int]) -> None:
        """Like `take`, but a piece that was itself built brings its own steps."""
        if not isinstance(win := piece.win, Built):
            self.take(piece, players)
            return
        numbers = dict(enumerate(players))

        def number(player: int) -> int:
            return numbers[player] if player in numbers else numbers.setdefault(player, self.stand_in())

        self.copy(win.pieces, win.steps, number)

    def clique(self, players: Sequence[int], colors: Iterable[int], guesses: Iterable[int] = ()) -> None:
        hats = sorted(zip(colors, tuple(guesses) or [1] * len(players), players, strict=True))
        in_order = tuple(zip(*hats, strict=True))
        self.take(clique_piece(in_order[0], in_order[1]), in_order[2])

    def join(self, players: Players, stand_in: int) -> None:
        self.steps.append(Join(players, stand_in))

    def path(self, players: Sequence[int]) -> None:
        """The ends win with 2 colors, and those between with 4."""
        self.clique(players[:2], (2, 2))
        for player, following in pairwise(players[1:]):
            self.clique((stand_in := self.stand_in(), following), (2, 2))
            self.join((player,), stand_in)

    def finished(self) -> Built | Lift:
        if len(self.steps) == 1:
            return Lift(self.pieces[0].game, self.steps[0].players, self.pieces[0].win)
        return Built(tuple(self.pieces), tuple(self.steps))
