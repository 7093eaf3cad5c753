"""`hatsolve penney` and its commands."""

import os
import shutil
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import redirect_stdout
from dataclasses import asdict, fields
from fractions import Fraction
from functools import wraps
from io import StringIO
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated, Any, TypeVar

from cyclopts import App, Parameter

from hatsolve import penney
from hatsolve.cli.options import Json, Plot, Seed, TimeLimit
from hatsolve.cli.output import Exit, notice, print_json, progress_line
from hatsolve.formats.suffixes import require_fitting_suffix
from hatsolve.model.errors import InputError
from hatsolve.penney.alphabet import Coin, read_chance
from hatsolve.penney.deck import STANDARD_DECK
from hatsolve.penney.replies import Reply
from hatsolve.penney.simulation import CONFIDENCE, GAMES, POWER, require_level
from hatsolve.penney.tables import Table, rows
from hatsolve.report import penney as report
from hatsolve.report.figures import require_plottable
from hatsolve.runtime.deadline import Deadline
from hatsolve.runtime.files import atomic_write, require_writable
from hatsolve.writing.document import Block, as_text

# Options that mean the same in every command for Penney's game.

Players = Annotated[str, Parameter(help="Each player's word, such as HHT, or words, such as HH,TT.")]
After = Annotated[
    str | None,
    Parameter(help="Start from these flips, such as HT; with --separate, those of each coin: HT,TT."),
]
Separate = Annotated[bool, Parameter(help="Each player flips a coin of their own.")]
Words = Annotated[str, Parameter(help="Words such as HHT, hht or 110.")]
Length = Annotated[int, Parameter(help="The letters in each word.")]
Csv = Annotated[Path | None, Parameter(name=["--output", "-o"], help="Write the table to this CSV file.")]
Bias = Annotated[
    str | None,
    Parameter(help="The alphabet and its chances: H=2/3,T=1/3, or 0.6 for heads, or A,C,G,T or A-Z."),
]


# What the commands for Penney's game share: the time limit, the files and the form of an answer.

Options = Mapping[str, Any]
Printed = tuple[list[str], str]  # The notices, and the standard output.


class Answer:
    """A result of `hatsolve.penney`, whose fields are its JSON keys, and its lines for a person."""

    def __init__(self, result: Any, lines: Iterable[Block], **keys: object) -> None:
        self.lines = lines
        found = {field.name: getattr(result, field.name) for field in fields(result)} if result else {}
        # A key set to None here leaves out the field of that name.
        self.keys: dict[str, Any] = {
            key: value for key, value in (found | keys).items() if value is not None and key[0] != "_"
        }


def _work(function: Callable[..., Answer], arguments: tuple[object, ...], options: Options) -> Printed:
    """Answer a command, and write the answer out too: that can take longer than finding it."""
    answer = function(*arguments, **options)
    notices = list(dict.fromkeys([*answer.keys.get("notices", ()), *Coin.read(options.get("bias")).notices]))
    checks = answer.keys.get("cross_checks", ())
    if not options.get("json"):
        return notices, as_text([*answer.lines, *report.checks(checks)]) + "\n"
    keys = answer.keys | {"cross_checks": [asdict(check) | {"ok": True} for check in checks]}
    with redirect_stdout(StringIO()) as printed:
        print_json(keys | {"notices": notices} if notices else keys)
    return notices, printed.getvalue()


def _work_until(
    deadline: Deadline, function: Callable[..., Answer], arguments: tuple[object, ...], options: Options
) -> Printed | None:
    """Work in a process that can be stopped. It writes only drafts, so that it leaves nothing behind."""
    from hatsolve.runtime.pool import in_time

    with TemporaryDirectory() as folder:
        drafts = {
            key: Path(folder, key + options[key].suffix) for key in ("output", "plot") if options.get(key)
        }
        printed = in_time(deadline, _work, function, arguments, {**options, **drafts})
        for key, draft in drafts.items() if printed else ():
            with draft.open("rb") as source, atomic_write(options[key]) as target:
                shutil.copyfileobj(source, target)
        return printed


def run(function: Callable[..., Answer], arguments: tuple[object, ...], options: Options) -> Exit:
    """Run a command, with the options that are the same in all of them."""
    output, plot, seconds = map(options.get, ("output", "plot", "time_limit"))
    deadline = Deadline.after(seconds)
    if output and plot and os.path.realpath(output) == os.path.realpath(plot):
        raise InputError(f"-o and --plot both name {plot}: the picture would replace the table")
    if output:
        require_fitting_suffix(output, "csv")
        require_writable(output)
    if plot:
        require_plottable(plot)
    with progress_line(f"penney {function.__name__}"):
        if seconds is None:
            printed: Printed | None = _work(function, arguments, options)
        else:
            printed = _work_until(deadline, function, arguments, options)
    if printed is None:
        if options.get("json"):
            print_json({"status": "unknown"})
        else:
            cause = "the time limit passed" if deadline.passed else "the work stopped"
            print(f"Unknown: {cause} before there was an answer.")
        return Exit.UNDECIDED
    notices, answer = printed
    for message in notices:
        notice(f"notice: {message}")
    print(answer, end="")
    return Exit.ANSWERED


# hatsolve penney: the commands for Penney's game.

Command = TypeVar("Command", bound=Callable[..., Answer])

command = App(
    name="penney",
    help="Solve Penney's coin game exactly.",
    usage="Usage: hatsolve penney COMMAND\n\nExample: hatsolve penney odds HHT THH",
)


def _subcommand(function: Command) -> Command:
    """Register a command. The function keeps its name, by which a worker finds it."""

    @wraps(function)
    def registered(*arguments: object, **options: Any) -> int:
        return run(function, arguments, options)

    command.command(registered, sort_key=len(list(command)))
    return function


@_subcommand
def odds(
    *words: Players,
    bias: Bias = None,
    separate: Separate = False,
    after: After = None,
    time_limit: TimeLimit = None,
    json: Json = False,
) -> Answer:
    """Give each player's chance that a word of theirs appears first, and the expected length of the game.

    Example: hatsolve penney odds HHT THH --bias H=2/3,T=1/3

    Example: hatsolve penney odds 13,22,31 11 --bias 1,2,3
    """
    result = penney.odds(*words, bias=bias, separate=separate, after=after)
    tied = [{"words": group, "chance": chance} for group, chance in result.tied.items()]
    return Answer(result, report.odds(result, separate=separate, after=after), tied=tied)


@_subcommand
def wait(
    *word: Annotated[str, Parameter(help="A word such as HTH, or HH,TT for whichever comes first.")],
    bias: Bias = None,
    within: Annotated[
        int | None, Parameter(help="Also give the chance that so many flips are enough.")
    ] = None,
    after: Annotated[str | None, Parameter(help="Start from these flips, such as HT.")] = None,
    time_limit: TimeLimit = None,
    json: Json = False,
) -> Answer:
    """Give the expected flips until a word appears, their variance, and its chance within so many.

    Example: hatsolve penney wait HTH --within 5
    """
    if len(word) != 1:
        raise InputError(
            f"wait takes one word, not {len(word)}: run it for each, join them as in HH,TT to wait for "
            "whichever comes first, or race them with odds"
        )
    result = penney.wait(word[0], bias=bias, within=within, after=after)
    return Answer(result, report.wait(result, after=after))


@_subcommand
def points(
    *words: Players,
    flips: Annotated[int, Parameter(help="How many flips to make, beyond those in --after.")],
    bias: Bias = None,
    separate: Separate = False,
    after: After = None,
    time_limit: TimeLimit = None,
    json: Json = False,
) -> Answer:
    """Give each of two players' chance that their word appears more often in so many flips.

    Example: hatsolve penney points HH HT --flips 100
    """
    if len(words) != 2:
        raise InputError(f"points takes two players, as in HH HT, not {len(words)}")
    result = penney.points(words[0], words[1], flips=flips, bias=bias, separate=separate, after=after)
    return Answer(result, report.points(result, separate=separate, after=after))


def _all_chances(result: Table) -> dict[str, dict[str, str]]:
    return {
        word: {
            other: chance
            for other, chance in zip(result.words, row.lowest_terms(), strict=True)
            if other != word
        }
        for word, row in rows(result)
    }


@_subcommand
def table(
    *,
    length: Length = 3,
    bias: Bias = None,
    output: Csv = None,
    plot: Plot = None,
    seed: Seed = 0,
    time_limit: TimeLimit = None,
    json: Json = False,
) -> Answer:
    """Give every matchup between words of one length, the fair pairs and the words that beat nothing.

    Example: hatsolve penney table --length 3 -o table.csv --plot table.png
    """
    result = penney.table(length, bias=bias, seed=seed)
    if output:
        result.write_csv(output)
    if plot:
        report.heatmap(result, plot)
    chances = _all_chances(result) if json and not output else None
    return Answer(result, list(report.table(result, grid=not (output or json))), odds=chances)


def _rule_of_thumb(result: Reply) -> dict[str, object] | None:
    rule = result.rule_of_thumb
    return {"reply": rule, "holds": rule in result.replies} if rule else None


@_subcommand
def reply(
    *words: Words,
    length: Annotated[
        int | None, Parameter(help="The letters in a reply (default: as in the longest word).")
    ] = None,
    bias: Bias = None,
    output: Csv = None,
    time_limit: TimeLimit = None,
    json: Json = False,
) -> Answer:
    """Give all best replies to one word or several, or with no word the lookup table for a length.

    Example: hatsolve penney reply HHT

    Example: hatsolve penney reply --length 5 -o replies.csv
    """
    if words:
        if output:
            raise InputError("-o writes the lookup table for a whole length: give --length and no words")
        result = penney.reply(*words, length=length, bias=bias)
        return Answer(result, report.reply(result), rule_of_thumb=_rule_of_thumb(result))
    if length is None:
        raise InputError("give a word to reply to, or --length for the replies to every word")
    lookup = penney.reply_table(length, bias=bias)
    if output:
        lookup.write_csv(output)
    listed = [
        {"word": word, "replies": row.replies, "odds": row.odds}
        | ({"rule_of_thumb": _rule_of_thumb(row)} if row.rule_of_thumb else {})
        for word, row in lookup.rows.items()
    ]
    return Answer(lookup, report.reply_table(lookup, grid=not output), rows=listed)


@_subcommand
def first(
    *, length: Length = 3, bias: Bias = None, time_limit: TimeLimit = None, json: Json = False
) -> Answer:
    """Give the best words for whoever picks first.

    Example: hatsolve penney first --length 5
    """
    result = penney.first(length, bias=bias)
    return Answer(result, report.first(result))


@_subcommand
def mix(*, length: Length = 3, bias: Bias = None, time_limit: TimeLimit = None, json: Json = False) -> Answer:
    """Give an optimal mixed strategy for when both players pick at once.

    Example: hatsolve penney mix --length 4
    """
    result = penney.mix(length, bias=bias)
    return Answer(result, report.mix(result))


@_subcommand
def cycles(
    *,
    length: Length = 3,
    bias: Bias = None,
    any_advantage: Annotated[
        bool, Parameter(help="Follow every word that wins, not only best replies.")
    ] = False,
    most: Annotated[int, Parameter(help="List at most this many cycles, the shortest first.")] = 100,
    plot: Plot = None,
    time_limit: TimeLimit = None,
    json: Json = False,
) -> Answer:
    """Give the nontransitive cycles, in which each word loses to the next.

    Example: hatsolve penney cycles --length 3 --plot cycles.png
    """
    result = penney.cycles(length, bias=bias, any_advantage=any_advantage, most=most)
    if plot:
        report.rings(result, plot)
    return Answer(result, report.cycles(result, any_advantage=any_advantage))


def _tell_apart(
    chances: Sequence[str | Fraction], confidence: float, power: float
) -> tuple[str, dict[str, object]]:
    one, other = map(read_chance, chances)
    games = penney.games_to_tell_apart(one, other, confidence=confidence, power=power)
    keys = {"chances": [one, other], "games": games, "confidence": confidence, "power": power}
    return report.tell_apart(one, other, games, confidence, power), keys


@_subcommand
def simulate(
    *words: Players,
    games: Annotated[int, Parameter(help="How many games to play.")] = GAMES,
    bias: Bias = None,
    tell_apart: Annotated[
        tuple[str, str] | None,
        Parameter(
            help="Say how many games tell these two chances apart (default: the first word's and a fair one)."
        ),
    ] = None,
    confidence: Annotated[float, Parameter(help="The level of intervals and tests.")] = CONFIDENCE,
    power: Annotated[float, Parameter(help="How often a test is to tell two chances apart.")] = POWER,
    plot: Plot = None,
    seed: Seed = 0,
    time_limit: TimeLimit = None,
    json: Json = False,
) -> Answer:
    """Play many games, and put a confidence interval beside each exact chance.

    Example: hatsolve penney simulate HHT THH --games 1000000 --plot convergence.png

    Example: hatsolve penney simulate --tell-apart 5/12 2/5
    """
    require_level(power, "power")
    line, needed = _tell_apart(tell_apart, confidence, power) if tell_apart else (None, None)
    if line and not words:
        given = {"--plot": plot, "--bias": bias is not None, "--games": games != GAMES, "--seed": seed}
        if unused := [option for option, value in given.items() if value]:
            raise InputError(f"{unused[0]} is for a simulation: give the words to play")
        return Answer(None, [line], tell_apart=needed)
    result = penney.simulate(*words, bias=bias, games=games, seed=seed, confidence=confidence)
    chance, fair = next(iter(result.exact.odds.values())), Fraction(1, len(words))
    if not line and chance != fair:
        line, needed = _tell_apart([chance, fair], confidence, power)
    if plot:
        report.convergence(result, plot)
    return Answer(
        result,
        [*report.simulation(result), *([line] if line else [])],
        exact=None,
        history=None,
        shares={word: wins / games for word, wins in result.wins.items()},
        tell_apart=needed,
        **{key: getattr(result.exact, key) for key in ("odds", "ties", "length", "notices", "cross_checks")},
    )


@_subcommand
def cards(
    word: Annotated[str, Parameter(help="A word of red and black cards, such as BBB.")],
    opponent: Annotated[str, Parameter(help="The other player's word.")],
    /,
    *,
    deck: Annotated[str, Parameter(help="The colors, and how many cards each has.")] = STANDARD_DECK,
    time_limit: TimeLimit = None,
    json: Json = False,
) -> Answer:
    """Give the exact odds with a deck of cards, where the word with the most tricks wins.

    Example: hatsolve penney cards BBB RBB
    """
    result = penney.cards(word, opponent, deck=deck)
    return Answer(result, report.cards(result))
