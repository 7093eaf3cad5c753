"""Keeps users' names from acting as code in the files that hold them."""

import re
import unicodedata

LATEX_ACCENTS = dict(
    zip(
        "\u0300\u0301\u0302\u0303\u0304\u0306\u0307\u0308\u030a\u030b\u030c\u0327",
        "`'^~=u.\"rHvc",
        strict=True,
    )
)
LATEX_ASCII = (
    {sign: rf"\texttt{{\char{ord(sign)}}}" for sign in '\\{}$^_~<>|"'}
    | {sign: f"\\{sign}" for sign in "%&#"}
    # Braces break up ligatures, and keep a bracket from opening an argument.
    | {sign: f"{{{sign}}}" for sign in "-`'[]*"}
)
LATEX_LETTERS = dict(zip("ßøØæÆœŒłŁı", ["ss", "o", "O", "ae", "AE", "oe", "OE", "l", "L", "i"], strict=True))
GREEK = (
    "alpha beta gamma delta epsilon zeta eta theta iota kappa lambda mu nu xi mathit{o} pi rho varsigma "
    "sigma tau upsilon phi chi psi omega"
)
LATEX_SYMBOLS = {chr(code): name for code, name in enumerate(GREEK.split(), start=ord("α"))} | {
    "…": "ldots",
    "♠": "spadesuit",
    "♣": "clubsuit",
    "♥": "heartsuit",
    "♦": "diamondsuit",
}


def one_line(text: str) -> str:
    """Spell out line breaks and other control characters."""
    return "".join(sign if sign.isprintable() else ascii(sign)[1:-1] for sign in text)


def label(name: str, most: int = 16) -> str:
    """A name that is short enough for a picture."""
    return one_line(name if len(name) <= most else f"{name[: most - 1]}…")


def spreadsheet_text(text: str) -> str:
    """A leading apostrophe keeps a spreadsheet from reading a formula."""
    line = one_line(text)
    # A spreadsheet that expects semicolons starts a cell after each one.
    return re.sub(r"(^|;)(?=[ \"]*[=+\-@＝＋－＠])", r"\1'", line)


def latex_text(text: str) -> str:
    """Text that pdflatex sets with its standard fonts. A sign that they lack appears as its code point."""
    return "".join(map(_latex_sign, unicodedata.normalize("NFC", one_line(text))))


def _latex_sign(sign: str) -> str:
    if sign.isascii():
        return LATEX_ASCII.get(sign, sign)
    letter, *marks = list(unicodedata.normalize("NFD", sign))
    if letter.isascii() and letter.isalpha() and "".join(marks) in LATEX_ACCENTS:
        base = f"\\{letter}" if letter in "ij" else letter
        return f"\\{LATEX_ACCENTS[marks[0]]}{{{base}}}"
    if sign in LATEX_LETTERS:
        return f"{{\\{LATEX_LETTERS[sign]}}}"
    return f"$\\{LATEX_SYMBOLS[sign]}$" if sign in LATEX_SYMBOLS else f"{{[U+{ord(sign):04X}]}}"
