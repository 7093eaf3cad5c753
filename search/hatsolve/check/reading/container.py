"""The layout of a result file: one JSON object, perhaps gzipped, whose blobs are streamed."""

import gzip
import os
import re
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from typing import IO, Any, cast

import msgspec

from hatsolve.base import limits
from hatsolve.base.errors import InputError
from hatsolve.base.files import STANDARD_INPUT, PathLike, decode_text, read_bytes, read_past
from hatsolve.check.blob import LARGEST_CHUNK, Blob

BLOBS_LINE = b'"blobs": {'
NAME_LINE = re.compile(rb'"([\w-]+)": \[')
CHUNK_LINE = re.compile(rb'"([A-Za-z0-9+/=]*)",?')
Document = tuple[dict[str, Any], dict[str, Blob]]


def read_document(path: PathLike) -> Document:
    try:
        if path == STANDARD_INPUT or not os.path.isfile(path):
            return _parse(read_bytes(path))
        with _opened(path) as file:
            if streamed := _stream(file):
                return streamed
            file.seek(0)
            return _parse(read_past(file, limits.TEXT_BYTES.value))
    except (gzip.BadGzipFile, EOFError, zlib.error) as error:
        raise InputError(f"the gzip file is damaged or cut off: {error}") from None
    except OSError as error:
        raise InputError(f"cannot read the file: {error.strerror}") from None


@contextmanager
def _opened(path: PathLike) -> Iterator[IO[bytes]]:
    with open(path, "rb") as raw:
        yield cast(IO[bytes], gzip.GzipFile(fileobj=raw)) if raw.peek(2)[:2] == b"\x1f\x8b" else raw


def _stream(file: IO[bytes]) -> Document | None:
    """Read a file that has blobs in the layout of `write_document`, or return None."""
    head, most = bytearray(), limits.TEXT_BYTES.value
    while (line := file.readline(most + 1)).rstrip() != BLOBS_LINE:
        if not line:
            return None
        head += line
        limits.TEXT_BYTES.require(len(head), "the file, at the least,")
    blobs: dict[str, Blob] = {}
    lines = (line.strip() for line in iter(lambda: file.readline(2 * LARGEST_CHUNK), b""))
    size = 0
    for line in lines:
        if not (name := NAME_LINE.fullmatch(line)):
            break
        blob = blobs[name[1].decode()] = Blob()
        while chunk := CHUNK_LINE.fullmatch(line := next(lines, b"")):
            size += len(line)
            limits.UNPACKED_BYTES.require(size, "the file, at the least,")
            blob.append(chunk[1])
        if line not in (b"]", b"],"):
            return _other_layout(len(head) + size)
    if line != b"}" or file.read(1024).strip() != b"}":
        return _other_layout(len(head) + size)
    return _parse(bytes(head) + b'"blobs": {}}')[0], blobs


def _other_layout(size: int) -> Document | None:
    if not limits.TEXT_BYTES.allows(size):
        raise InputError("the file is cut off or damaged in its blobs")
    return None


def _parse(data: bytes) -> Document:
    limits.TEXT_BYTES.require(len(data), "the file, at the least,")
    if not data.strip():
        raise InputError("the file is empty")
    try:
        # Detecting the encoding of a large table is slow, and ASCII needs no decoding.
        fields = msgspec.json.decode(data if data.isascii() else decode_text(data, "the file"))
    except RecursionError:
        raise InputError("the JSON is nested too deeply") from None
    except msgspec.DecodeError as error:
        place = re.search(r"\(byte (\d+)\)", str(error))
        line = data.count(b"\n", 0, int(place[1]) if place else len(data)) + 1
        raise InputError(f"line {line}: not valid JSON, or cut off ({error})") from None
    if not isinstance(fields, dict):
        raise InputError("a result file holds one JSON object")
    blobs = {}
    try:
        for name, chunks in msgspec.convert(fields.pop("blobs", {}), dict[str, list[str]]).items():
            blobs[name] = Blob()
            blobs[name].extend(chunk.encode() for chunk in chunks)
    except msgspec.ValidationError as error:
        raise InputError(f"blobs: {error}") from None
    return fields, blobs
