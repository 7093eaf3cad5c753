"""Reading users' text files and writing files atomically."""

import os
import secrets
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, BinaryIO

from hatsolve.base import limits
from hatsolve.base.errors import InputError

PathLike = str | os.PathLike[str]
STANDARD_INPUT = "-"


def require_path(path: object) -> None:
    """`open` would take a number for a file descriptor, and close it."""
    if not isinstance(path, str | os.PathLike) or "\0" in os.fsdecode(path):
        raise InputError(f"expected the name of a file, not {path!r:.60}")


def source_name(path: PathLike) -> str:
    return "standard input" if path == STANDARD_INPUT else str(path)


@contextmanager
def located(place: str) -> Iterator[None]:
    """Put a file name or a line number in front of any complaint."""
    try:
        yield
    except InputError as error:
        joint = ", " if str(error).startswith("line ") else ": "
        raise type(error)(f"{place}{joint}{error}") from None


def read_past(file: IO[bytes], most: int) -> bytes:
    """Read to the end, or until there are over `most` bytes. One large read would reserve them all first."""
    pieces, size = [], 0
    while size <= most and (piece := file.read(2**16)):
        pieces.append(piece)
        size += len(piece)
    return b"".join(pieces)


def read_bytes(path: PathLike) -> bytes:
    """Read a whole file, or standard input for "-", up to the limit on text."""
    require_path(path)
    most = limits.TEXT_BYTES.value
    try:
        if path == STANDARD_INPUT:
            data = read_past(sys.stdin.buffer, most)
        else:
            limits.TEXT_BYTES.require(os.stat(path).st_size, str(path))
            with open(path, "rb") as file:
                data = read_past(file, most)
    except OSError as error:
        raise InputError(f"cannot read {source_name(path)}: {error.strerror}") from None
    limits.TEXT_BYTES.require(len(data), source_name(path))
    return data


def decode_text(data: bytes, source: str) -> str:
    """Decode text as editors and spreadsheets save it, with every line ending as a newline."""
    from charset_normalizer import from_bytes

    # Graph6, digits and names all look like noise to the detector. With next to nothing to sample, it goes
    # by the byte order mark and by what decodes, and never takes valid UTF-8 for Windows text.
    encodings = ["ascii", "utf_8", "utf_16", "utf_32", "cp1252"]
    match = from_bytes(data, steps=1, chunk_size=1, threshold=100, cp_isolation=encodings)
    if (best := match.best()) is None or "\0" in (text := str(best)):
        raise InputError(f"{source} is not a text file: save it as UTF-8")
    return text.replace("\r\n", "\n").replace("\r", "\n")


def read_text(path: PathLike) -> str:
    return decode_text(read_bytes(path), source_name(path))


def require_writable(path: PathLike) -> None:
    """Fail before long work whose result could not be saved."""
    require_path(path)
    target = Path(path)
    if target.is_dir():
        raise InputError(f"cannot write {path}: it is a folder")
    if not target.parent.is_dir():
        raise InputError(f"cannot write {path}: the folder {target.parent} does not exist")
    if not os.access(target if target.exists() else target.parent, os.W_OK):
        raise InputError(f"cannot write {path}: permission denied")


@contextmanager
def atomic_write(path: PathLike) -> Iterator[BinaryIO]:
    """Give a file that replaces `path` only once it is complete and on disk."""
    require_writable(path)
    try:
        if os.path.exists(path) and not os.path.isfile(path):  # A pipe or a device cannot be replaced.
            with open(path, "wb") as stream:
                yield stream
            return
        target = Path(path).resolve()
        partial = target.with_name(f".{target.name[:100]}.{secrets.token_hex(4)}.partial")
        try:
            with open(partial, "xb") as file:
                yield file
                file.flush()
                os.fsync(file.fileno())
            partial.replace(target)
        finally:
            partial.unlink(missing_ok=True)
    except OSError as error:
        raise InputError(f"cannot write {path}: {error.strerror or error}") from None


def write_text(path: PathLike, text: str) -> None:
    with atomic_write(path) as file:
        file.write(text.encode())
