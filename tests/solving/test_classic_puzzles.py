"""The known answers of the games with weights, hearing, sets as answers and goals from parts."""

import itertools
import json
from collections import Counter
from fractions import Fraction
from pathlib import Path

import numpy as np
import pytest

import hatsolve
from hatsolve import AtLeast, Chances, Game, InputError, Parts, Probability, Supply
from hatsolve.check.claim import Claim
from hatsolve.check.lemmas.turns import FirstSpeaker, LastWearer, RunningSum
from hatsolve.engines.base import if_it_holds

MODELS = Path(__file__).parents[2] / "models"
QUEUE = 'players = 3\nsees = "later"\n'
BOX = 'players = 3\ncolors = ["b", "r"]\nhats = { b = 3, r = 2 }\ngoal = "ebert"\n'
FOUR_HATS = QUEUE + 'colors = 4\nhats = [1, 1, 1, 1]\ngoal = "everyone"\n'


@pytest.mark.parametrize(
    ("game", "value"),
    [
        ("ebert --players 3 --chances 9/10,1/10", "91/100"),
        ("ebert --players 3 --chances 2,1", "7/9"),
        ("K3 --demand 2 --wrong 0 --best chance", "1/2"),
        ("K3 --demand 2 --best chance", "3/4"),
        ("K3 --best demand", 1),
        ("K3 --colors 3 --right 0 --best chance", "2/3"),
        ("levine --players 2 --stack 1", "1/4"),
        ("queue --players 4 --colors 3", 3),
        ("queue --players 30 --colors 7 --goal everyone", "1/7"),
        ("queue --players 4 --colors 3 --goal ebert", "65/81"),
    ],
)
def test_known_values(cli, game, value):
    ran = cli("solve", *game.split(), "--json")
    assert (ran.json["value"], ran.json["certified"]) == (value, True)


@pytest.mark.parametrize(
    ("text", "value"),
    [
        (FOUR_HATS, "1/24"),
        (FOUR_HATS + 'hears = "earlier"', "1/2"),
        (QUEUE + 'hats = [3, 2]\nchances = "draw"\ngoal = "ebert"\nhears = "earlier"', 1),
        ('players = 3\nhats = [3, 3]\nchances = "draw"\ngoal = "ebert"', "9/10"),
        (BOX + 'chances = "draw"', "9/10"),
        (BOX + 'chances = "equal"', "6/7"),
    ],
)
def test_known_values_of_models(cli, text, value):
    Path("puzzle.toml").write_text(text)
    ran = cli("solve", "puzzle.toml", "--json")
    assert (ran.json["value"], ran.json["certified"]) == (value, True)


def test_a_hundred_prisoners_can_be_played(cli):
    assert cli("solve", MODELS / "prisoners.toml", "-o", "queue.json").code == 0
    for seed in range(3):
        played = cli("play", "queue.json", "--deal", "random", "--seed", seed, "--json").json
        assert played["guesses"] == [sum(played["deal"][1:]) % 10, *played["deal"][1:]]


def test_a_function_hears_and_its_fault_is_shown():
    game = hatsolve.queue(4).replace(goal=AtLeast(3))
    assert hatsolve.verify(lambda player, view: sum(view) % 2, game=game).valid
    verdict = hatsolve.verify(lambda player, view: view[-1], game=game)
    assert (verdict.score.losing_deal, verdict.score.losing_guesses) == ((0, 0, 0, 1), (1, 1, 1, 1))


def test_a_pass_is_no_signal_where_nobody_may_pass():
    game = Game(colors=[2, 3], sees=[[1], []], hears="earlier")
    with pytest.raises(InputError, match="nobody may pass"):
        hatsolve.verify(lambda player, view: [0, 1, None][view[0]] if player == 0 else view[0], game=game)


def test_a_pass_is_no_way_to_avoid_being_right():
    game = Game(colors=[2], sees=[[]], goal=Parts(right=[0]))
    assert hatsolve.verify([[None]], game=game).rejected
    assert hatsolve.verify([[None]], game=game.replace(goal=Parts(right=[0], wrong=1))).valid


def test_parts_become_the_goals_that_they_spell():
    def fitted(**parts):
        return hatsolve.suits(3).replace(goal=Parts(**parts)).goal

    assert fitted(demand=1, wrong=0, best="chance") == Probability("ebert")
    assert fitted(right=[3], best="chance") == Probability("everyone")
    assert fitted(right=[2, 3]) == fitted(demand=2, right=[0, 2, 3]) == AtLeast(2)


def test_weights_are_exact_at_any_size():
    tiny = Fraction(1, 10**30)
    game = hatsolve.ebert(3).replace(weights=Chances([1 - tiny, tiny]))
    assert hatsolve.verify(lambda player, view: 0 if player == 0 else None, game=game).value == 1 - tiny
    assert game.replace(weights=Chances([0.9, np.float64(0.1)])) == game.replace(weights=Chances(["9", 1]))


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"deals": {(0, 0): 9}}, "weights"),
        ({"weights": {(0, 0): -1}}, "negative"),
        ({"weights": lambda deal: 0}, "all zero"),
        ({"weights": lambda deal: 1 / 3}, "looks rounded"),
        ({"weights": {(0, 2): 1}}, "cannot wear color 2"),
        ({"weights": [9, 1]}, "Chances"),
        ({"weights": {0: 9, 1: 1}}, "Chances"),
        ({"weights": "draw"}, "needs a box"),
        ({"hears": [[1], []]}, "speaks later"),
        ({"hears": [[], [1]]}, "themselves"),
        ({"hears": [[]]}, "2 players"),
        ({"hears": "earlier", "guesses": 2}, "one guess each"),
        ({"answers": [[2]]}, "no color 2"),
        ({"answers": [0, 1]}, "must be a list"),
    ],
)
def test_bad_arguments_name_their_cause(changes, message):
    with pytest.raises(InputError, match=message):
        hatsolve.ebert(2).replace(**changes)


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("solve K3 --chances -1,2", "negative"),
        ("solve K3 --chances 0,0", "all zero"),
        ("solve K3 --chances 1,2,3", "2 colors, but 3 chances"),
        ("solve K3 --chances 1/0,1", "a weight is a number"),
        ("solve K3 --proper --colors 3 --chances 0,1,1", "no deal can occur"),
        ("solve K3 --demand 2 --best demand", "contradicts"),
        ("solve K3 --demand 2 --right 0,1", "contradicts"),
        ("solve K3 --goal ebert --wrong 1", "contradicts"),
        ("solve K3 --goal majority --best chance", "does not go with"),
        ("solve K3 --right 0,4", "3 players"),
        ("solve K3 --stack 2", "does not apply"),
        ("solve levine --players 2", "needs --stack"),
        ("solve queue --players 3 --best chance", "needs a `demand`"),
        ("number C4 --hears earlier", "does not apply"),
        ("number C4 --best demand", "does not apply"),
        ("count K2 --right 0,2", "does not allow"),
        ("count K2 --best demand", "--demand"),
        ("solve K2 --wrong 1 --solutions 2", "does not allow"),
    ],
)
def test_bad_options_name_their_cause(cli, command, message):
    ran = cli(*command.split())
    assert (ran.code, message in ran.err) == (2, True), ran.err


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('deals = "sum"\nrounds = 2', "I do not know"),
        ("hears = {0 = [2]}", "line 2: hears: player 0 cannot hear 2, who speaks later"),
        ("chances = [1, -0.5]", "line 2: chances: a weight cannot be negative"),
        ("chances = [1, nan]", "a weight is a number"),
        ("weights = [9, 1]", "write chances"),
        ('demand = 2\nbest = "demand"', "line 3: best:"),
        ("wrong = 0\n[[except]]\ndeal = [0, 0, 0]\ndemand = 0", "do not go with the key `wrong`"),
        ("colors = [0, 1]", "put each in quotes"),
        ("colors = {black = 3, white = 2}", "count them in `hats`"),
        ('colors = [{name = "red", hats = 2}]', "has its own key"),
        ("colors = [1, 2, 3]", "put each in quotes"),
        ('colors = [{name = "b"}, {name = "B"}]', "differ only in case"),
        ('hats = [3, 3]\ngoal = "everyone"', 'chances = "draw"'),
        ('deals = [[0, 0, 0], [0, 0, 0]]\ngoal = "ebert"', "listed twice"),
        ("hats = [2, 2]\n[[except]]\ndeal = [0, 0, 0]\ndemand = 0", "does not occur"),
    ],
)
def test_a_model_that_may_mean_another_game_is_refused(cli, text, message):
    Path("puzzle.toml").write_text(f"players = 3\n{text}")
    ran = cli("show", "puzzle.toml")
    assert (ran.code, message in ran.err) == (2, True), ran.err


def test_an_option_draws_from_a_box_that_never_runs_out(cli):
    Path("box.toml").write_text("players = 3\nhats = [3, 3]")
    game = cli("show", "box.toml", "--chances", "draw", "--json").json["game"]
    assert (game["deals"], game["weights"]) == ({"kind": "supply", "hats": [3, 3]}, "draw")


def test_a_box_in_a_game_of_chance_needs_its_chances(cli):
    Path("box.toml").write_text(BOX)
    ran = cli("solve", "box.toml")
    assert (ran.code, 'chances = "draw"' in ran.err, 'chances = "equal"' in ran.err) == (2, True, True)
    Path("sure.toml").write_text(BOX.replace("ebert", "someone"))
    assert cli("solve", "sure.toml").code == 0
    assert "--chances equal" in cli("solve", "sure.toml", "--goal", "ebert").err


def test_a_supply_in_a_game_of_chance_needs_its_weights():
    game = hatsolve.ebert(3).replace(deals=Supply([3, 2]))
    with pytest.raises(InputError, match=r'weights="draw".*weights="equal"'):
        hatsolve.solve(game)
    equal = game.replace(weights="equal").replace(player_names="ABC").replace(goal=game.goal)
    assert str(hatsolve.solve(equal).value) == "6/7"


def test_a_box_needs_no_chances_exactly_if_every_deal_is_drawn_equally_often():
    for counts in itertools.product(range(4), repeat=3):
        hats = [color for color, count in enumerate(counts) for _ in range(count)]
        for players in range(1, min(len(hats), 5) + 1):
            draws = Counter(itertools.permutations(hats, players))
            assert Supply(counts).draws_evenly(players) == (len(set(draws.values())) == 1), (counts, players)


def test_the_game_line_says_what_might_have_been_meant_otherwise(cli):
    Path("line.toml").write_text(QUEUE + "demand = 2")
    lost = cli("solve", "line.toml").out
    assert "all guess at once, nobody may pass" in lost
    assert "--hears earlier" in lost
    assert "anyone may pass, each deal counts once" in cli("show", "ebert", "--players", 3).out


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda text: text.replace("heard_0", "note"), "no column named heard_0"),
        (lambda text: text.replace("\n1,,,0,0,", "\n1,,,0,7,"), "their colors are 0..1"),
        (lambda text: text.replace("\n0,,0,0,,", "\n0,,0,0,1,"), "does not hear it"),
        (lambda text: "".join(row for row in text.splitlines(True) if row[:8] != "1,,,0,0,"), "heard_0=0"),
    ],
)
def test_a_faulty_table_of_guesses_heard_is_refused(cli, spoil, message):
    hatsolve.export(lambda _, view: sum(view) % 2, "table.csv", game=hatsolve.queue(3))
    assert cli("verify", "table.csv", "--game", "queue", "--players", 3).code == 0
    assert "name its game" in cli("verify", "table.csv").err
    Path("table.csv").write_text(spoil(Path("table.csv").read_text()))
    assert message in cli("verify", "table.csv", "--game", "queue", "--players", 3).err


def test_npz_and_json_hold_the_hearing_and_the_answers(tmp_path):
    game = hatsolve.levine(2, stack=2).replace(hears="earlier")
    for name in ("table.npz", "table.json"):
        hatsolve.export(lambda _, view: view[-1] % 2, tmp_path / name, game=game)
    with np.load(tmp_path / "table.npz") as arrays:
        assert arrays["table_1"].tolist() == [[0, 1]] * 4
        assert (arrays["hears_1"].tolist(), arrays["answers"][1].tolist()) == ([0], [0, 0, 1, 1])
    assert json.loads((tmp_path / "table.json").read_text())["game"]["answers"] == [[1, 3], [2, 3]]


SURE = hatsolve.queue(3).replace(goal=AtLeast(2))
ALL_RIGHT, PASSING = (SURE.replace(goal=Probability(rule)) for rule in ("everyone", "ebert"))
SUM = RunningSum(0, (1, 2))


@pytest.mark.parametrize(
    ("certificate", "holds", "breaks"),
    [
        (SUM, Claim(SURE), Claim(SURE.replace(sees=[[1], [2], []]))),
        (SUM, Claim(SURE), Claim(SURE.replace(sees=[[1, 2], [], []]))),
        (SUM, Claim(SURE), Claim(SURE.replace(hears=[[], [0], [1]]))),
        (SUM, Claim(SURE), Claim(SURE.replace(hears=[[], [0], [0]]))),
        (SUM, Claim(SURE), Claim(SURE.replace(colors=[2, 2, 3]))),
        (SUM, Claim(SURE), Claim(SURE.replace(goal=AtLeast(3)))),
        (SUM, Claim(SURE), Claim(SURE.replace(goal=Parts(demand=2, wrong=0)))),
        (SUM, Claim(SURE), Claim(SURE.replace(answers=[[0], []]))),
        (SUM, Claim(ALL_RIGHT, wins=4), Claim(ALL_RIGHT, wins=5)),
        (SUM, Claim(ALL_RIGHT, wins=4), Claim(ALL_RIGHT.replace(deals=Supply([2, 2])), wins=4)),
        (
            SUM,
            Claim(ALL_RIGHT, wins=4),
            Claim(ALL_RIGHT.replace(weights={(1, 0, 0): 9, (0, 0, 0): 1}), wins=4),
        ),
        (RunningSum(0, (1,)), Claim(SURE.replace(goal=AtLeast(1))), Claim(ALL_RIGHT, wins=4)),
        (LastWearer(), Claim(PASSING, wins=7), Claim(PASSING, wins=8)),
        (LastWearer(), Claim(PASSING, wins=7), Claim(PASSING.replace(hears=[[], [0], [1]]), wins=7)),
        (LastWearer(), Claim(PASSING, wins=7), Claim(PASSING.replace(sees=[[1], [2], []]), wins=7)),
        (LastWearer(), Claim(PASSING, wins=7), Claim(SURE.replace(goal=AtLeast(1)))),
        (FirstSpeaker(), Claim(PASSING, wins=8), Claim(PASSING, wins=7)),
        (FirstSpeaker(), Claim(PASSING, wins=8), Claim(PASSING.replace(sees=[[1, 2], [0, 2], []]), wins=8)),
        (FirstSpeaker(), Claim(ALL_RIGHT, wins=5), Claim(ALL_RIGHT, wins=4)),
        (FirstSpeaker(), Claim(ALL_RIGHT, wins=5), Claim(ALL_RIGHT.replace(weights=Chances([9, 1])), wins=5)),
        (FirstSpeaker(), Claim(SURE.replace(goal=AtLeast(3))), Claim(SURE)),
    ],
)
def test_a_certificate_for_turns_needs_each_of_its_conditions(certificate, holds, breaks):
    assert if_it_holds(holds, certificate) is not None
    assert if_it_holds(breaks, certificate) is None
