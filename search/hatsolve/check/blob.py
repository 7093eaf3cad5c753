"""Long byte strings, such as proofs, kept compressed and read as a stream."""

import base64
import binascii
import tempfile
import threading
import weakref
import zlib
from collections.abc import Iterable, Iterator
from typing import Any

from hatsolve.base import limits
from hatsolve.base.errors import InputError

CHUNK_BYTES = 2**20
LARGEST_CHUNK = 2**24
LONGEST_LINE = 2**28


def pack(chunk: bytes) -> bytes:
    return base64.b64encode(zlib.compress(chunk, 4))


def unpack(packed: bytes) -> bytes:
    inflater = zlib.decompressobj()
    try:
        chunk = inflater.decompress(base64.b64decode(packed, validate=True), LARGEST_CHUNK)
    except (binascii.Error, zlib.error) as error:
        raise InputError(f"a blob is damaged: {error}") from None
    if not inflater.eof:
        raise InputError(f"a blob's chunk is cut off, or unpacks to more than {LARGEST_CHUNK:,} bytes")
    return chunk


class Blob:
    """A sequence of packed chunks. Large ones move to a temporary file that has no name to leave behind."""

    def __init__(self) -> None:
        self._file = tempfile.SpooledTemporaryFile(max_size=2**24)  # noqa: SIM115
        self._spans: list[tuple[int, int]] = []
        self._lock = threading.Lock()
        weakref.finalize(self, self._file.close)

    @classmethod
    def of(cls, data: bytes) -> "Blob":
        blob = cls()
        blob.extend(pack(data[start : start + CHUNK_BYTES]) for start in range(0, len(data), CHUNK_BYTES))
        return blob

    def append(self, packed: bytes) -> None:
        with self._lock:
            self._spans.append((self._file.seek(0, 2), len(packed)))
            self._file.write(packed)

    def extend(self, packed_chunks: Iterable[bytes]) -> None:
        for packed in packed_chunks:
            self.append(packed)

    def reverse(self) -> None:
        """Reverse the order of the chunks, for a writer that works from the end."""
        self._spans.reverse()

    @property
    def packed_size(self) -> int:
        return sum(length for _, length in self._spans)

    def packed_chunks(self) -> Iterator[bytes]:
        for start, length in self._spans:
            with self._lock:
                self._file.seek(start)
                packed = self._file.read(length)
            yield packed

    def chunks(self) -> Iterator[bytes]:
        size = 0
        for packed in self.packed_chunks():
            chunk = unpack(packed)
            size += len(chunk)
            limits.UNPACKED_BYTES.require(size, "this blob")
            yield chunk

    def whole_lines(self) -> Iterator[bytes]:
        """The same bytes as `chunks`, cut only at the ends of lines."""
        rest = b""
        for chunk in self.chunks():
            lines, newline, rest = (rest + chunk).rpartition(b"\n")
            if len(rest) > LONGEST_LINE:
                raise InputError(f"a line in a blob is longer than {LONGEST_LINE:,} bytes")
            yield lines + newline
        yield rest + b"\n"

    def __reduce__(self) -> tuple[Any, ...]:
        return Blob, (), None, self.packed_chunks()
