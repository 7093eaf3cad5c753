"""Reading users' text files and writing files atomically."""

import os
import stat
import sys
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext, suppress
from pathlib import Path
from typing import IO, BinaryIO

from hatsolve.base import limits
from hatsolve.base.errors import InputError

PathLike = str | os.PathLike[str]
STANDARD_INPUT = "-"
# What editors and spreadsheets save. Among all encodings, the graph6 code G~{AB~} would pass for Chinese.
ENCODINGS = (
    *("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"),
    *("cp1250", "cp1251", "cp1252", "cp1253", "cp1254", "cp1255", "cp1256", "mac-roman", "iso8859-2"),
    *("cp932", "euc-jp", "gb18030", "big5", "cp949"),
)


def require_path(path: object) -> None:
    """`open` would take a number for a file descriptor, and close it."""
    if not isinstance(path, str | os.PathLike) or "\0" in os.fsdecode(path):
        raise InputError(f"expected the name of a file, not {path!r:.60}")


def source_name(path: PathLike) -> str:
    require_path(path)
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
    import chardet

    encoding = chardet.detect(data, max_bytes=len(data) + 1, include_encodings=ENCODINGS)["encoding"]
    try:
        text = data.decode(encoding or "utf-8")
    except UnicodeError:
        raise InputError(f"{source} is not a text file, or is damaged: save it as UTF-8") from None
    if "\0" in text:
        raise InputError(f"{source} is not a text file: save it as UTF-8")
    return text.replace("\r\n", "\n").replace("\r", "\n")


def read_text(path: PathLike) -> str:
    return decode_text(read_bytes(path), source_name(path))


@contextmanager
def _writing(path: PathLike) -> Iterator[None]:
    require_path(path)
    if os.path.isdir(path):
        raise InputError(f"cannot write {path}: it is a folder")
    try:
        yield
    except OSError as error:
        raise InputError(f"cannot write {path!s:.200}: {error.strerror or error}") from None


def _stream_for(path: PathLike) -> "AbstractContextManager[BinaryIO] | None":
    """A pipe, a device or an open descriptor cannot be replaced, and must not be emptied."""
    name = os.path.abspath(path)
    if os.fspath(path) == STANDARD_INPUT or name in ("/dev/stdout", "/dev/fd/1", "/proc/self/fd/1"):
        return nullcontext(sys.stdout.buffer)
    if name.startswith(("/dev/std", "/dev/fd/", "/proc/")) or (
        os.path.exists(name) and not os.path.isfile(name)
    ):
        return _appending(name)
    return None


@contextmanager
def _appending(name: str) -> Iterator[BinaryIO]:
    with open(name, "ab") as stream:
        yield stream


@contextmanager
def _draft_of(path: PathLike) -> Iterator[tuple[BinaryIO, Path]]:
    """A new file beside the one that `path` leads to, and no more open to others than that is."""
    target, mode = Path(os.path.realpath(path)), None
    with suppress(FileNotFoundError):  # Any other fault, such as a loop of links, is reported.
        mode = stat.S_IMODE(os.stat(path).st_mode)
    if not target.parent.is_dir():
        folder = target.parent if os.path.islink(path) else Path(path).parent
        raise InputError(f"cannot write {path}: the folder {folder} does not exist")
    if mode is not None and not os.access(target, os.W_OK):
        raise InputError(f"cannot write {path}: permission denied")
    draft = target.with_name(
        f".{target.name[: 100 if target.name.isascii() else 50]}.{os.urandom(4).hex()}.partial"
    )
    try:
        with open(
            draft, "xb", opener=lambda name, flags: os.open(name, flags, 0o666 if mode is None else mode)
        ) as file:
            if mode is not None:
                draft.chmod(mode)
            yield file, target
    finally:
        draft.unlink(missing_ok=True)


def require_writable(path: PathLike) -> None:
    """Fail before long work whose result could not be saved."""
    with _writing(path):
        if _stream_for(path) is None:
            with _draft_of(path):
                pass


@contextmanager
def atomic_write(path: PathLike) -> Iterator[BinaryIO]:
    """Give a file that replaces `path` only once it is complete and on disk. "-" is standard output."""
    with _writing(path):
        if opened := _stream_for(path):
            with opened as stream:
                yield stream
                stream.flush()
            return
        with _draft_of(path) as (file, target):
            yield file
            file.flush()
            os.fsync(file.fileno())
            file.close()
            os.replace(file.name, target)


def write_text(path: PathLike, text: str) -> None:
    with atomic_write(path) as file:
        file.write(text.encode())
