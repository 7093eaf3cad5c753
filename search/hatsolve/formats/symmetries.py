"""Reads the symmetries that a user imposes."""

import msgspec

from hatsolve.base.errors import InputError
from hatsolve.base.files import PathLike, read_text
from hatsolve.model.restrictions import Symmetric
from hatsolve.model.symmetry import Symmetry


def read_symmetries(path: PathLike) -> Symmetric:
    """Read one JSON object with `players` and `colors`, or a list of them."""
    try:
        given = msgspec.json.decode(read_text(path), type=Symmetry | list[Symmetry])
    except (msgspec.DecodeError, RecursionError) as error:
        raise InputError(f'{path}: expected {{"players": [...], "colors": [[...], ...]}}: {error}') from None
    return Symmetric(given if isinstance(given, list) else [given])
