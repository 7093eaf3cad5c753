"""Model files: the examples, the keys, and what is said about mistakes."""

from pathlib import Path

import pytest

import hatsolve
from hatsolve import AtLeast, Game, Majority, Supply
from hatsolve.formats.models import read_model

MODELS = Path(__file__).parents[2] / "models"
ANSWERS = {
    "all-or-none": "win",
    "biased": "91/100",
    "bowtie": "win",
    "cards-colors": "win",
    "cards-suits": "win",
    "demands": "win",
    "draw": "3/5",
    "ebert": "3/4",
    "levine": "5/16",
    "listed": "win",
    "pentagon": "5/32",
    "prisoners": "win",
    "proper-path": "win",
    "queue": "win",
    "suits": "win",
    "sure-guesses": 2,
    "two-right": "9/16",
    "uneven": "win",
    "wall": "win",
    "winkler": 2,
}


@pytest.mark.parametrize("path", sorted(MODELS.glob("*.toml")), ids=lambda path: path.stem)
def test_every_example_is_solved_and_verifies(cli, path):
    ran = cli("solve", path, "--json", "-o", "result.json")
    assert (ran.json.get("value", ran.json["status"]), ran.json["certified"]) == (ANSWERS[path.stem], True)
    assert cli("verify", "result.json").code == 0


def test_the_examples_are_the_games_that_they_say():
    assert read_model(MODELS / "suits.toml") == hatsolve.suits(3)
    assert read_model(MODELS / "winkler.toml").replace(color_names=None) == hatsolve.winkler(8)
    assert read_model(MODELS / "cards-suits.toml").is_suit_game
    assert read_model(MODELS / "demands.toml").goal.demands == (0, *[2] * 14, 4)
    assert hatsolve.solve(read_model(MODELS / "queue.toml").replace(deals="all")).status == "loss"


@pytest.fixture
def read(tmp_path):
    def write_and_read(text, encoding="utf-8"):
        (tmp_path / "puzzle.toml").write_bytes(text.encode(encoding))
        return read_model(tmp_path / "puzzle.toml")

    return write_and_read


@pytest.mark.parametrize(
    ("text", "changes"),
    [
        ("", {}),
        ("colors = [2, 3, 6]", {"colors": [2, 3, 6]}),
        ("colors = {2 = 6, 0 = 2, 1 = 3}", {"colors": [2, 3, 6]}),
        ("guesses = {1 = 2}", {"guesses": [1, 2, 1]}),
        ("sees = [[2, 1], [], [0]]", {"sees": [[2, 1], [], [0]]}),
        ('sees = {0 = "everyone", 1 = 2}', {"sees": [[1, 2], [2], []]}),
        ("edges = [[0, 2], [1, 0], [0, 1]]", {"sees": [[1, 2], [0], [0]]}),
        ("edges = []", {"sees": [[], [], []]}),
        ("edges = [[0, 1]]\nsees = {0 = [2, 1]}", {"sees": [[2, 1], [0], []]}),
        ("hats = [3, 2]", {"deals": Supply([3, 2])}),
        ("hats = [3, 3]", {}),
        ("deals = [[1, 0, 0], {0 = 0, 2 = 1, 1 = 0}]", {"deals": [(1, 0, 0), (0, 0, 1)]}),
        ("demand = 0", {"goal": AtLeast(0)}),
        ('goal = "majority"\nloss = 0', {"goal": Majority(0)}),
    ],
)
def test_keys(read, text, changes):
    assert read(f"players = 3\n{text}") == Game(colors=[2, 2, 2], sees="everyone").replace(**changes)


def test_names_that_look_like_numbers_or_keys_stay_names(read):
    game = read('players = ["2", "1", "goal"]\n[sees]\n2 = [1]\ngoal = ["2"]')
    assert game.sees == ((1,), (), (0,))


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_files_as_editors_save_them(read, encoding):
    game = read('# Für zwei\r\nplayers = ["Zoë", "José"]\r\n', encoding)
    assert game.player_names == ("Zoë", "José")


TWO = 'players = ["Ann", "Ben"]\ncolors = ["red", "blue"]\n'


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (TWO + "guess = 1", "line 3: unknown key 'guess': did you mean 'guesses'?"),
        (TWO + "[see]\nAnn = []", "line 3: unknown key 'see': did you mean 'sees'?"),
        (TWO + "proper = true", "line 3: unknown key 'proper': write deals = \"proper\""),
        (TWO + 'sees = {Ann = ["Benn"]}', "line 3: sees: unknown player 'Benn': did you mean 'Ben'?"),
        (TWO + '[sees]\nZed = ["Ann"]', "line 3: sees: unknown player 'Zed': choose from Ann, Ben"),
        (TWO + '[sees]\nAnn = ["Ben"]\ngoal = "ebert"', "move it above the [heading]"),
        (TWO + 'sees = {Ann = ["Ann"]}', "sees: player Ann sees their own hat"),
        (TWO + 'sees = {Ann = ["Ben", "Ben"]}', "sees: player Ann sees the same player twice"),
        (TWO + 'sees = "all"', 'sees: expected "everyone"'),
        (TWO + 'sees = "everyone"\nedges = []', "remove one of the two"),
        (TWO + "edges = [[0, 1]]", "edges: unknown player '0'"),
        (TWO + 'edges = ["Ann", "Ben"]', "edges: an edge is a pair of players"),
        (TWO + "demand = 3", "line 3: demand: the goal demands 3 right guesses, but there are 2 players"),
        (TWO + "demand = 1.5", "demand: the number of right guesses must be a whole number"),
        (TWO + 'demand = 1\ngoal = "ebert"', "demand: a demand is a goal of its own"),
        (TWO + 'goal = "ebret"', "goal: unknown goal 'ebret': did you mean 'ebert'?"),
        (TWO + "goal = 2", "give a number as `demand`"),
        (TWO + "loss = 1", 'loss: a loss needs goal = "majority"'),
        (TWO + "hats = {red = 2}", "hats: there is no entry for the color 'blue'"),
        (TWO + "hats = {red = 1, blue = 0}", "hats: no deal can occur"),
        (TWO + 'hats = [1, 1]\ndeals = "proper"', "hats: the key `deals` restricts the deals already"),
        (TWO + "deals = []", "deals: no deal can occur"),
        (TWO + 'deals = [["red", "green"]]', "deals: unknown color 'green'"),
        (TWO + 'deals = [["red"]]', "deals: the list has 1 entries, but there are 2 players"),
        (TWO + '[[except]]\ndeal = ["red", "red"]\ndemand = 3', "line 3: except: the goal demands 3"),
        (TWO + '[[except]]\ndeal = ["red", "red"]\ndemnd = 1', "did you mean 'demand'?"),
        (TWO + '[[except]]\ndeal = ["red", "red"]', "needs a `deal` and a `demand`"),
        (TWO + "guesses = 0", "guesses: the number of guesses must be at least 1"),
        ('players = ["Ann", "Ann"]', "players: two players are both named 'Ann'"),
        ("players = true", "players: the number of players must be a whole number"),
        ("players = 1000000000", "HATSOLVE_MAX_PLAYERS"),
        ('players = 2\ncolors = "red"', "colors: the number of colors must be a whole number"),
        ("", "players: this key is missing"),
        ("players = 2\ncolors = [red]", "is not valid TOML: Invalid value (at line 2"),
    ],
)
def test_mistakes_get_the_file_the_key_and_the_cause(cli, text, message):
    Path("puzzle.toml").write_text(text)
    ran = cli("solve", "puzzle.toml")
    assert ran.code == 2
    assert "puzzle.toml" in ran.err
    assert message in ran.err
