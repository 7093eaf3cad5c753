"""How spreadsheets and other programs spell numbers, errors and comments."""

import re
from decimal import Decimal
from functools import lru_cache

NUMBER = re.compile(r"\+?[0-9]{1,18}(\.[0-9]{0,30})?([eE][-+]?[0-9]{1,2})?")
SPREADSHEET_ERROR = re.compile(r"#(REF!|N/A|VALUE!|DIV/0!|NAME\?|NUM!|NULL!)")


@lru_cache(maxsize=2**16)  # A large file repeats its numbers.
def whole(word: str) -> int | None:
    """Read 3, 3.0 or 3E+00."""
    if not NUMBER.fullmatch(word):
        return None
    if word.isdigit():
        return int(word)
    number = Decimal(word)
    return int(number) if number == int(number) else None


def is_comment(line: str) -> bool:
    """The fence around a pasted block counts too."""
    text = line.lstrip()
    return text.startswith(("#", "%", "```")) and not SPREADSHEET_ERROR.match(text)
