"""The layout of a result file: one JSON object, perhaps gzipped, whose blobs are streamed."""

import gzip
import itertools
import os
import re
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from typing import IO, Any, cast

import msgspec

from hatsolve.check.blob import LARGEST_CHUNK, Blob
from hatsolve.model import limits
from hatsolve.model.errors import InputError
from hatsolve.runtime.files import STANDARD_INPUT, PathLike, decode_text, read_bytes, read_past

BLOBS_LINE = b'"blobs": {'
OPENING_LINE = re.compile(rb"\n%s\r?\n" % re.escape(BLOBS_LINE))
NAME_LINE = re.compile(rb'"([\w-]+)": \[')
CHUNK_LINE = re.compile(rb'"([A-Za-z0-9+/=]*)",?')
STRING_OR_BRACE = re.compile(rb'(?P<string>"(?:[^"\\]++|\\.)*+")\s*+(?P<colon>:)?|[{}]')
BLOB_CHUNKS = limits.Limit("BLOB_CHUNKS", 2**20, "blobs and chunks")
Document = tuple[dict[str, Any], dict[str, Blob]]


def read_document(path: PathLike) -> Document:
    try:
        if path == STANDARD_INPUT or not os.path.isfile(path):
            return _parse(read_bytes(path))
        with _opened(path) as file:
            head, has_blobs = _read_head(file)
            if not has_blobs:
                return _parse(head)
            if (blobs := _stream_blobs(file)) is not None:
                return _parse(head + b"}}")[0], blobs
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


def _read_head(file: IO[bytes]) -> tuple[bytes, bool]:
    """Read through the line that opens the blobs, or else to the end. Say whether there is such a line."""
    head = bytearray()
    while piece := file.read(2**16):
        start = max(0, len(head) - 2 * len(BLOBS_LINE))  # The line may lie across two pieces.
        head += piece
        opening = OPENING_LINE.search(head, start)
        limits.TEXT_BYTES.require(opening.start() if opening else len(head), "the file, at the least,")
        if opening:
            file.seek(opening.end())
            return bytes(head[: opening.end()]), True
    return bytes(head), False


def _stream_blobs(file: IO[bytes]) -> dict[str, Blob] | None:
    """Read blobs in the layout of `write_document`, or return None if they have another."""
    blobs: dict[str, Blob] = {}
    lines = (line.strip() for line in iter(lambda: file.readline(2 * LARGEST_CHUNK), b""))
    size, pieces = 0, itertools.count(1)
    while name := NAME_LINE.fullmatch(line := next(lines, b"")):
        BLOB_CHUNKS.require(next(pieces), "the file, at the least,")
        if name[1].decode() in blobs:
            raise InputError(f"the blob {name[1].decode()!r:.60} is given twice")
        blob = blobs[name[1].decode()] = Blob()
        while chunk := CHUNK_LINE.fullmatch(line := next(lines, b"")):
            size += len(line)
            limits.UNPACKED_BYTES.require(size, "the file, at the least,")
            BLOB_CHUNKS.require(next(pieces), "the file, at the least,")
            blob.append(chunk[1])
        if line not in (b"]", b"],"):
            break
    else:
        if line == b"}" and file.read(1024).strip() == b"}":
            return blobs
    if not limits.TEXT_BYTES.allows(size):
        raise InputError("the file is cut off or damaged in its blobs")
    return None


def decode_json(data: bytes) -> Any:
    """Parse JSON in which no object repeats a key."""
    limits.TEXT_BYTES.require(len(data), "the file, at the least,")
    # Loading the detector of encodings is slow, and ASCII needs no decoding.
    data = data if data.isascii() and b"\0" not in data else decode_text(data, "the file").encode()
    if not data or data.isspace():
        raise InputError("the file is empty")
    limits.PARSED_BYTES.require(_parsed_size(data), "reading the file")
    try:
        parsed = msgspec.json.decode(data)
    except RecursionError:
        raise InputError("the JSON is nested too deeply") from None
    except msgspec.DecodeError as error:
        place = re.search(r"\(byte (\d+)\)", str(error))
        line = data.count(b"\n", 0, int(place[1]) if place else len(data)) + 1
        raise InputError(f"line {line}: not valid JSON, or cut off ({error})") from None
    _require_distinct_keys(data)
    return parsed


def _parsed_size(data: bytes) -> int:
    """About how much memory Python takes for this JSON. A short text such as `[],[],...` can need a lot."""
    entries = data.count(b",")
    # A number of one digit is shared. Each other one is an object, and takes a byte more of the text.
    numbers = min(entries, max(0, len(data) - 2 * entries))
    return 8 * entries + 32 * numbers + 40 * data.count(b'"') + 80 * data.count(b"[") + 200 * data.count(b"{")


def _require_distinct_keys(data: bytes) -> None:
    """msgspec would keep the last of two equal keys, while a person may read the first."""
    open_objects: list[set[str]] = []
    for token in STRING_OR_BRACE.finditer(data):
        if token[0] == b"{":
            open_objects.append(set())
        elif token[0] == b"}":
            open_objects.pop()
        elif token["colon"]:
            if (key := msgspec.json.decode(token["string"])) in open_objects[-1]:
                line = data.count(b"\n", 0, token.start()) + 1
                raise InputError(f"line {line}: the key {key!r:.60} is given twice")
            open_objects[-1].add(key)


def _parse(data: bytes) -> Document:
    if not isinstance(fields := decode_json(data), dict):
        raise InputError("a result file holds one JSON object")
    blobs = {}
    try:
        for name, chunks in msgspec.convert(fields.pop("blobs", {}), dict[str, list[str]]).items():
            blobs[name] = Blob()
            blobs[name].extend(chunk.encode() for chunk in chunks)
    except msgspec.ValidationError as error:
        raise InputError(f"blobs: {error}") from None
    return fields, blobs
