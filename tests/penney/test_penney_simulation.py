import numpy as np
import pytest

from hatsolve import penney
from hatsolve.penney.simulation import interval


@pytest.mark.parametrize(
    ("words", "bias"),
    [
        ("HHT THH", None),
        ("HH THH THHT TTT", "0.6"),
        ("HTH TTHH", "0.123457"),
        ("AB CCA BD", "A=1/2,D=0,B=1/3,C=1/6"),
        ("HHH HT", "1"),
    ],
)
def test_simulation_lands_near_the_exact_values(words, bias):
    run = penney.simulate(*words.split(), bias=bias, games=200_001, confidence=0.9999)
    for word, (low, high) in run.intervals.items():
        assert low <= run.exact.odds[word] <= high and high - low < 0.01
    assert sum(run.wins.values()) + run.tied_games == 200_001
    assert run.mean_length == pytest.approx(float(run.exact.length), rel=0.01)


def test_the_seed_repeats_a_run():
    one, same, other = (penney.simulate("HHT", "THH", seed=seed) for seed in (1, 1, 2))
    assert one == same and one.wins != other.wins
    assert all(sum(wins) == games for games, wins in one.history.items())


def test_wilsons_interval():
    assert interval(81, 263, 0.95) == pytest.approx((0.2553, 0.3662), abs=1e-4)
    assert interval(0, 20, 0.95) == pytest.approx((0, 0.1611), abs=1e-4)


def test_so_many_games_tell_two_chances_apart_four_times_in_five():
    games = penney.games_to_tell_apart("5/12", 0.4)
    one, other = np.random.default_rng(0).binomial(games, [[5 / 12], [2 / 5]], size=(2, 50_000)) / games
    pooled = (one + other) / 2
    told_apart = abs(one - other) > 1.96 * np.sqrt(2 * pooled * (1 - pooled) / games)
    assert told_apart.mean() == pytest.approx(0.8, abs=0.01)


def test_chances_too_close_for_floats():
    assert penney.games_to_tell_apart("1e-400", "2e-400") > 10**400
