"""Each check can fail, given the false statement that a faulty verifier would let through."""

from dataclasses import replace
from fractions import Fraction

import networkx as nx
import pytest
from hypothesis import given
from hypothesis import strategies as st

import hatsolve
from hatsolve import (
    AtLeast,
    CrossCheckError,
    Game,
    Latin,
    Probability,
    Status,
    ebert,
    graph_game,
    suits,
    winkler,
)
from hatsolve.check.lemmas.counting import Counting
from hatsolve.check.score import Score, score_tables
from hatsolve.check.statement import Statement
from hatsolve.check.verifier import Verdict
from hatsolve.constructions import hamming, quota, sum_rule
from hatsolve.crosschecks import cross_checks, right_by_sum
from hatsolve.model.goals import Question
from hatsolve.model.strategy import Tables, tabulate

CONSTRUCTIONS = ["pairing", "majority", "doerr", "quota", "interval"]
BOUNDS = ["counting-bound", "square-root-bound"]


def lost(game, **more):
    return Statement(game=game, status=Status.LOSS, **more)


def optimum(game, question, value):
    return Statement(
        game=game, question=question, status=Status.OPTIMAL, value=value, lower=value, upper=value
    )


def least_loss(n, value):
    return optimum(winkler(n, loss=value), Question.LEAST_LOSS, value)


def names(statement, score=None):
    return [check.name for check in cross_checks(statement, score)]


def failures(statement, score=None):
    with pytest.raises(CrossCheckError) as raised:
        cross_checks(statement, score)
    return [part.split(" (")[0] for part in str(raised.value).split(": ", 1)[1].split("); ")]


@pytest.mark.parametrize(
    ("statement", "failing"),
    [
        (least_loss(100, 6), ["interval"]),
        (least_loss(100, 11), ["quota", "interval"]),
        (least_loss(100, 22), ["doerr", "quota", "interval"]),
        (least_loss(100, 51), CONSTRUCTIONS),
        (lost(winkler(100, loss=10)), ["quota", "interval"]),
        (least_loss(100, 3), ["counting-bound"]),
        (least_loss(100, 2), BOUNDS),
        (least_loss(100_000, 126), ["counting-bound"]),
        (Statement(game=winkler(7, loss=1)), ["counting-bound"]),
        (lost(winkler(9, colors=3, loss=6)), ["sum"]),
        (lost(suits(50)), ["sum"]),
        (lost(suits(4).replace(colors=2, goal=AtLeast(2))), ["sum"]),
        (lost(graph_game(nx.wheel_graph(5), colors=3)), ["sum"]),
        (optimum(suits(4).replace(colors=3), Question.MOST_COLORS, 3), ["sum"]),
        (optimum(suits(4).replace(colors=5), Question.MOST_COLORS, 5), ["counting-bound"]),
        (optimum(ebert(7), Question.BEST_CHANCE, Fraction(111, 128)), ["hamming"]),
    ],
)
def test_false_statements_fail(statement, failing):
    assert failures(statement) == failing


def test_false_scores_fail():
    game, rule = suits(3), sum_rule(3)
    tables = tabulate(game, rule)
    true = score_tables(game, tables)
    for strategy in (rule, tables):
        statement = Statement(game=game, strategy=strategy)
        assert names(statement, true) == ["average", "one-winner", "counting-bound", "sum"]
        assert failures(statement, replace(true, total_right=28)) == ["average"]
        assert failures(statement, replace(true, most_right=2)) == ["one-winner"]
    assert failures(Statement(game=ebert(3)), Score(8, 1, "")) == ["sphere-bound"]
    everyone = ebert(3).replace(goal=Probability("everyone"))
    assert failures(Statement(game=everyone), Score(8, 3, "")) == ["counting-bound"]
    assert failures(Statement(game=winkler(7, loss=3)), Score(128, 0, "", worst_loss=1)) == ["counting-bound"]


@pytest.mark.parametrize(
    ("statement", "listed"),
    [
        (least_loss(100, 4), BOUNDS + CONSTRUCTIONS),
        (least_loss(100, 5), BOUNDS + CONSTRUCTIONS),
        (lost(winkler(100, loss=4)), CONSTRUCTIONS),
        (lost(winkler(9, colors=3, loss=1)), ["sum"]),
        (lost(suits(4), restrictions=(Latin(),)), []),
        (lost(suits(4).replace(deals="proper")), []),
        (lost(graph_game(nx.cycle_graph(5), colors=3)), []),
        (lost(graph_game(nx.DiGraph([(0, 1), (1, 2), (0, 2)]))), []),
        (lost(graph_game(nx.path_graph(5), goal=hatsolve.Majority(3))), []),
        (Statement(game=suits(2).replace(colors=3, deals="proper")), []),
        (Statement(game=winkler(12, loss=0).replace(guesses=2)), []),
        (Statement(game=suits(3).replace(colors=4), status=Status.UNKNOWN), []),
        (optimum(ebert(7), Question.BEST_CHANCE, Fraction(7, 8)), ["hamming"]),
        (optimum(ebert(3, colors=3), Question.BEST_CHANCE, Fraction(5, 9)), []),
    ],
)
def test_checks_are_left_out_where_they_do_not_apply(statement, listed):
    assert names(statement) == listed


def test_the_average_needs_every_cell_to_guess_alike():
    def checked(strategy, game):
        return [check.name for check in hatsolve.verify(strategy, game=game).cross_checks]

    assert (
        checked(hamming(3), ebert(3)) == checked(tabulate(ebert(3), hamming(3)), ebert(3)) == ["sphere-bound"]
    )
    game = Game(colors=[2, 2], sees="everyone", guesses=2)
    assert "average" in checked(Tables(game, [[[0, 1], [0, 1]], [0, 0]]), game)
    assert "average" not in checked(Tables(game, [[[0, 1], [0, 1]], [0, [0, 1]]]), game)
    assert "average" not in checked(quota(100), winkler(100, loss=10))


@given(st.integers(1, 7), st.integers(0, 1000), st.data())
def test_the_sum_promises_no_more_than_some_clique_gets(n, seed, data):
    graph = nx.gnp_random_graph(n, 0.85, seed=seed, directed=True)
    colors = data.draw(st.lists(st.integers(1, 4), min_size=n, max_size=n))
    cliques = nx.enumerate_all_cliques(graph.to_undirected(reciprocal=True))
    best = max(len(clique) // max(colors[p] for p in clique) for clique in cliques)
    assert right_by_sum(graph_game(graph, colors=colors)) <= best


def test_solve_and_verify_list_their_checks(cli):
    solved = cli("solve", "winkler", "--players", 6, "-o", "f6.json", "--json")
    for ran in (solved, cli("verify", "f6.json", "--json")):
        assert [check["name"] for check in ran.json["cross_checks"]] == ["average", *BOUNDS, *CONSTRUCTIONS]
        assert all(check["ok"] for check in ran.json["cross_checks"])


def test_a_failed_check_is_an_error_and_follows_verification(cli, tmp_path, monkeypatch):
    false = hatsolve.Result(game=suits(3), status=Status.LOSS, loss=Counting())
    hatsolve.save(false, tmp_path / "false.json")
    ran = cli("verify", "false.json", "--json")
    assert (ran.code, ran.json["cross_checks"]) == (1, [])
    monkeypatch.setattr("hatsolve.verifying.verdict_on", lambda *_, **__: Verdict(valid=True))
    ran = cli("verify", "false.json")
    assert ran.code == 4
    assert "fails a cross-check: sum" in ran.err
