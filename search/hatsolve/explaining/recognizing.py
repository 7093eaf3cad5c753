"""Recognizes the named constructions in tables, however the players and the colors are renamed."""

import itertools
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from hatsolve.algebra.classification import classify_winners
from hatsolve.base.deadline import Deadline
from hatsolve.base.errors import InputError
from hatsolve.check.certificate import Win
from hatsolve.check.certificates.affine import Affine, Form, Team
from hatsolve.check.certificates.clique import Clique
from hatsolve.check.chances import total_chance
from hatsolve.constructions.base import Construction
from hatsolve.constructions.codes import Hamming
from hatsolve.constructions.suits import formula_rule
from hatsolve.constructions.tabulating import spell_out
from hatsolve.explaining.certified import certificate_words
from hatsolve.explaining.formulas import team_name, team_of, team_rows, teams_words
from hatsolve.explaining.known import rule_words, rules_of_two_colors
from hatsolve.explaining.renaming import Hats, Renamer, carried
from hatsolve.explaining.sheets import Description, Sheet, sheets_of
from hatsolve.explaining.style import Style, Words
from hatsolve.model.deals import Ints, digits
from hatsolve.model.field import linear_arithmetic
from hatsolve.model.game import Game
from hatsolve.model.strategy import Tables, tabulate
from hatsolve.model.symmetry import Symmetry
from hatsolve.model.winners import winner_array
from hatsolve.writing.document import Block, Items

Known = tuple[str, Words, list[Sheet]]  # A name, the words in its own numbers, and its trimmed sheets.


def as_construction(game: Game, sheets: Sequence[Sheet], deadline: Deadline) -> Description | None:
    if game.hears or game.answers:
        return None
    trimmed, found = [sheet.trimmed for sheet in sheets], None
    if game.complete_sight and set(game.colors) == {2}:
        found = _renamed(_two_colors(sheets, deadline), trimmed, deadline)
    found = found or _by_teams(trimmed, deadline, renaming=not game.is_suit_game)
    if found:
        return replace(
            found, rows=[sheet.spread(rows) for sheet, rows in zip(sheets, found.rows, strict=True)]
        )
    return _by_formula(game, sheets) if game.is_suit_game else None


def _by_formula(game: Game, sheets: Sequence[Sheet]) -> Description | None:
    try:
        kind = classify_winners(winner_array(Tables(game, [sheet.rows for sheet in sheets])))
    except InputError:  # The tables do not win.
        return None
    if kind.kind not in ("group", "composition") or not kind.formula:
        return None
    rule = formula_rule(kind.formula, tables=kind.tables)
    return Description(partial(rule_words, rule), tabulate(game, rule).arrays, rule.name)


def _trimmed(game: Game, tables: Tables) -> list[Sheet]:
    return [sheet.trimmed for sheet in sheets_of(game, tables)]


def _of_rule(rule: Construction) -> Known:
    return rule.name, partial(rule_words, rule), _trimmed(rule.game, tabulate(rule.game, rule))


def _two_colors(sheets: Sequence[Sheet], deadline: Deadline) -> Iterator[Known]:
    """The rules whose first player is swayed by the others just as one of these players is."""
    profiles = {tuple(sorted(sheet.influences)) for sheet in sheets}
    views = digits(np.arange(len(sheets[0].rows)), sheets[0].radices)
    for rule in rules_of_two_colors(len(sheets), sum(len(sheet.trimmed.sources) > 1 for sheet in sheets)):
        if deadline.passed:
            return
        if tuple(sorted(replace(sheets[0], rows=rule.guesses(0, views)[:, None]).influences)) in profiles:
            yield _of_rule(rule)


def _renamings(
    options: Iterator[Known], sheets: Sequence[Sheet], deadline: Deadline
) -> Iterator[tuple[Known, Symmetry | None]]:
    """The right option needs few guesses, so all get a short try before any gets a long one."""
    image, undecided = None, []
    for option in options:
        pairs = zip(option[2], sheets, strict=True)
        if all(a.sources == b.sources and np.array_equal(a.rows, b.rows) for a, b in pairs):
            yield option, Symmetry(tuple(range(len(sheets))), tuple(tuple(range(s.colors)) for s in sheets))
        image = image or Hats(sheets)
        renamer = Renamer(Hats(option[2]), image, deadline, guesses=len(image.start))
        yield option, renamer.find(renamer.source.start, image.start)
        undecided += [(option, Renamer(renamer.source, image, deadline))] * (renamer.guesses < 0)
    for option, renamer in undecided:
        yield option, renamer.find(renamer.source.start, renamer.image.start)


def _renamed(options: Iterator[Known], sheets: Sequence[Sheet], deadline: Deadline) -> Description | None:
    for (name, words, known), renaming in _renamings(options, sheets, deadline):
        if renaming:
            rows = dict(carried(known, sheets, renaming))
            told = partial(_renamed_words, name, words, renaming)
            return Description(told, [rows[player] for player in sorted(rows)], name)
    return None


def _renamed_words(name: str, words: Words, renaming: Symmetry, style: Style) -> Iterator[Block]:
    yield from words(own := style.within(renaming.players))
    order = range(len(renaming.players))
    if name not in ("sum", "clique", "majority") and (own.members != list(order) or style.game.player_names):
        yield Items([f"Its players, from number 0 on, are {own.names(order)}."])
    wearers = defaultdict(list)
    for player, colors in enumerate(renaming.colors):
        wearers[colors].append(player)
    for colors, players in wearers.items():
        if colors != tuple(range(len(colors))):
            players.sort(key=renaming.players.__getitem__)
            worn, meant = (", ".join(map(style.color, row)) for row in (colors, sorted(colors)))
            yield Items(
                [f"In the hats and guesses of {own.who(players)}, the colors {worn} count as {meant}."]
            )


def _teams(sheets: Sequence[Sheet]) -> list[list[int]]:
    """The sets of players who take no notice of anyone else."""
    team = {player: {player} for player in range(len(sheets))}
    for player, sheet in enumerate(sheets):
        for source in sheet.sources:
            if team[source] is not team[player]:
                smaller, larger = sorted((team[source], team[player]), key=len)
                larger |= smaller
                team.update(dict.fromkeys(smaller, larger))
    return sorted(map(sorted, {id(members): members for members in team.values()}.values()))


def _of_team(sheets: Sequence[Sheet]) -> Iterator[Known]:
    count, colors = len(sheets), sheets[0].colors
    if any(len(sheet.sources) < count - 1 for sheet in sheets):
        return
    game = Game(colors=[s.colors for s in sheets], sees="everyone", guesses=[s.rows.shape[1] for s in sheets])
    everyone = tuple(range(count))
    wins: list[Win] = []
    if set(game.colors) == {colors} and max(game.guesses) == 1:
        if colors == 2 and (count + 1).bit_count() == 1:
            yield _of_rule(Hamming(count))
        for field, spread in itertools.product(
            sorted({False, linear_arithmetic(colors).degree > 1}), (colors, 1)
        ):
            bets = tuple((player, player % spread) for player in everyone)
            wins.append(Affine((Team(colors, (Form(everyone, bets),), field),)))
    if total_chance(game.guesses, game.colors) >= 1:
        wins.append(Clique(everyone))
    for win in wins:
        name = "sum" if isinstance(win, Affine) else "clique"
        yield name, partial(certificate_words, win, game), _trimmed(game, spell_out(game, win))


def _by_teams(sheets: Sequence[Sheet], deadline: Deadline, *, renaming: bool) -> Description | None:
    rows: dict[int, Ints] = {}
    plain: list[Team] = []
    renamed: list[tuple[list[int], Description]] = []
    constant: dict[tuple[int, ...], list[int]] = defaultdict(list)
    for members in _teams(sheets):
        if len(members) == 1:
            rows[members[0]] = sheets[members[0]].rows
            constant[tuple(rows[members[0]][0].tolist())] += members
        elif team := team_of({player: sheets[player] for player in members}):
            rows |= {player: team_rows(team, player, sheets[player]) for player in members}
            plain.append(team)
        else:
            own = [replace(sheets[p], sources=tuple(map(members.index, sheets[p].sources))) for p in members]
            if not renaming or not (found := _renamed(_of_team(own), own, deadline)):
                return None
            rows |= dict(zip(members, found.rows, strict=True))
            renamed.append((members, found))

    def words(style: Style) -> Iterator[Block]:
        yield from teams_words(plain, style)
        for members, found in renamed:
            yield from found.words(style.within(members))
        yield from (f"{style.says(players)} {style.guess(row)}." for row, players in constant.items())
        yield from (
            style.numbering() if any(team.colors > 2 or len(team.players) > 2 for team in plain) else ()
        )

    names = sorted({str(team_name(team)) for team in plain} | {str(found.name) for _, found in renamed})
    return (
        Description(words, [rows[player] for player in sorted(rows)], " and ".join(names)) if names else None
    )
