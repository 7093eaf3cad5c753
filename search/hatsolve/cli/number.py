"""hatsolve number"""

from hatsolve.cli.naming import NO_OPTIONS, GameName, GameOptions, named_game
from hatsolve.cli.options import Json, Output
from hatsolve.cli.output import Exit
from hatsolve.cli.saving import require_output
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
    from hatsolve.solving.solve import colors_ladder

    options.allow_only(
        {"players", "guesses", "goal", "proper", "format", "directed", "undirected"},
        "the hat guessing number",
    )
    require_output(output)
    return answer(search.settle(colors_ladder(named_game(graph, options)), deadline), output, json, deadline)
