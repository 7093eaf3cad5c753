"""Chooses two players in a row whose hats are fixed, which opens a cycle."""

from collections.abc import Collection
from operator import gt

from hatsolve import tuning
from hatsolve.check.certificate import Refutation
from hatsolve.check.certificates.descent import Descent
from hatsolve.check.certificates.fixed_pair import Case, FixedPair, Row, guesses_of_pair, without_pair
from hatsolve.check.subgames import Shape
from hatsolve.engines.losing.peeling import Refute
from hatsolve.model.game import Game
from hatsolve.runtime.steps import Steps


def _rows(game: Game) -> list[Row]:
    """Rows that differ in their colors: those whose pair has the fewest, and the most."""
    kinds: dict[object, Row] = {}
    for u, seen in enumerate(game.sees):
        for t, v in (seen, seen[::-1]) if len(seen) == 2 else ():
            if len(game.sees[v]) == 2 and u in game.sees[v] and (w := sum(game.sees[v]) - u) != t:
                row = (t, u, v, w)
                kinds.setdefault(tuple((game.colors[p], game.guesses[p]) for p in row), row)
    rows = sorted(kinds.values(), key=lambda row: [game.colors[p] / game.guesses[p] for p in row[1:3]])
    return list(dict.fromkeys(rows[: tuning.PAIR_ROWS] + rows[-tuning.PAIR_ROWS :]))


def _unit(game: Game, row: Row, cases: Collection[tuple[int, int]]) -> int | None:
    """A unit in which the pair cannot avoid these cases, if there is one."""
    units = range(1, game.colors[row[3]] + 1)
    return next((unit for unit in units if gt(*guesses_of_pair(game, row, cases, unit))), None)


def _cases(game: Game, row: Row, refute: Refute) -> Steps[FixedPair | None]:
    """Hope that all numbers of colors at the ends lose, and give up only those that are needed and fail."""
    t, _, _, w = row
    hoped = dict.fromkeys(range(game.guesses[t] + 1, game.colors[t] + 1), game.guesses[w] + 1)
    while _unit(game, row, needed := list(hoped.items())):
        for case in hoped.items():
            if _unit(game, row, fewer := [other for other in needed if other != case]):
                needed = fewer
        cases = []
        for left, right in needed:
            if (loss := (yield from refute(without_pair(game, row, (left, right))))) is None:
                hoped = {other: max(r, right + 1) if other <= left else r for other, r in hoped.items()}
                hoped = {other: r for other, r in hoped.items() if r <= game.colors[w]}
                break
            cases.append(Case((left, right), loss))
        else:
            return FixedPair(row, tuple(cases), _unit(game, row, needed) or 1)
    return None


def by_fixed_pair(game: Game, refute: Refute) -> Steps[Refutation | None]:
    for row in _rows(game):
        if max(game.guesses[player] for player in row) > tuning.PAIR_GUESSES:
            continue
        most = {player: tuning.PAIR_COLORS * game.guesses[player] for player in row}
        colors = tuple(min(q, most.get(player, q)) for player, q in enumerate(game.colors))
        easier = game if colors == game.colors else game.replace(colors=colors)
        if loss := (yield from _cases(easier, row, refute)):
            return loss if easier is game else Descent(Shape.of(easier), tuple(range(game.players)), loss)
    return None
