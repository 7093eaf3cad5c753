"""hatsolve play"""

from dataclasses import replace
from typing import TYPE_CHECKING, Annotated

from cyclopts import Parameter

from hatsolve.cli.naming import NO_OPTIONS, GameOptions, named_game
from hatsolve.cli.options import Json, Seed, TimeLimit
from hatsolve.cli.output import Exit, print_json
from hatsolve.cli.subjects import needing_a_result, subject_named
from hatsolve.model.errors import InputError
from hatsolve.model.numbers import whole_number
from hatsolve.runtime.deadline import Deadline
from hatsolve.runtime.files import read_text, source_name

if TYPE_CHECKING:
    from hatsolve.model.game import Deal, Game


def command(
    file: Annotated[
        str, Parameter(allow_leading_hyphen=True, help="A result, a rule, a table or module:function.")
    ],
    /,
    *,
    deal: Annotated[
        str | None,
        Parameter(allow_leading_hyphen=True, help="0,1,1 or blue,red,red or Ava=red,Bruce=blue or random."),
    ] = None,
    deal_file: Annotated[
        str | None, Parameter(allow_leading_hyphen=True, help="Read a long deal from this file (or -).")
    ] = None,
    player: Annotated[list[str] | None, Parameter(help="Explain only this player; may be repeated.")] = None,
    game: Annotated[str | None, Parameter(help="Play the file's strategy in this game.")] = None,
    options: GameOptions = NO_OPTIONS,
    seed: Seed = 0,
    time_limit: TimeLimit = None,
    json: Json = False,
) -> Exit:
    """Show what each player sees, computes and says on one deal.

    Example: hatsolve play quota.json --deal 0,1,1,0,1
    """
    Deadline.after(time_limit)
    if (deal is None) == (deal_file is None):
        raise InputError("give the hats with either --deal (such as 0,1,1 or random) or --deal-file")
    if game is None:
        options.allow_only(set(), "play without --game")
    from hatsolve.check.strategies import rule_loss_field
    from hatsolve.cli.dealing import read_player
    from hatsolve.formats.sniffing import load_json_or_csv
    from hatsolve.model.strategy import as_strategy, in_sight_order
    from hatsolve.report.play import describe_play, play_fields
    from hatsolve.result import Result
    from hatsolve.studies.playing import play, require_playable

    other_game = None if game is None else named_game(game, options)
    if isinstance(subject := subject_named(file), str):
        with needing_a_result(file):
            result = load_json_or_csv(file, game=other_game)
        if other_game is not None:
            strategy = result.strategy and in_sight_order(other_game, result.strategy)
            result = replace(result, game=other_game, strategy=strategy)
    elif other_game is None:
        raise InputError(f"the function {file} needs a game to play in: name one with --game")
    else:
        result = Result(game=other_game, strategy=as_strategy(other_game, subject))
    try:
        require_playable(result)
    except InputError as error:
        raise InputError(f"{source_name(file)}: {error}") from None
    chosen = [read_player(word, result.game) for word in player or ()]
    played = play(result, _deal(result.game, deal, deal_file, seed))
    if json:
        print_json(play_fields(played, chosen) | rule_loss_field(result))
    else:
        print(describe_play(played, chosen))
    return Exit.ANSWERED


def _deal(game: "Game", given: str | None, file: str | None, seed: int) -> "Deal":
    from hatsolve.cli.dealing import read_deal
    from hatsolve.studies.playing import random_deal

    if file is None:
        drawn = given == "random"
        return random_deal(game, whole_number(seed, "the seed")) if drawn else read_deal(given or "", game)
    text = read_text(file)
    try:
        return read_deal(text, game)
    except InputError as error:
        raise InputError(f"{source_name(file)}: {error}") from None
