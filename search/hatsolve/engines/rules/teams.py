"""Splits the players into the teams of the textbook rules: cliques, pairs, rings and squares."""

import itertools
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property

from hatsolve import tuning
from hatsolve.check.certificates.affine import Affine, Form, Team
from hatsolve.check.subgames import Players
from hatsolve.engines.rules.matching import Matching
from hatsolve.model.game import Game


class Bench:
    """The players who have no team yet."""

    def __init__(self, game: Game, players: Iterable[int]) -> None:
        self.game, self.free = game, set(players)

    @cached_property
    def mutual(self) -> list[frozenset[int]]:
        return [
            watchers.intersection(seen)
            for watchers, seen in zip(self.game.seen_by, self.game.sees, strict=True)
        ]

    def take(self, find: Callable[[int], Players | None]) -> Iterator[Players]:
        """A team for each player who finds one. Those with few neighbors have least choice, and go first."""
        for player in sorted(self.free, key=lambda p: (len(self.mutual[p]), p)):
            if player in self.free and (team := find(player)):
                self.free.difference_update(team)
                yield team

    def cliques_with(self, player: int) -> Iterator[Players]:
        """Depth first, so that large ones come early."""
        stack: list[tuple[Players, list[int]]] = [
            ((player,), sorted(self.mutual[player] & self.free, key=lambda p: -len(self.mutual[p])))
        ]
        yield stack[0][0]
        for _ in range(tuning.TEAM_STEPS_PER_PLAYER + len(self.mutual[player])):
            while stack and not stack[-1][1]:
                stack.pop()
            if not stack:
                return
            clique, options = stack[-1]
            added = options.pop()
            stack.append(((*clique, added), [other for other in options if other in self.mutual[added]]))
            yield tuple(sorted(stack[-1][0]))

    def square_with(self, player: int) -> Players | None:
        sides = itertools.combinations(sorted(self.mutual[player] & self.free), 2)
        for left, right in itertools.islice(sides, tuning.TEAM_STEPS_PER_PLAYER):
            if opposite := (self.mutual[left] & self.mutual[right] & self.free) - {player}:
                return player, left, min(opposite), right
        return None

    def matching(self) -> Matching:
        return Matching({player: sorted(self.mutual[player] & self.free) for player in sorted(self.free)})

    def pairs(self) -> list[tuple[int, int]]:
        pairs = self.matching().pairs
        self.free.difference_update(*pairs)
        return pairs

    def rings(self) -> Iterator[Players]:
        """Follows lines of sight until they close. A player at a dead end is on no ring."""
        if self.game.mutual_sight:
            return
        open_ends = {player: list(self.game.sees[player]) for player in sorted(self.free)}
        for start in list(open_ends):
            path, place = [start] * (start in open_ends), {start: 0}
            while path:
                if not open_ends[path[-1]]:
                    del open_ends[path.pop()]
                elif (seen := open_ends[path[-1]].pop()) not in open_ends:
                    continue
                elif seen in place:
                    ring, path = tuple(path[place[seen] :]), path[: place[seen]]
                    for player in ring:
                        del open_ends[player]
                    self.free.difference_update(ring)
                    yield ring
                else:
                    place[seen] = len(path)
                    path.append(seen)


def _sum(game: Game, clique: Sequence[int], colors: int, field: bool) -> Team:
    """The bets go round the values of the sum."""
    bettors = (player for player in clique for _ in range(min(game.guesses[player], colors)))
    return Team(colors, (Form(tuple(clique), tuple(zip(bettors, itertools.cycle(range(colors))))),), field)


def ring_team(ring: Players, colors: int, field: bool, minus_one: int, difference: int) -> Team:
    """The first bets that their hat equals the next, and each of the others on this difference.

    With two colors and the difference 1, someone is right: if all the others are wrong, all hats are equal.
    """
    coefficients = () if minus_one < 2 else (1, minus_one)
    arcs = itertools.pairwise((*ring, ring[0]))
    forms = (Form((a, b), ((a, 0 if a == ring[0] else difference),), coefficients) for a, b in arcs)
    return Team(colors, tuple(forms), field)


def _square(square: Players) -> Team:
    """The four forms are u, v, u + v and u - v up to sign. Modulo 3, one of these is always 0."""
    a, b, c, d = square
    terms = ((a, b, d), ()), ((b, a, c), (1, 2, 2)), ((c, b, d), (1, 1, 2)), ((d, a, c), (1, 2, 1))
    return Team(3, tuple(Form(players, ((players[0], 0),), coefficients) for players, coefficients in terms))


def sure_teams(game: Game, field: bool) -> Affine:
    """The teams are chosen greedily, but with two colors and mutual sight no strategy is sure of more."""
    bench, teams = Bench(game, ()), list[Team]()
    for colors, alike in itertools.groupby(
        sorted(range(game.players), key=game.colors.__getitem__), game.colors.__getitem__
    ):
        bench.free.update(alike)
        teams += _sure_teams(bench, colors, field)
    return Affine(tuple(teams))


def _sure_teams(bench: Bench, colors: int, field: bool) -> Iterator[Team]:
    game = bench.game

    def bets(players: Iterable[int]) -> int:
        return sum(min(game.guesses[player], colors) for player in players)

    if game.complete_sight:
        clique = sorted(bench.free)
        spare = bets(clique) % colors if colors < max(game.colors) or bets(clique) < colors else 0
        while clique and (spare := spare - bets(clique[-1:])) >= 0:
            clique.pop()
        bench.free.difference_update(clique)
        yield from [_sum(game, clique, colors, field)] if clique else []
        return
    alone = bench.take(lambda player: (player,) if bets([player]) == colors else None)
    yield from (_sum(game, team, colors, field) for team in alone)
    if colors == 2:
        yield from (_sum(game, pair, 2, field) for pair in bench.pairs())
        yield from (ring_team(ring, 2, field, 1, 1) for ring in bench.rings())
        return
    cliques = bench.take(
        lambda player: next((c for c in bench.cliques_with(player) if bets(c) >= colors), None)
    )
    yield from (_sum(game, clique, colors, field) for clique in cliques)
    yield from map(_square, bench.take(bench.square_with) if colors == 3 else ())


def lucky_teams(game: Game, field: bool, large_cliques: bool) -> Affine:
    """For all to be right: each clique bets that its hats add up to 0, and each ring that they are equal."""
    bench, teams = Bench(game, ()), list[Team]()

    def large_clique(player: int) -> Players | None:
        return clique if len(clique := max(bench.cliques_with(player), key=len)) > 2 else None

    for colors, alike in itertools.groupby(
        sorted(range(game.players), key=game.colors.__getitem__), game.colors.__getitem__
    ):
        bench.free = set(alike)
        if game.complete_sight:
            cliques: list[Players] = [tuple(sorted(bench.free))]
        else:
            cliques = [*(bench.take(large_clique) if large_cliques else ()), *bench.pairs()]
            minus_one = Team(colors, (), field).arithmetic.modulus - 1
            teams += [ring_team(ring, colors, field, minus_one, 0) for ring in bench.rings()]
            cliques += [(player,) for player in sorted(bench.free)]
        teams += [Team(colors, (Form(c, tuple((player, 0) for player in c)),), field) for c in cliques]
    return Affine(tuple(teams))
