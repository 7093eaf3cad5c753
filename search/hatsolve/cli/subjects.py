"""A strategy or a search that a user names on the command line as module:function."""

import os
import re
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from hatsolve.cli.output import users_code
from hatsolve.model.errors import InputError
from hatsolve.runtime.files import STANDARD_INPUT
from hatsolve.runtime.importing import imported_function


def subject_named(text: str) -> Any:
    """The function that the text names, or else the text, which is then a file's name."""
    return users_function(text) if re.fullmatch(r"[\w.]+:\w+", text) and not os.path.exists(text) else text


def users_function(name: str) -> Any:
    with users_code(name):
        return imported_function(name)


@contextmanager
def needing_a_result(file: str) -> Iterator[None]:
    """If reading a result fails because the text names a game, say so in place of the reader's complaint."""
    try:
        yield
    except InputError:
        if not _names_a_game(file):
            raise
        raise InputError(
            f"{file} is a game, and this command needs a result or a strategy: "
            f"make one with `hatsolve solve {file} -o result.json`"
        ) from None


def _names_a_game(text: str) -> bool:
    from hatsolve.cli.naming import NO_OPTIONS, OPTIONS_OF_FAMILY, named_game
    from hatsolve.formats.sniffing import holds_strategy

    # A pipe cannot be read a second time.
    is_pipe = text == STANDARD_INPUT or (os.path.exists(text) and not os.path.isfile(text))
    # A table that lacks its header can read as a list of edges, and the complaint about it is more use.
    if is_pipe or text.lower().endswith((".csv", ".tsv")) or holds_strategy(text):
        return False
    # A model or a family may need options before it makes a game.
    is_model = os.path.isfile(text) and text.lower().endswith(".toml")
    if is_model or (text.lower() in OPTIONS_OF_FAMILY and not os.path.exists(text)):
        return True
    try:
        named_game(text, NO_OPTIONS)
    except InputError:
        return False
    return True
