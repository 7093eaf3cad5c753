"""What the verifier's own process runs. It is sent plain data, which it reads as it would read a file."""

from dataclasses import replace
from typing import Any

import msgspec

from hatsolve.check.blob import Blob
from hatsolve.check.reading.games import game_from_data
from hatsolve.check.reading.results import result_from_data
from hatsolve.check.verifier import Verdict, verify_statement
from hatsolve.model.deals import Ints
from hatsolve.model.strategy import Tables

# Tables skip the file's packing, which would take longer than playing them.
TablesCopy = tuple[dict[str, Any], tuple[Ints, ...]]


def verify_copy(text: bytes, blobs: dict[str, Blob], tables: TablesCopy | None, plain: bool) -> Verdict:
    statement = result_from_data(msgspec.json.decode(text), blobs, None)
    if tables:
        statement = replace(statement, strategy=Tables(game_from_data(tables[0]), tables[1]))
    return verify_statement(statement, plain=plain)
