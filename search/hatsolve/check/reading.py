"""Reads games, claims, strategies and statements from plain data, and writes them back."""

from collections.abc import Callable, Mapping
from dataclasses import asdict, fields
from typing import Any, Literal, TypeVar, cast

import msgspec
import numpy as np

from hatsolve.check.blob import Blob
from hatsolve.check.certificate import Record, Refutation, SolverWord, Win, kind_named
from hatsolve.check.claim import Claim
from hatsolve.check.ladder import Value
from hatsolve.check.lines import Pricing
from hatsolve.check.statement import Statement, Status
from hatsolve.model import limits
from hatsolve.model.deals import color_type
from hatsolve.model.errors import InputError, located, unknown_name
from hatsolve.model.game import Deals, Earlier, Everyone, Game, Listed, Supply
from hatsolve.model.goals import GOALS, Question
from hatsolve.model.numbers import exact_value
from hatsolve.model.restrictions import RESTRICTIONS, Restriction
from hatsolve.model.strategy import Rule, Strategy, Tables
from hatsolve.model.weights import Chances, Weighted, Weights

# Games and restrictions as JSON values.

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


# Claims as JSON values.


def claim_to_data(claim: Claim) -> dict[str, Any]:
    """Every field but the names of players and colors, which change no claim."""
    game = {key: value for key, value in game_to_data(claim.game).items() if not key.endswith("_names")}
    data = {part.name: getattr(claim, part.name) for part in fields(claim)} | {
        "game": game,
        "restrictions": restrictions_to_data(claim.restrictions),
        "wins": None if claim.wins is None else hex(claim.wins),
        "pricing": claim.pricing and asdict(claim.pricing),
    }
    # Checkpoints are named by a digest of this, so a claim that prices no lines says nothing of them.
    return {key: value for key, value in data.items() if key != "pricing" or claim.pricing}


def claim_from_data(data: dict[str, Any]) -> Claim:
    wins, boundary = data["wins"], data["boundary"]
    pricing = data.get("pricing")
    parts: dict[str, Any] = data | {
        "game": game_from_data(data["game"]),
        "restrictions": restrictions_from_data(data["restrictions"]),
        "wins": None if wins is None else int(wins, 16),
        "boundary": None if boundary is None else tuple(boundary),
        "pricing": pricing and Pricing(tuple(pricing["prices"]), pricing["budget"], pricing["steady"]),
    }
    return Claim(**parts)


# Reads a strategy from JSON values.

RuleReader = Callable[[dict[str, Any]], Rule]


class _Plain(Record, frozen=True, tag_field="kind", tag="tables"):
    tables: list[list[Any]]


class _Packed(Record, frozen=True, tag_field="kind", tag="packed-tables"):
    widths: list[int]
    blob: str


def strategy_from_data(
    game: Game, data: Any, find_blob: Callable[[str], Blob], read_rule: RuleReader
) -> Strategy:
    if not isinstance(data, Mapping) or not isinstance(kind := data.get("kind"), str):
        raise InputError('strategy: expected an object with a "kind"')
    if kind == "tables":
        return Tables(game, convert(data, _Plain, "strategy").tables)
    if kind == "packed-tables":
        packed = convert(data, _Packed, "strategy")
        return _unpack(game, packed.widths, find_blob(packed.blob))
    if kind == "rule":
        return read_rule({key: value for key, value in data.items() if key != "kind"})
    raise unknown_name("kind of strategy", kind, ["tables", "packed-tables", "rule"])


def _unpack(game: Game, widths: list[int], blob: Blob) -> Tables:
    if len(widths) != game.players or min(widths) < 1:
        raise InputError("strategy.widths: expected one positive number for each player")
    limits.CELLS.require(game.cell_count * max(widths), "this strategy")
    types = [np.dtype(color_type(colors)).newbyteorder("<") for colors in game.answer_counts]
    sizes = [game.view_count(p) * widths[p] * types[p].itemsize for p in range(game.players)]
    data = bytearray()
    for chunk in blob.chunks():
        data += chunk
        if len(data) > sum(sizes):
            break
    if len(data) != sum(sizes):
        raise InputError("the packed tables do not have the size that the game needs")
    pieces = np.split(np.frombuffer(data, dtype=np.uint8), np.cumsum(sizes)[:-1])
    return Tables(game, (b.view(t).reshape(-1, w) for b, t, w in zip(pieces, types, widths, strict=True)))


# Reads a result's claim and evidence, without checking them. docs/formats.md describes the keys.

FORMAT = "hatsolve/1"


class _Certificates(Record, frozen=True):
    win: Any = None
    loss: Any = None


class StatementFields(Record, frozen=True):
    format: Any = None
    game: Any = None
    strategy: Any = None
    restriction: Any = None
    certificates: Any = None
    question: Question = Question.DECIDE
    status: Status = Status.WIN
    value: int | str | None = None
    lower: int | str | None = None
    upper: int | str | None = None


def statement_from_data(
    data: dict[str, Any], blobs: dict[str, Blob], game: Game | None, read_rule: RuleReader
) -> Statement:
    def find_blob(name: object) -> Blob:
        if not isinstance(name, str) or name not in blobs:
            raise InputError(f"the blob {name!r:.40} is missing")
        return blobs[name]

    require_format(data.get("format", FORMAT if game else None))
    fields = convert(data, StatementFields, "")
    if game is None and fields.game is None:
        raise InputError('the file has no "game"; name one with --game')
    if "status" not in data and fields.strategy is None:
        raise InputError('the file has neither a "strategy" nor a "status"')
    stored_game = game if game and fields.game is None else game_from_data(fields.game)
    require_shallow(fields.certificates)
    certificates = convert(fields.certificates or {}, _Certificates, "certificates")
    is_word = isinstance(certificates.loss, dict) and certificates.loss.get("kind") == "solver-word"

    def decoded(shape: type, stored: Any) -> Any:
        if shape is Blob:
            return find_blob(stored)
        if not isinstance(stored, dict) or not isinstance(stored.get("kind"), str):
            raise InputError('expected a certificate: an object with a "kind"')
        if not issubclass(kind := kind_named(stored["kind"]), shape):
            raise InputError(f"`{stored['kind']}` is no certificate of a {'win' if shape is Win else 'loss'}")
        return msgspec.convert(stored, kind, dec_hook=decoded)

    def certificate(key: str, shape: Any) -> Any:
        return convert(getattr(certificates, key), shape | None, f"certificates.{key}", dec_hook=decoded)

    return Statement(
        game=stored_game,
        question=fields.question,
        restrictions=restrictions_from_data(fields.restriction),
        status=fields.status,
        value=_value(fields.value),
        lower=_value(fields.lower),
        upper=_value(fields.upper),
        strategy=None
        if fields.strategy is None
        else strategy_from_data(stored_game, fields.strategy, find_blob, read_rule),
        win=certificate("win", Win),
        loss=certificate("loss", SolverWord if is_word else Refutation),
    )


def require_format(name: object) -> None:
    if name == FORMAT:
        return
    if isinstance(name, str) and name.startswith("hatsolve/"):
        raise InputError(
            f"the format {name:.40} is newer than {FORMAT}, which this version reads: upgrade hatsolve"
        )
    raise InputError(f'not a hatsolve result: expected "format": "{FORMAT}"')


def require_shallow(certificates: Any) -> None:
    level, depth = [certificates], 0
    while level := [node for node in level if isinstance(node, dict | list)]:
        depth += 1
        limits.NESTING.require(depth, "the certificate, at the least,")
        level = [child for node in level for child in (node.values() if isinstance(node, dict) else node)]


def _value(stored: int | str | None) -> Value | None:
    return exact_value(stored) if isinstance(stored, str) else stored
