"""A rule for two colors as a Python module that needs no other package, at any number of players."""

from collections.abc import Sequence
from typing import Any

from hatsolve.base.files import PathLike, write_text
from hatsolve.constructions.blocks import Doerr, Partial
from hatsolve.constructions.codes import Hamming
from hatsolve.constructions.intervals import Interval
from hatsolve.constructions.quotas import Quota
from hatsolve.constructions.winkler import MajorityVote, Pairing
from hatsolve.formats.exports.module import heading
from hatsolve.model.game import Everyone, Game

MOST_PLAYERS_WITH_SIGHT = 100

FUNCTIONS = '''

def _hats(given, count, what):
    if len(given) != count or any(hat not in (0, 1) for hat in given):
        raise ValueError(f"{what} has {count} hats, each 0 or 1")
    return [int(hat) for hat in given]


def guess(player, view):
    """What the player says on seeing all other hats, in rising order: 0, 1, or None to pass."""
    if player not in range(PLAYERS):
        raise ValueError(f"the players are 0..{PLAYERS - 1}")
    hats = _hats(view, PLAYERS - 1, "a view")
    hats.insert(player, 0)  # No guess depends on the player's own hat.
    return _guesses(hats)[player]


def play(deal):
    """Every player's guess, given every player's hat."""
    return _guesses(_hats(deal, PLAYERS, "a deal"))
'''

PAIRED = '''
def _paired(hats):
    """The first of a pair calls the other's color, the second the opposite, and an odd last player 1."""
    return [hats[player ^ 1] ^ player % 2 if player ^ 1 < PLAYERS else 1 for player in range(PLAYERS)]

'''

THRESHOLDS = '''
def _follow(said, hats, block, a, b):
    """The block's players say 1 on seeing at least b red hats in it, and 0 on seeing at most a."""
    reds = sum(hats[player] for player in block)
    for player in block:
        seen = reds - hats[player]
        said[player] = 1 if seen >= b else 0 if seen <= a else said[player]

'''

SOURCES: dict[type, str] = {
    Pairing: PAIRED
    + """
def _guesses(hats):
    return _paired(hats)
""",
    MajorityVote: """
def _guesses(hats):
    reds = sum(hats)
    return [int(2 * (reds - hat) >= PLAYERS - 1) for hat in hats]
""",
    Partial: PAIRED
    + THRESHOLDS
    + """
def _guesses(hats):
    said = _paired(hats)
    _follow(said, hats, BLOCK, A, B)
    return said
""",
    Doerr: PAIRED
    + THRESHOLDS
    + """
def _guesses(hats):
    said, reds = _paired(hats), sum(hats[: STARTS[-1]])
    for number, (start, stop) in enumerate(zip(STARTS, STARTS[1:]), start=1):
        half, outside = (stop - start) // 2, reds - sum(hats[start:stop])
        b = half + (number - outside - half) % K
        _follow(said, hats, range(start, stop), b - K - 1, b)
    return said
""",
    Quota: '''
def _ranks(hats, major):
    """Each player's rank if they wore the major color."""
    from bisect import bisect_right

    heights = [0]
    for hat in hats:
        heights.append(heights[-1] + (-1 if hat == major else 1))
    wearers = sorted((heights[player], player) for player in range(PLAYERS) if hats[player] == major)

    def after(height, player):
        return len(wearers) - bisect_right(wearers, (height, player))

    # To suppose that a hat is major lowers all later players by two.
    return [
        after(height, player)
        if hat == major
        else after(height, PLAYERS) - after(height + 1, player) + after(height + 1, PLAYERS)
        for player, (hat, height) in enumerate(zip(hats, heights))
    ]


def _guesses(hats):
    reds, ranks, said = sum(hats), (_ranks(hats, 0), _ranks(hats, 1)), []
    for player, hat in enumerate(hats):
        seen = reds - hat
        major = int(2 * seen >= PLAYERS - 1)
        said.append(major if ranks[major][player] < QUOTAS[max(seen + 1, PLAYERS - seen)] else 1 - major)
    return said
''',
    Interval: """
def _guesses(hats):
    reds, total = sum(hats), sum(player for player, hat in enumerate(hats) if hat)
    said, blue_before = [], 0
    for player, hat in enumerate(hats):
        # The label adds up the numbers of the red players in view, and counts the earlier blue ones.
        seen, label = reds - hat, total - player * hat + blue_before
        said.append(int((label + 1) * SHARES[seen] % (seen + 1) < SHARES[seen]))
        blue_before += 1 - hat
    return said
""",
    Hamming: """
def _guesses(hats):
    syndrome, said = 0, [None] * PLAYERS
    for label, hat in enumerate(hats[:LENGTH], start=1):
        syndrome ^= label * hat
    for label, hat in enumerate(hats[:LENGTH], start=1):
        said[label - 1] = {0: 1, label: 0}.get(syndrome ^ label * hat)
    return said
""",
}


def has_source(game: Game, strategy: Any) -> bool:
    fits = isinstance(game.sees, Everyone) and not game.hears and not game.answers
    return type(strategy) in SOURCES and fits and strategy.colors == game.colors


def _constants(rule: object) -> dict[str, object]:
    match rule:
        case Partial():
            return {"A": rule.a, "B": rule.b, "BLOCK": rule.inside.nonzero()[0].tolist()}
        case Doerr():
            return {"K": rule.k, "STARTS": rule.starts.tolist()}
        case Quota():
            return {"QUOTAS": rule.quotas.tolist()}
        case Interval():
            return {"SHARES": rule.shares.tolist()}
        case Hamming():
            return {"LENGTH": rule.length}
    return {}


def _literal(value: object) -> str:
    """Python compiles a long list slowly, and in much memory."""
    if isinstance(value, list) and len(value) > 1000:
        return f'[int(word) for word in "{" ".join(map(str, value))}".split()]'
    return repr(value)


def write_rule(game: Game, rule: object, path: PathLike, summary: Sequence[str]) -> None:
    guesses = f"({game.guesses[0]},) * PLAYERS" if len(set(game.guesses)) == 1 else game.guesses
    lines = [
        *heading(summary),
        f"PLAYERS = {game.players}",
        "COLORS = (2,) * PLAYERS",
        f"GUESSES = {guesses}",
        *([f"SEES = {tuple(game.sees)}"] if game.players <= MOST_PLAYERS_WITH_SIGHT else []),
        f"PLAYER_NAMES = {game.player_names!r}",
        f"COLOR_NAMES = {game.color_names!r}",
        *(f"{name} = {_literal(value)}" for name, value in _constants(rule).items()),
    ]
    write_text(path, "\n".join(lines) + "\n\n" + SOURCES[type(rule)] + FUNCTIONS)
