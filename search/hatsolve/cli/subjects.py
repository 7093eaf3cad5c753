"""A strategy or a search that a user names on the command line as module:function."""

import os
import re
from typing import Any

from hatsolve.base.importing import imported_function
from hatsolve.cli.output import users_code


def subject_named(text: str) -> Any:
    """The function that the text names, or else the text, which is then a file's name."""
    return users_function(text) if re.fullmatch(r"[\w.]+:\w+", text) and not os.path.exists(text) else text


def users_function(name: str) -> Any:
    with users_code(name):
        return imported_function(name)
