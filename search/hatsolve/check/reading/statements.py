"""Reads a result's claim and evidence, without checking them. docs/formats.md describes the keys."""

from typing import Any

import msgspec

from hatsolve.base import limits
from hatsolve.base.errors import InputError
from hatsolve.base.numbers import exact_value
from hatsolve.check.blob import Blob
from hatsolve.check.certificate import Record, Refutation, SolverWord, Win, kind_named
from hatsolve.check.ladder import Value
from hatsolve.check.reading.games import convert, game_from_data, restrictions_from_data
from hatsolve.check.reading.strategies import RuleReader, strategy_from_data
from hatsolve.check.statement import Statement, Status
from hatsolve.model.game import Game
from hatsolve.model.goals import Question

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
