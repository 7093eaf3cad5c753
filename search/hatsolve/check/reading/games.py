"""Games and restrictions as JSON values."""

from typing import Any, Literal, TypeVar, assert_never, cast

import msgspec

from hatsolve.base.errors import InputError
from hatsolve.check.certificates import Record
from hatsolve.model import goals, restrictions
from hatsolve.model.game import Deals, Everyone, Game, Listed, Supply
from hatsolve.model.goals import Goal
from hatsolve.model.restrictions import Restriction
from hatsolve.model.symmetry import Symmetry

T = TypeVar("T")

# Up to this many players, complete sight is written out, which is easier on other programs.
SPELL_OUT_SIGHT = 32


class _Tagged(Record, frozen=True, tag_field="kind"):
    pass


class _AtLeast(_Tagged, frozen=True, tag="at-least"):
    correct: int


class _Majority(_Tagged, frozen=True, tag="majority"):
    loss: int | None = None


class _Demand(_Tagged, frozen=True, tag="table"):
    demands: tuple[int, ...]


class _Probability(_Tagged, frozen=True, tag="probability"):
    rule: Literal["ebert", "everyone"]


class _Supply(_Tagged, frozen=True, tag="supply"):
    hats: tuple[int, ...]


class _Listed(_Tagged, frozen=True, tag="listed"):
    deals: list[list[int]]


class _Game(Record, frozen=True):
    colors: list[int] | int
    sees: list[list[int]] | Literal["everyone"]
    goal: _AtLeast | _Majority | _Demand | _Probability
    deals: Literal["all", "proper"] | _Supply | _Listed = "all"
    guesses: list[int] | int = 1
    player_names: list[str] | None = None
    color_names: list[str] | None = None


class _FewLatinLines(_Tagged, frozen=True, tag="few-latin-lines"):
    most: int


class _Fixed(_Tagged, frozen=True, tag="fixed"):
    cells: list[tuple[int, tuple[int, ...], tuple[int, ...]]]


class _Symmetric(_Tagged, frozen=True, tag="symmetric"):
    symmetries: tuple[Symmetry, ...]


_Restriction = Literal["latin", "lopsided", "irreducible"] | _FewLatinLines | _Fixed | _Symmetric


def convert(data: Any, shape: type[T], key: str, **options: Any) -> T:
    """Check JSON values against a shape, naming the place of a mismatch."""
    try:
        return cast(T, msgspec.convert(data, shape, **options))
    except msgspec.ValidationError as error:
        message, _, place = str(error).partition(" - at `$")
        where = f"{key}{place.rstrip('`')}".lstrip(".")
        raise InputError(f"{where}: {message[:1].lower()}{message[1:200]}") from None


def game_to_data(game: Game) -> dict[str, Any]:
    short = isinstance(game.sees, Everyone) and game.players > SPELL_OUT_SIGHT
    data: dict[str, Any] = {
        "colors": list(game.colors),
        "sees": "everyone" if short else [list(seen) for seen in game.sees],
        "deals": _deals_to_data(game.deals),
        "goal": _goal_to_data(game.goal),
    }
    if set(game.guesses) != {1}:
        data["guesses"] = list(game.guesses)
    names = {"player_names": game.player_names, "color_names": game.color_names}
    return data | {key: list(given) for key, given in names.items() if given}


def game_from_data(data: Any) -> Game:
    stored = convert(data, _Game, "game")
    deals = stored.deals
    return Game(
        colors=stored.colors,
        sees=stored.sees,
        guesses=stored.guesses,
        deals=deals
        if isinstance(deals, str)
        else Supply(deals.hats)
        if isinstance(deals, _Supply)
        else deals.deals,
        goal=_goal(stored.goal),
        player_names=stored.player_names,
        color_names=stored.color_names,
    )


def _deals_to_data(deals: Deals) -> Any:
    if isinstance(deals, Supply):
        return {"kind": "supply", "hats": list(deals.hats)}
    if isinstance(deals, Listed):
        return {"kind": "listed", "deals": [list(deal) for deal in deals.deals]}
    return deals


def _goal_to_data(goal: Goal) -> dict[str, Any]:
    match goal:
        case goals.AtLeast(correct):
            return {"kind": "at-least", "correct": correct}
        case goals.Majority(loss):
            return {"kind": "majority", "loss": loss}
        case goals.Demand(demands):
            return {"kind": "table", "demands": demands}
        case goals.Probability(rule):
            return {"kind": "probability", "rule": rule}
    assert_never(goal)


def _goal(stored: _AtLeast | _Majority | _Demand | _Probability) -> Goal:
    match stored:
        case _AtLeast():
            return goals.AtLeast(stored.correct)
        case _Majority():
            return goals.Majority(stored.loss)
        case _Demand():
            return goals.Demand(stored.demands)
        case _Probability():
            return goals.Probability(stored.rule)
    assert_never(stored)


def restrictions_to_data(given: tuple[Restriction, ...]) -> Any:
    """None, one restriction, or a list of several."""
    stored = [msgspec.to_builtins(_stored_restriction(restriction)) for restriction in given]
    return stored if len(stored) > 1 else stored[0] if stored else None


def restrictions_from_data(data: Any) -> tuple[Restriction, ...]:
    listed = [] if data is None else data if isinstance(data, list) else [data]
    return tuple(map(_restriction, convert(listed, list[_Restriction], "restriction")))


def _stored_restriction(restriction: Restriction) -> object:
    match restriction:
        case restrictions.FewLatinLines():
            return _FewLatinLines(restriction.most)
        case restrictions.Fixed():
            return _Fixed([(player, view, guess) for (player, view), guess in restriction.cells])
        case restrictions.Symmetric():
            return _Symmetric(restriction.symmetries)
    return restriction.name


def _restriction(stored: _Restriction) -> Restriction:
    match stored:
        case "latin":
            return restrictions.Latin()
        case "lopsided":
            return restrictions.Lopsided()
        case "irreducible":
            return restrictions.Irreducible()
        case _FewLatinLines():
            return restrictions.FewLatinLines(stored.most)
        case _Symmetric():
            return restrictions.Symmetric(stored.symmetries)
        case _Fixed():
            cells = {(player, view): guess for player, view, guess in stored.cells}
            if len(cells) < len(stored.cells):
                raise InputError("restriction: a cell is fixed twice")
            return restrictions.Fixed(cells)
    assert_never(stored)
