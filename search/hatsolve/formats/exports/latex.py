"""A LaTeX document with a TikZ picture of the game and a table for each player."""

import math
from collections.abc import Iterator, Sequence

from hatsolve.base.files import PathLike, write_text
from hatsolve.formats.exports.cards import Card, cards
from hatsolve.formats.exports.drawing import MOST_DRAWN, positions, sight_lines
from hatsolve.formats.exports.text import latex_text
from hatsolve.model.game import Game
from hatsolve.model.strategy import Tables

PREAMBLE = r"""\documentclass{article}
\usepackage[margin=2cm]{geometry}
\usepackage{longtable}
\usepackage{tikz}
\setlength{\parindent}{0pt}
\setlength{\parskip}{1ex}
\setlength{\tabcolsep}{4pt}
\setlength{\LTleft}{0pt}
\begin{document}
\raggedright
\section*{A hat guessing strategy}"""
KEY = "Players and colors count from 0, and $h_j$ is the hat of player $j$. A dash is a pass."
# TeX reads no longer line, once every sign is escaped.
LONGEST_TEXT = 2000
LONGEST_UNBROKEN = 32


def write_latex(game: Game, tables: Tables, path: PathLike, summary: Sequence[str]) -> None:
    parts = [PREAMBLE, *(_text(line) + "\n" for line in summary), KEY + "\n"]
    for title, names in (("Players", game.player_names), ("Colors", game.color_names)):
        if names:
            legend = ",\n".join(f"{number}~=~{_text(name)}" for number, name in enumerate(names))
            parts.append(f"{title}: {legend}.\n")
    parts += _picture(game)
    for card in cards(game, tables):
        parts += _table(game, card)
    write_text(path, "\n".join([*parts, "\\end{document}\n"]))


def _text(text: str) -> str:
    return latex_text(text if len(text) <= LONGEST_TEXT else f"{text[:LONGEST_TEXT]}...")


def _picture(game: Game) -> Iterator[str]:
    if game.players > MOST_DRAWN:
        yield f"The graph is not drawn, since it has more than {MOST_DRAWN} players.\n"
        return
    lines, radius = sight_lines(game), min(8.0, 0.9 * math.sqrt(game.players) + game.players / 15)
    if not all(mutual for *_, mutual in lines):
        yield "An arrow points at the hat that a player sees. A plain line joins two who see each other.\n"
    yield r"\begin{center}"
    yield r"\begin{tikzpicture}[>=latex, player/.style={circle, draw, inner sep=1pt, minimum size=6mm}]"
    for player, (x, y) in enumerate(positions(game) * radius):
        yield rf"  \node[player] (p{player}) at ({x:.2f}, {y:.2f}) {{{player}}};"
    for watcher, seen, mutual in lines:
        yield rf"  \draw{'' if mutual else '[->]'} (p{watcher}) -- (p{seen});"
    yield "\\end{tikzpicture}\n\\end{center}\n"


def _table(game: Game, card: Card) -> Iterator[str]:
    name = f" ({_text(game.player_name(card.player)[:60])})" if game.player_names else ""
    left, right = len(card.down), len(card.columns)
    kind, ending = ("longtable", r"\endhead") if len(card.rows) > LONGEST_UNBROKEN else ("tabular", "")
    yield rf"\begin{{{kind}}}{'' if ending else '[t]'}{{{'c' * left}|{'c' * right}}}".replace("{|", "{")
    yield rf"\multicolumn{{{left + right}}}{{l}}{{\textbf{{Player {card.player}{name}}}}} \\ \hline"
    for place, seen in enumerate(card.across):
        hats = " & ".join(str(column[place]) for column in card.columns)
        yield rf"\multicolumn{{{left}}}{{r|}}{{$h_{{{seen}}}$}} & {hats} \\"
    titles = [*(f"$h_{{{seen}}}$" for seen in card.down), rf"\multicolumn{{{right}}}{{c}}{{guess}}"]
    yield rf"{' & '.join(titles)} \\ \hline{ending}"
    for view, guesses in card.rows:
        said = (",".join(map(str, guess)) or "--" for guess in guesses)
        yield " & ".join([*map(str, view), *said]) + r" \\"
    yield rf"\end{{{kind}}}" + ("" if ending else r"\vspace{3ex}\hspace{2em}\allowbreak")
