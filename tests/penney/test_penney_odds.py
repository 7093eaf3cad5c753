from fractions import Fraction as F

import pytest

from hatsolve import penney


@pytest.mark.parametrize(
    ("words", "bias", "chances"),
    [
        ("HHT THH", None, "1/4 3/4"),
        ("HHH THT", None, "5/12 7/12"),
        ("HHH HTT", None, "2/5 3/5"),
        ("HHT TTT", None, "7/10 3/10"),
        ("HH TH", None, "1/4 3/4"),
        ("HHHH TTT", None, "7/22 15/22"),
        ("THTH HTHH", None, "9/14 5/14"),
        ("HHT THH", "H=2/3,T=1/3", "4/9 5/9"),
        ("HHT HTH HTT", None, "1/2 1/4 1/4"),
        ("HHTH HTHH THHH", None, "4/13 17/52 19/52"),
        ("THHT HH", None, "0 1"),
        ("THH HH", None, "0 1/4"),
        ("HH HT", "H=1,T=0", "1 0"),
    ],
)
def test_known_odds(words, bias, chances):
    assert list(penney.odds(*words.split(), bias=bias).odds.values()) == list(map(F, chances.split()))


@pytest.mark.parametrize(
    "bias", [0.6, "0.6", "60%", F(3, 5), "H=0.6, T=0.4", "T=2/5,H=3/5", {"H": 0.6, "T": "2/5"}]
)
def test_ways_to_write_a_bias(bias):
    assert penney.odds("110", "thh", bias=bias).odds == {"HHT": F(9, 25), "THH": F(16, 25)}


def test_letters_keep_their_own_meaning():
    assert penney.odds("a", "A", bias="a=1/3,A=2/3").odds == {"a": F(1, 3), "A": F(2, 3)}
    assert penney.odds("0", "1", bias="0=1/3,1=2/3").odds == {"0": F(1, 3), "1": F(2, 3)}
    assert penney.odds("ac", "GT", bias="A,C,G,T").odds == {"AC": F(1, 2), "GT": F(1, 2)}


def test_long_words():
    answer = penney.odds("H" * 1000, "T" + "H" * 999, bias=0.6)
    assert answer.odds["H" * 1000] == F(3, 5) ** 1000


@pytest.mark.parametrize(
    ("word", "flips"), [("HTT", 8), ("HTH", 10), ("HHH", 14), ("HTHH", 18), ("THTH", 20)]
)
def test_known_waits(word, flips):
    assert penney.wait(word).wait == flips


@pytest.mark.parametrize("length", [1, 2, 7, 300])
def test_wait_for_a_run_has_fellers_moments(length):
    p, q = F(3, 5), F(2, 5)
    answer = penney.wait("H" * length, bias=p)
    assert answer.wait == (1 - p**length) / (q * p**length)
    assert answer.variance == 1 / (q * p**length) ** 2 - (2 * length + 1) / (q * p**length) - p / q**2
