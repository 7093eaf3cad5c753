"""How the certificates of a chance are played."""

import numpy as np

from hatsolve.check.certificates.syndrome import Syndrome
from hatsolve.check.certificates.tally_table import TallyTable
from hatsolve.model.deals import Ints
from hatsolve.model.game import Game
from hatsolve.model.strategy import NO_COLOR


def said_for_chance(win: Syndrome | TallyTable, game: Game, player: int, hats: Ints) -> Ints:
    """A color or a pass for each of the deals `hats[player, deal]`, in which the player's own hat is 0."""
    if isinstance(win, Syndrome):
        return _by_syndrome(win, game, player, hats)
    return _by_tally(win, game, player, hats)


def _by_syndrome(win: Syndrome, game: Game, player: int, hats: Ints) -> Ints:
    holder, labels = np.arange(game.players) // (1 + win.paired), 2**win.bits - 1
    label = np.where(holder < win.copies(game) * labels, holder % max(1, labels) + 1, 0)
    said = np.full(hats.shape[1], NO_COLOR)
    if win.paired and player ^ 1 < game.players:
        said = hats[player ^ 1] ^ player % 2
    if label[player]:
        seen = np.bitwise_xor.reduce(hats * label[:, None], axis=0) ^ win.lost
        said = np.where(seen == 0, 1, np.where(seen == label[player], 0, said))
    return said


def _by_tally(win: TallyTable, game: Game, player: int, hats: Ints) -> Ints:
    seen = np.delete(hats, player, axis=0)
    counts = [(seen == color).sum(axis=0).tolist() for color in range(game.colors[0])]
    guesses = map(win.table(game).__getitem__, zip(*counts, strict=True))
    return np.array([NO_COLOR if guess is None else guess for guess in guesses])
