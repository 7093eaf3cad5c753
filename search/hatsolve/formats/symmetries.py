"""Reads the symmetries that a user imposes."""

import msgspec

from hatsolve.errors import InputError
from hatsolve.files import PathLike, read_text
from hatsolve.restrictions import Symmetric
from hatsolve.symmetry import Symmetry


def read_symmetries(path: PathLike) -> Symmetric:
    """Read one JSON object with `players` and `colors`, or a list of them."""
    try:
        given = msgspec.json.decode(read_text(path), type=Symmetry | list[Symmetry])
    except (msgspec.DecodeError, RecursionError) as error:
        raise InputError(f'{path}: expected {{"players": [...], "colors": [[...], ...]}}: {error}') from None
    return Symmetric(given if isinstance(given, list) else [given])
