"""What the certificates for players who speak in turn have them say."""

import numpy as np

from hatsolve.check.certificates.last_wearer import LastWearer
from hatsolve.check.certificates.running_sum import RunningSum
from hatsolve.model.deals import Ints, digits, view_colors
from hatsolve.model.game import Game
from hatsolve.model.strategy import NO_COLOR, Tables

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
