"""What players say under the certificates that are rules."""

import itertools
from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from hatsolve.check.lemmas.affine import Affine, Team
from hatsolve.check.lemmas.cliques import ProperClique, most_colors
from hatsolve.check.lemmas.tallies import Counts, Syndrome, tallies
from hatsolve.check.lemmas.turns import LastWearer, RunningSum
from hatsolve.model.deals import Bools, Ints, digits, view_colors
from hatsolve.model.game import Game
from hatsolve.model.strategy import NO_COLOR, Tables

RuleWin = Affine | Counts | Syndrome
Formula = tuple[tuple[tuple[int, int], ...], int]  # Pairs of a source and a coefficient, and a constant.


def solved_bets(team: Team) -> dict[int, Formula]:
    """Each bet, solved for the player's own hat."""
    arithmetic, formulas = team.arithmetic, {}
    for form in team.forms:
        for player, value in form.bets:
            others = form.terms
            scale = arithmetic.inverse(others.pop(player))
            coefficients = arithmetic.minus(0, arithmetic.times(scale, list(others.values()))).tolist()
            formulas[player] = (
                tuple(zip(others, coefficients, strict=True)),
                int(arithmetic.times(scale, value)),
            )
    return formulas


def affine_tables(win: Affine, game: Game) -> Tables | None:
    """Far quicker than playing every view, but only for one guess each and equal colors."""
    if max(game.guesses) > 1 or {*game.colors, *(team.colors for team in win.teams)} != {game.colors[0]}:
        return None
    tables: dict[int, Ints] = {}
    for team in win.teams:
        for player, (terms, constant) in solved_bets(team).items():
            coefficients = map(dict(terms).get, game.sees[player], itertools.repeat(0))
            tables[player] = team.arithmetic.affine_table(coefficients, constant)
    idle = (np.zeros(game.view_count(player), dtype=np.int8) for player in range(game.players))
    return Tables(game, (tables.get(player, zeros) for player, zeros in enumerate(idle)))


def said_by_rule(win: RuleWin, game: Game, players: Sequence[int], hats: Ints) -> list[Ints]:
    """What each of the players says on the deals `hats[player, deal]`, by [deal, guess]."""
    if isinstance(win, Affine):
        said = _by_forms(win, game, set(players), hats)
    elif isinstance(win, Counts):
        said = {player: [_by_counts(win, game, player, hats)] for player in players}
    else:
        team, place = win.team(game), {p: at for at, p in enumerate(win.players or range(game.players))}
        own = hats[list(place)]
        said = {p: [_by_syndrome(win, team, place[p], own)] for p in players if p in place}
    silent = [np.full(hats.shape[1], NO_COLOR)]
    return [np.stack(said.get(player, silent), axis=1).astype(np.int64) for player in players]


def _by_forms(win: Affine, game: Game, players: set[int], hats: Ints) -> dict[int, list[Ints]]:
    said = defaultdict(list)
    for team in win.teams:
        for form in team.forms:
            if not (bets := [bet for bet in form.bets if bet[0] in players]):
                continue
            arithmetic, terms = team.arithmetic, form.terms
            total = arithmetic.dot(list(terms.values()), hats[list(terms)])
            for player, value in bets:
                # The player's own hat is in the total, and cancels here.
                gap = arithmetic.times(arithmetic.inverse(terms[player]), arithmetic.minus(value, total))
                guess = arithmetic.plus(hats[player], gap)
                said[player].append(np.where(guess < game.colors[player], guess, NO_COLOR))
    return said


def _by_syndrome(win: Syndrome, game: Game, player: int, hats: Ints) -> Ints:
    holder, labels = np.arange(game.players) // (1 + win.paired), 2**win.bits - 1
    label = np.where(holder < win.copies(game) * labels, holder % max(1, labels) + 1, 0)
    said = np.full(hats.shape[1], NO_COLOR)
    if win.paired and player ^ 1 < game.players:
        said = hats[player ^ 1] ^ player % 2
    if label[player]:
        seen = np.bitwise_xor.reduce(np.delete(hats * label[:, None], player, axis=0), axis=0) ^ win.lost
        said = np.where(seen == 0, 1, np.where(seen == label[player], 0, said))
    return said


def _by_counts(win: Counts, game: Game, player: int, hats: Ints) -> Ints:
    colors, seen = game.colors[0], np.delete(hats, player, axis=0)
    table = dict(zip(tallies(game.players - 1, colors), win.tables[player % len(win.tables)], strict=True))
    counts = np.stack([(seen == color).sum(axis=0) for color in range(colors)])
    # One place for each tally that is seen: sorting whole columns would be far slower.
    places = np.zeros(hats.shape[1], dtype=np.int64)
    for row in counts[1:]:
        _, places = np.unique(places * game.players + row, return_inverse=True)
    shown = counts[:, np.unique(places, return_index=True)[1]].T.tolist()
    said = [table[tuple(tally)] for tally in shown]
    return np.array([NO_COLOR if guess is None else guess for guess in said])[places]


# How a clique wins on proper deals: by matching brackets around a circle of colors.


def unmatched_colors(clique: ProperClique, game: Game, player: int, hats: Ints) -> Bools:
    """Each color in view opens g brackets and every other closes one. Name those that close nothing."""
    named = np.zeros((hats.shape[1], game.colors[player]), dtype=bool)
    if player not in clique.players:
        return named
    seen = hats[[other for other in clique.players if other != player]]
    guesses, still_open = min(game.guesses[p] for p in clique.players), np.zeros(len(named), dtype=np.int64)
    # The second time around, the brackets that pass the end of the circle are open too.
    for color in [*range(most_colors(game, clique.players))] * 2:
        in_view = (seen == color).any(axis=0)
        if color < named.shape[1]:
            named[:, color] = ~in_view & (still_open == 0)
        still_open = np.where(in_view, still_open + guesses, np.maximum(still_open - 1, 0))
    # A view that cannot occur would name too many.
    allowed: Bools = named & (named.cumsum(axis=1) <= guesses)
    return allowed


# What the certificates for players who speak in turn have them say.

InTurn = RunningSum | LastWearer


def said_in_turn(win: InTurn, game: Game, player: int, views: Ints) -> Ints:
    """A guess for each column of `views[place, case]`, the hats seen and then the guesses heard."""
    seen = dict(zip(game.sees[player], views.astype(np.int64), strict=False))
    heard = dict(zip(game.heard_by(player), views[len(seen) :].astype(np.int64), strict=True))
    total = np.zeros(views.shape[1], dtype=np.int64)
    if isinstance(win, LastWearer):
        total += sum(hats == 0 for other, hats in seen.items() if other > player)
        total += sum(said != game.colors[other] for other, said in heard.items())
        return np.where(total == 0, 0, NO_COLOR)
    if player != win.caller and player not in win.followers:
        return total
    known = heard | seen
    total += sum(known[other] for other in win.followers if other != player)
    said: Ints = (total if player == win.caller else heard[win.caller] - total) % game.colors[win.caller]
    # Only a view that never occurs can leave a color that the follower does not have.
    return np.where(said < game.colors[player], said, 0)


def tables_in_turn(game: Game, win: InTurn) -> Tables:
    views = (digits(np.arange(game.view_count(p)), view_colors(game, p)) for p in range(game.players))
    return Tables(game, (said_in_turn(win, game, player, own) for player, own in enumerate(views)))


def step_in_words(win: InTurn, game: Game, player: int) -> str:
    if isinstance(win, LastWearer):
        first = game.color_name(0)
        return f"says {first} on hearing only passes and seeing no {first} on a later player"
    modulo = f"modulo {game.colors[win.caller]}"
    if player == win.caller:
        return f"adds up the hats of the followers, {modulo}"
    if player in win.followers:
        return f"takes the other followers' hats, seen or heard, from the sum called, {modulo}"
    return "takes no part"
