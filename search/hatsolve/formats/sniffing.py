"""Tells a result file from a CSV table, and either from a game."""

import io
import os
import re
import sys
from contextlib import suppress

from hatsolve.formats.container import decode_json
from hatsolve.formats.results import load
from hatsolve.formats.strategy_csv import read_strategy
from hatsolve.formats.table_header import has_header
from hatsolve.model.errors import InputError, located
from hatsolve.model.game import Game
from hatsolve.model.strategy import Tables
from hatsolve.result import Result
from hatsolve.runtime.files import STANDARD_INPUT, PathLike, read_bytes, require_path, source_name

# Gzip, or JSON in any of the encodings of Unicode.
START_OF_RESULT = re.compile(rb'\x1f\x8b|[\s\0\xef\xbb\xbf\xfe\xff]*(\{[\s\0]*("|$)|$)')
# A graph in JSON or from Mathematica starts with a brace and a quote, as a result does.
START_OF_GRAPH = re.compile(r'\s*\{\s*"(?:(?:directed|multigraph)"|[^"]*"\s*(?::\s*[\[{]|[^:\s]))')
KEY_OF_RESULT = re.compile(r'"(?:format|game|kind|status|strategy|tables|cross_checks)"\s*:')
# A table that lacks other columns should still get the message for a table.
FIRST_HAT = re.compile(r"""(^|[,;\t|])["' ]*hat[ _.-]?0["' ]*([,;\t|]|$)""", re.I | re.M)
BARE_TABLES = re.compile(rb'[\s\xef\xbb\xbf\xfe\xff]*(\[\s*\[|\{\s*"(tables"|kind"\s*:\s*"tables"))')
RESULT_SUFFIXES = (".json", ".json.gz")


def load_json_or_csv(path: PathLike, *, game: Game | None = None) -> Result:
    """Read a result file or a CSV table, unchecked. A table claims to meet the goal of its game."""
    require_path(path)
    if BARE_TABLES.match((_start_of(path) or b"").replace(b"\0", b"")):
        return _bare_tables(path, game)
    if not _is_csv(path):
        return load(path, game=game)
    game, tables = read_strategy(path, game)
    return Result(game=game, strategy=tables)


def _bare_tables(path: PathLike, game: Game | None) -> Result:
    text = read_bytes(path)
    with located(source_name(path)):
        data = decode_json(text)
        if not isinstance(data, dict) or data.pop("kind", "tables") != "tables" or data.keys() != {"tables"}:
            raise InputError('expected {"tables": [...]} with a list for each player, and no other key')
        if game is None:
            raise InputError("bare tables do not say which game they are for: name it with --game")
        return Result(game=game, strategy=Tables(game, data["tables"]))


def holds_strategy(path: PathLike) -> bool:
    """Whether this is a result or a CSV table, rather than a game."""
    start, name = _start_of(path), str(path).lower()
    if start is None or not start.strip() or name.endswith(".toml"):
        return name.endswith(RESULT_SUFFIXES)
    # The start may end inside a character, and only its plain words matter.
    text = start.replace(b"\0", b"").decode("utf-8-sig", "ignore").replace("\r\n", "\n").replace("\r", "\n")
    if _is_csv(path):
        return has_header(text) or FIRST_HAT.search(text) is not None
    return not START_OF_GRAPH.match(text) or KEY_OF_RESULT.search(text) is not None


def _is_csv(path: PathLike) -> bool:
    if str(path).lower().endswith(RESULT_SUFFIXES):
        return False
    start = _start_of(path)
    return str(path).lower().endswith((".csv", ".tsv")) if start is None else not START_OF_RESULT.match(start)


def _start_of(path: PathLike) -> bytes | None:
    """The first bytes of a file, if they can be seen without using them up."""
    if path == STANDARD_INPUT:
        return sys.stdin.buffer.peek(1) if isinstance(sys.stdin.buffer, io.BufferedReader) else None
    if os.path.isfile(path):
        with suppress(OSError), open(path, "rb") as file:
            return file.read(2**13)
    return None
