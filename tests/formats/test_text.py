import itertools

import pytest

from hatsolve import InputError
from hatsolve.runtime.files import decode_text

WESTERN = ["Ann", "Zoë", "Müller", "Åsa", "O’Neil", "é"]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-32"])
def test_short_lists_of_names_survive_each_encoding(encoding):
    names = [*WESTERN, "♠", "α", "北京", "😀"]
    for first, second in itertools.product(names, repeat=2):
        text = f"{first},{second}\r\nBo,Ann\r"
        assert decode_text(text.encode(encoding), "a.csv") == f"{first},{second}\nBo,Ann\n"


@pytest.mark.parametrize(
    ("encoding", "names"),
    [
        ("cp1250", "Małgosia Błażej Ola"),
        ("cp1251", "Анна Борис Вера"),
        ("cp1252", "Zoë Müller O’Neil"),
        ("cp1252", "José François Chloé"),
        ("shift_jis", "太郎 花子 さくら"),
        ("mac_roman", "Chloé Anaïs Jörg"),
        ("gbk", "张三 李四 小明"),
    ],
)
def test_names_in_a_code_page_arrive_as_written(encoding, names):
    for first, second, third in itertools.permutations(names.split()):
        text = f"source,target\n{first},{second}\n{second},{third}\n"
        assert decode_text(text.encode(encoding), "a.csv") == text


@pytest.mark.parametrize("text", ["", "G~{AB~}\n", "a+AGE-b\n", "0 1\n" * 100_000 + "é\n"], ids=len)
def test_utf8_is_never_taken_for_another_encoding(text):
    assert decode_text(text.encode(), "a.g6") == text


def test_a_binary_file_is_refused():
    with pytest.raises(InputError, match=r"book\.xlsx is not a text file"):
        decode_text(b"PK\x03\x04\x14\x00\x00\x00", "book.xlsx")
