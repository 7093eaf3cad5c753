"""Reading users' text files and writing files atomically."""

import itertools
import logging
import os
import re
import shutil
import signal
import stat
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager, nullcontext, suppress
from pathlib import Path
from typing import IO, BinaryIO

from hatsolve.model import limits
from hatsolve.model.errors import InputError

PathLike = str | os.PathLike[str]
STANDARD_INPUT = "-"
STANDARD_OUTPUT_NAMES = ("/dev/stdout", "/dev/fd/1", "/proc/self/fd/1")
# What is still being written, with the name that it will get.
DRAFT_NAME = re.compile(r"\.(.+)\.[0-9a-f]+\.partial")
# Unlike Ctrl-C, these end Python with no exception. Windows has no SIGHUP.
ENDING_SIGNALS = [number for number in signal.Signals if number.name in ("SIGTERM", "SIGHUP")]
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
            if sys.stdin is None:
                raise InputError("cannot read standard input: it is closed")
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


def _absolute(path: PathLike) -> str:
    try:
        return os.path.abspath(path)
    except FileNotFoundError:
        raise InputError(f"cannot write {path}: the working folder has been deleted") from None


def _stream_for(path: PathLike) -> "AbstractContextManager[BinaryIO] | None":
    """A pipe, a device or an open descriptor cannot be replaced, and must not be emptied."""
    if os.fspath(path) == STANDARD_INPUT or (name := _absolute(path)) in STANDARD_OUTPUT_NAMES:
        if sys.stdout is None:
            raise InputError("cannot write to standard output: it is closed")
        return nullcontext(sys.stdout.buffer)
    return _appending(name) if _is_stream(name) else None


def _is_stream(name: str) -> bool:
    is_special = os.path.exists(name) and not os.path.isfile(name)
    return is_special or name.startswith(("/dev/std", "/dev/fd/", "/proc/"))


def would_replace(path: PathLike) -> bool:
    """Whether writing to `path` takes the place of a file that is there."""
    require_path(path)
    return os.fspath(path) != STANDARD_INPUT and os.path.isfile(path) and not _is_stream(_absolute(path))


@contextmanager
def _appending(name: str) -> Iterator[BinaryIO]:
    with open(name, "ab") as stream:
        yield stream


@contextmanager
def _cleaning_up(clean_up: Callable[[], None]) -> Iterator[None]:
    """Call `clean_up` at the end, also if a signal that the program does not handle ends it."""

    def end(number: int, _: object) -> None:
        clean_up()
        signal.signal(number, signal.SIG_DFL)
        signal.raise_signal(number)

    in_main = threading.current_thread() is threading.main_thread()
    unhandled = [n for n in ENDING_SIGNALS if in_main and signal.getsignal(n) is signal.SIG_DFL]
    try:
        for number in unhandled:
            signal.signal(number, end)
        yield
    finally:
        clean_up()
        for number in unhandled:
            signal.signal(number, signal.SIG_DFL)


def _draft_name(name: str) -> str:
    """File systems limit a name to 255 bytes, so a long one is cut."""
    return f".{name[: 100 if name.isascii() else 50]}.{os.urandom(4).hex()}.partial"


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
    draft = target.with_name(_draft_name(target.name))

    def opener(name: str, flags: int) -> int:
        return os.open(name, flags, 0o666 if mode is None else mode)

    with _cleaning_up(lambda: draft.unlink(missing_ok=True)), open(draft, "xb", opener=opener) as file:
        if mode is not None:
            draft.chmod(mode)
        yield file, target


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


@contextmanager
def new_files(folder: Path) -> Iterator[Path]:
    """Give an empty draft of a folder. Its files move into `folder` at the end, either all or none."""
    draft, is_new = folder / _draft_name("files"), not folder.exists()
    moving: list[Path] = []

    def undo() -> None:
        for path in moving:
            path.unlink(missing_ok=True)
        shutil.rmtree(draft, ignore_errors=True)
        if is_new:
            with suppress(OSError):  # It stays if it has been filled.
                folder.rmdir()

    try:
        with _cleaning_up(undo):
            folder.mkdir(exist_ok=True)
            draft.mkdir()
            yield draft
            for source in sorted(draft.iterdir()):
                if os.path.lexists(target := folder / source.name):
                    raise InputError(f"cannot write {target}: another file has taken that name")
                moving.append(target)
                source.rename(target)
            moving.clear()
    except OSError as error:
        raise InputError(f"cannot write {folder}: {error.strerror}") from None
    except InputError as error:  # The user knows the folder, and not its draft.
        raise type(error)(str(error).replace(str(draft), str(folder))) from None


def remove_drafts(folder: Path, names: re.Pattern[str]) -> None:
    """Delete the drafts of such files that `kill -9` has left. The caller must hold the folder's lock."""
    for path in folder.iterdir():
        if (draft := DRAFT_NAME.fullmatch(path.name)) and names.fullmatch(draft[1]):
            path.unlink()


def free_name(start: str, joint: str, end: str) -> Path:
    """`start` and `end`, with `joint` and a number from 2 on between them if that name is taken."""
    numbers = itertools.chain([""], (f"{joint}{number}" for number in itertools.count(2)))
    names = (Path(f"{start}{number}{end}") for number in numbers)
    return next(name for name in names if not os.path.lexists(name))


def set_aside(path: PathLike, suffix: str) -> Path:
    """Copy a file to NAME.SUFFIX, or to NAME.2.SUFFIX and so on if that is taken."""
    aside = free_name(os.fspath(path), ".", f".{suffix}")
    with atomic_write(aside) as copy, open(path, "rb") as original:
        shutil.copymode(path, copy.name)
        shutil.copyfileobj(original, copy)
    return aside


# Keeps a second run out of a folder. The system lifts the lock when its process ends, however it ends.


@contextmanager
def locked_folder(folder: Path, user: str, lock_name: str) -> Iterator[None]:
    """Make the folder if need be, and lock it. Its `user` is a census, a frontier or a search."""
    from filelock import FileLock, Timeout  # Slow to load, and most runs have no folder.

    path = folder / lock_name
    try:
        folder.mkdir(parents=True, exist_ok=True)
        path.touch()
    except OSError as error:
        cause = "it is a file, not a folder" if isinstance(error, FileExistsError) else error.strerror
        raise InputError(f"cannot make the folder {folder!s:.200}: {cause}") from None
    with ExitStack() as stack:
        try:
            stack.enter_context(FileLock(path, timeout=0))
        except Timeout:
            raise InputError(
                f"{folder} is in use, since another {user} is running there: wait, or use another folder"
            ) from None
        except (OSError, NotImplementedError) as error:  # Some network file systems have no locks.
            logging.getLogger("hatsolve").warning(
                f"cannot lock {folder} ({error}): use it for only one run at a time"
            )
        yield
