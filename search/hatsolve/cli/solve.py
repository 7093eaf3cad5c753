"""hatsolve solve"""

from pathlib import Path
from typing import Annotated

from cyclopts import Parameter

from hatsolve.cli.naming import NO_OPTIONS, GameName, GameOptions, named_game
from hatsolve.cli.options import Json, Output
from hatsolve.cli.output import Exit
from hatsolve.cli.searching import DEFAULT_SEARCH, SearchOptions, answer
from hatsolve.deadline import Deadline
from hatsolve.files import require_writable


def command(
    game: GameName,
    /,
    *,
    options: GameOptions = NO_OPTIONS,
    search: SearchOptions = DEFAULT_SEARCH,
    symmetry: Annotated[
        Path | None, Parameter(help="Allow only strategies that keep the symmetries in this JSON file.")
    ] = None,
    output: Output = None,
    json: Json = False,
) -> Exit:
    """Find the best strategy, or prove that none wins.

    Example: hatsolve solve winkler --players 12 -o f12.json
    """
    deadline = Deadline.after(search.time_limit)
    from hatsolve.formats.symmetries import read_symmetries
    from hatsolve.portfolio.solving import natural_ladder

    if output:
        require_writable(output)
    restrictions = (read_symmetries(symmetry),) if symmetry else ()
    return answer(
        search.settle(natural_ladder(named_game(game, options), restrictions), deadline), output, json
    )
