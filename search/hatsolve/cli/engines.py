"""hatsolve engines"""

from typing import Annotated, Any

from cyclopts import Parameter

from hatsolve.cli.naming import NO_OPTIONS, GameOptions, named_game
from hatsolve.cli.options import Json, TimeLimit
from hatsolve.cli.output import Exit, print_json
from hatsolve.cli.restricting import ANY_STRATEGY, StrategyOptions
from hatsolve.model.errors import InputError
from hatsolve.runtime.deadline import Deadline


def command(
    game: Annotated[
        str | None, Parameter(allow_leading_hyphen=True, help="A game, as `solve` takes it.")
    ] = None,
    /,
    *,
    options: GameOptions = NO_OPTIONS,
    restricting: StrategyOptions = ANY_STRATEGY,
    time_limit: TimeLimit = None,
    json: Json = False,
) -> Exit:
    """List the engines in the order of the schedule. With a game, say whether each applies, or why not.

    Example: hatsolve engines petersen --colors 5
    """
    Deadline.after(time_limit)
    from hatsolve.solving.bounds import levels_to_search
    from hatsolve.solving.schedule import SCHEDULE
    from hatsolve.writing.document import Table, as_text

    claim = None
    if game is not None:
        ladder = restricting.ladder(named_game(game, options))
        claim = ladder.claim(levels_to_search(ladder)[-1])
    elif restricting != ANY_STRATEGY:
        raise InputError("a restriction on the strategy needs a game")
    else:
        options.allow_only(set(), "engines without a game")
    rows: list[dict[str, Any]] = []
    for name in dict.fromkeys(slot.engine.name for slot in SCHEDULE):
        slots = [slot for slot in SCHEDULE if slot.engine.name == name]
        about = "; ".join(dict.fromkeys(slot.engine.about for slot in slots))
        rows.append({"name": name, "stage": slots[0].stage, "about": about})
        if claim:
            objections = [slot.engine.objection(claim) for slot in slots]
            applies = None in objections
            rows[-1] |= {"applies": applies, "reason": None if applies else str(objections[-1])}
    if json:
        print_json({"engines": rows})
    else:
        said = [("applies" if r["applies"] else f"no: {r['reason']}") if claim else r["about"] for r in rows]
        print(as_text([Table((r["name"], r["stage"], text) for r, text in zip(rows, said, strict=True))]))
    return Exit.ANSWERED
