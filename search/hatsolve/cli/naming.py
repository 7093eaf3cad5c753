"""Turns GAME and its options into a `Game`."""

import re
from dataclasses import dataclass, fields
from typing import TYPE_CHECKING, Annotated

from cyclopts import Parameter

from hatsolve.base.errors import InputError, unknown_name

if TYPE_CHECKING:
    from hatsolve.model.game import Game

GameName = Annotated[
    str,
    Parameter(
        allow_leading_hyphen=True,
        help="winkler, suits or ebert; a graph by name, in graph6 or in a file (or -); or a model file.",
    ),
]

OPTIONS_OF_FAMILY = {
    "winkler": {"players", "colors", "loss", "guesses"},
    "suits": {"players"},
    "ebert": {"players", "colors", "guesses"},
}
OPTIONS_OF_MODEL = {"colors", "guesses", "proper", "goal", "loss"}
OPTIONS_OF_GRAPH = OPTIONS_OF_MODEL | {"format", "directed"}


@Parameter(name="*", group="The game")
@dataclass(frozen=True, kw_only=True)
class GameOptions:
    players: Annotated[int | None, Parameter(help="How many play winkler, suits or ebert.")] = None
    colors: Annotated[str | None, Parameter(help="Colors for all (3) or for each player (2,3,6).")] = None
    guesses: Annotated[str | None, Parameter(help="Guesses for all or for each player.")] = None
    goal: Annotated[str | None, Parameter(help="someone (default), majority, everyone or ebert.")] = None
    loss: Annotated[int | None, Parameter(help="The loss allowed in Winkler's game.")] = None
    proper: Annotated[bool, Parameter(help="Deal only proper colorings.")] = False
    format: Annotated[str | None, Parameter(help="The format of a graph file, where it is ambiguous.")] = None
    directed: Annotated[bool, Parameter(help="Read an edge list as arcs: who sees whom.")] = False

    def allow_only(self, allowed: set[str], subject: str) -> None:
        for option in fields(self):
            if getattr(self, option.name) is not option.default and option.name not in allowed:
                raise InputError(f"--{option.name} does not apply to {subject}")


NO_OPTIONS = GameOptions()


def whole_numbers(text: str, option: str) -> list[int]:
    """Read a list such as 2,3,6."""
    words = re.split(r"\s*[,;]\s*|\s+", text.strip().strip("[]()").strip())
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
        game: Game = getattr(families, name)(options.players)
    elif name.lower().endswith(".toml"):
        from hatsolve.formats.models import read_model

        options.allow_only(OPTIONS_OF_MODEL, "a model file")
        game = read_model(name)
    else:
        from hatsolve.formats.graphs import read_graph

        graph = read_graph(name, format=options.format, directed=options.directed, also=OPTIONS_OF_FAMILY)
        options.allow_only(OPTIONS_OF_GRAPH, "a graph")
        game = families.graph_game(graph)
    return _adjusted(game, options)


def _adjusted(game: "Game", options: GameOptions) -> "Game":
    from hatsolve.model.goals import NAMED_GOALS, Majority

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
    if options.goal is not None:
        if options.goal not in NAMED_GOALS:
            raise unknown_name("goal", options.goal, NAMED_GOALS)
        changes["goal"] = NAMED_GOALS[options.goal]
    if options.loss is not None:
        if not isinstance(changes.get("goal", game.goal), Majority):
            raise InputError("--loss needs the goal majority: add --goal majority")
        changes["goal"] = Majority(options.loss)
    return game.replace(**changes) if changes else game
