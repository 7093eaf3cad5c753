"""One offline HTML page: the result, its rule, a table to play at, and a card for each player."""

import json
import math
from collections.abc import Iterable, Iterator, Sequence
from html import escape
from importlib.resources import files
from string import Template
from typing import Any

from hatsolve.base import limits
from hatsolve.base.files import PathLike, write_text
from hatsolve.check.reading.games import game_to_data
from hatsolve.formats.exports.cards import Card, as_guess, cards
from hatsolve.formats.exports.drawing import MOST_DRAWN, sketch
from hatsolve.formats.exports.palette import color_paints, color_words, guess_words
from hatsolve.formats.exports.text import label
from hatsolve.formats.exports.writeup import WriteUp
from hatsolve.model.deals import total_weight
from hatsolve.model.game import Game
from hatsolve.model.goals import parts_of
from hatsolve.model.strategy import Tables
from hatsolve.model.weights import Chances, Weighted

LONGEST_LABEL = 14
LONGEST_INSIDE = 4


def write_html(paper: WriteUp, path: PathLike) -> None:
    game, (first, *details) = paper.game, paper.setting
    more = f"<details><summary>The game in full</summary>{lines_html(details)}</details>" if details else ""
    page = _filled(
        "page.html",
        title=paper.title,
        palette="\n".join(f".c{n} {{ background: {paint}; }}" for n, paint in enumerate(color_paints(game))),
        standing="proved" if paper.proved else "unproved",
        verdict=escape(paper.verdict),
        setting=lines_html([first]) + more,
        rule=_rule(paper),
        play=_play(game, paper.tables) if paper.tables else _figure(game),
        argument=_argument(paper),
        cards=_cards(game, paper.tables) if paper.tables else "",
    )
    write_text(path, page)


def _asset(name: str) -> str:
    return files(__package__).joinpath(name).read_text("utf-8")


def _filled(name: str, **parts: str) -> str:
    return Template(_asset(name)).substitute(parts)


def lines_html(lines: Iterable[str]) -> str:
    return "".join(
        f'<p style="margin-left: {(len(line) - len(line.lstrip())) // 2}em">{escape(line.strip())}</p>\n'
        for line in lines
    )


def _rule(paper: WriteUp) -> str:
    words = [*paper.rule, *filter(None, [paper.remark])]
    if not words and paper.tables:
        words = ["No short rule was found. Each player looks their guess up on their card below."]
    title = "The rule" if paper.proved else "The rule offered"
    return f'<section id="rule"><h2>{title}</h2>{lines_html(words)}</section>' if words else ""


def _argument(paper: WriteUp) -> str:
    if not paper.statement:
        return ""
    title = "What is proved, and why" if paper.proved else "What is claimed, but not proved"
    words = f"<p><strong>{escape(paper.statement)}</strong></p>{lines_html(paper.argument)}"
    return f'<section id="argument"><h2>{title}</h2>{words}</section>'


def _play(game: Game, tables: Tables) -> str:
    data = json.dumps(_game_for_script(game) | {"tables": tables.to_lists()}, separators=(",", ":"))
    return _filled("play.html", picture=_figure(game), data=data.replace("<", "\\u003c"))


def _game_for_script(game: Game) -> dict[str, Any]:
    """Weights go as text, since a script's numbers would round them."""
    data: dict[str, Any] = game_to_data(game) | {
        "sees": list(game.sees),
        "hears": game.hears and list(map(game.heard_by, range(game.players))),
        "may_pass": game.goal.may_pass,
        "color_names": color_words(game),
        "guess_names": guess_words(game),
        "paints": color_paints(game),
    }
    if parts := parts_of(game.goal, game.players):
        data["goal"] = {"kind": parts.kind, **vars(parts)}
    if isinstance(game.weights, Chances | Weighted):
        weights = game.weights.chances if isinstance(game.weights, Chances) else game.weights.table
        data["weights"] = {"kind": data["weights"]["kind"], "values": list(map(hex, weights))}
    is_product = game.deals == "all" and isinstance(game.weights, Chances)
    if game.weights and (is_product or limits.LISTED_DEALS.allows(game.deal_space)):
        data["total_weight"] = hex(total_weight(game))
    return data


def _cards(game: Game, tables: Tables) -> str:
    task = "find the hats that you see" + " and the guesses that you have heard" * bool(game.hears)
    return (
        f'<h2>Cards <button id="print">Print</button></h2><p>On your own card, {task}, and say the guess in '
        f'bold.</p>{answers_html(game)}<div id="cards">\n{cards_html(game, tables)}\n</div>\n'
        f"<script>\n{_asset('page.js')}</script>"
    )


def answers_html(game: Game) -> str:
    colors = color_words(game)
    return lines_html(
        f"Answer {number} is right on these hats: {', '.join(colors[color] for color in held) or 'none'}."
        for number, held in enumerate(game.answers or ())
    )


def cards_html(game: Game, tables: Tables) -> str:
    colors, guesses = color_words(game), guess_words(game)
    return "\n".join(line for card in cards(game, tables) for line in _card(game, card, colors, guesses))


def _player(game: Game, source: int) -> str:
    """A card's owner, or one whom they see or hear."""
    player = max(source, ~source)
    name = escape(game.player_names[player]) if game.player_names else f"Player {player}"
    return name + " said" * (source < 0)


def _card(game: Game, card: Card, colors: Sequence[str], guesses: Sequence[str]) -> Iterator[str]:
    def cell(named: Sequence[int], tag: str = "td", words: Sequence[str] = guesses) -> str:
        shade = f' class="c{named[0]}"' if len(named) == 1 and (words is colors or not game.answers) else ""
        return f"<{tag}{shade}>{escape(' or '.join(words[one] for one in named)) or 'pass'}</{tag}>"

    def given(source: int, value: int) -> str:
        return cell(as_guess(game, source, value), "th", colors if source >= 0 else guesses)

    yield f'<section class="card"><h3>{_player(game, card.player)}</h3><table><thead>'
    for place, source in enumerate(card.across):
        values = "".join(given(source, column[place]) for column in card.columns)
        yield f'<tr><th colspan="{len(card.down)}" class="across">{_player(game, source)}</th>{values}</tr>'
    titles = "".join(f"<th>{_player(game, source)}</th>" for source in card.down)
    yield f'<tr>{titles}<th colspan="{len(card.columns)}" class="say">you say</th></tr></thead><tbody>'
    for view, said in card.rows:
        yield f"<tr>{''.join(map(given, card.down, view))}{''.join(map(cell, said))}</tr>"
    yield "</tbody></table></section>"


def _figure(game: Game) -> str:
    return f'<figure id="picture">{graph_html(game)}</figure>'


def graph_html(game: Game) -> str:
    """Who sees whom, and a caption."""
    drawn = sketch(game)
    points = {player: (200 * x, -200 * y) for player, (x, y) in drawn.places.items()}
    radius = min(24, 330 / len(points) + 3)
    size, parts = min(16, radius + 1), []
    for watcher, seen, mutual in drawn.lines:
        (x, y), (to_x, to_y) = points[watcher], points[seen]
        ends = f'data-from="{watcher}" data-to="{seen}"'
        parts.append(f'<path {ends} d="M{x:.0f} {y:.0f}L{to_x:.0f} {to_y:.0f}" stroke="#888"/>')
        if not mutual:
            angle = math.degrees(math.atan2(y - to_y, x - to_x))
            turn = f"translate({to_x:.0f} {to_y:.0f}) rotate({angle:.0f})"
            parts.append(f'<path {ends} d="M{radius:.0f} 0l13 5v-10z" transform="{turn}" fill="#888"/>')
    for player, (x, y) in points.items():
        name = label(game.player_name(player), LONGEST_LABEL) if len(points) <= MOST_DRAWN else ""
        # A long name stands outside its circle, on the side away from the middle.
        shift = 0 if len(name) <= LONGEST_INSIDE else (radius + 0.7 * size) * (1 if y > 1 else -1)
        halo = ' stroke="#fff" stroke-width="3" paint-order="stroke"' * bool(shift)
        parts.append(
            f'<g data-player="{player}" transform="translate({x:.0f} {y:.0f})">'
            f'<circle r="{radius:.0f}" fill="#eee" stroke="#444"/>'
            f'<text y="{shift:.0f}" dy=".35em" fill="#111" font-size="{size:.0f}"{halo}>'
            f"{escape(name)}</text></g>"
        )
    heights = [y for _, y in points.values()]
    top, height = min(heights) - 50, max(heights) - min(heights) + 100
    return (
        f'<svg viewBox="-270 {top:.0f} 540 {height:.0f}" width="400" text-anchor="middle" role="img" '
        f'aria-label="Who sees whom">{"".join(parts)}</svg><figcaption>{drawn.caption}</figcaption>'
    )
