"""Restrictions on the strategies that count as an answer."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from hatsolve.base.errors import InputError
from hatsolve.base.numbers import whole_number
from hatsolve.model.deals import Bools, first_choices, view_colors
from hatsolve.model.game import Game
from hatsolve.model.strategy import Guess, checked_player, view_number
from hatsolve.model.symmetry import Symmetry, flaw

Cell = tuple[int, tuple[int, ...]]


@dataclass(frozen=True)
class Latin:
    """In the N-suit game, the winner array is a Latin hypercube."""

    name: ClassVar[str] = "latin"


@dataclass(frozen=True)
class Lopsided:
    """In the N-suit game, the winner array is not a Latin hypercube."""

    name: ClassVar[str] = "lopsided"


@dataclass(frozen=True)
class Irreducible:
    """In the N-suit game, the winner array is Latin, but no composition of smaller hypercubes."""

    name: ClassVar[str] = "irreducible"


@dataclass(frozen=True)
class FewLatinLines:
    """In the N-suit game, at most `most` lines of the winner array are Latin."""

    name: ClassVar[str] = "few-latin-lines"
    most: int


@dataclass(frozen=True, init=False)
class Fixed:
    """Some cells are filled in already: `{(player, view): guess}`, where None is a pass."""

    name: ClassVar[str] = "fixed"
    cells: tuple[tuple[Cell, tuple[int, ...]], ...]

    def __init__(self, cells: Mapping[Cell, Guess | Sequence[int]]) -> None:
        def colors(guess: Guess | Sequence[int]) -> tuple[int, ...]:
            named = [] if guess is None else guess if isinstance(guess, Iterable) else [guess]
            return tuple(sorted({whole_number(color, "a fixed guess") for color in named}))

        filled = (
            ((whole_number(player, "a player"), tuple(whole_number(h, "a hat") for h in view)), colors(guess))
            for (player, view), guess in cells.items()
        )
        object.__setattr__(self, "cells", tuple(sorted(filled)))

    def choices(self, game: Game) -> Iterator[tuple[int, bool]]:
        """Each choice in a fixed cell, and whether it is made."""
        first = first_choices(game).tolist()
        for (player, view), named in self.cells:
            radices, colors = view_colors(game, checked_player(player, game.players)), game.colors[player]
            if len(named) > game.guesses[player] or max(named, default=0) >= colors:
                raise InputError(f"player {player} cannot guess {list(named)} on the view {list(view)}")
            row = view_number(view, radices)
            yield from ((first[player] + row * colors + color, color in named) for color in range(colors))


@dataclass(frozen=True, init=False)
class Symmetric:
    """The strategy is unchanged by each of these symmetries of the game."""

    name: ClassVar[str] = "symmetric"
    symmetries: tuple[Symmetry, ...]

    def __init__(self, symmetries: Iterable[Symmetry]) -> None:
        frozen = (Symmetry(tuple(s.players), tuple(map(tuple, s.colors))) for s in symmetries)
        object.__setattr__(self, "symmetries", tuple(frozen))


WinnerRestriction = Latin | Lopsided | Irreducible | FewLatinLines
Restriction = WinnerRestriction | Fixed | Symmetric


def fixed_choices(game: Game, restrictions: Sequence[Restriction]) -> tuple[Bools, Bools]:
    """Which choices lie in fixed cells, and which of those are made."""
    fixed, made = np.zeros((2, first_choices(game)[-1]), dtype=bool)
    for restriction in restrictions:
        for choice, wanted in restriction.choices(game) if isinstance(restriction, Fixed) else ():
            fixed[choice], made[choice] = True, wanted
    return fixed, made


def restriction_name(restrictions: Sequence[Restriction]) -> str | None:
    return "+".join(restriction.name for restriction in restrictions) or None


def require_applicable(game: Game, restrictions: Sequence[Restriction]) -> None:
    for restriction in restrictions:
        if isinstance(restriction, Fixed):
            list(restriction.choices(game))
        elif isinstance(restriction, Symmetric):
            for index, symmetry in enumerate(restriction.symmetries):
                if reason := flaw(game, symmetry):
                    raise InputError(f"imposed symmetry {index} is no symmetry of this game: {reason}")
        elif not isinstance(restriction, WinnerRestriction):
            raise InputError(f"{restriction!r:.60} is not a restriction")
        elif not game.is_suit_game:
            raise InputError(f"the restriction {restriction.name!r} applies only to the N-suit game")
