"""A result in a Jupyter notebook."""

from html import escape

from hatsolve.base.errors import InputError
from hatsolve.check.result import Result
from hatsolve.formats.exports.cards import cards
from hatsolve.formats.exports.page import card_html, graph_svg
from hatsolve.formats.exports.palette import color_words
from hatsolve.model.strategy import tabulate
from hatsolve.report.assessment import assess

MOST_SHOWN_CELLS = 1024


def result_html(result: Result) -> str:
    """A result in memory may have been loaded or changed, so it is checked as a file would be."""
    game = result.game
    try:
        assessment = assess(result)
    except InputError as error:
        return f"<p><strong>Not valid: {escape(str(error))}.</strong></p>"
    verdict, *details = map(escape, assessment.lines())
    shade = "#2e9e44" if assessment.proved else "#d9822b"
    parts = [
        f'<p style="border-left: 4px solid {shade}; padding-left: .6em"><strong>{verdict}</strong></p>',
        '<pre style="white-space: pre-wrap">' + "\n".join(details) + "</pre>",
        "" if game.complete_sight else graph_svg(game),
    ]
    fits = game.cell_count <= MOST_SHOWN_CELLS and not (game.hears or game.answers)
    if assessment.proved and result.strategy is not None and fits:
        tables, colors = tabulate(game, result.strategy), color_words(game)
        parts.append(
            '<details><summary>The tables</summary><div style="display: flex; flex-wrap: wrap; gap: 2em">'
        )
        parts += [line for card in cards(game, tables) for line in card_html(game, card, colors)]
        parts.append("</div></details>")
    # The classes keep MathJax away from dollar signs in names.
    return f'<div class="tex2jax_ignore mathjax_ignore">{"".join(parts)}</div>'
