"""The one model behind every hat game."""

import itertools
import math
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, fields
from functools import cached_property
from typing import Any, Literal

from hatsolve.base import limits
from hatsolve.base.errors import InputError, unknown_name
from hatsolve.base.numbers import whole_number
from hatsolve.model.goals import SOMEONE, AtLeast, Demand, Goal, Probability

Deal = tuple[int, ...]


@dataclass(frozen=True)
class Everyone:
    """Complete sight in rising order, without its n² entries."""

    players: int

    def __len__(self) -> int:
        return self.players

    def __getitem__(self, player: int) -> tuple[int, ...]:
        if not 0 <= player < self.players:
            raise IndexError(player)
        return (*range(player), *range(player + 1, self.players))

    def __iter__(self) -> Iterator[tuple[int, ...]]:
        return (self[player] for player in range(self.players))


@dataclass(frozen=True)
class Supply:
    """Deals are drawn from a box that holds `hats[c]` hats of color c."""

    hats: tuple[int, ...]

    def __post_init__(self) -> None:
        object.__setattr__(self, "hats", tuple(whole_number(h, "a number of hats") for h in self.hats))


@dataclass(frozen=True)
class Listed:
    """Exactly these deals occur."""

    deals: tuple[Deal, ...]


Sight = Everyone | tuple[tuple[int, ...], ...]
Deals = Literal["all", "proper"] | Supply | Listed


@dataclass(frozen=True, init=False)
class Game:
    """Who sees whom, the colors and guesses of each player, which deals occur, and a goal.

    `sees[i]` lists the players whom i sees, or `sees` is "everyone". `colors` and `guesses` are one number
    for all, or one for each player. `deals` is "all", "proper" (nobody sees their own color), a `Supply`,
    a list of deals, or a function that says whether a deal occurs.
    """

    colors: tuple[int, ...]
    sees: Sight
    guesses: tuple[int, ...]
    deals: Deals
    goal: Goal
    player_names: tuple[str, ...] | None
    color_names: tuple[str, ...] | None

    def __init__(
        self,
        *,
        colors: int | Iterable[int],
        sees: Literal["everyone"] | Iterable[Iterable[int]],
        guesses: int | Iterable[int] = 1,
        deals: Deals | Iterable[Iterable[int]] | Callable[[Deal], bool] = "all",
        goal: Goal = SOMEONE,
        player_names: Iterable[str] | None = None,
        color_names: Iterable[str] | None = None,
    ) -> None:
        if isinstance(colors, Iterable):
            colors = tuple(colors)
        sight = _sight(sees, colors)
        palette = _per_player(colors, len(sight), "colors")
        limits.COLORS.require(max(palette), "this game")
        self.__dict__.update(
            colors=palette,
            sees=sight,
            guesses=_per_player(guesses, len(sight), "guesses"),
            deals=_deals(deals, palette),
            goal=_goal(goal, palette),
            player_names=_names(player_names, len(sight), "players"),
            color_names=_names(color_names, max(palette), "colors"),
        )

    def replace(self, **changes: Any) -> "Game":
        """Return this game with some of the constructor's arguments changed."""
        return Game(**{field.name: getattr(self, field.name) for field in fields(self)} | changes)

    @property
    def players(self) -> int:
        return len(self.colors)

    @cached_property
    def deal_space(self) -> int:
        """How many ways there are to color the hats, whether they occur or not."""
        return _product(self.colors)

    def view_count(self, player: int) -> int:
        if isinstance(self.sees, Everyone):
            return self.deal_space // self.colors[player]
        return _product(self.colors[seen] for seen in self.sees[player])

    @cached_property
    def cell_count(self) -> int:
        if isinstance(self.sees, Everyone):
            return sum(count * (self.deal_space // q) for q, count in Counter(self.colors).items())
        return sum(map(self.view_count, range(self.players)))

    @cached_property
    def complete_sight(self) -> bool:
        return isinstance(self.sees, Everyone) or all(len(seen) == self.players - 1 for seen in self.sees)

    @property
    def is_guarantee(self) -> bool:
        return not isinstance(self.goal, Probability)

    @property
    def is_classic(self) -> bool:
        """Whether all deals occur and one right guess wins: what the lemmas on graphs assume."""
        return self.deals == "all" and self.goal == SOMEONE

    @property
    def is_suit_game(self) -> bool:
        """Whether this is the N-suit game, however it was written down."""
        same_colors = set(self.colors) == {self.players}
        return self.is_classic and self.complete_sight and same_colors and set(self.guesses) == {1}

    def induced(self, players: Sequence[int]) -> "Game":
        """The game that these players play alone, numbered in the order given, with the goal `someone`."""
        place = {player: index for index, player in enumerate(players)}
        if isinstance(self.sees, Everyone):
            sees: Iterable[Iterable[int]] = Everyone(len(players))
        else:
            sees = [sorted(place[seen] for seen in self.sees[p] if seen in place) for p in players]
        return Game(
            colors=[self.colors[player] for player in players],
            sees=sees,
            guesses=[self.guesses[player] for player in players],
            deals="proper" if self.deals == "proper" else "all",
        )

    @cached_property
    def seen_by(self) -> tuple[frozenset[int], ...]:
        """For each player, those who see them."""
        if isinstance(self.sees, Everyone):
            limits.ARCS.require(self.players * (self.players - 1), "listing who sees whom")
        watchers: list[set[int]] = [set() for _ in range(self.players)]
        for player, row in enumerate(self.sees):
            for seen in row:
                watchers[seen].add(player)
        return tuple(map(frozenset, watchers))

    @cached_property
    def neighbors(self) -> tuple[frozenset[int], ...]:
        """For each player, those who see them or whom they see."""
        return tuple(watchers.union(row) for watchers, row in zip(self.seen_by, self.sees, strict=True))

    def player_name(self, player: int) -> str:
        return self.player_names[player] if self.player_names else str(player)

    def color_name(self, color: int) -> str:
        return self.color_names[color] if self.color_names else str(color)


def _product(numbers: Iterable[int]) -> int:
    # Powers keep this fast for 100,000 players.
    return math.prod(number**count for number, count in Counter(numbers).items())


def _sight(sees: str | Iterable[Iterable[int]], colors: int | Sequence[int]) -> Sight:
    if isinstance(sees, str):
        if sees != "everyone":
            raise InputError(f'sees must be "everyone" or one list for each player, not {sees!r:.60}')
        if not isinstance(colors, Sequence):
            raise InputError('with sees="everyone", give colors as one number for each player')
        sees = Everyone(len(colors))
    if isinstance(sees, Everyone):
        rows: Sight = sees
    else:
        rows = tuple(tuple(whole_number(seen, "a player in sees") for seen in row) for row in sees)
    if not len(rows):
        raise InputError("a game needs at least one player")
    limits.PLAYERS.require(len(rows), "this game")
    if isinstance(rows, Everyone):
        return rows
    for player, row in enumerate(rows):
        if player in row:
            raise InputError(f"player {player} sees their own hat")
        if row and max(row) >= len(rows):
            raise InputError(f"player {player} sees player {max(row)}, but players are 0..{len(rows) - 1}")
        if len(set(row)) < len(row):
            raise InputError(f"player {player} sees the same player twice")
    everyone = Everyone(len(rows))
    return everyone if all(row == everyone[player] for player, row in enumerate(rows)) else rows


def _per_player(values: int | Iterable[int], players: int, what: str) -> tuple[int, ...]:
    if not isinstance(values, Iterable):
        return (whole_number(values, f"the number of {what}", least=1),) * players
    numbers = tuple(whole_number(value, f"the number of {what}", least=1) for value in values)
    if len(numbers) != players:
        raise InputError(f"{what} lists {len(numbers)} numbers, but there are {players} players")
    return numbers


def _every_deal(colors: Sequence[int]) -> Iterator[Deal]:
    limits.LISTED_DEALS.require(_product(colors), "a function of the deal")
    return itertools.product(*map(range, colors))


def checked_deal(hats: Iterable[int], colors: Sequence[int]) -> Deal:
    deal = tuple(whole_number(hat, "a hat") for hat in hats)
    if len(deal) != len(colors):
        raise InputError(f"a deal needs {len(colors)} hats, one for each player, not {len(deal)}")
    for player, (hat, count) in enumerate(zip(deal, colors, strict=True)):
        if hat >= count:
            raise InputError(f"player {player} cannot wear color {hat}: their colors are 0..{count - 1}")
    return deal


def _deals(deals: Deals | Iterable[Iterable[int]] | Callable[[Deal], bool], colors: Sequence[int]) -> Deals:
    if isinstance(deals, str):
        if deals not in ("all", "proper"):
            raise unknown_name("kind of deals", deals, ["all", "proper"])
        return "all" if deals == "all" else "proper"
    if isinstance(deals, Supply):
        if len(deals.hats) != max(colors):
            raise InputError(f"the supply lists {len(deals.hats)} colors, but the game has {max(colors)}")
        return deals
    if callable(deals):
        return Listed(tuple(filter(deals, _every_deal(colors))))
    limits.DEALS.require(_product(colors), "a game with listed deals")
    listed = deals.deals if isinstance(deals, Listed) else deals
    return Listed(tuple(sorted({checked_deal(deal, colors) for deal in listed})))


def _goal(goal: Goal, colors: Sequence[int]) -> Goal:
    if not isinstance(goal, Goal):
        raise InputError(f"the goal must be AtLeast, Majority, Demand or Probability, not {goal!r:.60}")
    highest = goal.correct if isinstance(goal, AtLeast) else 0
    if isinstance(goal, Demand):
        demands = tuple(map(goal.demands, _every_deal(colors))) if callable(goal.demands) else goal.demands
        if len(demands) != _product(colors):
            raise InputError(
                f"the goal lists {len(demands)} demands, but there are "
                f"{limits.show_size(_product(colors))} ways to color the hats"
            )
        # A test such as `lambda deal: deal[0] == 1` is a demand of 0 or 1, from Python or from numpy.
        goal = Demand(int(d) if type(d).__name__ == "bool" else d for d in demands)
        highest = max(demands)
    if highest > len(colors):
        raise InputError(f"the goal demands {highest} right guesses, but there are {len(colors)} players")
    return goal


def _names(names: Iterable[str] | None, count: int, what: str) -> tuple[str, ...] | None:
    if names is None:
        return None
    given = tuple(names)
    if len(given) != count:
        raise InputError(f"there are {count} {what}, but {len(given)} names for them")
    for name, uses in Counter(given).items():
        if not isinstance(name, str) or not name.strip():
            raise InputError(f"the names of {what} must be non-empty text, not {name!r:.60}")
        if uses > 1:
            raise InputError(f"two {what} are both named {name!r}")
    return given
