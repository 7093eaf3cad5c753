"""Reads a strategy from JSON values."""

from collections.abc import Callable, Mapping
from typing import Any

import numpy as np

from hatsolve.base import limits
from hatsolve.base.errors import InputError, unknown_name
from hatsolve.check.blob import Blob
from hatsolve.check.certificate import Record
from hatsolve.check.reading.games import convert
from hatsolve.model.deals import color_type
from hatsolve.model.game import Game
from hatsolve.model.strategy import Rule, Strategy, Tables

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
