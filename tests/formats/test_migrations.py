"""Special kinds of certificate from earlier releases are read as general ones."""

import json

import pytest

import hatsolve
from hatsolve.check.certificate import kind_names
from hatsolve.formats.migrations import RETIRED
from soundness.documents import game, kind, lost, verdict_on, won, written
from soundness.examples import RESULT_FILES, STORED

PAIR = kind("clique", players=[0, 1])


def side(players, win=PAIR, colors=2):
    return {"players": players, "colors": colors, "guesses": 1, "win": win}


@pytest.mark.parametrize("name", sorted(RETIRED))
def test_a_stored_file_of_each_kind_keeps_its_claim_and_loses_that_kind(name, tmp_path):
    assert name not in kind_names()
    mark = f'"kind":"{name}"'.encode()
    files = [file for file in RESULT_FILES if mark in file.read_bytes().partition(b'"certificates"')[2]]
    file = next(file for file in files if b'"kind":"rule"' not in file.read_bytes())
    hatsolve.save(hatsolve.load(file), tmp_path / "new.json")
    old, new = (json.loads(path.read_text()) for path in (file, tmp_path / "new.json"))
    assert mark not in (tmp_path / "new.json").read_bytes()
    assert all(old[key] == new[key] for key in ("game", "question", "status", "value", "lower", "upper"))
    assert hatsolve.verify(tmp_path / "new.json").certified


def test_special_kinds_are_translated_inside_each_other_and_inside_general_ones():
    star = game([8, 2, 2, 2], [[1, 2, 3], [0], [0], [0]])
    inner = kind("product", left=side([0, 1], kind("ring", players=[1, 0])), right=side([0, 2]))
    outer = kind("product", left=side([0, 3, 1], inner, colors=4), right=side([0, 2]))
    shape = {"colors": star["colors"], "sees": star["sees"], "guesses": [1] * 4}
    assert verdict_on(won(star, "lift", game=shape, players=[0, 1, 2, 3], win=outer)).valid
    assert verdict_on(
        won(star | {"colors": [9, 2, 2, 2]}, "lift", game=shape, players=[0, 1, 2, 3], win=outer)
    ).rejected
    assert verdict_on(won(star, "lift", game=shape, players=[0, 0, 2, 3], win=outer)).rejected


def test_a_first_component_keeps_the_numbering_of_its_players():
    drop_first = kind("leaves", removed=[0], loss=kind("counting"))
    parts = [{"players": [1, 0], "loss": drop_first}, {"players": [2], "loss": kind("counting")}]
    assert verdict_on(lost(game([2, 3, 2], [[1], [0], [0]]), "components", parts=parts)).valid
    assert verdict_on(lost(game([3, 2, 2], [[1], [0], [0]]), "components", parts=parts)).rejected


def test_a_malformed_special_kind_is_named(cli):
    ran = cli("verify", written(won(game([2, 2]), "ring", players="all")))
    assert ran.code == 2 and "`ring`" in ran.err and "players" in ran.err


def test_a_stored_ring_is_still_explained_as_one():
    assert hatsolve.explain(STORED / "ring.json").name == "ring"
