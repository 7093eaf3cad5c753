"""Checks that hold for the arguments of every command."""

import itertools
import os
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import is_dataclass
from decimal import Decimal, InvalidOperation
from pathlib import Path
from typing import Any

from hatsolve.base.errors import InputError
from hatsolve.base.files import STANDARD_INPUT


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
