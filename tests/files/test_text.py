import itertools

import pytest

from hatsolve import InputError
from hatsolve.base.files import decode_text

WESTERN = ["Ann", "Zoë", "Müller", "Åsa", "O’Neil", "é"]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-32", "cp1252"])
def test_short_lists_of_names_survive_each_encoding(encoding):
    names = WESTERN if encoding == "cp1252" else [*WESTERN, "♠", "α", "北京", "😀"]
    for first, second in itertools.product(names, repeat=2):
        text = f"{first},{second}\r\nBo,Ann\r"
        assert decode_text(text.encode(encoding), "a.csv") == f"{first},{second}\nBo,Ann\n"


def test_a_binary_file_is_refused():
    with pytest.raises(InputError, match=r"book\.xlsx is not a text file"):
        decode_text(b"PK\x03\x04\x14\x00\x00\x00", "book.xlsx")
