"""Checks that hold for the arguments of every command."""

import itertools
import os
import re
import sys
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import is_dataclass
from decimal import Decimal, InvalidOperation
from difflib import get_close_matches
from pathlib import Path
from typing import TYPE_CHECKING, Any

from hatsolve.model.errors import InputError
from hatsolve.runtime.files import STANDARD_INPUT

if TYPE_CHECKING:
    from cyclopts import App


def require_known_options(app: "App", words: Sequence[str]) -> None:
    """A file may be named `-`, so cyclopts would take an unknown option for a file."""
    names, apps, rest = app.parse_commands(list(words))
    asks_for_help = any(word in (*app.help_flags, *app.version_flags) for word in words)
    if not names or asks_for_help or apps[-1].default_command is None:
        return
    known = apps[-1].assemble_argument_collection()
    for word in itertools.takewhile("--".__ne__, rest):
        if re.match("--[A-Za-z]", word) and known.get(option := word.partition("=")[0], None) is None:
            nearest = get_close_matches(option, [name for each in known for name in each.names], 1, 0.75)
            hint = f"Did you mean {nearest[0]}?" if nearest else f"See hatsolve {' '.join(names)} --help."
            raise InputError(f"Unknown option: {option[:60]}. {hint}")


def flattened(arguments: Mapping[str, Any]) -> dict[str, Any]:
    """The parsed values by name, with each group of options opened up."""
    flat: dict[str, Any] = {}
    for name, value in arguments.items():
        flat |= flattened(vars(value)) if is_dataclass(value) else {name: value}
    return flat


def require_whole_numbers(values: Mapping[str, Any], words: Sequence[str]) -> None:
    """cyclopts reads 3.4 as 3."""
    parts = [part for word in words for part in (word.split("=", 1) if word.startswith("--") else [word])]
    for option, text in itertools.pairwise(parts):
        if option.startswith("--") and type(value := values.get(option[2:].replace("-", "_"))) is int:
            with suppress(InvalidOperation):
                if Decimal(text) != value:
                    raise InputError(f"{option} takes a whole number, not {text[:40]}")


def require_open_streams(values: Mapping[str, Any]) -> None:
    for name, value in values.items():
        if isinstance(value, str | Path) and str(value) == STANDARD_INPUT:
            if name == "output" and sys.__stdout__ is None:
                raise InputError("cannot write to standard output: it is closed")
            if name != "output" and sys.stdin is None:
                raise InputError("cannot read standard input: it is closed")


def require_inputs_kept(values: Mapping[str, Any]) -> None:
    written = {name: values[name] for name in ("output", "plot") if values.get(name)}
    # A completed array holds all of the partial one.
    read = [v for name, v in values.items() if isinstance(v, str | Path) and name not in (*written, "array")]
    for target, source in itertools.product(written.values(), read):
        if _same_file(target, source):
            raise InputError(
                f"{target} is an input here, so the output may not replace it: choose another name"
            )


def _same_file(target: Path, source: str | Path) -> bool:
    with suppress(OSError, ValueError):
        stored = os.stat(0 if source == STANDARD_INPUT else source)
        return os.path.isfile(target) and os.path.samestat(os.stat(target), stored)
    return False
