"""Result files: `load` and `save`. docs/formats.md describes them."""

import re
from contextlib import suppress
from fractions import Fraction
from importlib import metadata
from typing import Any

import msgspec

from hatsolve.base import limits
from hatsolve.base.errors import InputError
from hatsolve.base.files import PathLike, source_name
from hatsolve.base.version import __version__
from hatsolve.check.blob import Blob
from hatsolve.check.certificates import Loss, Record, SolverWord, Win
from hatsolve.check.ladder import Question, Value
from hatsolve.check.reading import games
from hatsolve.check.reading.container import read_document, write_document
from hatsolve.check.reading.strategies import strategy_from_data, strategy_to_data
from hatsolve.check.result import Result
from hatsolve.check.statement import Status
from hatsolve.crosschecks.running import CrossCheck
from hatsolve.model.game import Game

FORMAT = "hatsolve/1"
FRACTION = re.compile(r"-?[0-9]{1,4000}(/[1-9][0-9]{0,3999})?")


class _Certificates(Record, frozen=True):
    win: Win | None = None
    loss: Loss | SolverWord | None = None


class _Fields(msgspec.Struct):
    """The keys that are read. Other programs may add their own."""

    game: Any = None
    strategy: Any = None
    restriction: Any = None
    certificates: Any = None
    question: Question = Question.DECIDE
    status: Status = Status.WIN
    value: int | str | None = None
    lower: int | str | None = None
    upper: int | str | None = None
    certified: bool = False
    engine: str | None = None
    seed: int | None = None
    seconds: float | None = None
    cross_checks: tuple[CrossCheck, ...] = ()
    notes: dict[str, str] = {}


def value_to_data(value: Value | None) -> int | str | None:
    return None if value is None else int(value) if value.denominator == 1 else str(value)


def save(result: Result, path: PathLike) -> None:
    """Write a result that needs nothing else to be verified. A name that ends in .gz is gzipped."""
    blobs: dict[str, Blob] = {}

    def name_blob(blob: Blob) -> str:
        name = next((name for name, known in blobs.items() if known is blob), f"blob-{len(blobs)}")
        blobs[name] = blob
        return name

    fields = {
        "format": FORMAT,
        "question": result.question,
        "status": result.status,
        "value": value_to_data(result.value),
        "lower": value_to_data(result.lower),
        "upper": value_to_data(result.upper),
        "certified": result.certified,
        "game": games.game_to_data(result.game),
        "restriction": games.restrictions_to_data(result.restrictions),
        "engine": result.engine,
        "seed": result.seed,
        "seconds": result.seconds,
        "versions": _versions(),
        "cross_checks": result.cross_checks,
        "notes": dict(result.notes),
        "certificates": msgspec.to_builtins(_Certificates(result.win, result.loss), enc_hook=name_blob),
    }
    if result.strategy is not None:
        fields["strategy"] = strategy_to_data(result.strategy, name_blob)
    write_document(path, fields, blobs)


def _versions() -> dict[str, str]:
    versions = {"hatsolve": __version__}
    for solver in ("ortools", "python-sat"):
        with suppress(metadata.PackageNotFoundError):
            versions[solver] = metadata.version(solver)
    return versions


def load(path: PathLike, *, game: Game | None = None) -> Result:
    """Read a result file without checking it. With `game`, read its strategy as one for that game."""
    try:
        return _result(*read_document(path), game)
    except InputError as error:
        name = source_name(path)
        raise type(error)(str(error) if name in str(error) else f"{name}: {error}") from None


def _result(data: dict[str, Any], blobs: dict[str, Blob], game: Game | None) -> Result:
    def find_blob(name: object) -> Blob:
        if not isinstance(name, str) or name not in blobs:
            raise InputError(f"the blob {name!r:.40} is missing")
        return blobs[name]

    _require_format(data.get("format", FORMAT if game else None))
    fields = games.convert(data, _Fields, "")
    if game is None and fields.game is None:
        raise InputError('the file has no "game"; name one with --game')
    if "status" not in data and fields.strategy is None:
        raise InputError('the file has neither a "strategy" nor a "status"')
    stored_game = game if game and fields.game is None else games.game_from_data(fields.game)
    _require_shallow(fields.certificates)
    certificates = games.convert(
        fields.certificates or {}, _Certificates, "certificates", dec_hook=lambda _, name: find_blob(name)
    )
    return Result(
        game=stored_game,
        question=fields.question,
        restrictions=games.restrictions_from_data(fields.restriction),
        status=fields.status,
        value=_value(fields.value),
        lower=_value(fields.lower),
        upper=_value(fields.upper),
        strategy=None
        if fields.strategy is None
        else strategy_from_data(stored_game, fields.strategy, find_blob),
        win=certificates.win,
        loss=certificates.loss,
        certified=fields.certified,
        engine=fields.engine,
        seed=fields.seed,
        seconds=fields.seconds,
        cross_checks=fields.cross_checks,
        notes=fields.notes,
    )


def _require_format(name: object) -> None:
    if name == FORMAT:
        return
    if isinstance(name, str) and name.startswith("hatsolve/"):
        raise InputError(
            f"the format {name:.40} is newer than {FORMAT}, which this version reads: upgrade hatsolve"
        )
    raise InputError(f'not a hatsolve result: expected "format": "{FORMAT}"')


def _require_shallow(certificates: Any) -> None:
    level, depth = [certificates], 0
    while level := [node for node in level if isinstance(node, dict | list)]:
        depth += 1
        limits.NESTING.require(depth, "the certificate, at the least,")
        level = [child for node in level for child in (node.values() if isinstance(node, dict) else node)]


def _value(stored: int | str | None) -> Value | None:
    if not isinstance(stored, str):
        return stored
    if not FRACTION.fullmatch(stored):
        raise InputError(f'a value is a whole number or a fraction such as "25/32", not {stored!r:.40}')
    return Fraction(stored)
