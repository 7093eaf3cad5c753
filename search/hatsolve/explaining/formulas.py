"""Describes affine guesses: as teams who bet on a sum where they are that, and else one formula each."""

import itertools
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import partial

import numpy as np

from hatsolve import tuning
from hatsolve.check.certificates.affine import Affine, Form, Team
from hatsolve.constructions.textbook import Formula, solved_bets
from hatsolve.explaining.sheets import Description, Sheet
from hatsolve.explaining.style import Style
from hatsolve.model.deals import Ints, digits
from hatsolve.model.field import Arithmetic, linear_arithmetic
from hatsolve.model.game import Game
from hatsolve.writing.document import Block, Items, Phrase, Text


def affine_formula(sheet: Sheet, arithmetic: Arithmetic) -> Formula | None:
    order, count = arithmetic.order, len(sheet.sources)
    if sheet.rows.shape[1] > 1 or {sheet.colors, *sheet.radices} != {order}:
        return None
    table, used = sheet.rows[:, 0], sheet.used
    fit = arithmetic.affine_fit(table, count)
    if (
        not fit
        and not used.all()
        and order**count * len(table) <= tuning.AFFINE_TRIALS
        and table[used].min(initial=0) >= 0
    ):
        for coefficients in itertools.product(range(order), repeat=count):
            gaps = set(arithmetic.minus(table, arithmetic.affine_table(coefficients, 0))[used].tolist())
            if len(gaps) <= 1:
                fit = list(coefficients), min(gaps, default=0)
                break
    return fit and (tuple(zip(sheet.sources, fit[0], strict=True)), fit[1])


def as_affine(game: Game, sheets: Sequence[Sheet]) -> Description | None:
    colors = game.colors[0]
    for arithmetic in () if game.answers else dict.fromkeys([linear_arithmetic(colors), Arithmetic(colors)]):
        formulas = list(itertools.takewhile(bool, (affine_formula(sheet, arithmetic) for sheet in sheets)))
        if len(formulas) == len(sheets):
            found = dict(enumerate(filter(None, formulas)))
            rows = [arithmetic.affine_table([c for _, c in terms], b)[:, None] for terms, b in found.values()]
            return Description(partial(formula_words, found, arithmetic), rows)
    return None


def formula_words(formulas: dict[int, Formula], arithmetic: Arithmetic, style: Style) -> Iterator[Block]:
    yield Phrase("Each guess is an affine function, ", style.arithmetic(arithmetic), ":")
    yield from _formula_list(formulas, arithmetic, style)


def _formula_list(formulas: dict[int, Formula], arithmetic: Arithmetic, style: Style) -> Iterator[Block]:
    players = defaultdict(list)
    for player, (terms, constant) in formulas.items():
        players[tuple((source, c) for source, c in terms if c), constant].append(player)
    yield Items(
        Phrase(f"{style.says(alike)} ", style.sum(*formula, arithmetic), ".")
        for formula, alike in players.items()
    )
    yield from style.legend(source for terms, _ in formulas.values() for source, c in terms if c)


def team_name(team: Team) -> str | None:
    """The textbook rule that a team plays, if it plays one."""
    if len(team.forms) == 1:
        return "sum"
    arcs = {form.players for form in team.forms}
    plain = all(form.coefficients in ((), (1, team.arithmetic.modulus - 1)) for form in team.forms)
    one_each = all(len(f.players) == 2 and [p for p, _ in f.bets] == [f.players[0]] for f in team.forms)
    closed = one_each and {a for a, _ in arcs} == {b for _, b in arcs}
    return (
        "ring" if plain and closed and (team.colors == 2 or all(f.coefficients for f in team.forms)) else None
    )


def team_of(sheets: dict[int, Sheet]) -> Team | None:
    """The sum or the ring that these trimmed sheets play, with no colors renamed."""
    colors = next(iter(sheets.values())).colors
    for field in dict.fromkeys([False, linear_arithmetic(colors).degree > 1]):
        arithmetic = Team(colors, (), field).arithmetic
        bets = defaultdict(list)
        for player, sheet in sheets.items():
            if not (formula := affine_formula(sheet, arithmetic)):
                break
            terms = sorted([(player, 1), *((s, int(arithmetic.minus(0, c))) for s, c in formula[0])])
            if len(terms) < len(sheets):
                terms.sort(key=lambda term: term[0] != player)
            if not arithmetic.is_unit(terms[0][1]):
                break
            players, numbers = zip(*terms, strict=True)
            *coefficients, value = arithmetic.times(
                arithmetic.inverse(numbers[0]), [*numbers, formula[1]]
            ).tolist()
            bets[players, () if set(coefficients) == {1} else tuple(coefficients)].append((player, value))
        else:
            team = Team(colors, tuple(Form(ps, tuple(own), cs) for (ps, cs), own in bets.items()), field)
            if team_name(team):
                return team
    return None


def team_rows(team: Team, player: int, sheet: Sheet) -> Ints:
    terms, constant = solved_bets(team)[player]
    hats = digits(np.arange(len(sheet.rows)), sheet.radices)[[sheet.sources.index(s) for s, _ in terms]]
    return np.asarray(team.arithmetic.plus(team.arithmetic.dot([c for _, c in terms], hats), constant))[
        :, None
    ]


def teams_words(teams: Iterable[Team], style: Style) -> Iterator[Block]:
    """Teams of one pattern are told once."""
    alike = defaultdict(list)
    for team in teams:
        alike[team.pattern].append(team)
    for pattern, copies in alike.items():
        first, *others = (team.players for team in copies)
        if pattern.colors == 2 and pattern.forms in [(Form((0, 1), ((0, a), (1, 1 - a))),) for a in (0, 1)]:
            pairs = ", ".join(f"({style.names(t.players[:: 1 - 2 * t.forms[0].bets[0][1]])})" for t in copies)
            yield f"Pairs {pairs}: the first names the partner's color, and the second the other color."
            continue
        yield from _team_words(pattern, style.within(first))
        if others:
            yield f"The same for {', '.join(f'({style.names(players)})' for players in others)}."


def _team_words(team: Team, style: Style) -> Iterator[Block]:
    arithmetic = team.arithmetic
    if len(team.forms) > 1 and all(len(dict(form.bets)) == len(form.bets) for form in team.forms):
        if team_name(team) == "ring":
            yield Phrase("A ring, in which each follows the next hat, ", style.arithmetic(arithmetic), ":")
            yield from _formula_list(solved_bets(team), arithmetic, style)
        else:
            yield from formula_words(solved_bets(team), arithmetic, style)
        return
    for form in team.forms:
        total: Text = f"the sum of the hats of {style.who(form.players)}"
        total = style.sum(form.terms.items(), 0, arithmetic) if form.coefficients else total
        backers = defaultdict(list)
        for player, value in form.bets:
            backers[value].append(player)
        yield Phrase("The sum rule. Take ", total, ", ", style.arithmetic(arithmetic), ".")
        values = "; ".join(f"{value} for {style.who(backers[value])}" for value in sorted(backers))
        yield Items([f"Each names the color that would make it {values}."])
        yield from style.legend(form.players if form.coefficients else ())


def affine_words(win: Affine, game: Game, style: Style) -> Iterator[Block]:
    yield from teams_words(win.teams, style)
    if sum(len(dict(form.bets)) for team in win.teams for form in team.forms) < game.players:
        yield "What the other players say does not matter."
