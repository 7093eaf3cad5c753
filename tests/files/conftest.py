import numpy as np
import pytest

from hatsolve import Game, Majority, Probability, Result, Supply, Tables

AWKWARD_PLAYERS = ("=1+1", '</script><b id="bold">"Zoë"', "\\input{x} 100% $a_b^c$ & #~\n[北]")
AWKWARD_COLORS = ("@red;=2", "'''\"\"\"", "-α♠")

GAMES = {
    "alone": Game(colors=[2], sees=[[]]),
    "majority": Game(colors=[2] * 6, sees="everyone", goal=Majority(2)),
    "passes": Game(colors=[2] * 3, sees="everyone", goal=Probability("ebert")),
    "uneven": Game(colors=[2, 3, 4], sees=[[2, 1], [], [0]], guesses=[1, 2, 3]),
    "proper": Game(colors=3, sees=[[1], [0, 2], [1]], deals="proper"),
    "supply": Game(colors=[2] * 3, sees="everyone", deals=Supply((2, 2)), goal=Probability("everyone")),
    "names": Game(colors=[3] * 3, sees="everyone", player_names=AWKWARD_PLAYERS, color_names=AWKWARD_COLORS),
}


def at_random(game):
    generator = np.random.default_rng(1)
    least = -1 if game.goal == Probability("ebert") or max(game.guesses) > 1 else 0
    arrays = (
        generator.integers(least, game.colors[player], (game.view_count(player), game.guesses[player]))
        for player in range(game.players)
    )
    return Result(game=game, strategy=Tables(game, arrays))


@pytest.fixture(params=GAMES)
def result(request):
    """A random strategy, which need not win, for each shape of game."""
    return at_random(GAMES[request.param])


@pytest.fixture
def named():
    return at_random(GAMES["names"])


@pytest.fixture
def large():
    return at_random(Game(colors=[2] * 12, sees="everyone", goal=Majority(12)))
