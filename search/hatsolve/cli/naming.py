"""Turns GAME and its options into a `Game`."""

import re
from dataclasses import dataclass, fields
from typing import TYPE_CHECKING, Annotated

from cyclopts import Parameter

from hatsolve.model.errors import InputError, unknown_name

if TYPE_CHECKING:
    from hatsolve.model.game import Game

GameName = Annotated[
    str,
    Parameter(
        allow_leading_hyphen=True,
        help="winkler, suits, ebert, levine or queue; a graph by name, in graph6 or in a file (or -); "
        "or a model file.",
    ),
]

GOAL_PARTS = {"demand", "right", "wrong", "best"}
OPTIONS_OF_ANY = GOAL_PARTS | {"chances", "hears"}
OPTIONS_OF_FAMILY = {
    "winkler": OPTIONS_OF_ANY | {"players", "colors", "loss", "guesses"},
    "suits": OPTIONS_OF_ANY | {"players"},
    "ebert": OPTIONS_OF_ANY | {"players", "colors", "guesses"},
    "levine": OPTIONS_OF_ANY | {"players", "stack", "goal"},
    "queue": OPTIONS_OF_ANY | {"players", "colors", "proper", "goal", "loss"},
}
OPTIONS_OF_MODEL = OPTIONS_OF_ANY | {"colors", "guesses", "proper", "goal", "loss"}
OPTIONS_OF_GRAPH = OPTIONS_OF_MODEL | {"format", "directed", "undirected"}


@Parameter(name="*", group="The game")
@dataclass(frozen=True, kw_only=True)
class GameOptions:
    players: Annotated[int | None, Parameter(help="How many play a game that goes by name.")] = None
    colors: Annotated[str | None, Parameter(help="Colors for all (3) or for each player (2,3,6).")] = None
    guesses: Annotated[str | None, Parameter(help="Guesses for all or for each player.")] = None
    goal: Annotated[str | None, Parameter(help="someone (default), majority, everyone or ebert.")] = None
    loss: Annotated[int | None, Parameter(help="The loss allowed in Winkler's game.")] = None
    proper: Annotated[bool, Parameter(help="Deal only proper colorings.")] = False
    demand: Annotated[int | None, Parameter(help="At least so many must be right.")] = None
    right: Annotated[str | None, Parameter(help="The numbers of right guesses that win (0,4).")] = None
    wrong: Annotated[int | None, Parameter(help="Players may pass; at most so many may be wrong.")] = None
    best: Annotated[str | None, Parameter(help="Maximize the chance, or the demand that is sure.")] = None
    chances: Annotated[
        str | None,
        Parameter(
            allow_leading_hyphen=True,
            help="Each color's weight (9/10,1/10); or, for hats from a box, draw or equal.",
        ),
    ] = None
    hears: Annotated[str | None, Parameter(help="earlier: players guess in turn, aloud. Or nobody.")] = None
    stack: Annotated[int | None, Parameter(help="The hats on each head in Levine's game.")] = None
    format: Annotated[str | None, Parameter(help="The format of a graph file, where it is ambiguous.")] = None
    directed: Annotated[bool, Parameter(help="Read each pair in a graph file as who sees whom.")] = False
    undirected: Annotated[
        bool, Parameter(help="Read every arc, matrix entry or listed neighbor as mutual sight.")
    ] = False

    def allow_only(self, allowed: set[str], subject: str) -> None:
        for option in fields(self):
            if getattr(self, option.name) is not option.default and option.name not in allowed:
                raise InputError(f"--{option.name} does not apply to {subject}")


NO_OPTIONS = GameOptions()


def _words(text: str) -> list[str]:
    return re.split(r"\s*[,;]\s*|\s+", text.strip().strip("[]()").strip())


def whole_numbers(text: str, option: str) -> list[int]:
    """Read a list such as 2,3,6."""
    words = _words(text)
    if not all(re.fullmatch(r"-?[0-9]{1,18}", word) for word in words):
        raise InputError(f"{option} takes whole numbers separated by commas, not {text[:60]!r}")
    return [int(word) for word in words]


def named_game(name: str, options: GameOptions) -> "Game":
    from hatsolve.model import families

    if name.lower() in OPTIONS_OF_FAMILY:
        name = name.lower()
        options.allow_only(OPTIONS_OF_FAMILY[name], f"the game {name}")
        if options.players is None:
            raise InputError(f"the game {name} needs --players")
        if name == "levine" and options.stack is None:
            raise InputError("the game levine needs --stack")
        sizes = {} if options.stack is None else {"stack": options.stack}
        game: Game = getattr(families, name)(options.players, **sizes)
    elif name.lower().endswith(".toml"):
        options.allow_only(OPTIONS_OF_MODEL, "a model file")
        return _from_model(name, options)
    else:
        from hatsolve.formats.graphs import read_graph_game

        game = read_graph_game(
            name,
            format=options.format,
            directed=options.directed,
            undirected=options.undirected,
            also=OPTIONS_OF_FAMILY,
        )
        options.allow_only(OPTIONS_OF_GRAPH, "a graph")
    return _adjusted(game, options)


def _from_model(path: str, options: GameOptions) -> "Game":
    from hatsolve.formats.models import ModelFile

    model = ModelFile(path)
    game = model.game()
    game = _adjusted(model.drawn(game) if options.chances == "draw" else game, options)
    if options.chances is None:
        model.mind_the_deals(game)
    return game


def _adjusted(game: "Game", options: GameOptions) -> "Game":
    from hatsolve.model.goals import Majority, goal_from

    changes: dict[str, object] = {}
    for option, text in (("colors", options.colors), ("guesses", options.guesses)):
        if text is not None:
            numbers = whole_numbers(text, f"--{option}")
            changes[option] = numbers if len(numbers) > 1 else numbers[0]
    if "colors" in changes:
        changes["color_names"] = None
    if options.proper:
        if game.deals not in ("all", "proper"):
            raise InputError("--proper does not apply to a game that restricts its deals in another way")
        changes["deals"] = "proper"
    if options.chances is not None:
        changes["weights"] = _weights(options.chances)
    if options.hears is not None:
        if options.hears not in ("earlier", "nobody"):
            raise unknown_name("value of --hears", options.hears, ["earlier", "nobody"])
        changes["hears"] = None if options.hears == "nobody" else options.hears
    parts = {part: getattr(options, part) for part in sorted(GOAL_PARTS)}
    parts["right"] = None if options.right is None else whole_numbers(options.right, "--right")
    if (goal := goal_from(options.goal, game.players, parts, game.goal)) is not game.goal:
        changes["goal"] = goal
    if options.loss is not None:
        if not isinstance(changes.get("goal", game.goal), Majority):
            raise InputError("--loss needs the goal majority: add --goal majority")
        changes["goal"] = Majority(options.loss)
    return game.replace(**changes) if changes else game


def _weights(text: str) -> object:
    from hatsolve.model.errors import located
    from hatsolve.model.weights import Chances

    with located("--chances"):
        return text if text in ("draw", "equal") else Chances(_words(text.replace(":", ",")))
