"""hatsolve export"""

from pathlib import Path
from typing import Annotated

from cyclopts import Parameter

from hatsolve.base.deadline import Deadline
from hatsolve.cli.naming import NO_OPTIONS, GameOptions, named_game
from hatsolve.cli.options import Json, TimeLimit
from hatsolve.cli.output import Exit, print_json, progress_line
from hatsolve.cli.subjects import subject_named


def command(
    file: Annotated[
        str,
        Parameter(allow_leading_hyphen=True, help="A result, a strategy in JSON or CSV, or module:function."),
    ],
    /,
    *,
    output: Annotated[Path, Parameter(name=["--output", "-o"], help="Write to this file.")],
    to: Annotated[
        str | None,
        Parameter(
            help="json, csv, npz, python, latex, html, dimacs, lrat (default: by the suffix of -o); outline, "
            "to leave out the LRAT proofs; or proofs, for a folder with them all."
        ),
    ] = None,
    part: Annotated[int | None, Parameter(help="Which of several LRAT proofs, counting from 0.")] = None,
    game: Annotated[str | None, Parameter(help="The game that a bare strategy is for.")] = None,
    options: GameOptions = NO_OPTIONS,
    time_limit: TimeLimit = None,
    json: Json = False,
) -> Exit:
    """Write a result as tables, code, a page or a proof.

    Example: hatsolve export f12.json --to csv -o f12.csv
    """
    from hatsolve.report.exporting import export, export_format
    from hatsolve.verifying import statement_of

    Deadline.after(time_limit)
    if game is None:
        options.allow_only(set(), "export without --game")
    to = export_format(output, to)
    with progress_line(f"writing {output}"):
        export(
            statement_of(subject_named(file), None if game is None else named_game(game, options)),
            output,
            to=to,
            part=part,
        )
    print_json({"format": to, "file": str(output)}) if json else print(f"Saved to {output}.")
    return Exit.ANSWERED
