"""Reads and writes result files. docs/formats.md describes them."""

import gzip
from collections.abc import Callable, Mapping
from contextlib import nullcontext, suppress
from functools import partial
from typing import Any

import msgspec

from hatsolve.base.errors import InputError
from hatsolve.base.files import PathLike, atomic_write, require_path, source_name
from hatsolve.base.numbers import exact_text
from hatsolve.base.version import __version__
from hatsolve.check.blob import Blob
from hatsolve.check.ladder import Value
from hatsolve.check.reading.container import BLOBS_LINE, Document, read_document
from hatsolve.check.reading.games import game_to_data, restrictions_to_data
from hatsolve.check.reading.results import FORMAT, result_from_data
from hatsolve.check.result import Result
from hatsolve.check.statement import Statement
from hatsolve.model.game import Game
from hatsolve.model.strategy import Strategy, Tables

PACK_ABOVE_CELLS = 2**20


def value_to_data(value: Value | None) -> int | str | None:
    return None if value is None else int(value) if value.denominator == 1 else exact_text(value)


def load(path: PathLike, *, game: Game | None = None) -> Result:
    """Read a result file without checking it. With `game`, read its strategy as one for that game."""
    from hatsolve.formats.migrations import migrate

    require_path(path)
    try:
        data, blobs = read_document(path)
        migrate(data, game)
        return result_from_data(data, blobs, game)
    except InputError as error:
        name = source_name(path)
        raise type(error)(str(error) if name in str(error) else f"{name}: {error}") from None


def save(result: Result, path: PathLike) -> None:
    """Write a result, whatever the file holds. `hatsolve.save` looks first."""
    fields, blobs = statement_to_data(result)
    record = {key: getattr(result, key) for key in ("certified", "engine", "seed", "seconds", "cross_checks")}
    fields |= record | {"versions": _versions(), "notes": dict(result.notes)}
    fields |= {"reason": result.reason} if result.reason else {}
    fields["certificates"] = fields.pop("certificates")  # The long lines come last.
    if result.strategy is not None:
        fields["strategy"] = strategy_to_data(result.strategy, partial(_name_blob, blobs))
    write_document(path, fields, blobs)


def statement_to_data(statement: Statement) -> Document:
    """The claim and its certificates, without the strategy."""
    blobs: dict[str, Blob] = {}
    certificates = {key: given for key in ("win", "loss") if (given := getattr(statement, key)) is not None}
    return {
        "format": FORMAT,
        "question": statement.question,
        "status": statement.status,
        **{key: value_to_data(getattr(statement, key)) for key in ("value", "lower", "upper")},
        "game": game_to_data(statement.game),
        "restriction": restrictions_to_data(statement.restrictions),
        "certificates": msgspec.to_builtins(certificates, enc_hook=partial(_name_blob, blobs)),
    }, blobs


def _name_blob(blobs: dict[str, Blob], blob: Blob) -> str:
    name = next((name for name, known in blobs.items() if known is blob), f"blob-{len(blobs)}")
    blobs[name] = blob
    return name


def _versions() -> dict[str, str]:
    from importlib import metadata  # Slow to load, and only saving needs it.

    versions = {"hatsolve": __version__}
    for solver in ("ortools", "python-sat"):
        with suppress(metadata.PackageNotFoundError):
            versions[solver] = metadata.version(solver)
    return versions


def plain_tables(tables: Tables) -> dict[str, Any]:
    return {"kind": "tables", "tables": tables.to_lists()}


def strategy_to_data(strategy: Strategy, name_blob: Callable[[Blob], str]) -> dict[str, Any]:
    if not isinstance(strategy, Tables):
        return {"kind": "rule", **strategy.to_data()}
    if sum(map(len, strategy.arrays)) <= PACK_ABOVE_CELLS:
        return plain_tables(strategy)
    data = b"".join(array.astype(array.dtype.newbyteorder("<")).tobytes() for array in strategy.arrays)
    widths = [array.shape[1] for array in strategy.arrays]
    return {"kind": "packed-tables", "widths": widths, "blob": name_blob(Blob.of(data))}


def write_document(path: PathLike, fields: Mapping[str, Any], blobs: Mapping[str, Blob]) -> None:
    """Write one field to a line, then one chunk to a line."""
    with atomic_write(path) as raw:
        zipped = str(path).lower().endswith(".gz")
        with gzip.GzipFile("", "wb", 6, raw, mtime=0) if zipped else nullcontext(raw) as file:
            lines = (b'"%s": %s' % (key.encode(), msgspec.json.encode(v)) for key, v in fields.items())
            file.write(b"{\n" + b",\n".join(lines))
            if blobs:
                file.write(b",\n" + BLOBS_LINE)
                for index, (name, blob) in enumerate(blobs.items()):
                    file.write(b'%s\n"%s": [' % (b"," if index else b"", name.encode()))
                    for place, chunk in enumerate(blob.packed_chunks()):
                        file.write(b'%s\n"%s"' % (b"," if place else b"", chunk))
                    file.write(b"\n]")
                file.write(b"\n}")
            file.write(b"\n}\n")
