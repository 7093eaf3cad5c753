from fractions import Fraction
from pathlib import Path

import pytest
from flint import fmpq

from hatsolve.penney import deck, matchups, mixing, opening, overlaps, replies

EVERY_COMMAND = [
    "odds HHT THH",
    "wait HTH",
    "table",
    "reply HHT",
    "reply --length 3",
    "first",
    "mix",
    "cycles",
    "simulate HHT THH",
    "cards BBB RBB",
]


@pytest.fixture
def penney(cli):
    return lambda line, *more: cli("penney", *line.split(), *more)


@pytest.mark.parametrize(
    ("line", "keys"),
    [
        ("odds hht 011", {"odds": {"HHT": "1/4", "THH": "3/4"}, "ties": 0, "length": "13/2"}),
        ("odds HH THH", {"odds": {"HH": "1/4", "THH": 0}, "ties": "3/4", "length": 6}),
        ("wait HH", {"wait": 6, "variance": 22}),
        ("reply HHT", {"replies": ["THH"], "odds": "3/4", "rule_of_thumb": {"reply": "THH", "holds": True}}),
        ("first --length 4", {"value": "5/14", "words": ["HTHH", "THTT"]}),
        (
            "table --length 1 --bias 0.6",
            {"odds": {"H": {"T": "3/5"}, "T": {"H": "2/5"}}, "beat_nothing": ["T"]},
        ),
        ("mix --length 1 --bias 0.6", {"value": "1/2", "mix": {"H": 1}}),
        ("cycles", {"cycles": [["HHT", "THH", "TTH", "HTT"]], "complete": True}),
        ("simulate HHT THH --games 10", {"games": 10, "odds": {"HHT": "1/4", "THH": "3/4"}}),
        ("cards R B --deck R=2,B=1", {"odds": {"R": 1, "B": 0}, "decks": 3, "leads": {"1": 3}}),
    ],
)
def test_json(penney, line, keys):
    ran = penney(line, "--json")
    assert ran.code == 0
    assert {key: ran.json[key] for key in keys} == keys
    assert next(check["ok"] for check in ran.json["cross_checks"]) is True


@pytest.mark.parametrize(
    ("line", "said"),
    [
        ("odds HHH THT", "5/12 (0.416667)"),
        ("wait " + "H" * 1100, "e+331)"),
        ("table", "Words that beat nothing: HHH, TTT"),
        ("table", "all 56 cases"),
        ("table --length 6", "a seeded sample, 1,000 of 4,032 cases"),
        ("reply THT --bias 2/3", "gives TTH: it fails"),
        ("reply --length 3", "holds for every word"),
        ("first", "1/3 (0.333333)"),
        ("mix", "at least 1/2"),
        ("cycles --length 2", "no nontransitive cycles"),
        ("cycles --length 4 --any-advantage --most 2", "There are more"),
        ("simulate HHT THH", "95% interval"),
        ("simulate --tell-apart 5/12 2/5", "13,652 games"),
        ("cards BBB RBB", "wins 558,598,018,462"),
    ],
    ids=lambda text: text[:30],
)
def test_text(penney, line, said):
    ran = penney(line)
    assert (ran.code, ran.err) == (0, "") and said in ran.out


@pytest.mark.parametrize(
    "line", ["odds HH THHT", "odds THH HH", "simulate HH THH", "reply HH THH", "cards RR BRR"]
)
def test_a_word_inside_another_gets_a_notice(penney, line):
    ran = penney(line, "--json")
    assert ran.code == 0 and "is inside" in ran.err and ran.json["notices"]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("odds HHT hht", "twice"),
        ("odds HHT 110", "twice"),
        (["odds", "HHT", ""], "word 2 is empty"),
        (["wait", " "], "empty"),
        ("odds HHT", "at least two"),
        ("odds HHT HXT", "'X'"),
        ("odds HHT THH --bias A,B", "'H'"),
        ("odds HHT THH --bias H=0.6,T=0.5", "sum to 11/10"),
        ("odds HHT THH --bias H=0.6", "sum to 3/5"),
        ("odds HHT THH --bias H=3/2,T=-1/2", "between 0 and 1"),
        ("odds HHT THH --bias H=1/0,T=1", "not a chance"),
        ("odds HHT THH --bias nan", "not a chance"),
        ("odds HHT THH --bias 1e-999999999", "not a chance"),
        ("odds HHT THH --bias H=1/2,H=1/2", "twice"),
        ("odds HHT THH --bias H=1/2,T", "cannot read 'T'"),
        ("table --bias @=1/2,+=1/2", "single letter"),
        ("odds HHT THH --bias H=1,T=0", "never end"),
        ("simulate HHT THH --bias 0", "never end"),
        ("wait T --bias 1", "never end"),
        ("table --bias 1", "never end"),
        ("first --bias H=1", "one letter"),
        ("first --length 0", "at least 1"),
        ("reply", "give a word"),
        ("reply H T", "is taken"),
        ("reply HHT -o out.csv", "no words"),
        ("cycles --most 0", "at least 1"),
        ("simulate HHT THH --games 0", "at least 1"),
        ("simulate HHT THH --seed=-1", "negative"),
        ("simulate HHT THH --confidence 95", "like 0.95"),
        ("simulate --tell-apart 1/2 0.5", "no number of games"),
        ("cards BBB HTT", "'H'"),
        ("cards BBB RBB --deck R=26,B=-1", "'-1'"),
        ("cards BBB RBB --deck R=0,B=0", "no cards"),
        ("table -o missing/table.csv", "does not exist"),
        ("table --plot table.bmp", ".png"),
        ("first --time-limit 0", "positive"),
        (["odds", "H" * 20_000, "T"], "PENNEY_LETTERS"),
        (["wait", "H" * 5000, "--bias", "0.123456789"], "PENNEY_DIGITS"),
        ("table --length 13", "PENNEY_MATCHUPS"),
        ("table --length 999999999999", "limit"),
        ("first --length 21", "PENNEY_FIRST"),
        ("mix --length 11", "PENNEY_MIX"),
        ("cycles --length 11", "PENNEY_CYCLES"),
        ("reply --length 17", "PENNEY_LOOKUP"),
        ("reply HHT THH --length 40", "PENNEY_REPLIES"),
        (["simulate", "H" * 40, "T" * 40, "--games", "1"], "PENNEY_FLIPS"),
        ("cards BBB RBB --deck R=9999,B=9999", "PENNEY_CARDS"),
    ],
    ids=lambda value: str(value)[:40],
)
def test_bad_input(cli, arguments, cause):
    ran = cli("penney", *(arguments.split() if isinstance(arguments, str) else arguments), "--json")
    assert (ran.code, ran.out) == (2, "")
    assert cause in ran.err and len(ran.err) < 300


@pytest.mark.parametrize("line", EVERY_COMMAND)
def test_time_limit(penney, line):
    ran = penney(line, "--time-limit", "1e-9", "--json")
    assert (ran.code, ran.json) == (3, {"status": "unknown"})


@pytest.mark.parametrize("name", ["", *sorted({line.split()[0] for line in EVERY_COMMAND})])
def test_help_shows_an_example(penney, name):
    assert f"Example: hatsolve penney {name}" in penney(name, "--help").out


@pytest.mark.parametrize("line", ["table", "cycles", "cycles --length 1", "simulate HHT THH --games 1"])
def test_pictures(penney, line):
    assert penney(line, "--plot", "picture.svg").code == 0
    drawn = Path("picture.svg").read_text()
    assert "</svg>" in drawn and "mathdefault" not in drawn


@pytest.mark.parametrize(
    ("owner", "name", "fault", "lines"),
    [
        (overlaps, "contenders", list, ["odds THHT HH"]),
        (
            overlaps.Bet,
            "after",
            lambda bet, other: bet.wait * (other == bet.word),
            ["odds HHT THH", "reply HHT HTT", "simulate HHT THH"],
        ),
        (overlaps.Bet, "variance", lambda bet: bet.wait, ["wait HTH"]),
        (
            matchups,
            "Ratios",
            lambda wins, losses, real=matchups.Ratios: real(losses, wins),
            ["table -o out.csv", "cycles", "mix"],
        ),
        (replies, "by_bounded_search", lambda word, coin: (Fraction(1, 2), ["TTH"]), ["reply HHT"]),
        (opening, "_upper_bounds", lambda every: 1.0 * (every.indices == 0), ["first"]),
        (mixing, "exact_optimum", lambda *_, **__: {0: fmpq(2)}, ["mix"]),
        (deck, "count_by_automaton", lambda *_: {0: 6}, ["cards RR BR --deck R=2,B=2"]),
    ],
)
def test_the_second_method_catches_a_fault(penney, monkeypatch, owner, name, fault, lines):
    monkeypatch.setattr(owner, name, fault)
    for line in lines:
        ran = penney(line)
        assert (ran.code, ran.out) == (4, "") and "Traceback" not in ran.err
    assert not Path("out.csv").exists()
