"""A solver's LRAT log: its room on disk, the steps that the empty clause needs, and its busiest variables."""

import errno
import os
import shutil
import tempfile
from collections.abc import Iterator
from itertools import chain, islice
from typing import IO

from hatsolve.check.blob import CHUNK_BYTES, LARGEST_CHUNK, Blob, pack
from hatsolve.model.limits import Limit

CUBE_RANKING_STEPS = 30_000  # The last steps of a proof that choose the variables to split on.

PROOF_BYTES = Limit("PROOF_BYTES", 2**32, "bytes")


def lack_of_room(size: int) -> str | None:
    """Why a proof that has so many bytes in temporary files may not grow, or None if it may."""
    folder = tempfile.gettempdir()
    if not PROOF_BYTES.allows(size):
        return (
            f"its proof in the temporary folder {folder} is past the limit of {PROOF_BYTES.value:,} bytes; "
            f"set {PROOF_BYTES.variable} to raise it"
        )
    # The disk may be shared, so a proof never takes more of it than it leaves.
    if size > shutil.disk_usage(folder).free:
        return f"the temporary folder {folder} is too full for its proof; set TMPDIR to one with more room"
    return None


def trim(log: IO[bytes], inputs: int) -> Blob:
    """Read the log backward, so that each clause is deleted right after its last use."""
    proof = Blob()
    needed: set[bytes] | None = None
    for lines in _backward(log):
        kept = []
        for line in reversed(lines):
            number, _, rest = line.partition(b" ")
            if needed is None and rest.startswith(b"0 "):
                needed = {number, b"0"}
            if needed is None or number not in needed or rest.startswith(b"d"):
                continue
            needed.remove(number)
            # Sorted, since the order of a set of bytes changes from run to run.
            if last_used := sorted(set((b" " + rest).partition(b" 0 ")[2].split()) - needed):
                needed.update(last_used)
                if not rest.startswith(b"0 "):  # The empty clause stays the last line.
                    kept.append(b"%s d %s 0" % (number, b" ".join(last_used)))
            kept.append(line)
        text = b"".join(line + b"\n" for line in reversed(kept))
        starts = reversed(range(0, len(text), LARGEST_CHUNK))
        proof.extend(pack(text[start : start + LARGEST_CHUNK]) for start in starts)
    if needed is None or not all(number.isdigit() and int(number) <= inputs for number in needed):
        cause = f"the temporary folder {tempfile.gettempdir()} may be full"
        raise OSError(errno.EIO, f"the solver's proof was not written in full; {cause}")
    proof.reverse()
    return proof


def busiest_variables(log: IO[bytes], variables: int) -> list[int]:
    """All the variables, by how often they are in the last short clauses that the solver has learned."""
    weights = [0.0] * (variables + 1)
    for line in islice(chain.from_iterable(map(reversed, _backward(log))), CUBE_RANKING_STEPS):
        literals = line.partition(b" 0 ")[0].split()[1:]
        if literals[:1] != [b"d"]:
            for literal in literals:
                weights[abs(int(literal))] += 1 / len(literals)
    return sorted(range(1, variables + 1), key=lambda variable: -weights[variable])


def _backward(log: IO[bytes]) -> Iterator[list[bytes]]:
    """Runs of whole lines, from the last run to the first."""
    end, rest = log.seek(0, os.SEEK_END), b""
    while end:
        start = log.seek(max(0, end - 2 * CHUNK_BYTES))
        lines = (log.read(end - start) + rest).split(b"\n")
        rest = lines.pop(0) if start else b""
        end = start
        yield [line for line in lines if line.rstrip().endswith(b" 0")]
