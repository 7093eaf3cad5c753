"""Describes a strategy by its symmetries, and by no more entries than one table has."""

import itertools
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import partial

import numpy as np

from hatsolve.base.deadline import Deadline
from hatsolve.explaining.renaming import Hats, Renamer, origins, renamed_rows
from hatsolve.explaining.sheets import Description, Sheet
from hatsolve.explaining.style import Style
from hatsolve.model.deals import Ints, digits
from hatsolve.model.game import Game
from hatsolve.model.symmetry import Symmetry
from hatsolve.symmetry.orbits import orbit_leaders
from hatsolve.writing.document import Block, Items


def _symmetries(hats: Hats, deadline: Deadline) -> Iterator[Symmetry]:
    """For one hat after another, those that move it while the hats before it stay."""
    labels, renamer = hats.start, Renamer(hats, hats, deadline)
    while len(alike := hats.most_alike(labels)):
        chosen = hats.singled_out(labels, alike[0])
        for hat in alike[1:].tolist():
            if deadline.passed or renamer.guesses < 0:
                return
            if found := renamer.find(chosen, hats.singled_out(labels, hat)):
                yield found
        labels = chosen


def as_symmetric(game: Game, whole: Sequence[Sheet], deadline: Deadline) -> Description | None:
    if game.hears or game.answers:
        return None
    watched = {source for sheet in whole for source in sheet.trimmed.sources}
    members = [player for player, sheet in enumerate(whole) if sheet.trimmed.sources or player in watched]
    place = {player: index for index, player in enumerate(members)}
    trimmed = (whole[player].trimmed for player in members)
    sheets = [
        Sheet(s.colors, tuple(place[source] for source in s.sources), s.radices, s.rows) for s in trimmed
    ]
    first = [0, *itertools.accumulate(len(sheet.rows) for sheet in sheets)]
    kept: list[Symmetry] = []
    moves: list[Ints] = []
    leaders: Ints = np.arange(first[-1])
    for symmetry in _symmetries(Hats(sheets), deadline) if sheets else ():
        sources = np.argsort(symmetry.players).tolist()
        move = np.concatenate(
            [first[p] + origins(sheets, p, s, symmetry) for p, s in zip(sources, sheets, strict=True)]
        )
        if np.array_equal(leaders[move], leaders):
            continue
        kept, moves = [*kept, symmetry], [*moves, move]
        leaders = orbit_leaders(first[-1], moves)
        if len(entries := np.unique(leaders)) <= min(int(np.diff(first).max()), first[-1] // 2):
            given = [entries[(a <= entries) & (entries < b)] - a for a, b in itertools.pairwise(first)]
            rows = dict(zip(members, _unfolded(sheets, given, kept), strict=True))
            return Description(
                partial(_words, whole, members, sheets, given, kept),
                [sheet.spread(rows.get(player, sheet.trimmed.rows)) for player, sheet in enumerate(whole)],
            )
    return None


def _unfolded(sheets: Sequence[Sheet], given: Sequence[Ints], symmetries: Sequence[Symmetry]) -> list[Ints]:
    """The tables that follow from the given entries."""
    known = [np.isin(np.arange(len(sheet.rows)), views) for sheet, views in zip(sheets, given, strict=True)]
    rows = [sheet.rows * marks[:, None] for sheet, marks in zip(sheets, known, strict=True)]
    while not all(marks.all() for marks in known):
        for symmetry in symmetries:
            for player, target in enumerate(symmetry.players):
                views = origins(sheets, player, sheets[target], symmetry)
                fresh = known[player][views] & ~known[target]
                rows[target][fresh] = renamed_rows(rows[player][views[fresh]], symmetry.colors[player])
                known[target] = known[target] | fresh
    return rows


def _words(
    whole: Sequence[Sheet],
    members: Sequence[int],
    sheets: Sequence[Sheet],
    given: Sequence[Ints],
    symmetries: Sequence[Symmetry],
    style: Style,
) -> Iterator[Block]:
    own = style.within(members)
    yield "Each of these renamings turns every entry of the tables into another:"
    for symmetry in symmetries:
        steps, wearers = [], defaultdict(list)
        for player, colors in enumerate(symmetry.colors):
            wearers[colors].append(player)
        for colors, players in wearers.items():
            if colors != tuple(range(len(colors))):
                before, after = (", ".join(map(style.color, row)) for row in (sorted(colors), colors))
                steps.append(f"the colors {before} of {own.who(players)} become {after}")
        if moved := [player for player, target in enumerate(symmetry.players) if player != target]:
            targets = own.names(symmetry.players[player] for player in moved)
            steps.append(f"{'then ' * bool(steps)}{own.who(moved)} become {targets}")
        text = "; ".join(steps)
        yield Items([f"{text[0].upper()}{text[1:]}."])
    yield f"All entries follow from these {sum(map(len, given)):,}:"
    for player, (sheet, views) in enumerate(zip(sheets, given, strict=True)):
        cases = defaultdict(list)
        for view, row in zip(
            digits(views, sheet.radices).T.tolist(), sheet.rows[views].tolist(), strict=True
        ):
            cases[style.guess(row)].append(f"({', '.join(map(style.color, view))})")
        if cases:
            told = "; ".join(f"{guess} on {', '.join(seen)}" for guess, seen in cases.items())
            yield Items([f"{own.says([player])}, by the hats of ({own.names(sheet.sources)}): {told}."])
    for player in sorted(set(range(len(whole))).difference(members)):
        yield f"{style.says([player])} {style.guess(whole[player].rows[0].tolist())}."
