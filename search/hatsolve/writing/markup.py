"""Renders the document tree as LaTeX and HTML, through the Jinja2 templates in `templates/`.

Every value that a template prints passes through `_latex` or `_html`, so a template cannot forget to escape
one. Import this module only where it is needed: Jinja2 takes long to load.
"""

import textwrap
import unicodedata
from collections.abc import Callable, Hashable, Iterable
from functools import cache
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup, escape

from hatsolve.writing.document import (
    Code,
    InPrint,
    Math,
    Phrase,
    Table,
    Text,
    Variable,
    label,
    lines_of,
    one_line,
)

# TeX limits the length of a line of input, and the size of a paragraph.
LONGEST_SOURCE_LINE = 200
LONGEST_PARAGRAPH = 20_000
# A longer word might not fit in a line of the page, so it may break after each run of this many signs.
LONGEST_WORD = 40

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


def render_html(template: str, **values: Any) -> str:
    return _HTML.get_template(template).render(values)


def render_latex(template: str, **values: Any) -> str:
    source = _LATEX.get_template(template).render(values)
    return "".join(f"{_wrapped(line)}\n" for line in source.splitlines())


def _html(value: object) -> Markup:
    match value:
        case Markup():  # What a macro has made is already escaped.
            return value
        case Code():
            return Markup("<code>{}</code>").format(_html(Phrase(*value.parts)))
        case Phrase():
            return Markup().join(map(_html, value.parts))
        case float():
            return Markup(f"{value:.0f}")
    return escape(one_line(str(value)))


def _latex(value: object) -> Markup:
    match value:
        case Markup():
            return value
        case Code():
            return Markup(rf"\texttt{{{_latex(Phrase(*value.parts))}}}")
        case Math():
            return Markup(f"${_formula(value)}$")
        case InPrint():
            return _latex_text(value.printed)
        case Phrase():
            return Markup().join(map(_latex, value.parts))
        case float():
            return Markup(f"{value:.2f}")
    return _latex_text(str(value))


def _formula(part: Text) -> str:
    match part:
        case Variable() if part.subscript.isascii() and part.subscript.isdecimal():
            return f"{part.letter}_{{{part.subscript}}}"
        case Variable():
            return rf"{part.letter}_{{\mbox{{\scriptsize {_latex_text(part.subscript)}}}}}"
        case InPrint():
            return part.printed
        case Phrase():
            return "".join(map(_formula, part.parts))
    return part


def _latex_text(text: str) -> Markup:
    """Text that pdflatex sets with its standard fonts. A sign that they lack appears as its code point."""
    words = []
    for word in unicodedata.normalize("NFC", one_line(text)).split(" "):
        runs = (word[start : start + LONGEST_WORD] for start in range(0, len(word), LONGEST_WORD))
        words.append("\\allowbreak%\n{}".join("".join(map(_latex_sign, run)) for run in runs))
    return Markup(" ".join(words))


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


def _wrapped(line: str) -> str:
    if len(line) <= LONGEST_SOURCE_LINE:
        return line
    return textwrap.fill(line, LONGEST_SOURCE_LINE, break_long_words=False, break_on_hyphens=False)


def _shortened(text: Text) -> Text:
    plain = str(text)
    return text if len(plain) <= LONGEST_PARAGRAPH else f"{plain[:LONGEST_PARAGRAPH]}..."


def _row_of(macro: Callable[[Any], Markup], separator: str = "") -> Callable[[Iterable[Hashable]], Markup]:
    """Renders rows with a macro for one cell. A large table repeats a few cells, so each is rendered once."""
    rendered = cache(macro)
    return lambda row: Markup(separator.join(map(rendered, row)))


def _environment(**options: Any) -> Environment:
    environment = Environment(
        loader=PackageLoader("hatsolve.writing"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        **options,
    )
    environment.filters.update(lines=lines_of, label=label, shortened=_shortened)
    environment.policies["json.dumps_kwargs"] = {"separators": (",", ":")}
    environment.globals.update(row_of=_row_of)
    environment.tests.update(table=lambda content: isinstance(content, Table))
    return environment


_HTML = _environment(finalize=_html)
# LaTeX needs the braces for itself.
_LATEX = _environment(
    finalize=_latex,
    variable_start_string="<<",
    variable_end_string=">>",
    block_start_string="<%",
    block_end_string="%>",
    comment_start_string="<#",
    comment_end_string="#>",
)
