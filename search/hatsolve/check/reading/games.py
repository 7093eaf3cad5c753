"""Games and restrictions as JSON values."""

from collections.abc import Mapping
from dataclasses import fields
from typing import Any, Literal, TypeVar, cast

import msgspec

from hatsolve.base import limits
from hatsolve.base.errors import InputError, unknown_name
from hatsolve.base.files import located
from hatsolve.check.certificate import Record
from hatsolve.model.game import Deals, Earlier, Everyone, Game, Listed, Supply
from hatsolve.model.goals import GOALS
from hatsolve.model.restrictions import RESTRICTIONS, Restriction
from hatsolve.model.weights import Chances, Weighted, Weights

T = TypeVar("T")

# Up to this many players, complete sight is written out, which is easier on other programs.
SPELL_OUT_SIGHT = 32
# Past this many players who see everyone and have the same colors, only their number is written.
SPELL_OUT_COLORS = 200_000


class _Tagged(Record, frozen=True, tag_field="kind"):
    pass


class _Supply(_Tagged, frozen=True, tag="supply"):
    hats: tuple[int, ...]


class _Listed(_Tagged, frozen=True, tag="listed"):
    deals: list[list[int]]


class _Chances(_Tagged, frozen=True, tag="chances"):
    chances: tuple[int, ...]


class _Weighted(_Tagged, frozen=True, tag="table"):
    table: tuple[int, ...]


class _Game(Record, frozen=True):
    colors: list[int] | int
    sees: list[list[int]] | Literal["everyone"]
    goal: dict[str, Any]
    deals: Literal["all", "proper"] | _Supply | _Listed = "all"
    guesses: list[int] | int = 1
    player_names: list[str] | None = None
    color_names: list[str] | None = None
    weights: Literal["draw"] | _Chances | _Weighted | None = None
    hears: list[list[int]] | Literal["earlier"] | None = None
    answers: list[list[int]] | None = None
    players: int | None = None


def convert(data: Any, shape: type[T], key: str, **options: Any) -> T:
    """Check JSON values against a shape, naming the place of a mismatch."""
    try:
        return cast(T, msgspec.convert(data, shape, **options))
    except msgspec.ValidationError as error:
        message, _, place = str(error).partition(" - at `$")
        where = f"{key}{place.rstrip('`')}".lstrip(".")
        raise InputError(f"{where}: {message[:1].lower()}{message[1:200]}") from None


def game_to_data(game: Game) -> dict[str, Any]:
    """Every field that is set is written, so one that the reader does not know is refused, never dropped."""
    short = isinstance(game.sees, Everyone) and game.players > SPELL_OUT_SIGHT
    data = {part.name: getattr(game, part.name) for part in fields(game)} | {
        "sees": "everyone" if short else [list(seen) for seen in game.sees],
        "guesses": None if max(game.guesses) == 1 else game.guesses,
        "deals": _deals_to_data(game.deals),
        "goal": {"kind": game.goal.kind, **vars(game.goal)},
        "weights": _weights_to_data(game.weights),
        "hears": "earlier" if isinstance(game.hears, Earlier) else game.hears and list(map(list, game.hears)),
        "answers": game.answers and list(map(list, game.answers)),
    }
    if short and game.colors.count(game.colors[0]) == game.players > SPELL_OUT_COLORS:
        data |= {"colors": game.colors[0], "players": game.players}
    return {key: list(v) if isinstance(v, tuple) else v for key, v in data.items() if v is not None}


def game_from_data(data: Any) -> Game:
    given = msgspec.structs.asdict(convert(data, _Game, "game"))
    if (players := given.pop("players")) is not None:
        if given["sees"] != "everyone" or players < 1:
            raise InputError('game.players: a positive number of players goes only with "sees": "everyone"')
        limits.PLAYERS.require(players, "this game")
        given["sees"] = Everyone(players)
    if not isinstance(deals := given["deals"], str):
        given["deals"] = Supply(deals.hats) if isinstance(deals, _Supply) else deals.deals
    with located("game.weights"):
        if isinstance(weights := given["weights"], _Chances):
            given["weights"] = Chances(weights.chances)
        elif isinstance(weights, _Weighted):
            given["weights"] = Weighted(weights.table)
    with located("game.goal"):
        goal, parts = _kind_and_fields(given["goal"], GOALS, "goal")
        given["goal"] = goal(**parts)
    if given["weights"] is None and not given["goal"].is_guarantee:
        given["weights"] = "equal"  # That is what a file without weights means, so `solve` need not ask.
    return Game(**given)


def _deals_to_data(deals: Deals) -> Any:
    if isinstance(deals, Supply):
        return {"kind": "supply", "hats": list(deals.hats)}
    if isinstance(deals, Listed):
        return {"kind": "listed", "deals": [list(deal) for deal in deals.deals]}
    return deals


def _weights_to_data(weights: Weights) -> Any:
    if isinstance(weights, Chances):
        return {"kind": "chances", "chances": list(weights.chances)}
    return {"kind": "table", "table": list(weights.table)} if isinstance(weights, Weighted) else weights


def _kind_and_fields(
    data: Mapping[str, Any], kinds: Mapping[str, Any], what: str
) -> tuple[Any, dict[str, Any]]:
    """The dataclass that the data names, and its fields, none of which may be unknown or missing."""
    given = dict(data)
    if not isinstance(name := given.pop("kind", None), str) or name not in kinds:
        raise unknown_name(f"kind of {what}", str(name), kinds)
    known = {part.name: part for part in fields(kinds[name])}
    if unknown := sorted(given.keys() - known):
        raise unknown_name("key", unknown[0], ["kind", *known])
    if missing := [key for key, part in known.items() if key not in given and part.default is not None]:
        raise InputError(f"the key {missing[0]!r} is missing")
    return kinds[name], given


def restrictions_to_data(given: tuple[Restriction, ...]) -> Any:
    """None, one restriction, or a list of several."""
    stored = [{"kind": r.name, **data} if (data := r.to_data()) else r.name for r in given]
    return msgspec.to_builtins(stored if len(stored) > 1 else stored[0] if stored else None)


def restrictions_from_data(data: Any) -> tuple[Restriction, ...]:
    listed = [] if data is None else data if isinstance(data, list) else [data]
    restrictions = []
    for stored in convert(listed, list[str | dict[str, Any]], "restriction"):
        with located("restriction"):
            named = {"kind": stored} if isinstance(stored, str) else stored
            kind, parts = _kind_and_fields(named, RESTRICTIONS, "restriction")
            try:
                restrictions.append(kind.from_data(**parts))
            except msgspec.ValidationError as error:
                raise InputError(str(error)[:200]) from None
    return tuple(restrictions)
