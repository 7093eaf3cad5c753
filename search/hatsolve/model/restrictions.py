"""Restrictions on the strategies that count as an answer."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, ClassVar, Self

import msgspec
import numpy as np

from hatsolve.base.errors import InputError
from hatsolve.base.numbers import whole_number
from hatsolve.model.arguments import in_any_order, is_collection, one_each
from hatsolve.model.deals import Bools, Ints, first_choices, view_colors
from hatsolve.model.features import Feature
from hatsolve.model.game import Game
from hatsolve.model.lines import first_repeat, latin_line_count
from hatsolve.model.reducibility import find_split
from hatsolve.model.strategy import Guess, Strategy, checked_player, choices_made, tabulate, view_number
from hatsolve.model.symmetry import Symmetry, choice_images, flaw
from hatsolve.model.winners import winner_array

Cell = tuple[int, tuple[int, ...]]


class Restriction(ABC):
    """A restriction is a frozen dataclass. A file stores its `name`, or a `kind` with its fields."""

    name: ClassVar[str]
    features: ClassVar[Feature]

    @abstractmethod
    def require_applicable(self, game: Game) -> None: ...

    @abstractmethod
    def breach(self, game: Game, strategy: Strategy) -> str | None:
        """Say how a strategy that meets the goal breaks the restriction, or return None."""

    def to_data(self) -> dict[str, Any]:
        return dict(vars(self))

    @classmethod
    def from_data(cls, **data: Any) -> Self:
        return cls(**data)


class WinnerRestriction(Restriction):
    """A condition on the winner array of the N-suit game."""

    def require_applicable(self, game: Game) -> None:
        if not game.is_suit_game:
            raise InputError(f"the restriction {self.name!r} applies only to the N-suit game")

    def breach(self, game: Game, strategy: Strategy) -> str | None:
        return self._breach(winner_array(tabulate(game, strategy)))

    @abstractmethod
    def _breach(self, winners: Ints) -> str | None: ...


def _repeat_in(winners: Ints) -> str | None:
    if repeat := first_repeat(winners):
        return f"the strategy is not Latin: the line {repeat.line} repeats {repeat.symbol}"
    return None


@dataclass(frozen=True)
class Latin(WinnerRestriction):
    """In the N-suit game, the winner array is a Latin hypercube."""

    name = "latin"
    features = Feature.LATIN_RESTRICTION

    def _breach(self, winners: Ints) -> str | None:
        return _repeat_in(winners)


@dataclass(frozen=True)
class Lopsided(WinnerRestriction):
    """In the N-suit game, the winner array is not a Latin hypercube."""

    name = "lopsided"
    features = Feature.LOPSIDED_RESTRICTION

    def _breach(self, winners: Ints) -> str | None:
        return None if first_repeat(winners) else "the strategy is not lopsided: every line is Latin"


@dataclass(frozen=True)
class Irreducible(WinnerRestriction):
    """In the N-suit game, the winner array is Latin, but no composition of smaller hypercubes."""

    name = "irreducible"
    features = Feature.IRREDUCIBLE_RESTRICTION

    def _breach(self, winners: Ints) -> str | None:
        if repeat := _repeat_in(winners):
            return repeat
        axes = find_split(winners)
        return f"the strategy is a composition: the hats {list(axes)} count as one" if axes else None


@dataclass(frozen=True)
class FewLatinLines(WinnerRestriction):
    """In the N-suit game, at most `most` lines of the winner array are Latin."""

    name = "few-latin-lines"
    features = Feature.FEW_LATIN_LINES
    most: int

    def __post_init__(self) -> None:
        whole_number(self.most, "the number of Latin lines", least=-1)

    def _breach(self, winners: Ints) -> str | None:
        count = latin_line_count(winners)
        return (
            f"the strategy has {count:,} Latin lines, not at most {self.most:,}"
            if count > self.most
            else None
        )


def _numbers(given: Any, what: str) -> tuple[int, ...]:
    numbers = one_each(given, what, len(given) if isinstance(given, Mapping) else 0, None, "place")
    if set(map(type, numbers)) <= {int} and min(numbers, default=0) >= 0:
        return numbers
    return tuple(whole_number(number, f"each number in {what}") for number in numbers)


@dataclass(frozen=True, init=False)
class Fixed(Restriction):
    """Some cells are filled in already: `{(player, view): guess}`, where None is a pass."""

    name = "fixed"
    features = Feature.FIXED_CELLS
    cells: tuple[tuple[Cell, tuple[int, ...]], ...]

    def __init__(self, cells: Mapping[Cell, Guess | Sequence[int]]) -> None:
        def colors(guess: Any) -> tuple[int, ...]:
            named = (
                () if guess is None else in_any_order(guess, "a guess") if is_collection(guess) else [guess]
            )
            return tuple(sorted({whole_number(color, "a fixed guess") for color in named}))

        if not isinstance(cells, Mapping) or not all(isinstance(c, tuple) and len(c) == 2 for c in cells):
            raise InputError(f"Fixed takes a mapping {{(player, view): guess}}, not {cells!r:.60}")
        filled = (
            ((whole_number(player, "a player"), _numbers(view, "a view")), colors(guess))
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

    def require_applicable(self, game: Game) -> None:
        list(self.choices(game))

    def breach(self, game: Game, strategy: Strategy) -> str | None:
        made = choices_made(tabulate(game, strategy))
        kept = all(made[choice] == wanted for choice, wanted in self.choices(game))
        return None if kept else "the strategy changes a fixed cell"

    def to_data(self) -> dict[str, Any]:
        return {"cells": [(player, view, guess) for (player, view), guess in self.cells]}

    @classmethod
    def from_data(cls, **data: Any) -> Self:
        listed = msgspec.convert(data["cells"], list[tuple[int, tuple[int, ...], tuple[int, ...]]])
        if len(cells := {(player, view): guess for player, view, guess in listed}) < len(listed):
            raise InputError("a cell is fixed twice")
        return cls(cells)


@dataclass(frozen=True, init=False)
class Symmetric(Restriction):
    """The strategy is unchanged by each of these symmetries of the game."""

    name = "symmetric"
    features = Feature.IMPOSED_SYMMETRY
    symmetries: tuple[Symmetry, ...]

    def __init__(self, symmetries: Iterable[Symmetry]) -> None:
        def checked(given: Symmetry) -> Symmetry:
            if not isinstance(given, Symmetry):
                raise InputError(f"Symmetric takes a list of Symmetry(players, colors), not {given!r:.60}")
            players = _numbers(given.players, "a symmetry's players")
            rows = one_each(given.colors, "a symmetry's colors", len(players), None)
            return Symmetry(players, tuple(_numbers(row, "a symmetry's colors") for row in rows))

        object.__setattr__(
            self, "symmetries", tuple(map(checked, in_any_order(symmetries, "the symmetries")))
        )

    def require_applicable(self, game: Game) -> None:
        for index, symmetry in enumerate(self.symmetries):
            if reason := flaw(game, symmetry):
                raise InputError(f"imposed symmetry {index} is no symmetry of this game: {reason}")

    def breach(self, game: Game, strategy: Strategy) -> str | None:
        made = choices_made(tabulate(game, strategy))
        for index, symmetry in enumerate(self.symmetries):
            if not np.array_equal(made[choice_images(game, symmetry)], made):
                return f"the strategy is changed by imposed symmetry {index}"
        return None

    @classmethod
    def from_data(cls, **data: Any) -> Self:
        return cls(msgspec.convert(data["symmetries"], list[Symmetry]))


RESTRICTIONS = {kind.name: kind for kind in (Latin, Lopsided, Irreducible, FewLatinLines, Fixed, Symmetric)}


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
        if not isinstance(restriction, Restriction):
            raise InputError(f"{restriction!r:.60} is not a restriction")
        restriction.require_applicable(game)
