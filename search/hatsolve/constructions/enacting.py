"""Plays a game that was built by steps: hats are passed down to the pieces, and guesses up again."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from hatsolve.check.certificate import Win
from hatsolve.check.lemmas.constructors import (
    Built,
    Cone,
    Hint,
    Join,
    NewPath,
    NewPlayer,
    Sieve,
    Step,
    Take,
    Workshop,
)
from hatsolve.check.subgames import Players
from hatsolve.model import limits
from hatsolve.model.deals import Bools, Ints
from hatsolve.model.game import Game
from hatsolve.model.strategy import NO_COLOR

# What a player says is an array by [deal, guess], in which NO_COLOR is an unused guess.
PlayPiece = Callable[[Win, Game, Ints], list[Ints]]


@dataclass(frozen=True)
class Move:
    """A step, with what its players were before and after it."""

    step: Step
    made_by: dict[int, int]  # The earlier move that ended each player's game.
    colors: dict[int, int]
    after: dict[int, tuple[int, int]]  # Colors and guesses.
    whole: bool  # Its `players` were a whole game.


def involved(step: Step) -> Players:
    match step:
        case Join():
            return (*step.players, step.stand_in)
        case Cone():
            return step.players + step.stand_ins + step.apexes
        case NewPlayer() | Hint():
            return (*step.players, step.new)
    return step.players


def moves_of(win: Built, pieces: Sequence[Game]) -> list[Move]:
    shop, moves = Workshop(pieces), list[Move]()
    last_move: dict[int, int] = {}
    for step in win.steps:
        old = [player for player in involved(step) if player in shop.teams]
        made_by, colors = {p: last_move[id(shop.teams[p])] for p in old}, {p: shop.colors[p] for p in old}
        whole = len(shop.teams.get(step.players[0], ())) == len(step.players)
        step.apply(shop)
        last_move[id(shop.teams[step.players[0]])] = len(moves)
        after = {p: (shop.colors[p], shop.guesses[p]) for p in involved(step) if p in shop.teams}
        moves.append(Move(step, made_by, colors, after, whole))
    return moves


def enact(win: Built, game: Game, hats: Ints, play_piece: PlayPiece) -> dict[int, Ints]:
    """What the players of the construction say on the deals `hats[player, deal]`."""
    table = _Table(win, win.games(game), dict(enumerate(hats.astype(np.int64))), play_piece)
    moves = moves_of(win, table.games)
    # A move pauses to have an earlier one played, so that a long chain needs no recursion.
    paused = [table.play(moves[-1])]
    while paused:
        if (earlier := next(paused[-1], None)) is None:
            paused.pop()
        else:
            paused.append(table.play(moves[earlier]))
    return table.said


def trimmed(said: Ints, colors: int, guesses: int) -> Ints:
    said = np.where(said < colors, said, NO_COLOR)
    return said if said.shape[1] == 1 else -np.sort(-said, axis=1)[:, :guesses]


def as_guesses(named: Bools) -> Ints:
    """From marks by [deal, color]."""
    width = max(1, int(named.sum(axis=1).max()))
    return trimmed(np.where(named, np.arange(named.shape[1]), NO_COLOR), named.shape[1], width)


def as_marks(said: Ints, colors: int) -> Bools:
    marks = np.zeros((len(said), colors + 1), dtype=bool)  # The last column takes NO_COLOR.
    np.put_along_axis(marks, said, True, axis=1)
    return marks[:, :colors]


def _pairs(first: Ints, second: Ints, second_colors: int) -> Ints:
    limits.CELLS.require(first.size * second.shape[1], "playing this construction")
    high, low = first[:, :, None], second[:, None, :]
    return np.where((high >= 0) & (low >= 0), high * second_colors + low, NO_COLOR).reshape(len(first), -1)


def _picked(options: Ints, chosen: Ints) -> Ints:
    """From `options[option, deal]`, the chosen one for each deal."""
    return options[chosen, np.arange(len(chosen))]


def _padded(said: Ints, width: int) -> Ints:
    return np.pad(said, [(0, 0), (0, width - said.shape[1])], constant_values=NO_COLOR)


def _instead(said: Ints, where: Bools, color: int) -> Ints:
    return np.where(where[:, None], _padded(np.array([[color]]), said.shape[1]), said)


@dataclass
class _Table:
    win: Built
    games: list[Game]
    hats: dict[int, Ints]
    play_piece: PlayPiece

    def __post_init__(self) -> None:
        self.said: dict[int, Ints] = {}

    def play(self, move: Move) -> Iterator[int]:
        match step := move.step:
            case Take():
                hats = np.stack([self.hats[player] for player in step.players])
                said = self.play_piece(self.win.pieces[step.piece].win, self.games[step.piece], hats)
                self.said.update(zip(step.players, (each.astype(np.int64) for each in said), strict=True))
            case Join():
                yield from self._join(step, move)
            case Cone():
                yield from self._cone(step, move)
            case NewPlayer():
                yield from self._new_player(step, move)
            case NewPath():
                yield from self._new_path(step, move)
            case Hint():
                yield from self._hint(step, move)
            case Sieve():
                yield from self._sieve(step, move)
        for player, (colors, guesses) in move.after.items():
            self.said[player] = trimmed(self.said[player], colors, guesses)

    def _first_right(self, players: Players, hats: Sequence[Ints]) -> Ints:
        right = [(self.said[p] == hat[:, None]).any(axis=1) for p, hat in zip(players, hats, strict=True)]
        first: Ints = np.argmax(right, axis=0)
        return first

    def _join(self, step: Join, move: Move) -> Iterator[int]:
        colors = move.colors[step.stand_in]
        firsts, seconds = np.divmod([self.hats[player] for player in step.players], colors)
        self.hats.update(zip(step.players, firsts, strict=True))
        yield move.made_by[step.players[0]]
        if move.whole:
            self.hats[step.stand_in] = _picked(seconds, self._first_right(step.players, list(firsts)))
            others = np.zeros_like(seconds)
        else:
            self.hats[step.stand_in] = (total := seconds.sum(axis=0)) % colors
            others = total - seconds
        yield move.made_by[step.stand_in]
        said = self.said.pop(step.stand_in)
        for player, rest in zip(step.players, others, strict=True):
            own = np.where(said < 0, NO_COLOR, (said - rest[:, None]) % colors)
            self.said[player] = _pairs(self.said[player], own, colors)

    def _cone(self, step: Cone, move: Move) -> Iterator[int]:
        for player, stand_in, apex in zip(step.players, step.stand_ins, step.apexes, strict=True):
            self.hats[player], self.hats[stand_in] = np.divmod(self.hats[player], move.colors[stand_in])
            self.hats[apex] = self.hats[step.apexes[0]]
        firsts = [self.hats[player] for player in step.players]
        yield move.made_by[step.players[0]]
        chosen = self._first_right(step.players, firsts)
        for player, stand_in in zip(step.players, step.stand_ins, strict=True):
            yield move.made_by[stand_in]
            self.said[player] = _pairs(self.said[player], self.said.pop(stand_in), move.colors[stand_in])
        width = max(self.said[apex].shape[1] for apex in step.apexes)
        options = np.stack([_padded(self.said.pop(apex), width) for apex in step.apexes])
        self.said[step.apexes[0]] = _picked(options, chosen)

    def _hide_new_color(self, player: int, move: Move) -> Bools:
        new: Bools = self.hats[player] == move.colors[player]
        self.hats[player] = np.where(new, 0, self.hats[player])
        return new

    def _new_player(self, step: NewPlayer, move: Move) -> Iterator[int]:
        new = [self._hide_new_color(player, move) for player in step.players]
        yield move.made_by[step.players[0]]
        self.said[step.new] = np.max(new, axis=0).astype(np.int64)[:, None]
        for player in step.players:
            self.said[player] = _instead(self.said[player], self.hats[step.new] == 0, move.colors[player])

    def _new_path(self, step: NewPath, move: Move) -> Iterator[int]:
        start, two, three, end = step.players
        self.hats[start], bit = np.divmod(self.hats[start], 2)
        new, a, b = self._hide_new_color(end, move), self.hats[two], self.hats[three]
        yield move.made_by[start]
        self.said[end] = _instead(self.said[end], b < 2, move.colors[end])
        self.said[three] = np.where(new, 2, a)[:, None]
        self.said[two] = np.where(b < 2, 1 - b, bit)[:, None]
        self.said[start] = _pairs(self.said[start], 1 - a[:, None], 2)

    def _hint(self, step: Hint, move: Move) -> Iterator[int]:
        hats = [self.hats[player] for player in step.players]
        yield move.made_by[step.players[0]]
        places = [
            (self.said[p] == hat[:, None]).argmax(axis=1) for p, hat in zip(step.players, hats, strict=True)
        ]
        heap = _picked(np.stack(places), self._first_right(step.players, hats)) % step.colors
        self.said[step.new] = as_guesses(np.arange(step.colors) != heap[:, None])
        for player in step.players:
            heaps = np.arange(self.said[player].shape[1]) % step.colors
            self.said[player] = np.where(heaps == self.hats[step.new][:, None], self.said[player], NO_COLOR)

    def _sieve(self, step: Sieve, move: Move) -> Iterator[int]:
        hat = self.hats[step.players[0]]
        left = np.ones((len(hat), len(step.maps[0])), dtype=bool)
        for player, image in zip(step.players, map(np.array, step.maps), strict=True):
            self.hats[player] = image[hat]
            yield move.made_by[player]
            left &= (self.said.pop(player)[:, :, None] == image).any(axis=1)
        self.said[step.players[0]] = as_guesses(left)
