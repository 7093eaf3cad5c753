"""Reads the symmetries that a user imposes."""

import msgspec

from hatsolve.formats.container import decode_json
from hatsolve.model.errors import InputError, located
from hatsolve.model.restrictions import Symmetric
from hatsolve.model.symmetry import Symmetry
from hatsolve.runtime.files import PathLike, read_bytes, source_name


def read_symmetries(path: PathLike) -> Symmetric:
    """Read one JSON object with `players` and `colors`, or a list of them."""
    data = read_bytes(path)
    with located(source_name(path)):
        try:
            given = msgspec.convert(decode_json(data), Symmetry | list[Symmetry], strict=False)
        except (InputError, msgspec.ValidationError) as error:
            raise InputError(f'expected {{"players": [...], "colors": [[...], ...]}}: {error}') from None
        return Symmetric(given if isinstance(given, list) else [given])
