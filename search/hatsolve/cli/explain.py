"""hatsolve explain"""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Annotated

from cyclopts import Parameter

from hatsolve.cli.naming import NO_OPTIONS, GameOptions, named_game
from hatsolve.cli.options import Json
from hatsolve.cli.output import Exit, print_json, progress_line
from hatsolve.cli.subjects import needing_a_result, subject_named
from hatsolve.model.errors import InputError
from hatsolve.runtime.deadline import Deadline
from hatsolve.writing.document import Block, Items, as_text, cut_short

if TYPE_CHECKING:
    from hatsolve.explaining.explanation import Explanation
    from hatsolve.result import Result

SHOW_SECONDS = 3.0
SHOWN_CELLS = 2**22
SHOWN_LINES = 40


def command(
    file: Annotated[
        str, Parameter(allow_leading_hyphen=True, help="A result, a rule, a table, or module:function.")
    ],
    /,
    *,
    game: Annotated[str | None, Parameter(help="The game that a bare strategy is for.")] = None,
    options: GameOptions = NO_OPTIONS,
    time_limit: Annotated[
        float | None, Parameter(help="Seconds to look for renamings and symmetries (default: no limit).")
    ] = None,
    json: Json = False,
) -> Exit:
    """Give the shortest description that fits a strategy. Whether it wins is for verify to say.

    Example: hatsolve explain c4.json
    """
    deadline = Deadline.after(time_limit)
    if game is None:
        options.allow_only(set(), "explain without --game")
    from hatsolve.check.strategies import rule_loss_field
    from hatsolve.explaining.explanation import explanation
    from hatsolve.verifying import statement_of

    named = None if game is None else named_game(game, options)
    with needing_a_result(file):
        result = statement_of(subject_named(file), named)
    with progress_line(f"explaining {file}"):
        told = explanation(result, deadline)
    if json:
        fields = {"form": told.form, "rule": told.rule, "name": told.name, "restriction": result.restriction}
        print_json(fields | rule_loss_field(result))
    else:
        print(as_text(_blocks(told)))
    return Exit.ANSWERED


def _blocks(told: "Explanation") -> list[Block]:
    return [f"Form: {told.form}{f' ({told.name})' if told.name else ''}.", *told.blocks]


def shown_rule(result: "Result", deadline: Deadline | None) -> tuple[Sequence[Block], dict[str, str]]:
    """The lines and the keys that `show` adds. It does not wait long for them."""
    from hatsolve.explaining.explanation import explanation
    from hatsolve.model.strategy import Tables

    if isinstance(result.strategy, Tables) and result.game.cell_count > SHOWN_CELLS:
        return ["The tables are large: hatsolve explain looks for a rule behind them."], {}
    try:
        told = explanation(result, (deadline or Deadline()).within(SHOW_SECONDS))
    except InputError:  # There is no strategy, or it does not fit the game, and the verdict says which.
        return [], {}
    more = Items(["... (hatsolve explain tells all of it)"])
    return cut_short(_blocks(told), SHOWN_LINES, more), {"form": told.form, "rule": told.rule}
