"""What `-o` and `save` do to a file that is there already."""

import gzip
import json
import re
from dataclasses import replace
from fractions import Fraction
from functools import cache
from pathlib import Path

import networkx as nx
import pytest

import hatsolve
from hatsolve import InputError, Result, Status, Tables, load, save, verify

SQUARE = ["solve", "C4", "--colors", 4]
AT_ONCE = ["--time-limit", 1e-9]


@cache
def square_loss():
    return hatsolve.solve(hatsolve.graph_game(nx.cycle_graph(4), colors=4), engine="sat")


@cache
def square_number(engine):
    """The number is 3. `counting` gives the bounds 1 and 4, `clique` 2 and 4, and `auto` closes them."""
    return hatsolve.hat_number(nx.cycle_graph(4), engine=engine)


def upper_bound_alone():
    closed = square_number("auto")
    open_below = {"status": Status.UNKNOWN, "value": None, "lower": 1, "strategy": None, "win": None}
    return replace(closed, game=closed.game.replace(colors=1), **open_below)


def edit(path, **changes):
    Path(path).write_text(json.dumps(json.loads(Path(path).read_text()) | changes))


def names():
    return sorted(path.name for path in Path().iterdir())


@pytest.mark.parametrize("name", ["r.json", "r.json.gz", "result"])
def test_an_empty_unknown_leaves_a_loss_alone(cli, name):
    save(square_loss(), name)
    before = Path(name).read_bytes()
    ran = cli(*SQUARE, *AT_ONCE, "-o", name)
    assert ran.code == 3 and (ran.out + ran.err).count(f"Kept {name}") == 1 and "Saved" not in ran.out
    answer = cli(*SQUARE, *AT_ONCE, "-o", name, "--json").json
    assert (answer["status"], answer["kept"]["status"], answer["kept"]["file"]) == ("unknown", "loss", name)
    assert Path(name).read_bytes() == before and names() == [name]


def test_wider_bounds_leave_narrower_ones_alone_and_not_the_reverse(cli):
    cli("number", "C4", "--engine", "counting", "-o", "r.json")
    assert "kept" not in cli("number", "C4", "--engine", "clique", "-o", "r.json", "--json").json
    kept = cli("number", "C4", "--engine", "counting", "-o", "r.json", "--json").json["kept"]
    assert (kept["lower"], kept["merged"], load("r.json").lower) == (2, False, 2)


@pytest.mark.parametrize("order", [1, -1])
def test_bounds_that_are_not_comparable_are_merged(cli, order):
    first, second = [square_number("clique"), upper_bound_alone()][::order]
    assert save(first, "r.json") and save(second, "r.json")
    merged = load("r.json")
    assert (merged.lower, merged.upper, merged.certified) == (2, 3, True) and verify(merged).valid


@pytest.mark.parametrize("order", [1, -1])
def test_merged_bounds_of_a_least_loss_that_meet_are_optimal(cli, order):
    best = hatsolve.solve(hatsolve.winkler(4), engine="sat")
    unsure = replace(best, status=Status.UNKNOWN, value=None)
    halves = [
        replace(unsure, lower=0, loss=None),
        replace(unsure, game=hatsolve.winkler(4, loss=4), upper=4, strategy=None, win=None),
    ]
    for half in halves[::order]:
        save(half, "r.json")
    assert (load("r.json").status, verify("r.json").value) == ("optimal", 1)


def test_a_solvers_word_is_not_proved_and_gives_way_to_a_proof(cli):
    ebert = ["solve", "ebert", "--players", 4, "-o", "r.json"]
    assert cli(*ebert, "--engine", "cpsat").code == 3 and not load("r.json").certified
    assert cli(*ebert).code == 0
    ran = cli(*ebert, "--engine", "cpsat")
    assert ran.code == 3 and "Kept r.json" in ran.out and verify("r.json").value == Fraction(3, 4)


def test_solutions_that_rest_on_a_solvers_word_are_not_proved(cli):
    assert cli("solve", "ebert", "--players", 4, "--engine", "cpsat", "--solutions", 1).code == 3


def test_an_outline_ranks_between_nothing_and_its_proofs(cli):
    hatsolve.export(square_loss(), "r.json", to="outline")
    outline = load("r.json")
    assert "Kept r.json" in cli(*SQUARE, *AT_ONCE, "-o", "r.json").out
    assert save(square_loss(), "r.json")
    assert not save(outline, "r.json") and not save(replace(outline, certified=True), "r.json")
    assert verify("r.json").valid


def test_replay_and_export_leave_a_stronger_file_alone(cli):
    save(square_number("auto"), "r.json")
    save(square_number("clique"), "wider.json")
    assert cli("replay", "wider.json", "-o", "r.json", "--json").json["kept"]["value"] == 3
    save(square_loss(), "full.json")
    save(square_loss(), "copy.json")
    assert cli("export", "copy.json", "--to", "outline", "-o", "full.json").code == 2
    assert verify("r.json").value == 3 and verify("full.json").valid


def test_proved_bounds_go_beside_an_outline_that_claims_more(cli):
    hatsolve.export(square_number("sat"), "r.json", to="outline")
    before = Path("r.json").read_bytes()
    kept = cli("number", "C4", "--engine", "clique", "-o", "r.json", "--json").json["kept"]
    assert kept["beside"] == "r.new.json" and verify("r.new.json").valid
    assert Path("r.json").read_bytes() == before


def test_a_file_that_cannot_be_checked_in_time_is_kept_with_the_new_result_beside_it(cli, monkeypatch):
    save(square_number("auto"), "r.json")
    monkeypatch.setattr("hatsolve.saving.verdict_on", lambda *_: None)
    assert not save(square_number("clique"), "r.json")
    assert (load("r.json").lower, load("r.new.json").lower) == (3, 2)


@pytest.mark.parametrize(
    "damage",
    [
        lambda: edit("r.json", upper=2, value=2, status="optimal"),
        lambda: edit("r.json", upper=-7),
        lambda: Path("r.json").write_text(Path("r.json").read_text()[:200]),
        lambda: Path("r.json").write_text("{"),
    ],
)
def test_a_false_or_damaged_file_blocks_nothing_and_is_set_aside(cli, damage):
    save(square_number("clique"), "r.json")
    damage()
    before = Path("r.json").read_bytes()
    Path("r.json.damaged").write_text("an earlier one")
    ran = cli("number", "C4", "--engine", "counting", "-o", "r.json")
    assert "Saved to r.json." in ran.out and verify("r.json").valid
    assert Path("r.json.2.damaged").read_bytes() == before
    assert Path("r.json.damaged").read_text() == "an earlier one"


def test_a_true_file_is_kept_whatever_its_flag_says(cli):
    save(replace(square_number("auto"), certified=False), "r.json")
    assert not save(square_number("clique"), "r.json")


def test_a_wrong_strategy_does_not_replace_a_right_one_and_is_not_dropped_in_silence(cli):
    game = hatsolve.suits(2)
    right, wrong = (Result(game=game, strategy=Tables(game, [[0, 1], last])) for last in ([1, 0], [0, 1]))
    assert save(wrong, "r.json") and save(wrong, "r.json") and save(right, "r.json")
    with pytest.raises(InputError, match="the verifier rejects"):
        save(wrong, "r.json")
    assert verify("r.json").valid


def test_a_script_may_use_one_file_for_many_questions(cli):
    Path("out").touch()
    for command in (SQUARE, ["solve", "C4", "--colors", 5, *AT_ONCE], ["build", "pairing", "--players", 4]):
        assert "Saved to out." in cli(*command, "-o", "out").out
    assert load("out").engine == "pairing" and names() == ["out"]


@pytest.mark.parametrize(
    "command", [["solve", "K2"], ["number", "K2"], ["build", "pairing", "--players", 2], ["replay", "o.json"]]
)
@pytest.mark.parametrize(
    ("name", "data"),
    [
        ("notes.txt", b"Try K3,3 next."),
        ("graph.json", b'{"nodes": [0, 1], "links": []}'),
        ("edges.json", "[[0, 1]]".encode("utf-16")),
        ("data.json.gz", gzip.compress(b'{"rows": []}', mtime=0)),
    ],
)
def test_someone_elses_file_is_refused(cli, command, name, data):
    hatsolve.export(square_loss(), "o.json", to="outline")
    Path(name).write_bytes(data)
    ran = cli(*command, "-o", name)
    assert ran.code == 2 and "no hatsolve result" in ran.err and Path(name).read_bytes() == data


def test_the_folder_of_solutions_keeps_its_answer_and_other_files(cli):
    several = [*SQUARE, "--solutions", 2, "-o", "out"]
    assert cli(*several).code == 0
    assert cli(*several, *AT_ONCE, "--json").json["kept"]["status"] == "loss"
    Path("out/result.json").write_text('{"mine": 1}')
    ran = cli(*several)
    assert (ran.code, ran.out) == (2, "") and Path("out/result.json").read_text() == '{"mine": 1}'


def test_solutions_are_rescued_from_a_full_disk_and_block_no_later_run(cli, full_disk):
    several = ["solve", "suits", "--players", 4, "--latin", "--solutions", 2, "-o", "out"]
    with full_disk("out", after=1):
        ran = cli(*several)
    assert ran.code == 2 and "Found 2" in ran.out and "out/solution-2.json: No space left" in ran.err
    assert cli("verify", re.search("is kept in (.*)", ran.err)[1], "--json").json["files"] == 2
    assert cli(*several).code == 0


@pytest.mark.parametrize(
    ("name", "text", "code"),
    [
        ("bounds-so-far.json", '{"mine": 1}', 2),
        ("bounds-so-far.json", "my bounds", 0),
        ("hatsolve.checkpoint", "my notes", 0),
    ],
)
def test_a_checkpoint_destroys_no_file(cli, name, text, code):
    Path("kept").mkdir()
    Path("kept", name).write_text(text)
    assert cli("number", "K3", "--checkpoint", "kept").code == code
    assert text in [path.read_text() for path in Path("kept").iterdir()]
