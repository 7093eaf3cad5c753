"""Tables as LaTeX, R and MiniZinc lay them out, rewritten as plain rows on the same lines."""

import math
import re

from hatsolve.model.errors import InputError

LATEX_ROW = re.compile(r"\\\\(?:\[[^\]\n]*\])?|\\cr\b")
LATEX_START = re.compile(
    r"\\begin\{(?:array|tabular|\w*matrix|\w*NiceArray)\*?\}(?:\[\w*\])?(?:\{[^\n&]*?\}(?!\S*\}))?"
)
LATEX_LAYOUT = re.compile(
    r"\\(?:[hH]line|(?:top|mid|bottom)rule|cline\{[^{}]*\}|[hv]?phantom\{[^{}]*\}|q?quad)|\\[][,;! ]|[$~]"
)
LATEX_STYLE = re.compile(r"\\(?:(?:math|text)[a-z]*|boldsymbol|bm|emph|underline)\{([^{}]*)\}")
LATEX_MARKS = {
    r"\cdot": "·",
    r"\bullet": "·",
    r"\square": "·",
    r"\Box": "·",
    r"\ast": "*",
    r"\star": "*",
    r"\_": "_",
}
R_COLUMNS = re.compile(r"^[ \t]*(?:\[, ?[0-9]+\][ \t]*)+$", re.MULTILINE)
R_ROW = re.compile(r"^[ \t]*\[ ?[0-9]+,\]", re.MULTILINE)
# `= [| 0, 1 | 1, 0 |]`, or `= array2d(1..2, 1..2, [0, 1, 1, 0])`.
MINIZINC = re.compile(r"=\s*(?:\[\||array2d\(([^\[\]=]*)\[\|?)([^\[\]]*)\]")
PROMPT = re.compile(r"^[ \t]*(?:sage:|gap>|>>>|>|In\[[0-9]+\]:=) .*|^[ \t]*Out\[[0-9]+\] ?[=:]", re.MULTILINE)


def plain_table(text: str) -> str:
    """Other text comes back as it is."""
    if "&" in text and (LATEX_ROW.search(text) or LATEX_START.search(text)):
        return _from_latex(text)
    if MINIZINC.search(text):
        return _from_minizinc(text)
    if len(R_COLUMNS.findall(text)) > 1:
        raise InputError("R has printed this in several blocks: save it with write.csv, or print it wider")
    return R_ROW.sub("", R_COLUMNS.sub("", text))


def without_prompts(text: str) -> str:
    """Of a pasted session keep the output, or the input if there is no output."""
    output = PROMPT.sub("", text)
    return output if output.strip() else re.sub(r"(?m)^[ \t]*\S*[:>=] ", "", text) if output != text else text


def _from_latex(text: str) -> str:
    text = re.sub(r"(?<!\\)%.*", "", text)
    starts = list(LATEX_START.finditer(text))
    if len(starts) > 1:
        raise InputError(f"the LaTeX holds {len(starts)} tables: keep one")
    start = starts[0].end() if starts else 0
    line = text.count("\n", 0, start)
    lines: list[str] = []
    rows: list[tuple[int, list[str]]] = []
    for part in LATEX_ROW.split(text[start:].partition(r"\end{")[0]):
        row = LATEX_STYLE.sub(r"\1", LATEX_LAYOUT.sub("", part))
        if row.strip():
            cells = [re.sub(r"^\{(.*)\}$", r"\1", " ".join(cell.split())) for cell in row.split("&")]
            rows.append((line + row.count("\n", 0, len(row) - len(row.lstrip())), cells))
        line += part.count("\n")
    # LaTeX lets a row stop early.
    width = max((len(cells) for _, cells in rows), default=0)
    for line, cells in rows:
        lines += [""] * (line - len(lines))
        lines.append("\t".join([LATEX_MARKS.get(cell, cell) for cell in cells] + [""] * (width - len(cells))))
    return "\n".join(lines)


def _from_minizinc(text: str) -> str:
    """The other assignments, such as `n = 4;`, are left out."""
    text = re.sub("%.*", "", text)
    arrays = list(MINIZINC.finditer(text))
    if len(arrays) != 1:
        raise InputError(f"the MiniZinc data holds {len(arrays)} arrays with rows: keep one")
    [array] = arrays
    rows = [re.findall(r"[^\s,]+", row) for row in array[2].split("|")]
    if len(rows) == 1:
        columns = re.search(r"([0-9]{1,9})\s*\.\.\s*([0-9]{1,9})[\s,]*$", array[1] or "")
        width = max(1, int(columns[2]) - int(columns[1]) + 1 if columns else math.isqrt(len(rows[0])))
        rows = [rows[0][start : start + width] for start in range(0, len(rows[0]), width)]
    first_cell = array.end(2) - len(array[2].lstrip())
    return "\n" * text.count("\n", 0, first_cell) + "\n".join("\t".join(row) for row in rows if row)
