"""hatsolve solve"""

from typing import Annotated

from cyclopts import Parameter

from hatsolve.base.files import require_writable
from hatsolve.cli.naming import NO_OPTIONS, GameName, GameOptions, named_game
from hatsolve.cli.options import Json, Output
from hatsolve.cli.output import Exit
from hatsolve.cli.restricting import ANY_STRATEGY, StrategyOptions
from hatsolve.cli.searching import DEFAULT_SEARCH, SearchOptions, answer


def command(
    game: GameName,
    /,
    *,
    options: GameOptions = NO_OPTIONS,
    restricting: StrategyOptions = ANY_STRATEGY,
    search: SearchOptions = DEFAULT_SEARCH,
    solutions: Annotated[
        int | None, Parameter(help="Find this many inequivalent strategies; -o then names a folder.")
    ] = None,
    output: Output = None,
    json: Json = False,
) -> Exit:
    """Find the best strategy, or prove that none wins.

    Example: hatsolve solve winkler --players 12 -o f12.json
    """
    deadline = search.start()
    if solutions is not None:
        from hatsolve.cli.several import answer_several

        ladder = restricting.ladder(named_game(game, options))
        return answer_several(ladder, solutions, search, deadline, folder=output, json=json)
    if output:
        require_writable(output)
    return answer(search.settle(restricting.ladder(named_game(game, options)), deadline), output, json)
