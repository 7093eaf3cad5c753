"""A LaTeX document: the game and its picture, the statement and its argument, and the strategy."""

import math
import re
import textwrap
from collections.abc import Iterable, Iterator

from hatsolve.base.files import PathLike, write_text
from hatsolve.formats.exports.cards import Card, as_guess, cards
from hatsolve.formats.exports.drawing import MOST_DRAWN, sketch
from hatsolve.formats.exports.text import label, latex_text
from hatsolve.formats.exports.writeup import WriteUp
from hatsolve.model.game import Game

PREAMBLE = r"""\documentclass{article}
\usepackage[margin=2cm]{geometry}
\usepackage{longtable}
\usepackage{tikz}
\setlength{\parindent}{0pt}
\setlength{\parskip}{1ex}
\setlength{\tabcolsep}{4pt}
\setlength{\LTleft}{0pt}
\begin{document}
\raggedright"""
CHECKED = (
    r"{\small The verifier of hatsolve has checked each step. This is the outline of its certificates; "
    r"they stand in full in the result's file, and \texttt{hatsolve verify} checks them again.}"
)
LONGEST_TEXT = 20_000
LONGEST_WORD = 40
LONGEST_RULE_BESIDE_TABLES = 4000
LONGEST_IN_PLACE = 500
LONGEST_UNBROKEN = 32
MOST_IN_A_KEY = 500
MOST_LABELED = 30
DEEPEST_INDENT = 16


def write_latex(paper: WriteUp, path: PathLike) -> None:
    parts = [PREAMBLE, rf"\section*{{{paper.title}}}", *_verdict(paper), *_game(paper)]
    parts += [*_result(paper), *_strategy(paper), *_appendix(paper), "\\end{document}\n"]
    write_text(path, "\n".join(parts))


def _text(text: str) -> str:
    """A word that is too long for a line of the page, or of TeX's input, may break anywhere."""

    def word(whole: str) -> str:
        starts = range(0, len(whole), LONGEST_WORD)
        return "\\allowbreak%\n{}".join(latex_text(whole[at : at + LONGEST_WORD]) for at in starts)

    text = text if len(text) <= LONGEST_TEXT else f"{text[:LONGEST_TEXT]}..."
    return "\n".join(" ".join(map(word, line.split(" "))) for line in _wrapped(text))


def _wrapped(text: str) -> list[str]:
    return textwrap.wrap(text, 200, break_long_words=False, break_on_hyphens=False)


def _prose(text: str) -> str:
    """A restriction or a command between backticks is set as code."""
    return re.sub(
        r"(?:(?<=restriction\s)|(?=\{`\}hatsolve\s))\{`\}([\w\s,{}-]+?)\{`\}", r"\\texttt{\1}", _text(text)
    )


def _indented(lines: Iterable[str]) -> Iterator[str]:
    for line in lines:
        level = min(DEEPEST_INDENT, (len(line) - len(line.lstrip())) // 2)
        yield rf"{{\leftskip={level}em {_prose(line.strip())}\par}}"


def _verdict(paper: WriteUp) -> Iterator[str]:
    verdict = _prose(paper.verdict)
    yield verdict + "\n" if paper.proved else rf"\fbox{{\parbox{{0.97\linewidth}}{{\bfseries {verdict}}}}}"


def _game(paper: WriteUp) -> Iterator[str]:
    game, (first, *details) = paper.game, paper.setting
    yield rf"\subsection*{{The game}}{_prose(first.removeprefix('Game: '))}" + "\n"
    yield from (_small(line) for line in details if len(line) <= LONGEST_IN_PLACE)
    yield "Players and colors count from 0.\n"
    for title, names in (("Players", game.player_names), ("Colors", game.color_names)):
        if names:
            key = ",\n".join(f"{n}~=~{_text(name)}" for n, name in enumerate(names[:MOST_IN_A_KEY]))
            yield f"{title}: {key}{', and so on' * (len(names) > MOST_IN_A_KEY)}.\n"
    yield from _picture(game)


def _small(line: str) -> str:
    return rf"{{\small {_prose(line)}\par}}"


def _appendix(paper: WriteUp) -> Iterator[str]:
    if long := [line for line in paper.setting[1:] if len(line) > LONGEST_IN_PLACE]:
        yield r"\subsection*{More about the game}"
        yield from map(_small, long)


def _picture(game: Game) -> Iterator[str]:
    drawn = sketch(game)
    count = len(drawn.places)
    radius = min(5.5, 0.9 * math.sqrt(count) + count / 15)
    style = "minimum size=6mm" if count <= MOST_LABELED else r"minimum size=4mm, font=\tiny"
    yield r"\begin{center}"
    yield rf"\begin{{tikzpicture}}[>=latex, player/.style={{circle, draw, inner sep=1pt, {style}}}]"
    for player, (x, y) in drawn.places.items():
        dot, number = ("", player) if count <= MOST_DRAWN else (", minimum size=1.5mm, fill", "")
        yield rf"  \node[player{dot}] (p{player}) at ({x * radius:.2f}, {y * radius:.2f}) {{{number}}};"
    for watcher, seen, mutual in drawn.lines:
        yield rf"  \draw{'' if mutual else '[->]'} (p{watcher}) -- (p{seen});"
    uneven = {"colors": game.colors, "guesses": game.guesses}
    uneven = {word: numbers for word, numbers in uneven.items() if len(set(numbers)) > 1}
    for player, (_, y) in drawn.places.items() if count <= MOST_LABELED else ():
        facts = [latex_text(label(game.player_name(player)))] if game.player_names else []
        if facts := facts + [f"{word}: {numbers[player]}" for word, numbers in uneven.items()]:
            side, edge = ("above", "north") if y > -0.01 else ("below", "south")
            options = rf"{side}=1pt, font=\footnotesize, fill=white, inner sep=1pt"
            yield rf"  \node[{options}] at (p{player}.{edge}) {{{', '.join(facts)}}};"
    yield r"\end{tikzpicture}" + (rf"\\[1ex]{{\small {drawn.caption}}}" if drawn.caption else "")
    yield "\\end{center}\n"


def _result(paper: WriteUp) -> Iterator[str]:
    if not paper.statement:
        return
    if not paper.proved:
        yield rf"\subsection*{{The claim}}\textbf{{Claim, not proved.}} {_prose(paper.statement)}" + "\n"
        yield from _indented(paper.argument)
        return
    yield rf"\subsection*{{The result}}\textbf{{Theorem.}} {{\itshape {_prose(paper.statement)}}}" + "\n"
    yield "\\textit{Proof.}\\nopagebreak\n"
    yield from _indented(paper.argument)
    if fewest := paper.fewest_right:
        color = _text(label(paper.game.color_name(1))) if paper.game.color_names else "red"
        yield rf"\begin{{tabular}}{{l|{'c' * len(fewest)}}}"
        yield rf"{color} hats & {' & '.join(map(str, fewest))} \\ \hline"
        yield f"fewest right & {' & '.join(map(str, fewest.values()))}\n\\end{{tabular}}\n"
    yield CHECKED + "\\hfill\\rule{1ex}{1ex}\n"


def _strategy(paper: WriteUp) -> Iterator[str]:
    game = paper.game
    if paper.rule_latex or paper.tables or paper.remark:
        yield rf"\subsection*{{The strategy{' offered' * (not paper.proved)}}}"
    if not paper.tables or len(paper.rule_latex) <= LONGEST_RULE_BESIDE_TABLES:
        yield from (piece for line in paper.rule_latex.splitlines() for piece in _wrapped(line))
    if paper.remark:
        yield _prose(paper.remark) + "\n"
    if paper.tables:
        key = "In the tables, $h_j$ is the hat of player $j$"
        key += ", and $g_j$ is the guess of that player" * bool(game.hears)
        yield key + ". A guess is the number of an answer" * bool(game.answers) + ". A dash is a pass.\n"
        for card in cards(game, paper.tables):
            yield from _table(game, card)


def _symbol(source: int) -> str:
    return f"$h_{{{source}}}$" if source >= 0 else f"$g_{{{~source}}}$"


def _said(guess: list[int]) -> str:
    return ",".join(map(str, guess)) or "--"


def _table(game: Game, card: Card) -> Iterator[str]:
    name = f" ({latex_text(label(game.player_name(card.player), 60))})" if game.player_names else ""
    left, right = len(card.down), len(card.columns)
    kind, ending = ("longtable", r"\endhead") if len(card.rows) > LONGEST_UNBROKEN else ("tabular", "")
    yield rf"\begin{{{kind}}}{'' if ending else '[t]'}{{{'c' * left}|{'c' * right}}}".replace("{|", "{")
    yield rf"\multicolumn{{{left + right}}}{{l}}{{\textbf{{Player {card.player}{name}}}}} \\ \hline"
    for place, source in enumerate(card.across):
        values = " & ".join(_said(as_guess(game, source, column[place])) for column in card.columns)
        yield rf"\multicolumn{{{left}}}{{r|}}{{{_symbol(source)}}} & {values} \\"
    titles = [*map(_symbol, card.down), rf"\multicolumn{{{right}}}{{c}}{{guess}}"]
    yield rf"{' & '.join(titles)} \\ \hline{ending}"
    for view, guesses in card.rows:
        seen = (as_guess(game, source, value) for source, value in zip(card.down, view, strict=True))
        yield " & ".join(map(_said, [*seen, *guesses])) + r" \\"
    yield rf"\end{{{kind}}}" + ("" if ending else r"\vspace{3ex}\hspace{2em}\allowbreak")
