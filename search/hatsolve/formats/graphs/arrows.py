"""Edges drawn as arrows or dashes, as people and Mathematica write them: `Ann -> Bo`, `{1 <-> 2}`, `0-1`."""

import itertools
import re
from collections.abc import Sequence

from hatsolve.formats.graphs.draft import Draft, Line, Way, fault, require_weight
from hatsolve.formats.graphs.edge_lists import settled
from hatsolve.model.errors import InputError

FORWARD = r"-{1,3}>|(?<!\))(?<!\) )=>|[→⟶⇒\uf3d5\uf522]|\\\[(?:DirectedEdge|Rule)\]|(?<= )sees(?= )"
BACKWARD = r"<-{1,3}|[←⟵]"
BOTH = r"<-{1,3}>|<=>|(?<!-)-{2,3}(?![->])|[↔⟷\uf3d4\uf120]|\\\[(?:UndirectedEdge|TwoWayRule)\]"
QUOTED = r'"[^"]*"'
ARROW = re.compile(f"{QUOTED}|(?P<both>{BOTH})|(?P<forward>{FORWARD})|(?P<backward>{BACKWARD})")
DASH = re.compile(f"{QUOTED}|(?P<both>[-–—−~])")
DASHED = r"\b\w++(?: ?[-–—−~] ?\w++)++"
SPELLED_OUT = re.compile(r"(Und|D)irectedEdge\[([^,\[\]]*),([^,\[\]]*)\]")
MATHEMATICA = re.compile(
    r"\s*(?:\w+\s*=\s*)?(Graph\s*\[\s*)?(?:\{([^{}]*)\}\s*,\s*)?\{([^{}]*)\}(?(1)\s*(?:,.*)?\])[\s;]*"
)


def has_arrows(lines: Sequence[Line]) -> bool:
    """An arrow on the first line alone may be part of a title."""
    texts = [text.strip(" \t,;") for _, text in lines]
    marked = [bool(_marks(text, ARROW) or SPELLED_OUT.search(text)) for text in texts]
    if any(marked[1:]) or (marked[0] and all(text.isalnum() for text in texts[1:])):
        return True
    if all(re.fullmatch(r"[^\W\d][\w ]* [-–—] [^\W\d][\w ]*", text) for text in texts):
        return True
    if not all(re.fullmatch(rf"\w*|(?:{DASHED}[\s,;]*+)+", text) for text in texts):
        return False
    if (counts := {len(re.findall(DASHED, text)) for text in texts}) == {2}:
        raise InputError("a dash may be an edge or part of a name: use --format arrows or --format edges")
    return counts != {0}


def read_arrows(lines: Sequence[Line], format: str | None) -> Draft:
    lines = [(line, SPELLED_OUT.sub(_as_arrow, text)) for line, text in lines]
    whole_text = re.sub(r"\(\*[^*]*\*\)", "", " ".join(text for _, text in lines))
    if braced := MATHEMATICA.fullmatch(whole_text):  # Mathematica has no vertices but those that are written.
        format = "named-edges"
        lines = [(lines[0][0], part) for part in _split(f"{braced[2] or ''},{braced[3]}", ",")]
        if re.search(r"DirectedEdges\s*->\s*False", whole_text):
            lines = [(line, re.sub("(?<!<)->", "<->", text)) for line, text in lines]
        for weights in re.findall(r"EdgeWeight\s*->\s*\{([^{}]*)", whole_text):
            for weight in weights.split(","):
                require_weight(weight.rpartition("->")[2])
    arrow = ARROW if any(_marks(text, ARROW) for _, text in lines) else DASH
    draft = Draft()
    for line, text in lines:
        for statement in _split(re.sub(r"^\s*\[[0-9]+\] ", "", text), ";"):  # R numbers its lines of output.
            for chain in _chains(line, statement, arrow):
                _read_chain(draft, line, chain, arrow)
    joined = {vertex for pairs in draft.pairs.values() for pair in pairs for vertex in pair}
    if not format and (words := [name for name in draft.names if name not in joined and not name.isdigit()]):
        remedy = "delete it, or use --format arrows to keep it"
        raise InputError(f"{words[0][:40]!r} may be a title, or a player with no edge: {remedy}")
    return settled(draft, format)


def _as_arrow(edge: re.Match[str]) -> str:
    return f"{edge[2]} {'->' if edge[1] == 'D' else '<->'} {edge[3]}"


def _marks(text: str, arrow: re.Pattern[str]) -> list[re.Match[str]]:
    return [found for found in arrow.finditer(text) if found.lastgroup]


def _split(text: str, marks: str) -> list[str]:
    return [part.strip() for part in re.findall(f"(?:{QUOTED}|[^{marks}])+", text) if part.strip()]


def _chains(line: int, statement: str, arrow: re.Pattern[str]) -> list[str]:
    """Commas or spaces part edges if each part has an arrow of its own. Otherwise commas part vertices."""
    for parts in (_split(statement, r",\s"), _split(statement, ",")):
        if all(_marks(part, arrow) and not arrow.fullmatch(part) for part in parts):
            return parts
    if len(_marks(statement, arrow)) != 1 and len(_split(statement, ",")) > 1:
        raise fault(line, "commas may part edges or vertices here: write one arrow, or use --format edges")
    return [statement]


def _read_chain(draft: Draft, line: int, chain: str, arrow: re.Pattern[str]) -> None:
    """Read `a -> b -> c`, `a -> b, c` or a lone vertex."""
    marks = _marks(chain, arrow)
    cuts = [0, *(place for mark in marks for place in mark.span()), len(chain)]
    words = [_split(chain[start:end], ",") for start, end in zip(cuts[::2], cuts[1::2], strict=True)]
    if not all(words):
        raise fault(line, "an arrow needs a vertex at each end")
    groups = [[_name(line, word) for word in group] for group in words]
    draft.names |= {vertex: vertex for group in groups for vertex in group}
    for (left, right), mark in zip(itertools.pairwise(groups), marks, strict=True):
        watchers, targets = (right, left) if mark.lastgroup == "backward" else (left, right)
        for watcher, seen in itertools.product(watchers, targets):
            draft.add(watcher, seen, Way.MUTUAL if mark["both"] else Way.ONE_WAY, line)


def _name(line: int, word: str) -> str:
    if re.fullmatch(QUOTED, word) and word[1:-1].strip():
        return word[1:-1].strip()
    if re.search(r'["\[\]{}():<>=&|]|\b(and|all|both|nobody|no[ -]?one|nothing|every(one|body))\b', word):
        raise fault(line, f"{word[:40]!r} is not a vertex: list vertices with commas, or quote the name")
    return word
