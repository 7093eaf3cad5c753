"""Users' functions and names, from Python through the result file to each output."""

import json
import re
import subprocess
import sys
from fractions import Fraction
from pathlib import Path

import numpy as np
import pytest

import hatsolve
from hatsolve import Demand, Game, InputError, Probability, Status

PLAYERS, COLORS = ["Ada", "Grace", "Emmy"], ["teal", "amber", "plum"]


def not_all_alike(deal):
    return len(set(deal)) > 1


def own_game(**changes):
    game = Game(
        colors=3,
        sees=[[1, 2], [0, 2], [0]],
        deals=not_all_alike,
        goal=Demand(lambda deal: deal[0] != 2),
        player_names=PLAYERS,
        color_names=COLORS,
    )
    return game.replace(**changes)


@pytest.fixture(scope="module")
def saved(tmp_path_factory):
    result = hatsolve.solve(own_game())
    assert (result.status, result.certified) == (Status.WIN, True)
    hatsolve.save(result, path := tmp_path_factory.mktemp("own") / "own.json")
    return path


def test_functions_are_tabulated_into_the_file(saved):
    game = json.loads(saved.read_text())["game"]
    assert len(game["deals"]["deals"]) == 24
    assert game["goal"]["demands"] == [1] * 18 + [0] * 9
    assert hatsolve.load(saved).game == own_game()


def test_the_file_verifies_in_a_process_that_lacks_the_functions(saved):
    command = [sys.executable, "-m", "hatsolve", "verify", saved, "--json"]
    verdict = json.loads(subprocess.run(command, capture_output=True, check=True).stdout)
    assert (verdict["valid"], verdict["deals"]) == (True, 24)


def test_a_raised_demand_is_rejected_with_the_deal_in_names(cli, saved):
    data = json.loads(saved.read_text())
    data["game"]["goal"]["demands"] = [3] * 27
    Path("raised.json").write_text(json.dumps(data))
    ran = cli("verify", "raised.json")
    assert ran.code == 1
    assert "Ada teal, Grace teal, Emmy" in ran.out


@pytest.mark.parametrize(
    ("changes", "status", "value"),
    [
        ({"goal": Demand(lambda deal: 2 if deal[0] else 1)}, Status.LOSS, None),
        ({"goal": Probability("everyone"), "sees": [[1, 2], [0, 2], [0, 1]]}, Status.OPTIMAL, Fraction(3, 8)),
    ],
)
def test_losses_and_chances_verify_too(cli, changes, status, value):
    result = hatsolve.solve(own_game(**changes))
    assert (result.status, result.value, result.certified) == (status, value, True)
    hatsolve.save(result, "own.json")
    assert cli("verify", "own.json").code == 0


@pytest.mark.parametrize("format", ["json", "csv", "python", "latex", "html"])
def test_names_reach_every_text_export(cli, saved, format):
    assert cli("export", saved, "--to", format, "-o", "exported").code == 0
    text = Path("exported").read_text(encoding="utf-8")
    assert all(name in text for name in PLAYERS)
    assert all(name in text for name in COLORS[:2])


def test_names_reach_the_arrays(cli, saved):
    assert cli("export", saved, "--to", "npz", "-o", "own.npz").code == 0
    with np.load("own.npz") as arrays:
        text = " ".join(str(array) for array in arrays.values())
    assert all(name in text for name in PLAYERS + COLORS)


@pytest.mark.parametrize(
    ("command", "names"),
    [
        (["show"], PLAYERS + COLORS),
        (["verify"], PLAYERS + COLORS),
        (["play", "--deal", "teal,amber,plum"], PLAYERS + COLORS),
    ],
)
def test_names_reach_the_terminal(cli, saved, command, names):
    ran = cli(command[0], saved, *command[1:])
    assert ran.code == 0
    assert all(name in ran.out for name in names)


def test_names_reach_a_notebook(saved):
    page = hatsolve.load(saved)._repr_html_()
    assert all(name in page for name in PLAYERS + COLORS)


def test_an_argument_calls_players_by_name(cli):
    Path("row.toml").write_text(
        'players = ["Ada", "Grace", "Emmy"]\nedges = [["Ada", "Grace"]]\ngoal = "everyone"'
    )
    assert re.search("players (Ada, Emmy|Emmy, Ada)", cli("solve", "row.toml").out)


@pytest.mark.parametrize(
    ("demand", "message"),
    [
        (lambda deal: 4, "demands 4 right guesses"),
        (lambda deal: 0.5, "whole number"),
        (lambda deal: -1, "at least 0"),
    ],
)
def test_a_senseless_demand_is_refused(demand, message):
    with pytest.raises(InputError, match=message):
        own_game(goal=Demand(demand))


def test_a_function_that_allows_no_deal_is_named_as_such():
    with pytest.raises(InputError, match="no deal can occur"):
        hatsolve.solve(own_game(deals=lambda deal: False))
