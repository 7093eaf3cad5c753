import json

import numpy as np
import pytest

import hatsolve
from hatsolve.formats.arrays import Expected, parse_array, read_latin, write_array
from hatsolve.model.errors import InputError

SQUARE = [[0, 1, 2], [1, 2, 0], [2, 0, 1]]
PARTIAL = [[0, -1, 2], [-1, -1, -1], [2, 0, -1]]


@pytest.mark.parametrize(
    "text",
    [
        "012 120 201",
        "123\n231\n312\n",
        "012/120/201",
        "0 1 2; 1 2 0; 2 0 1",
        "0,1,2\n1,2,0\n2,0,1",
        "0, 1, 2,\n1, 2, 0,\n2, 0, 1,",
        'My square\n\na;b;c\n"1";"2";"3"\n2;3;1\n3;1;2\n;;\n',
        ",0,1,2\n,1,2,0\n,2,0,1",
        ",0,1,2\n0,0,1,2\n1,1,2,0\n2,2,0,1",
        "0\t1\t2\n1\t2\t0\n2\t0\t1  # last",
        "| 0 | 1 | 2 |\n|---|---|---|\n| 1 | 2 | 0 |\n| 2 | 0 | 1 |",
        "0.0 1.0 2.0\n1.0 2.0 0.0\n2.0 0.0 1.0",
        "```csv\n0E+00,1,2\n1,2,0\n2,0,1\n```",
        json.dumps(SQUARE),
        json.dumps(SQUARE, indent=2),
        '["012", "120", "201"]',
        repr(np.array(SQUARE, dtype=np.int8)),
        str(np.array(SQUARE)),
        "{{1,2,3},{2,3,1},{3,1,2}}",
    ],
)
def test_forms_of_a_square(text):
    assert parse_array(text, "f", Expected("whole")).array.tolist() == SQUARE
    assert parse_array(text, "f", Expected()).array.tolist() == SQUARE


@pytest.mark.parametrize(
    "text",
    [
        "0.2 ... 20.",
        "1.3\n...\n31.",
        "0,,2\n,,\n2,0,",
        "0 -1 2\n−1 . _\n2 0 ?",
        "[[0,null,2],[-1,-1,None],[2,0,'.']]",
        "0\t\t2\n\t\t\n2\t0\t",
    ],
)
def test_forms_of_empty_cells(text):
    assert parse_array(text, "f", Expected()).array.tolist() == PARTIAL


@pytest.mark.parametrize("name", ["a.txt", "a.csv", "a.tsv", "a.json", "a.npy"])
@pytest.mark.parametrize(("order", "dimension"), [(1, 2), (2, 2), (2, 4), (3, 1), (3, 3), (12, 2)])
@pytest.mark.parametrize("base", [0, 1])
def test_written_arrays_read_back(tmp_path, name, order, dimension, base):
    cube = np.indices((order,) * dimension).sum(axis=0) % order
    write_array(tmp_path / name, cube, base=base)
    assert np.array_equal(read_latin(tmp_path / name), cube)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("0 1 2\n1 2\n2 0 1", "line 2: the array is ragged"),
        ("012\n120", "ragged: it has 2 rows of 3"),
        ("[[0,1],\n[1,0],\n[0,1]]", "ragged"),
        ("[[0,1],[[1],0]]", "ragged"),
        ("[[0,1],[1,0]", "never closed"),
        ("[[0,1],[1,0]] [[0]]", "more text follows"),
        ("0 1 2\n1 7 0\n2 0 1", r"line 2: the symbol 7 in the cell \(1, 1\) is out of range"),
        ("0 1 2\n1 2 0\n2 0 3", "line 3: the symbol 3"),
        ("0 1\n1 0.5", "line 2: '0.5' is not a symbol"),
        ("0,1,2\nx,2,0\n2,0,1", "line 2: 'x'"),
        ("0 1\n1 x", "line 2: 'x'"),
        ("1 2 3\n2 3 3\n3 1 2", r"line 2: not Latin: the symbol 3 is repeated in the row \(1, \*\)"),
        ("0 1\n0 1", r"line 2: not Latin: the symbol 0 is repeated in the column \(\*, 0\)"),
        ("0 1\n1 .", r"line 2: the cell \(1, 1\) is empty"),
        ("", "holds no array"),
    ],
)
def test_bad_arrays_name_the_cause_and_place(tmp_path, text, message):
    (tmp_path / "a.txt").write_text(text)
    with pytest.raises(InputError, match=message):
        read_latin(tmp_path / "a.txt")


@pytest.mark.parametrize(
    "array", [np.zeros((2, 3), dtype=int), np.array([[0, 0.5], [1, 0]]), np.array([{}, {}]), np.array(3)]
)
def test_bad_npy_files(tmp_path, array):
    np.save(tmp_path / "a.npy", array)
    with pytest.raises(InputError, match=r"a\.npy"):
        read_latin(tmp_path / "a.npy")


def as_written(text, **expected):
    written = parse_array(text, "f", Expected(**expected))
    symbols = [*(written.words or map(str, range(written.base, written.base + len(written.array)))), "."]
    rows = written.array.reshape(-1, len(written.array))
    return "".join(symbols[:-1]), " ".join("".join(symbols[s] for s in row) for row in rows)


@pytest.mark.parametrize(
    ("text", "symbols", "rows"),
    [
        ("[ 1 -1 -1]\n[-1  2 -1]\n[-1 -1 -1]\n", "012", "1.. .2. ..."),
        ("sage: L\n[0 1|2]\n[---+-]\n[1 2|0]\n[2 0|1]", "012", "012 120 201"),
        ("LatinSquare(matrix(ZZ, [[0, 1], [1, -1]]))", "01", "01 1."),
        ("L := [ [ 1, , 3 ], [ , 3, fail ], [ 3, , ] ];;", "123", "1.3 .3. 3.."),
        ("gap> L;\n[ [ 1, 2, 0 ],\n  [ 0, 0, 0 ],\n  [ 0, 0, 2 ] ]", "123", "12. ... ..2"),
        ("{{1, Null, 3}, {_, _, _}, {3, 1, _}}", "123", "1.3 ... 31."),
        ("     [,1] [,2] [,3]\n[1,]    1   NA    3\n[2,]   NA   NA   NA\n[3,] 3 1 NA", "123", "1.3 ... 31."),
        ('     [,1] [,2]\n[1,] "a"  NA\n[2,] "b"  "a"', "ab", "a. ba"),
        ('"","V1","V2","V3"\n"1",1,2,3\n"2",NA,NA,NA\n"3",NA,NA,NA\n', "123", "123 ... ..."),
        ('"","V1","V2","V3"\n"1","A","B","C"\n"2","B",NA,NA\n"3",NA,NA,NA\n', "ABC", "ABC B.. ..."),
        ("  V1 V2 V3\n1 A B C\n2 B <NA> A\n3 C A B", "ABC", "ABC B.A CAB"),
        ("   0  1  2\n0  1  2  3\n1  2  3  1\n2  3  1  2", "123", "123 231 312"),
        ("0,1,2\n1,2,3\n2,3,1\n3,1,2", "123", "123 231 312"),
        ("1 & 2 & 3 \\\\\n2 &  &  \\\\\n3 &  &  \\\\\n", "123", "123 2.. 3.."),
        (
            "\\[ L = \\begin{array}{|c|c|c|}\\hline\n\\mathbf{1} & \\cdot & $3$ \\\\ \\hline % top\n"
            " & & \\\\ \\hline 3 & 1 \\\\ \\hline \\end{array} \\]",
            "123",
            "1.3 ... 31.",
        ),
        ("\\begin{tabular}{c|cc} $\\circ$ & e & a \\\\ e & e & a \\\\ a & a & \\end{tabular}", "ea", "ea a."),
        ("| 1 |   | 3 |\n|---|---|---|\n|   |   |   |\n| 3 | 1 |   |", "123", "1.3 ... 31."),
        ("*  a b c\n +------\na| a b c\nb| b c a\nc| c a b", "abc", "abc bca cab"),
        ("+ | 0 1 2\n--+------\n0 | 0 1 2\n1 | 1 . .\n2 | . . .", "012", "012 1.. ..."),
        (",A,B,C\nA,1,2,3\nB,,,\nC,3,,\n", "123", "123 ... 3.."),
        ("A B C\nB . .\nC . .\n", "ABC", "ABC B.. C.."),
        ("My own partial square\n\nA . .\n. C .\n. . .\n", "ABC", "A.. .C. ..."),
        ("Plots of land,,\nA,B,C\n,,\n,,\n", "ABC", "ABC ... ..."),
        ("Plots,,\nA,B,C\nB,,\n,,\n", "ABC", "ABC B.. ..."),
        ("+,1.0,2.0\n1,2E+00,\n２,,\n", "12", "2. .."),
        ("A,B,C\n,,\n,,\n", "ABC", "ABC ... ..."),
        ("XY. ... ..Y", "XYZ", "XY. ... ..Y"),
        ("red tan\ntan .", "redtan", "redtan tan."),
        ("[['♠', '♥'], [None, None]]", "♠♥", "♠♥ .."),
        ("1 i j\ni . .\nj . .", "1ij", "1ij i.. j.."),
        ("1 x x\nx x x\nx x 3", "123", "1.. ... ..3"),
        ("1 2 .\n. . .\n. . .\n", "123", "12. ... ..."),
        ("012120201", "012", "012 120 201"),
        ("2 4 1 3\n", "1234", "2413 .... .... ...."),
        ("[[3, 1, 4, 2], [1, 2, 3, 4]]", "1234", "3142 1234 .... ...."),
        ("1 2 3 4\n2 1 4 3\n3 4 1 2", "1234", "1234 2143 3412 ...."),
        ("0 1 2 3\n1 . . .\n2 . . .", "0123", "0123 1... 2... ...."),
        ("1,2,3,4\n,,,\n2,,,", "1234", "1234 .... 2... ...."),
        ("1 2\n2 1\n3 4\n4 3", "1234", "12.. 21.. 34.. 43.."),
        (
            "N=4;\nstart=[|\n2, 0, 0, 1|\n0, 4, 1, 0|\n4, 0, 2, 0|\n0, 2, 0, 4|];\n",
            "1234",
            "2..1 .41. 4.2. .2.4",
        ),
        ("% QWH\nstart = array2d(1..2, 1..2, [1, 2, 2, 0]);\nN = 2;", "12", "12 2."),
        ("A = [1 2; 2 NaN];", "12", "12 2."),
        ("Square 1\n[[1, 2], [2, null],]", "12", "12 2."),
        ("3\n1 2 .\n. . .\n. . 3", "123", "12. ... ..3"),
        ("Two rows of ours\n1 2 3\n2 3 1", "123", "123 231 ..."),
        ("Layer 1\n0 1\n1 0\nLayer 2\n1 0\n0 .", "01", "01 10 10 0."),
        ("[[[0,1],[1,0]]]", "01", "01 10 .. .."),
        ("1 2 3 4\n2 1 4 3", "1234", "1234 2143 .... ...."),
        ("1 2 . .\n2 1 . .", "1234", "12.. 21.. .... ...."),
        ("Example 2\n\n1 2 3\n2 3 1", "123", "123 231 ..."),
        ("Our plots\nred;tan\n;red", "redtan", "redtan .red"),
        ("1,2,3;2,3,1", "123", "123 231 ..."),
        ("01 10\n10 01", "01", "01 10 10 01"),
        ("0123456789AB\nB0123456789A", "0123456789AB", "0123456789AB B0123456789A" + " ............" * 10),
    ],
)
def test_partial_arrays_as_people_write_them(text, symbols, rows):
    assert as_written(text) == (symbols, rows)


def test_order_and_dimension_settle_the_reading():
    assert as_written(",1,2\n1,,\n2,,", order=3)[1] == ".12 1.. 2.."
    assert as_written(". 1 2\n1 2 .\n2 . .", order=2)[1] == "2. .."
    assert as_written("1 2\n2 3", order=3)[1] == "12. 23. ..."
    assert as_written("2 . 1", dimension=1)[1] == "2.1"
    assert as_written("0 1", dimension=3)[1] == "01 .. .. .."


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (
            "0123 1032 2301 3210\n0123 1032 2310 3201\n0123 1230 2301 3012\n0123 1302 2031 3210",
            "4 Latin squares",
        ),
        ("012120201\n021210102", "2 Latin squares"),
        ("A B C\nB B .\n. . .", "line 2: not Latin: the symbol B"),
        ("A B C\nb . .\n. . .", "order 3, but 4 symbols"),
        ("A B\nB . .\nC . .", "ragged"),
        ("A,B\n=1+1,A", "line 2: '=1.1' is not a symbol"),
        ("0 1 2\n1 2 0\n2 0 0", "line 3: .*write . for an empty cell"),
        ("0 1 2\n1 2 0\n2 0 3", "out of range"),
        ("1,,\nl,,\n,,", "line 2: 'l' is not a whole number"),
        ("l,,,4\n,,2,\n3,,1,\n,3,,\n", "line 1: 'l' is not a whole number"),
        ("about 1,,,4\n,,2,\n3,,1,\n,3,,\n", "line 1: 'about 1'"),
        ("one,,,\n,,2,\n3,,1,\n,3,,\n", "line 1: 'one'"),
        ("about 1 2 3 4\n2 1 4 3\n3 4 1 2", "line 1: the array is ragged"),
        ("1 2 3\nTotal 2 3\n", "line 2: 'Total'"),
        ("1 # #\n2 # 1\n3 1 #", "line 1: '#'"),
        ("1\n    2\n        3\n            4\n", "write . for each"),
        ("1   3\n  2 1\n3 1\n", "write . for each"),
        ("A B .\nb . .\n. . .", "differ only in case"),
        ("(0,0,2)(0,1,0)(0,2,1)\n(1,0,0)(1,1,1)(1,2,2)\n(2,0,1)(2,1,2)(2,2,0)\n", "triples"),
        ("[(0, 0, 1), (0, 1, 0), (1, 0, 0), (1, 1, 1)]", "triples"),
        ("row,col,symbol\n0,1,2\n1,2,0", "triples"),
        ("0 1 2\n1 2 0\n2 0 1\n\n1 2 0\n2 0 1\n0 1 2\n", "add --dimension 3"),
        ("[[[0,1,2],[1,2,0]],[[1,2,0],[2,0,1]]]", "each layer needs"),
        ("012 120 201 120 201 012 201 012 127", "the symbol 7"),
        ("012 120 201 120 201", "ragged"),
        ("  [,1]\n[1,] 1\n[2,] 2\n  [,2]\n[1,] 2\n[2,] 1", "several blocks"),
    ],
)
def test_doubtful_partial_arrays_are_refused(text, message):
    with pytest.raises(InputError, match=message):
        as_written(text)


@pytest.mark.parametrize(
    ("text", "smaller", "larger"),
    [
        (",1,2,3\n1,2,3,\n2,3,,\n3,,,", "23. 3.. ...", ".123 123. 23.. 3..."),
        (". 1 2\n1 . .\n2 . .", ".. ..", ".12 1.. 2.."),
        ("1,,\n,2,", "1. .2", "1.. .2. ..."),
        ("1 . . 2", "1. .2", "1..2 .... .... ...."),
    ],
)
def test_a_file_with_two_readings_needs_the_order(text, smaller, larger):
    orders = [len(rows.split()) for rows in (larger, smaller)]
    with pytest.raises(InputError, match="--order {} or --order {}".format(*orders)):
        as_written(text)
    assert [as_written(text, order=order)[1] for order in orders] == [larger, smaller]


def test_the_first_layers_of_a_cube_are_completed(cli, tmp_path):
    (tmp_path / "c.txt").write_text("0 1 2\n1 2 0\n2 0 1\n\n1 2 0\n2 0 1\n0 1 2\n")
    cube = cli("latin", "complete", "c.txt", "--dimension", 3, "--json").json["array"]
    assert np.array_equal(cube, np.indices((3, 3, 3)).sum(axis=0) % 3)
    (tmp_path / "c.txt").write_text("0 1 2\n1 2 0\n\n. . .\n. 0 .\n")
    assert "line 4: a new layer" in cli("latin", "complete", "c.txt", "--dimension", 3).err


def test_reduced_completions_need_to_know_the_first_symbol(cli):
    assert "from 0 or from 1" in cli("latin", "count", "--reduced", "--fix", ".1. ... ...").err
    assert cli("latin", "count", "--reduced", "--fix", "1.. ... ...", "--json").json["count"] == 1


def test_winners_that_could_count_from_either_need_the_option(cli, tmp_path):
    (tmp_path / "w.txt").write_text("1.. ... ...  ... ... ...  ... ... ...")
    command = ("solve", "suits", "--players", 3, "--fix", "w.txt", "-o")
    assert "--count-from 0 or --count-from 1" in cli(*command, "r.json").err
    for first in (0, 1):
        assert cli(*command, f"{first}.json", "--count-from", first).code == 0
        assert hatsolve.winners_of(f"{first}.json")[0, 0, 0] == 1 - first


@pytest.mark.parametrize("damage", [b"{'descr'", b"'<i8'", b"(2, 2)", b"}"])
@pytest.mark.parametrize("junk", [b"(", b"[", b"'", b"9", b"\x00"])
def test_a_damaged_npy_header_is_named(tmp_path, damage, junk):
    np.save(path := tmp_path / "a.npy", np.array([[0, 1], [1, 0]], dtype="<i8"))
    path.write_bytes(path.read_bytes().replace(damage, junk * len(damage)))
    with pytest.raises(InputError, match=r"a\.npy: .*damaged"):
        read_latin(path)


@pytest.mark.parametrize("name", ["a.html", "a.tex", "a.xlsx", "a.npz", "a.json.gz"])
def test_an_output_named_for_another_format_is_refused(cli, tmp_path, name):
    for command in (("complete", "1. .."), ("random", "--order", 3)):
        assert "names another format" in cli("latin", *command, "-o", name).err
    assert not (tmp_path / name).exists()


def test_the_answer_is_in_the_users_symbols(cli):
    assert cli("latin", "complete", "AB. ... ..B", "--json").json["array"] == [[*"ABC"], [*"BCA"], [*"CAB"]]
    assert "words" in cli("latin", "complete", "AB ..", "-o", "a.npy").err
    for name in ("a.txt", "a.csv", "a.json"):
        assert cli("latin", "complete", "AB. ... ..B", "-o", name).code == 0
        assert read_latin(name).tolist() == SQUARE
