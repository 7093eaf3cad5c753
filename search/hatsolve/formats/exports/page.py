"""One offline HTML page: a table to play at, and a printable card for each player."""

import json
import math
from collections.abc import Iterator, Sequence
from html import escape
from importlib.resources import files
from string import Template

from hatsolve.base.files import PathLike, write_text
from hatsolve.check.reading.games import game_to_data
from hatsolve.formats.exports.cards import Card, cards
from hatsolve.formats.exports.drawing import MOST_DRAWN, positions, sight_lines
from hatsolve.formats.exports.palette import color_paints, color_words
from hatsolve.model.game import Game
from hatsolve.model.strategy import Tables

LONGEST_LABEL = 14


def write_html(game: Game, tables: Tables, path: PathLike, summary: Sequence[str]) -> None:
    colors, paints = color_words(game), color_paints(game)
    data = game_to_data(game) | {
        "sees": list(game.sees),
        "color_names": colors,
        "tables": tables.to_lists(),
        "paints": paints,
    }
    assets = files(__package__)
    page = Template(assets.joinpath("page.html").read_text("utf-8")).substitute(
        palette="\n".join(f".c{index} {{ background: {color}; }}" for index, color in enumerate(paints)),
        summary="\n".join(f"<p>{escape(line)}</p>" for line in summary),
        picture=graph_svg(game),
        cards="\n".join(line for card in cards(game, tables) for line in card_html(game, card, colors)),
        data=json.dumps(data, separators=(",", ":")).replace("<", "\\u003c"),
        script=assets.joinpath("page.js").read_text("utf-8"),
    )
    write_text(path, page)


def _player(game: Game, player: int) -> str:
    return escape(game.player_names[player]) if game.player_names else f"Player {player}"


def card_html(game: Game, card: Card, colors: Sequence[str]) -> Iterator[str]:
    def cell(named: Sequence[int], tag: str = "td") -> str:
        shade = f' class="c{named[0]}"' if len(named) == 1 else ""
        return f"<{tag}{shade}>{escape(' or '.join(colors[color] for color in named)) or 'pass'}</{tag}>"

    yield f'<section class="card"><h3>{_player(game, card.player)}</h3><table><thead>'
    for place, seen in enumerate(card.across):
        hats = "".join(cell([column[place]], "th") for column in card.columns)
        yield f'<tr><th colspan="{len(card.down)}" class="across">{_player(game, seen)}</th>{hats}</tr>'
    titles = "".join(f"<th>{_player(game, seen)}</th>" for seen in card.down)
    yield f'<tr>{titles}<th colspan="{len(card.columns)}" class="say">you say</th></tr></thead><tbody>'
    for view, guesses in card.rows:
        yield f"<tr>{''.join(cell([hat], 'th') for hat in view)}{''.join(map(cell, guesses))}</tr>"
    yield "</tbody></table></section>"


def graph_svg(game: Game) -> str:
    """Who sees whom, or nothing if there are too many players to draw."""
    if game.players > MOST_DRAWN:
        return ""
    points = positions(game) * [200, -200]
    radius = min(24, 330 / game.players + 3)
    parts = []
    for watcher, seen, mutual in sight_lines(game):
        (x, y), (to_x, to_y) = points[watcher], points[seen]
        parts.append(f'<path d="M{x:.0f} {y:.0f}L{to_x:.0f} {to_y:.0f}" stroke="#888"/>')
        if not mutual:
            turn = (
                f"translate({to_x:.0f} {to_y:.0f}) rotate({math.degrees(math.atan2(y - to_y, x - to_x)):.0f})"
            )
            parts.append(f'<path d="M{radius:.0f} 0l13 5v-10z" transform="{turn}" fill="#888"/>')
    for player, (x, y) in enumerate(points):
        name = game.player_name(player)
        label = escape(name if len(name) <= LONGEST_LABEL else f"{name[: LONGEST_LABEL - 1]}…")
        parts.append(
            f'<g data-player="{player}" transform="translate({x:.0f} {y:.0f})">'
            f'<circle r="{radius:.0f}" fill="#eee" stroke="#444"/>'
            f'<text dy=".35em" fill="#111" font-size="{min(15, radius + 1):.0f}">{label}</text></g>'
        )
    top, height = points[:, 1].min() - 30, points[:, 1].max() - points[:, 1].min() + 60
    return (
        f'<svg viewBox="-260 {top:.0f} 520 {height:.0f}" width="420" text-anchor="middle" role="img" '
        f'aria-label="Who sees whom">{"".join(parts)}</svg>'
    )
