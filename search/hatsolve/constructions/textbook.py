"""What players say under the certificates that are rules."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from hatsolve.check.certificates.affine import Affine
from hatsolve.check.certificates.counts import Counts
from hatsolve.check.certificates.hamming import HammingTeam
from hatsolve.check.tallies import tallies
from hatsolve.constructions.codes import Hamming
from hatsolve.model.deals import Ints
from hatsolve.model.game import Game
from hatsolve.model.strategy import NO_COLOR

RuleWin = Affine | Counts | HammingTeam


def said_by_rule(win: RuleWin, game: Game, players: Sequence[int], hats: Ints) -> list[Ints]:
    """What each of the players says on the deals `hats[player, deal]`, by [deal, guess]."""
    if isinstance(win, Affine):
        said = _by_forms(win, game, set(players), hats)
    elif isinstance(win, Counts):
        said = {player: [_by_counts(win, game, player, hats)] for player in players}
    else:
        code, own = Hamming(len(win.players)), hats[list(win.players)]
        places = (place for place, player in enumerate(win.players) if player in players)
        said = {win.players[place]: [code.guesses(place, np.delete(own, place, axis=0))] for place in places}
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
