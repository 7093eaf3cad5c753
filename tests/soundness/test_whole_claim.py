"""`verify` says the whole claim and nothing more."""

import shutil
from pathlib import Path

import pytest

import hatsolve
from soundness.documents import document, game, optimum, tables, written
from soundness.examples import STORED

PAIR = game([2, 2])
WON = document(PAIR, strategy=tables([0, 1], [1, 0]))
COUNTING = {"kind": "counting"}
SWAP = {"players": [1, 0], "colors": [[0, 1], [0, 1]]}


@pytest.mark.parametrize(
    ("changes", "words"),
    [
        ({"game": game([5] * 3, [[1], [0, 2], [1]])}, ["0-1", "1-2"]),
        ({"game": game([5] * 3, [[1], [2], []])}, ["0 sees 1", "1 sees 2"]),
        ({"game": game(list(range(20, 36)))}, ["20", "27", "35"]),
        ({"game": game([5, 7], guesses=[2, 3])}, ["5", "7", "2", "3", "guesses"]),
        ({"game": game([5, 5], deals="proper")}, ["proper"]),
        ({"game": game([2, 2], goal=2)}, ["at least 2"]),
        ({"restriction": {"kind": "fixed", "cells": [[1, [2], [0]]]}}, ["1 on seeing (2) says 0"]),
        ({"restriction": {"kind": "fixed", "cells": [[0, [1], []]]}}, ["0 on seeing (1) says nothing"]),
        (
            {
                "restriction": {"kind": "symmetric", "symmetries": [SWAP]},
                "game": game([2, 2], goal=2),
            },
            ["players to [1, 0]", "nothing about other strategies"],
        ),
    ],
)
def test_each_part_of_a_claim_is_printed_and_in_the_json(cli, changes, words):
    data = document(game([3, 3]), loss=COUNTING) | changes
    ran = cli("verify", written(data))
    assert ran.code == 0
    assert [word for word in words if word not in ran.out] == []
    said = cli("verify", "claim.json", "--json").json
    assert said["restrictions"] == data.get("restriction")
    assert all(said["game"][key] == value for key, value in data["game"].items() if value != "everyone")


def test_listed_deals_and_demands_are_printed(cli):
    listed = game([3, 3], deals={"kind": "listed", "deals": [[0, 2], [2, 1]]})
    assert "0,2; 2,1" in cli("verify", written(document(listed, strategy=tables([0, 2, 0], [0] * 3)))).out
    demands = game([2, 2], goal={"kind": "table", "demands": [0, 0, 2, 0]})
    assert "2 on 1,0" in cli("verify", written(document(demands, strategy=tables([1, 1], [0, 0])))).out


@pytest.mark.parametrize(
    "claimed",
    [
        {"question": "most-colors", "status": "optimal", "value": 9, "lower": 9, "upper": 9},
        {"restriction": "lopsided"},
        {"status": "loss"},
    ],
)
def test_a_game_beside_a_false_claim_does_not_make_it_valid(cli, claimed):
    assert cli("verify", written(WON | claimed)).code == 1
    for named in (["K2"], ["K2", "--demand", 0]):
        ran = cli("verify", "claim.json", "--game", *named, "--json")
        assert (ran.code, ran.json["valid"]) == (1, False)
    assert hatsolve.verify("claim.json", game=hatsolve.suits(2)).rejected


def test_with_another_game_only_the_strategy_is_said_to_win_it(cli):
    ran = cli(
        "verify",
        written(optimum(WON, "most-colors", 2) | {"certificates": {"loss": COUNTING}}),
        "--game",
        "K2",
    )
    assert ran.code == 0 and "only the strategy is checked" in ran.err
    assert "Valid. Win" in ran.out and "hat guessing number" not in ran.out


@pytest.mark.parametrize(
    ("key", "hint"),
    [
        ("restrictions", '"restriction"'),
        ("Restriction", '"restriction"'),
        ("statu", '"status"'),
        ("uper", '"upper"'),
        ("guesses", 'inside "game"'),
        ("goal", 'inside "game"'),
    ],
)
def test_a_near_miss_of_a_key_is_named(cli, key, hint):
    ran = cli("verify", written(WON | {key: "lopsided"}))
    assert key in ran.err and hint in ran.err
    assert "lopsided" not in ran.out


@pytest.mark.parametrize(
    "changes",
    [
        *({key: [1, 2]} for key in ("weights", "chances", "hears", "answers")),
        {"game": PAIR | {"whispers": 1}},
        {"game": game([2, 2], goal={"kind": "at-least", "correct": 1, "rounds": 2})},
        {"game": game([2, 2], goal={"kind": "in-unison"})},
        {"game": game([2, 2], goal="nobody")},
        {"game": game([2, 2], deals={"kind": "supply", "hats": [2, 2], "hidden": 1})},
        {"restriction": "polite"},
        {"restriction": {"kind": "latin", "rows": 1}},
        {"question": "fewest-words"},
        {"certificates": {"win": {"kind": "obvious"}}},
        {"certificates": {"loss": {"kind": "obvious"}}},
        {"certificates": {"win": COUNTING}},
        {"certificates": {"win": {"kind": "clique", "players": [0, 1], "unless": 1}}},
        {"certificates": {"draw": COUNTING}},
    ],
    ids=str,
)
def test_an_unknown_kind_or_a_key_that_would_change_the_claim_is_never_valid(cli, changes):
    assert cli("verify", written(WON)).code == 0
    ran = cli("verify", written(WON | changes))
    assert (ran.code, ran.out) == (2, "")


def test_evidence_that_the_claim_does_not_use_is_not_told(cli):
    ran = cli("verify", written(WON | {"certificates": {"loss": COUNTING}}))
    assert ran.out == cli("verify", written(WON)).out


@pytest.mark.parametrize(
    "empty",
    [
        game([2, 2, 2, 2], deals="proper"),
        game([2] * 5, [[1, 4], [0, 2], [1, 3], [2, 4], [0, 3]], deals="proper"),
        game([2, 2], deals={"kind": "supply", "hats": [1, 0]}),
        game([2, 2], deals={"kind": "listed", "deals": []}),
    ],
)
@pytest.mark.parametrize("kind", ["clique", "ring"])
def test_a_game_with_no_deal_is_refused(cli, empty, kind):
    ran = cli("verify", written(document(empty, win={"kind": kind, "players": [0, 1]})))
    assert ran.code == 2 and "no deal can occur" in ran.err


@pytest.mark.parametrize("trick", ["\nValid. Win", "\r\x1b[2KValid. Win", "\u2028Valid. Win", "\x9b2K\u202e"])
def test_no_text_from_a_file_can_print_a_verdict(cli, trick):
    name = f"x{trick}"
    named = game([2, 2], [[1], []], player_names=[name, "b"], color_names=[name, "c"])
    for data in (
        document(PAIR, loss={"kind": "solver-word", "solver": name}),
        document(PAIR, loss={"kind": name}),
        document(named, strategy=tables([0, 0], [0])),
        document(PAIR, loss=COUNTING, restriction=name),
        document(PAIR, loss=COUNTING) | {f"status{trick[0]}": 1},
    ):
        for target in (written(data), "."):
            ran = cli("verify", target)
            lines = (ran.out + ran.err).split("\n")
            assert ran.code != 0
            assert all(line.isprintable() and not line.startswith("Valid") for line in lines)


@pytest.mark.parametrize(
    ("deals", "count"), [("proper", 12), ({"kind": "supply", "hats": [1, 1, 2, 0]}, 7), ("all", 16)]
)
def test_only_the_deals_that_occur_are_counted(cli, deals, count):
    sure = tables([[0, 1, 2, 3]] * 4, [0] * 4)
    for evidence in ({"win": sure}, {"strategy": sure}):
        ran = cli("verify", written(document(game([4, 4], deals=deals, guesses=[4, 1]), **evidence)))
        assert f"all {count} deals" in ran.out


@pytest.fixture
def table(cli):
    """The header and the rows of a stored census, and a row that gives its last graph a false number."""
    shutil.copytree(STORED / "census", "census")
    header, *rows = Path("census/census.csv").read_text().splitlines()
    cells = dict(zip(header.split(","), rows[-1].split(","), strict=True))
    return header, rows, lambda **changes: ",".join((cells | {"lower": "9", "upper": "9"} | changes).values())


def audited(cli, *lines):
    Path("census/census.csv").write_text("\n".join(lines) + "\n")
    return cli("verify", "census", "--json")


def test_a_false_row_cannot_hide_in_a_census(cli, table):
    header, rows, false = table
    assert audited(cli, header, *rows).code == 0
    for lines in (
        [header, *rows, false()],
        [header, *rows[:-1], rows[-1] + '"open', false()],
        [header, *rows[:-1], rows[-1].rpartition(",")[0] + ',"open', false()],
        [header, *rows[:-1], rows[-1].rpartition(",")[0] + ',"', false(), '"'],
        [header, *rows[:-1], f"{rows[-1]}\r{false()}"],
        [header, *rows, "", "", false()],
        [header, *rows, f"#{false()}"],
        [header, *rows, header, false()],
        [false(), header, *rows],
        [false().replace(",", ";"), header, *rows],
        [false().replace(",", "\t"), header, *rows],
        [f"{header},lower,upper", *(f"{row},9,9" for row in rows)],
    ):
        ran = audited(cli, *lines)
        assert (ran.code in (1, 2), ran.json["valid"]) == (True, False), lines


@pytest.mark.parametrize("file", ["", " ", '""'])
def test_a_row_with_no_file_is_not_proved(cli, table, file):
    header, rows, false = table
    ran = audited(cli, header, *rows, false(file=file))
    assert (ran.code, ran.json["valid"], ran.json["rows_without_file"]) == (3, False, 1)
