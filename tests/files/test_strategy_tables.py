import io

import pytest

import hatsolve
from hatsolve import Game, InputError, Probability
from hatsolve.formats.strategy_csv import read_cells, read_strategy
from hatsolve.report.exporting import export

CLEAN = "player,hat_0,hat_1,guess\n0,,0,0\n0,,1,1\n1,0,,1\n1,1,,0\n"
PAIR = Game(colors=[2, 2], sees="everyone")


@pytest.fixture
def table(tmp_path):
    def write(text, encoding="utf-8"):
        (tmp_path / "table.csv").write_bytes(text.encode(encoding))
        return tmp_path / "table.csv"

    return write


def test_an_exported_table_reads_back(result, tmp_path):
    export(result, tmp_path / "t.csv")
    assert read_strategy(tmp_path / "t.csv", result.game)[1] == result.strategy


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize(
    "text",
    [
        CLEAN.rstrip(),
        CLEAN.replace(",", ";").replace("\n", "\r\n"),
        CLEAN.replace(",", "\t").replace("\n", "\r"),
        CLEAN.upper().replace(",", " , "),
        "sep=,\nZoë's guess for each player,,,\n,,,\n" + CLEAN.replace("\n", ",,\n\n"),
        CLEAN + "# the end\n" + CLEAN,
        '"","Guess","Hat 1","Hat 0","Player"\n"a",0,NA,1,1\n"b",1,1,NA,0\n"c",1,NA,0,1\n"d",0,0,NA,0\n',
        "player,hat_0,hat_1,guess\n0,,0.0,blue\n0,,1.0,Red\n1,0.0,,1\n1,'1,,0\n",
    ],
)
def test_a_table_reads_the_same_after_a_spreadsheet(table, text, encoding):
    game, tables = read_strategy(table(text, encoding))
    assert (game, tables.to_lists()) == (PAIR, [[0, 1], [1, 0]])


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (CLEAN.replace("1,0,,1\n", ""), "missing: there is none for player 1 with hat_0=0"),
        (CLEAN + "0,,1,0\n", "line 6: this row contradicts line 3.*player 0 with hat_1=1"),
        (CLEAN + "0,1,1,1\n", "line 6: hat_0 is filled in"),
        (CLEAN + "0,,,1\n", "line 6: hat_1 is empty"),
        (CLEAN + "2,1,1,1\n", "line 6: there is no player 2"),
        (CLEAN + "Total,,,2\n", "line 6: 'Total' is not a player"),
        (CLEAN + "#REF!,,1,1\n", "line 6: '#REF!' is not a player"),
        (CLEAN + "0,,1E+20,1\n", "line 6: .*too large"),
        (CLEAN + ",,1,1\n", "line 6: the row names no player"),
        (CLEAN + "0,,1,1,1\n", "line 6: the row has 5 cells"),
        (CLEAN.replace("0,,1,1", "0,,1,2"), "line 3: player 0 guesses 2"),
        (CLEAN.replace("0,,1,1", "0,,1,-1"), "line 3: '-1' is not a color"),
        (CLEAN.replace("0,,1,1", '0,,1,"1,0"'), "line 3: .*ambiguous"),
        (CLEAN[:-3], "line 5: the file is cut off"),
        (CLEAN.replace("hat_0", "hat_2"), "no columns named hat_0"),
        (CLEAN.replace("guess", "guess,guess"), "2 columns named guess"),
        ("player,hat_0,hat_1,guess\n0,,0,0\n0,,1,1\n1,,,0\n", "nobody sees player 0.*--game"),
        ("player,hat_0,hat_1,guess\n", "player 0 has no rows"),
        ("0,1\n", "no header"),
    ],
)
def test_a_faulty_table_is_refused_by_its_row(table, text, message):
    with pytest.raises(InputError, match=f"table.csv.*{message}"):
        read_strategy(table(text))


def test_verify_states_the_game_that_it_inferred(cli, table):
    ran = cli("verify", table(CLEAN), "--json")
    assert (ran.code, ran.json["game"]["colors"], ran.json["game"]["sees"]) == (0, [2, 2], [[1], [0]])
    ran = cli("verify", table(CLEAN.replace("0,,0,0", "0,,0,1")), "--json")
    assert (ran.code, ran.json["losing_deal"]) == (1, [0, 0])
    ran = cli("verify", table(CLEAN.replace("0,,0,0", "0,,0,0 1")), "--json")
    assert ran.json["game"]["guesses"] == [2, 1]


def test_a_named_game_overrules_the_table(cli, table):
    assert "missing" in cli("verify", table(CLEAN), "--game", "K2", "--colors", 3).err
    assert "may name only 1" in cli("verify", table(CLEAN.replace("0,,0,0", "0,,0,0 1")), "--game", "K2").err
    assert "2 hat columns" in cli("verify", table(CLEAN), "--game", "K3").err


def test_a_table_may_come_from_standard_input(cli, monkeypatch):
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BufferedReader(io.BytesIO(CLEAN.encode()))))
    assert cli("verify", "-").code == 0


def test_views_that_cannot_occur_need_no_row(table):
    game = PAIR.replace(deals=[(0, 0)])
    assert hatsolve.verify(table("player,hat_0,hat_1,guess\n0,,0,0\n1,0,,1\n"), game=game).valid


def test_names_may_stand_for_numbers(table):
    game = PAIR.replace(player_names=["Ann", "Bo"], color_names=["red", "dark blue"])
    text = "player,hat_0,hat_1,guess\nann,,red,red\nAnn,,1,dark blue\nBo,red,,1\nBo,Dark Blue,,red\n"
    assert read_strategy(table(text), game)[1].to_lists() == [[0, 1], [1, 0]]


def test_a_partial_table_leaves_cells_open(table):
    path = table("player,hat_0,hat_1,guess\n0,,0,1\n0,,1,?\n1,0,,\n1,1,,pass\n")
    assert read_cells(path, PAIR) == {(0, (0,)): (1,), (1, (1,)): ()}
    assert read_cells(path, PAIR.replace(goal=Probability("ebert")))[1, (0,)] == ()
    assert read_cells(table("player,hat_0,hat_1,guess\n"), PAIR) == {}
