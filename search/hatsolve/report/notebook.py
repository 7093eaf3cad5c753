"""A result in a Jupyter notebook."""

from collections.abc import Iterator
from html import escape

from hatsolve.base.deadline import Deadline
from hatsolve.base.errors import InputError
from hatsolve.check.result import Result
from hatsolve.formats.exports.page import answers_html, cards_html, graph_html, lines_html
from hatsolve.model.strategy import tabulate
from hatsolve.report.assessment import Assessment, assess
from hatsolve.report.writing_up import in_color_words, rule_of

MOST_SHOWN_CELLS = 1024
MOST_RULE_LINES = 60
RULE_SECONDS = 1.0


def result_html(result: Result) -> str:
    """A result in memory may have been loaded or changed, so it is checked as a file would be."""
    try:
        assessment = assess(result)
    except InputError as error:
        return f"<p><strong>Not valid: {escape(str(error))}.</strong></p>"
    verdict, *details = map(escape, assessment.lines())
    shade = "#2e9e44" if assessment.proved else "#d9822b"
    parts = [
        f'<p style="border-left: 4px solid {shade}; padding-left: .6em"><strong>{verdict}</strong></p>',
        '<pre style="white-space: pre-wrap">' + "\n".join(details) + "</pre>",
        "" if result.game.complete_sight else f"<figure>{graph_html(result.game)}</figure>",
        *(_strategy(in_color_words(assessment)) if assessment.proved else ()),
    ]
    # The classes keep MathJax away from dollar signs in names.
    return f'<div class="tex2jax_ignore mathjax_ignore">{"".join(parts)}</div>'


def _strategy(assessment: Assessment) -> Iterator[str]:
    game, strategy = assessment.statement.game, assessment.statement.strategy
    rule = rule_of(assessment.statement, Deadline.after(RULE_SECONDS))
    if not isinstance(rule, str) and rule.form != "table":
        lines = rule.rule.splitlines()
        state = " open" * (len(lines) <= MOST_RULE_LINES)
        yield f"<details{state}><summary>The rule</summary>{lines_html(lines)}</details>"
    if strategy is not None and game.cell_count <= MOST_SHOWN_CELLS:
        yield f"<details><summary>The tables</summary>{answers_html(game)}"
        yield '<div style="display: flex; flex-wrap: wrap; gap: 2em">'
        yield f"{cards_html(game, tabulate(game, strategy))}</div></details>"
