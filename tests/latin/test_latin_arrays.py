import json

import numpy as np
import pytest

from hatsolve.base.errors import InputError
from hatsolve.formats.arrays import parse_array, read_array, read_latin, write_array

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
    assert parse_array(text, "f").array.tolist() == SQUARE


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
    assert parse_array(text, "f").array.tolist() == PARTIAL


@pytest.mark.parametrize("name", ["a.txt", "a.csv", "a.json", "a.npy"])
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
        ("0 1\n1 0.5", "line 2: '0.5' is not a whole number"),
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
        read_array(tmp_path / "a.npy")
