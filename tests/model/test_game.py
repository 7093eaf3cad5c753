import networkx as nx
import numpy as np
import pytest

import hatsolve
import oracle
from hatsolve import AtLeast, Demand, Game, InputError, LimitError, Tables
from hatsolve.check.score import score_tables
from hatsolve.model.deals import deal_blocks
from hatsolve.model.limits import show_size


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ({"colors": 2, "sees": [[0]]}, "sees their own hat"),
        ({"colors": 2, "sees": [[1], [2]]}, "players are 0..1"),
        ({"colors": 2, "sees": [[1, 1], [0]]}, "twice"),
        ({"colors": 2, "sees": []}, "at least one player"),
        ({"colors": 0, "sees": [[]]}, "at least 1"),
        ({"colors": 2.0, "sees": [[]]}, "whole number"),
        ({"colors": True, "sees": [[]]}, "whole number"),
        ({"colors": [2, 2, 2], "sees": [[1], [0]]}, "3 numbers, but there are 2 players"),
        ({"colors": 2, "sees": "everyone"}, "one number for each player"),
        ({"colors": 2, "sees": [[]], "goal": AtLeast(2)}, "demands 2"),
        ({"colors": 2, "sees": [[]], "goal": Demand([1])}, "1 demands"),
        ({"colors": 2, "sees": [[]], "deals": "propper"}, "did you mean 'proper'"),
        ({"colors": 2, "sees": [[]], "deals": [[2]]}, "cannot wear color 2"),
        ({"colors": 2, "sees": [[], []], "player_names": ["A", "A"]}, "both named"),
    ],
)
def test_a_senseless_game_names_its_fault(arguments, cause):
    with pytest.raises(InputError, match=cause):
        Game(**arguments)


@pytest.mark.parametrize(
    ("table", "cause"),
    [
        ([0], "1 guesses, but they have 2 views"),
        ([0, 2], "guesses 2 on view 1"),
        ([0, -1], "at least 0"),
        ([0, True], "whole number"),
        ([0, 1.0], "whole number"),
        ([0, [0, 1]], "may name only 1"),
        ([0, 10**30], "colors are 0..1"),
        (np.array([[0, 1], [0, 0]]), "may name only 1"),
        (np.array([0, 258]), "guesses 258"),
    ],
)
def test_a_senseless_table_names_its_fault(table, cause):
    with pytest.raises(InputError, match=cause):
        Tables(hatsolve.suits(2), [[0, 1], table])


def test_a_color_named_twice_is_right_once():
    game = Game(colors=1, sees=[[], []], guesses=2, goal=AtLeast(2))
    assert not hatsolve.verify(Tables(game, [[[0, 0]], [None]]), game=game).valid


def test_views_follow_the_listed_order():
    game = Game(colors=[6, 2, 3], sees=[[2, 1], [], []])
    tables = Tables(game, [list(range(6)), [0], [0]])
    assert tables.guess(0, [2, 1]) == 5
    assert tables.guess(0, [1, 0]) == 2


def test_nodes_keep_their_numbers_or_lend_their_labels():
    assert hatsolve.graph_game(nx.DiGraph([(2, 0), (1, 2)])).sees == ((), (2,), (0,))
    assert hatsolve.graph_game(nx.Graph([("b", (1, 2))])).player_names == ("b", "(1, 2)")
    assert hatsolve.graph_game(nx.Graph([(1, "1")])).player_names == ("1", "'1'")


def test_a_limit_says_how_to_raise_it(monkeypatch):
    monkeypatch.setenv("HATSOLVE_MAX_PLAYERS", "5")
    with pytest.raises(LimitError, match=r"6 players, past the limit of 5; set HATSOLVE_MAX_PLAYERS"):
        hatsolve.winkler(6)


@pytest.mark.parametrize("seed", range(60))
def test_blocks_and_scores_agree_with_a_plain_loop(seed):
    game, random = oracle.tiny_game(seed), np.random.default_rng(seed)
    blocks = list(deal_blocks(game, size=4))
    listed = [
        pair for b in blocks for pair in zip(b.numbers.tolist(), map(tuple, b.hats.T.tolist()), strict=True)
    ]
    assert listed == list(oracle.deals_of(game))
    rows = [(game.colors[p], (game.view_count(p), game.guesses[p])) for p in range(game.players)]
    tables = Tables(game, [random.integers(-1, colors, shape) for colors, shape in rows])
    for goal in (game.goal, hatsolve.Probability("ebert"), hatsolve.Probability("everyone")):
        score = score_tables(game.replace(goal=goal), tables)
        assert score.deals - score.deals_lost == oracle.deals_won(
            game.replace(goal=goal), oracle.colors_named(tables)
        )


def test_every_public_name_loads():
    assert all(getattr(hatsolve, name) for name in hatsolve.__all__)


def test_a_demand_may_be_a_test_in_numpy():
    game = Game(colors=2, sees=[[]], goal=Demand(lambda deal: np.array(deal).any()))
    assert game.goal == Demand([0, 1])


def test_a_huge_size_is_rounded_with_a_carry():
    assert [show_size(n) for n in (12345, 10**20 - 1, 25 * 10**5000)] == [
        "12,345",
        "about 1.0e20",
        "about 2.5e5001",
    ]


@pytest.mark.parametrize(
    ("function", "arguments", "option"),
    [
        ("solve", [hatsolve.suits(2)], "tables"),
        ("solve", [hatsolve.suits(2)], "simple"),
        ("hat_number", [hatsolve.suits(2)], "proper"),
        ("graph_game", [nx.path_graph(2)], "proper"),
        ("census", [["A_"], "out"], "proper"),
        ("verify", [hatsolve.Result(game=hatsolve.suits(2))], "plain"),
        ("count", [hatsolve.suits(2)], "up_to"),
        ("Parts", [], "best"),
        ("Probability", [], "rule"),
    ],
)
def test_an_array_is_no_flag_and_no_name(function, arguments, option):
    with pytest.raises(InputError, match=r"\[ True,? False\]"):
        getattr(hatsolve, function)(*arguments, **{option: np.array([True, False])})


def test_a_flag_may_be_anything_with_a_truth_value():
    flags = np.True_, 1, 0, None
    deals = [hatsolve.graph_game(nx.path_graph(2), proper=flag).deals for flag in flags]
    assert deals == ["proper", "proper", "all", "all"]
