"""hatsolve show"""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from cyclopts import Parameter

from hatsolve.cli.explain import shown_rule
from hatsolve.cli.naming import NO_OPTIONS, GameOptions, named_game
from hatsolve.cli.options import Json, Plot
from hatsolve.cli.output import Exit, print_json, progress_line
from hatsolve.cli.subjects import subject_named
from hatsolve.runtime.deadline import Deadline
from hatsolve.writing.document import Block, Items, as_text, one_line

if TYPE_CHECKING:
    from hatsolve.model.game import Game
    from hatsolve.result import Result

Shown = tuple[list[Block], dict[str, Any]]


def command(
    game_or_file: Annotated[
        str,
        Parameter(allow_leading_hyphen=True, help="A game as `solve` takes it, a result, or a CSV table."),
    ],
    /,
    *,
    game: Annotated[str | None, Parameter(help="The game that a bare strategy is for.")] = None,
    options: GameOptions = NO_OPTIONS,
    plot: Plot = None,
    time_limit: Annotated[
        float | None, Parameter(help="Seconds for checking a result (default: 10).")
    ] = None,
    json: Json = False,
) -> Exit:
    """Describe a game of any size, or a result. A result is checked first, if that is quick.

    Example: hatsolve show petersen --colors 3 --plot petersen.png
    """
    from hatsolve.check.reading import game_to_data
    from hatsolve.formats.sniffing import holds_strategy
    from hatsolve.report.figures import require_plottable
    from hatsolve.verifying import statement_of

    deadline = None if time_limit is None else Deadline.after(time_limit)
    if plot:
        require_plottable(plot)
    if game is not None or holds_strategy(game_or_file):
        if game is None:
            options.allow_only(set(), "a result without --game")
        result = statement_of(
            subject_named(game_or_file), None if game is None else named_game(game, options)
        )
        with progress_line(f"checking {game_or_file}"):
            shown, (lines, fields) = result.game, _show_result(result, deadline, plot)
    else:
        shown = named_game(game_or_file, options)
        lines, fields = _show_game(shown, plot), {}
    if json:
        print_json({"game": game_to_data(shown)} | fields)
    else:
        print(as_text(lines))
        if plot:
            print(one_line(f"Drawn in {plot}."))
    return Exit.ANSWERED


def _show_game(game: "Game", plot: Path | None) -> list[Block]:
    from hatsolve.report.claims import describe_game

    lines = list(describe_game(game))
    if plot:
        from hatsolve.report.plots import draw_game

        draw_game(game, plot, lines[:1])
    return lines


def _show_result(result: "Result", deadline: Deadline | None, plot: Path | None) -> Shown:
    from hatsolve.check.strategies import rule_loss_field
    from hatsolve.report.assessment import assess
    from hatsolve.report.plots import draw_result

    assessment = assess(result, deadline)
    if plot:
        draw_result(assessment, plot)
    remarks = [f"Found by the engine {result.engine}."] if result.engine else []
    told, rule = shown_rule(result, deadline)
    remarks += [f"{topic.capitalize()}: {note}" for topic, note in result.notes.items() if topic not in rule]
    lines = [assessment.sentence, *assessment.details(), *told]
    if remarks:
        lines += ["Remarks in the file, which nothing checks:", Items(remarks)]
    claimed = {key: getattr(result, key) for key in ("question", "status", "value", "lower", "upper")}
    claimed |= rule_loss_field(result)
    fields = {"checked": assessment.verdict is not None, "certified": assessment.proved, "claimed": claimed}
    return lines, fields | rule | {"restriction": result.restriction} | (claimed if assessment.proved else {})
