"""hatsolve number"""

from hatsolve.base.files import require_writable
from hatsolve.cli.naming import NO_OPTIONS, GameName, GameOptions, named_game
from hatsolve.cli.options import Json, Output
from hatsolve.cli.output import Exit
from hatsolve.cli.searching import DEFAULT_SEARCH, SearchOptions, answer


def command(
    graph: GameName,
    /,
    *,
    options: GameOptions = NO_OPTIONS,
    search: SearchOptions = DEFAULT_SEARCH,
    output: Output = None,
    json: Json = False,
) -> Exit:
    """Find the hat guessing number of a graph: the most colors with which someone is always right.

    Example: hatsolve number bowtie -o bowtie.json
    """
    deadline = search.start()
    from hatsolve.solving import colors_ladder

    options.allow_only(
        {"players", "guesses", "goal", "proper", "format", "directed"}, "the hat guessing number"
    )
    if output:
        require_writable(output)
    return answer(search.settle(colors_ladder(named_game(graph, options)), deadline), output, json)
