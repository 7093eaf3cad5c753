"""Builds a won game step by step, as papers do. docs/constructors.md describes each step."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from hatsolve.check.certificate import Win
from hatsolve.check.certifying import check_certificate
from hatsolve.check.claim import Claim, Rejected
from hatsolve.check.lemmas.cliques import Clique
from hatsolve.check.lemmas.constructors import (
    Built,
    Cone,
    Hint,
    Join,
    NewPath,
    NewPlayer,
    Piece,
    Sieve,
    Step,
    Workshop,
)
from hatsolve.check.lemmas.monotone import Lookup
from hatsolve.check.subgames import Players, Shape
from hatsolve.constructions.drafts import Draft, renumbered
from hatsolve.model.arguments import in_any_order, in_order
from hatsolve.model.errors import InputError
from hatsolve.model.features import refusal
from hatsolve.model.game import Game, PerPlayer
from hatsolve.model.numbers import whole_number
from hatsolve.model.strategy import as_strategy, tabulate
from hatsolve.result import Result

_ANY_GAME = Game(colors=1, sees=[[]])


@dataclass
class _Bench:
    """A draft with its steps taken. A step takes over its largest input's bench, so a chain is linear."""

    draft: Draft = field(default_factory=Draft)
    games: list[Game] = field(default_factory=list)
    taken: int = 0
    numbers: int = 0  # Those below are in use.

    def __post_init__(self) -> None:
        self.shop = Workshop(self.games)

    def catch_up(self) -> None:
        self.games += [piece.game.game(_ANY_GAME) for piece in self.draft.pieces[len(self.games) :]]
        for step in self.draft.steps[self.taken :]:
            step.apply(self.shop)
        self.taken = len(self.draft.steps)

    def new_number(self) -> int:
        self.numbers += 1
        return self.numbers - 1


class WonGame:
    """A game that is won on all deals, from which others are built. No method changes its inputs.

    Give a result of `solve` that is a win, a game with a `strategy`, or a clique whose chances add up to 1.
    A new game numbers this game's players first, then those of the other games, and the new players last.
    As in a list, -1 is the last player.
    """

    _bench: _Bench | None

    def __init__(self, source: Result | Game, *, strategy: Any = None) -> None:
        game, win = _game_and_win(source, strategy)
        bench = _Bench(numbers=game.players)
        bench.draft.take(Piece(Shape.of(game), win), range(game.players))
        self._finish(bench, tuple(range(game.players)))

    def clique_join(self, players: int | Iterable[int], other: "WonGame", replaced: int) -> "WonGame":
        """The players, who all see each other, take the place of one player of the other game."""
        chosen, at = self._places(players), _won(other)._place(replaced)
        bench, (own, theirs) = _together([self, other])
        clique = tuple(own[place] for place in chosen)
        if not all(set(clique) - {player} <= bench.shop.sees[player] for player in clique):
            raise InputError("the players of a clique join must all see each other")
        return _after(bench, Join(clique, theirs[at]), own + theirs[:at] + theirs[at + 1 :])

    def substitute(self, other: "WonGame", replaced: int) -> "WonGame":
        """This whole game takes the place of one player of the other game."""
        at = _won(other)._place(replaced)
        bench, (own, theirs) = _together([self, other])
        return _after(bench, Join(own, theirs[at]), own + theirs[:at] + theirs[at + 1 :])

    def cone(self, games: "WonGame | Iterable[WonGame]", *, base: int, apex: int) -> "WonGame":
        """Player i becomes the player `base` of game i, and the games share their `apex`, who comes last.

        One game stands for a copy of it for each player.
        """
        given = [games] * self.players if isinstance(games, WonGame) else in_order(games, "the games")
        if len(given) != self.players:
            raise InputError(f"a cone needs a game for each of {self.players} players, not {len(given)}")
        places = [(_won(game)._place(base), game._place(apex)) for game in given]
        if any(first == second for first, second in places):
            raise InputError("the base and the apex of a cone must be two players")
        bench, (own, *theirs) = _together([self, *given])
        pairs = [(players[b], players[a]) for players, (b, a) in zip(theirs, places, strict=True)]
        rest = [p for players, pair in zip(theirs, pairs, strict=True) for p in players if p not in pair]
        stand_ins, apexes = zip(*pairs, strict=True)
        return _after(bench, Cone(own, stand_ins, apexes), (*own, *rest, apexes[0]))

    def new_player(self, players: int | Iterable[int]) -> "WonGame":
        """A new neighbor with 2 colors gives each of the players one more color."""
        chosen = self._places(players)
        bench, (own,) = _together([self])
        new = bench.new_number()
        return _after(bench, NewPlayer(tuple(own[place] for place in chosen), new), (*own, new))

    def new_path(self, start: int, end: int) -> "WonGame":
        """A path through new players with 2 and 3 colors doubles `start`'s colors, and gives `end` 1 more."""
        first, last = self._place(start), self._place(end)
        bench, (own,) = _together([self])
        new = bench.new_number(), bench.new_number()
        return _after(bench, NewPath((own[first], *new, own[last])), own + new)

    def hint(self, colors: int) -> "WonGame":
        """A new neighbor of all, with k colors and k - 1 guesses, divides their guesses by k, rounding up."""
        count = whole_number(colors, "the number of colors of a hint", least=2)
        bench, (own,) = _together([self])
        new = bench.new_number()
        return _after(bench, Hint(own, new, count), (*own, new))

    def sieve(self, player: int, maps: Iterable[Iterable[int]], *, guesses: int) -> "WonGame":
        """Copies of this game share the player, whose color c counts as `maps[i][c]` in copy i."""
        at, count = self._place(player), whole_number(guesses, "the number of guesses", least=1)
        rows = (in_order(row, "a map") for row in in_order(maps, "the maps"))
        if not (images := tuple(tuple(whole_number(c, "a color in a map") for c in row) for row in rows)):
            raise InputError("a sieve needs at least one map")
        bench, copies = _together([self] * len(images))
        rest = tuple(p for players in copies[1:] for p in players if p != players[at])
        return _after(bench, Sieve(tuple(players[at] for players in copies), images, count), copies[0] + rest)

    @property
    def players(self) -> int:
        return len(self._players)

    @cached_property
    def game(self) -> Game:
        """The game that has been built."""
        return self.result().game

    def result(self, *, colors: PerPlayer | None = None) -> Result:
        """The win, for `verify` and `save`. With `colors`, the players have only so many."""
        bench, (own,) = _together([self])
        self._bench, shop = bench, bench.shop
        place = {player: index for index, player in enumerate(own)}
        game = Game(
            colors=[shop.colors[player] for player in own] if colors is None else colors,
            sees=[sorted(map(place.__getitem__, shop.sees[player])) for player in own],
            guesses=[shop.guesses[player] for player in own],
        )
        for index, (player, wanted) in enumerate(zip(own, game.colors, strict=True)):
            if wanted > shop.colors[player]:
                raise InputError(f"player {index} wins with {shop.colors[player]} colors, not {wanted}")
        steps = tuple(renumbered(step, lambda p: place.get(p, -1 - p)) for step in self._steps)
        return Result(game=game, win=Built(self._pieces, steps))

    def __repr__(self) -> str:
        return f"<WonGame: {self.players:,} players, {len(self._steps):,} steps>"

    def _finish(self, bench: _Bench, players: Players) -> None:
        try:
            bench.catch_up()
        except Rejected as rejection:
            raise InputError(str(rejection)) from None
        self._bench = bench
        self._players, self._numbers = players, bench.numbers
        # A draft only grows, so its beginning stays this game's.
        self._draft, self._ends = bench.draft, (len(bench.draft.pieces), len(bench.draft.steps))

    @property
    def _pieces(self) -> tuple[Piece, ...]:
        return tuple(self._draft.pieces[: self._ends[0]])

    @property
    def _steps(self) -> list[Step]:
        return self._draft.steps[: self._ends[1]]

    def _place(self, player: int) -> int:
        place = whole_number(player, "a player", least=-self.players)
        if place >= self.players:
            raise InputError(f"there is no player {place}: the players are 0..{self.players - 1}")
        return place % self.players

    def _places(self, players: int | Iterable[int]) -> list[int]:
        given = in_any_order(players, "the players") if isinstance(players, Iterable) else [players]
        return list(map(self._place, given))


def _won(game: WonGame) -> WonGame:
    if not isinstance(game, WonGame):
        raise InputError(f"expected a WonGame, not {type(game).__name__}")
    return game


def _together(games: list[WonGame]) -> tuple[_Bench, list[Players]]:
    """A bench that holds a copy of each game, and the players of each copy."""
    largest = max(range(len(games)), key=lambda index: games[index].players)
    first = games[largest]
    bench, first._bench = first._bench, None
    if bench is None:
        bench = _Bench(numbers=first._numbers)
        bench.draft.copy(first._pieces, first._steps, int)
    copies = [first._players] * len(games)
    for index, game in enumerate(games):
        if index != largest:
            shifted: Callable[[int], int] = bench.numbers.__add__
            bench.draft.copy(game._pieces, game._steps, shifted)
            bench.numbers += game._numbers
            copies[index] = tuple(map(shifted, game._players))
    bench.catch_up()
    return bench, copies


def _after(bench: _Bench, step: Step, players: Players) -> WonGame:
    bench.draft.steps.append(step)
    built = object.__new__(WonGame)
    built._finish(bench, players)
    return built


def _game_and_win(source: Result | Game, strategy: Any) -> tuple[Game, Win]:
    if not isinstance(source, Result | Game):
        raise InputError(f"WonGame takes a result or a Game, not {type(source).__name__}")
    game, win = (source.game, source.win) if isinstance(source, Result) else (source, None)
    if reason := refusal(game.features, Built.allows):
        raise InputError(f"a constructor needs a game in which someone is right on all deals: it {reason}")
    if strategy is None and win is None and isinstance(source, Result):
        strategy = source.strategy
        if strategy is None:
            raise InputError(f"the game is not won: its result is `{source.status}`, and has no strategy")
    if strategy is not None:
        win = Lookup(tabulate(game, as_strategy(game, strategy)).to_lists())
    elif win is None:
        if not game.complete_sight:
            raise InputError("only a clique needs no strategy: pass strategy=, or the result of solve(game)")
        win = Clique(tuple(range(game.players)))
    try:
        check_certificate(Claim(game), win)
    except Rejected as rejection:
        raise InputError(f"the game is not won: {rejection}") from None
    return game, win
