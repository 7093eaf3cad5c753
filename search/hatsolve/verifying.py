"""`verify`: a result or a strategy, from memory or from a file."""

import io
import os
import re
import sys
from contextlib import suppress
from dataclasses import replace

from hatsolve.base.errors import InputError
from hatsolve.base.files import STANDARD_INPUT, PathLike
from hatsolve.check.claim import Claim
from hatsolve.check.evidence import score
from hatsolve.check.result import Result
from hatsolve.check.verifier import Verdict, verify_statement
from hatsolve.formats.results import load
from hatsolve.formats.strategy_csv import read_strategy
from hatsolve.model.game import Game
from hatsolve.model.goals import Majority
from hatsolve.model.strategy import Rule, Strategy, Tables

# Gzip, or JSON in any of the encodings of Unicode.
START_OF_RESULT = re.compile(rb'\x1f\x8b|[\s\0\xef\xbb\xbf\xfe\xff]*(\{[\s\0]*("|$)|$)')
START_OF_TABLE = re.compile(rb"""(^|[,;\t|\xbf\xfe\xff])["' ]*hat[ _.-]?0["' ]*([,;\t|\r]|$)""", re.I | re.M)
RESULT_SUFFIXES = (".json", ".json.gz")


def verify(
    subject: Result | Strategy | PathLike, *, game: Game | None = None, plain: bool = False
) -> Verdict:
    """Check all that a result claims or, given a `game`, that its strategy meets that game's goal.

    With `plain`, even long LRAT proofs go through the plain Python checker.
    """
    return verify_statement(statement_of(subject, game), plain=plain)


def load_json_or_csv(path: PathLike, *, game: Game | None = None) -> Result:
    """Read a result file or a CSV table, unchecked. A table claims to meet the goal of its game."""
    if not _is_csv(path):
        return load(path, game=game)
    game, tables = read_strategy(path, game)
    return Result(game=game, strategy=tables)


def holds_strategy(path: PathLike) -> bool:
    """Whether this is a result or a CSV table, rather than a game."""
    start, name = _start_of(path), str(path).lower()
    if start is None or not start.strip() or name.endswith(".toml"):
        return name.endswith(RESULT_SUFFIXES)
    return not _is_csv(path) or START_OF_TABLE.search(start.replace(b"\0", b"")) is not None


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


def statement_of(subject: Result | Strategy | PathLike, game: Game | None) -> Result:
    if isinstance(subject, Tables | Rule):
        if game is None:
            raise InputError("a bare strategy needs a game: pass game=")
        return _bare(game, subject)
    result = subject if isinstance(subject, Result) else load_json_or_csv(subject, game=game)
    if game is None:
        return result
    if result.strategy is not None:
        return _bare(game, result.strategy)
    if game.goal == Majority(None) and isinstance(result.game.goal, Majority):
        game = game.replace(goal=result.game.goal)
    return replace(result, game=game)


def _bare(game: Game, strategy: Strategy) -> Result:
    if game.goal == Majority(None):
        # With no loss named, the claim is the loss that the strategy has.
        scored = score(Claim(game.replace(goal=Majority(game.players))), strategy)
        if scored.worst_loss is None:
            raise InputError("name the loss that this strategy should guarantee, with --loss")
        game = game.replace(goal=Majority(scored.worst_loss))
    return Result(game=game, strategy=strategy)
