"""hatsolve solve"""

from typing import Annotated

from cyclopts import Parameter

from hatsolve.cli.naming import NO_OPTIONS, GameName, GameOptions, named_game
from hatsolve.cli.options import Json, Output
from hatsolve.cli.output import Exit, notice
from hatsolve.cli.restricting import ANY_STRATEGY, StrategyOptions
from hatsolve.cli.saving import require_output
from hatsolve.cli.searching import DEFAULT_SEARCH, SearchOptions, answer
from hatsolve.model.errors import InputError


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
    tables: Annotated[
        bool, Parameter(help="Write optimal tables for Winkler's game past 20 players, in place of a rule.")
    ] = False,
    simple: Annotated[
        bool, Parameter(help="Look for the simplest strategy that does as well as any, and give its rule.")
    ] = False,
    output: Output = None,
    json: Json = False,
) -> Exit:
    """Find the best strategy, or prove that none wins.

    Example: hatsolve solve winkler --players 12 -o f12.json
    """
    deadline = search.start()
    if solutions is not None:
        if tables:
            raise InputError("--tables does not apply with --solutions, which always finds tables")
        if simple:
            raise InputError("--simple finds one strategy, so it does not apply with --solutions")
        from hatsolve.cli.several import answer_several

        ladder = restricting.ladder(named_game(game, options))
        return answer_several(ladder, solutions, search, deadline, folder=output, json=json)
    require_output(output)
    result = search.settle(
        restricting.ladder(named_game(game, options)), deadline, tables=tables, simple=simple
    )
    code = answer(result, output, json, deadline)
    from hatsolve.model.strategy import Tables

    if tables and result.win and not isinstance(result.strategy, Tables):
        notice("The tables were not finished in time.")
        return Exit.UNDECIDED
    return code
