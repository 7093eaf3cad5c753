"""Model files: a game in TOML, with names and no code. docs/models.md lists the keys."""

import re
import tomllib
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any, Literal

from hatsolve.base import limits
from hatsolve.base.errors import InputError, unknown_name
from hatsolve.base.files import PathLike, read_text, source_name
from hatsolve.base.numbers import whole_number
from hatsolve.model.game import Deal, Everyone, Game, Supply, checked_deal
from hatsolve.model.goals import NAMED_GOALS, AtLeast, Demand, Goal, Majority

KEYS = ("players", "colors", "guesses", "sees", "edges", "deals", "hats", "goal", "loss", "demand", "except")
# Words from the command line and from Python whose nearest key by spelling is not the one that is meant.
SAID_OTHERWISE = {
    "proper": 'deals = "proper"',
    "graph": "edges = [[0, 1], ...]",
    "correct": "demand = ...",
    "supply": "hats = ...",
    "suits": "colors = ...",
}


def read_model(path: PathLike) -> Game:
    """Read the game that a model file describes."""
    return _ModelFile(source_name(path), read_text(path)).game()


class _Names:
    """The players or the colors, which go by their names if they have any, and else by number."""

    def __init__(self, what: str, names: Sequence[str]) -> None:
        self.what = what
        self.numbers = {name: number for number, name in enumerate(names)}

    def __len__(self) -> int:
        return len(self.numbers)

    def number(self, name: object) -> int:
        if isinstance(name, bool) or not isinstance(name, str | int):
            raise InputError(f"expected a {self.what}, not {name!r:.60}")
        if str(name) in self.numbers:
            return self.numbers[str(name)]
        raise unknown_name(self.what, str(name), self.numbers)

    def rows(self, given: Any, default: Any = None) -> list[Any]:
        """One value for each, from a list in their order or a table by name."""
        if isinstance(given, list):
            if len(given) != len(self):
                raise InputError(f"the list has {len(given)} entries, but there are {len(self)} {self.what}s")
            return given
        if not isinstance(given, dict):
            raise InputError(f"expected a list or a table, with an entry for each {self.what}")
        values = [default] * len(self)
        for name, value in given.items():
            if name in KEYS and name not in self.numbers:
                raise InputError(f"the key {name!r} has fallen into this table: move it above the [heading]")
            values[self.number(name)] = value
        if None in values:
            raise InputError(
                f"there is no entry for the {self.what} {list(self.numbers)[values.index(None)]!r}"
            )
        return values


def _list(given: Any, what: str) -> list[Any]:
    if not isinstance(given, list):
        raise InputError(f"expected a list of {what}, not {given!r:.60}")
    return given


class _ModelFile:
    """Builds the game one key at a time, so that whatever `Game` refuses is laid to the right key."""

    def __init__(self, source: str, text: str) -> None:
        self.source, self.text = source, text
        try:
            self.data = tomllib.loads(text)
        except (ValueError, RecursionError) as error:
            raise InputError(f"{source} is not valid TOML: {error}") from None

    @contextmanager
    def key(self, name: str) -> Iterator[Any]:
        """Give the key's value or None, and put its place before any error."""
        try:
            yield self.data.get(name)
        except InputError as error:
            raise type(error)(f"{self._place(name)}: {name}: {error}") from None

    def _place(self, key: str) -> str:
        start = re.compile(rf"""[ \t]*\[{{0,2}}[ \t]*["']?{re.escape(key)}["']?[ \t]*[=.\]]""")
        lines = (number for number, line in enumerate(self.text.split("\n"), 1) if start.match(line))
        return f"{self.source}, line {line}" if (line := next(lines, None)) else self.source

    def game(self) -> Game:
        for name in self.data:
            if name in SAID_OTHERWISE:
                raise InputError(f"{self._place(name)}: unknown key {name!r}: write {SAID_OTHERWISE[name]}")
            if name not in KEYS:
                raise InputError(f"{self._place(name)}: {unknown_name('key', name, KEYS)}")
        game = self._players()
        self.players = _Names("player", [game.player_name(player) for player in range(game.players)])
        game = self._with_colors(game)
        self.colors = _Names("color", [game.color_name(color) for color in range(max(game.colors))])
        with self.key("guesses") as guesses:
            if isinstance(guesses, list | dict):
                game = game.replace(guesses=self.players.rows(guesses, 1))
            elif guesses is not None:
                game = game.replace(guesses=[guesses] * game.players)
        return self._with_goal(self._with_deals(self._with_sight(game)))

    def _players(self) -> Game:
        with self.key("players") as players:
            if players is None:
                raise InputError("this key is missing: give the number of players, or a list of their names")
            names = players if isinstance(players, list) else None
            count = whole_number(players if names is None else len(names), "the number of players", least=1)
            limits.PLAYERS.require(count, "this game")
            return Game(colors=2, sees=Everyone(count), player_names=names)

    def _with_colors(self, game: Game) -> Game:
        with self.key("colors") as colors:
            if isinstance(colors, list) and any(isinstance(color, str) for color in colors):
                return game.replace(colors=len(colors), color_names=colors)
            if isinstance(colors, list | dict):
                return game.replace(colors=self.players.rows(colors))
            return game if colors is None else game.replace(colors=[colors] * game.players)

    def _with_sight(self, game: Game) -> Game:
        sight: list[list[int]] = [[] for _ in range(game.players)]
        with self.key("sees") as sees:
            if isinstance(sees, str) and sees != "everyone":
                raise InputError(f'expected "everyone" or a table of whom each player sees, not {sees!r:.60}')
            if sees == "everyone" and "edges" in self.data:
                raise InputError(
                    '"everyone" leaves nothing for the key `edges` to add: remove one of the two'
                )
            if isinstance(sees, str) or (sees is None and "edges" not in self.data):
                return game
            for player, seen in enumerate(self.players.rows({} if sees is None else sees, [])):
                sight[player] = self._seen(game, player, seen)
        with self.key("edges") as edges:
            added: list[set[int]] = [set() for _ in sight]
            for edge in _list([] if edges is None else edges, "pairs of players"):
                if not isinstance(edge, list) or len(edge) != 2:
                    raise InputError(f"an edge is a pair of players, not {edge!r:.60}")
                for one, other in (edge, edge[::-1]):
                    player = self.players.number(one)
                    added[player].update(self._seen(game, player, [other]))
        return game.replace(
            sees=[row + sorted(more - set(row)) for row, more in zip(sight, added, strict=True)]
        )

    def _seen(self, game: Game, player: int, given: Any) -> list[int]:
        if given == "everyone" and given not in self.players.numbers:
            return list(Everyone(game.players)[player])
        seen = [self.players.number(name) for name in (given if isinstance(given, list) else [given])]
        if player in seen:
            raise InputError(f"player {game.player_name(player)} sees their own hat")
        if len(set(seen)) < len(seen):
            raise InputError(f"player {game.player_name(player)} sees the same player twice")
        return seen

    def _with_deals(self, game: Game) -> Game:
        with self.key("deals") as deals:
            if isinstance(deals, str):
                game = game.replace(deals=deals)
            elif deals == []:
                raise InputError("no deal can occur: the list is empty")
            elif deals is not None:
                game = game.replace(deals=[self._deal(game, deal) for deal in _list(deals, "deals")])
        with self.key("hats") as hats:
            if hats is None:
                return game
            if game.deals != "all":
                raise InputError("the key `deals` restricts the deals already: remove one of the two")
            return game.replace(deals=self._supply(game, hats))

    def _supply(self, game: Game, hats: Any) -> Supply | Literal["all"]:
        supply = Supply(tuple(self.colors.rows(hats)))
        if sum(supply.hats) < game.players:
            raise InputError(
                f"no deal can occur: there are {sum(supply.hats)} hats for {game.players} players"
            )
        # A box that never runs out is the plain game, which more engines can take.
        return "all" if min(supply.hats) >= game.players else supply

    def _deal(self, game: Game, given: Any) -> Deal:
        return checked_deal(map(self.colors.number, self.players.rows(given)), game.colors)

    def _with_goal(self, game: Game) -> Game:
        with self.key("goal") as name:
            if not isinstance(name, str | None):
                raise InputError(f"choose from {', '.join(NAMED_GOALS)}, or give a number as `demand`")
            if name is not None and name not in NAMED_GOALS:
                raise unknown_name("goal", name, NAMED_GOALS)
            goal: Goal = NAMED_GOALS["someone" if name is None else name]
        with self.key("loss") as loss:
            if loss is not None:
                if name != "majority":
                    raise InputError('a loss needs goal = "majority"')
                goal = Majority(loss)
        with self.key("demand") as demand:
            if demand is not None:
                if name is not None:
                    raise InputError("a demand is a goal of its own: remove it or the key `goal`")
                goal = AtLeast(demand)
            game = game.replace(goal=goal)
        with self.key("except") as exceptions:
            if exceptions is None:
                return game
            if not isinstance(goal, AtLeast):
                raise InputError(f"the goal {name} has no demand to make exceptions from")
            special, usual = self._special_demands(game, exceptions), goal.correct
            return game.replace(goal=Demand(lambda deal: special.get(deal, usual)))

    def _special_demands(self, game: Game, exceptions: Any) -> dict[Deal, int]:
        demands: dict[Deal, int] = {}
        for entry in _list(exceptions, "tables, each under [[except]]"):
            if not isinstance(entry, dict):
                raise InputError(f"expected a table with `deal` and `demand`, not {entry!r:.60}")
            if unknown := sorted(entry.keys() - {"deal", "demand"}):
                raise unknown_name("key", unknown[0], ["deal", "demand"])
            if len(entry) < 2:
                raise InputError("each exception needs a `deal` and a `demand`")
            if (deal := self._deal(game, entry["deal"])) in demands:
                raise InputError(f"the deal {entry['deal']!r:.80} is listed twice")
            demands[deal] = whole_number(entry["demand"], "a demand")
        return demands
