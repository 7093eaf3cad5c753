"""The table of every matchup between words of one length."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from fractions import Fraction

import numpy as np

from hatsolve.base.decimals import decimal_text
from hatsolve.base.errors import InputError
from hatsolve.base.files import PathLike, atomic_write
from hatsolve.base.numbers import whole_number
from hatsolve.penney import limits
from hatsolve.penney.alphabet import Bias, Coin, read_length, require_path
from hatsolve.penney.checks import MARKOV_CHAIN, Check, check_chance, sample
from hatsolve.penney.matchups import Matchups, Ratios

MOST_CHECKED = 1000


@dataclass(frozen=True)
class Table:
    """Rows are computed when asked for, so a table of millions of matchups takes little memory."""

    words: tuple[str, ...]
    fair_pairs: tuple[tuple[str, str], ...]
    beat_nothing: tuple[str, ...]
    cross_checks: tuple[Check, ...]
    _matchups: Matchups = field(repr=False, compare=False)

    def chance(self, word: str, opponent: str) -> Fraction:
        """The chance that `word` appears before `opponent`."""
        matchups = self._matchups
        word, opponent = matchups.coin.read_words([word, opponent])
        if not len(word) == len(opponent) == matchups.length:
            raise InputError(f"this table holds the words of length {matchups.length}")
        return matchups.row(matchups.index(word)).chance(matchups.index(opponent))

    def write_csv(self, path: PathLike) -> None:
        """Write one line for each ordered pair of different words."""
        require_path(path)
        with atomic_write(path) as file:
            file.write(b"word,opponent,chance,decimal\n")
            for word, row in rows(self):
                cells = zip(self.words, row.lowest_terms(), row.decimals().tolist(), strict=True)
                lines = []
                for index, (other, text, near) in enumerate(cells):
                    if other != word:
                        # A float is much quicker, but near 0 and 1 it would round to a certainty.
                        shown = f"{near:.6g}" if 1e-300 < near < 0.999 else decimal_text(row.chance(index))
                        lines.append(f"{word},{other},{text},{shown}\n")
                file.write("".join(lines).encode())


def rows(table: Table) -> Iterator[tuple[str, Ratios]]:
    for index, word in enumerate(table.words):
        yield word, table._matchups.row(index)


def check_matchups(matchups: Matchups, seed: int = 0) -> Check:
    """Check every matchup of a small table, and a seeded sample of a large one."""
    total = matchups.size * (matchups.size - 1)
    chosen = sample(range(total), MOST_CHECKED, seed)
    for cell in chosen:
        word, opponent = divmod(cell, matchups.size - 1)
        opponent += opponent >= word
        words = matchups.word(word), matchups.word(opponent)
        check_chance(matchups.row(word).chance(opponent), words, matchups.coin)
    return Check(MARKOV_CHAIN, len(chosen), total)


def table(length: int, *, bias: Bias = None, seed: int = 0) -> Table:
    """Every matchup between words of one length. The seed picks the sample that is cross-checked."""
    coin = Coin.read(bias)
    length = read_length(length)
    coin.require_all_matchups(length, limits.MATCHUPS, power=2)
    seed = whole_number(seed, "the seed", least=-(2**63))
    matchups = Matchups(coin, length)
    words = tuple(coin.all_words(length))
    fair_pairs: list[tuple[str, str]] = []
    beat_nothing = []
    for index, word in enumerate(words):
        row = matchups.row(index)
        even = np.flatnonzero(row.wins == row.losses)
        fair_pairs.extend((word, words[other]) for other in even[even > index].tolist())
        if not (row.wins > row.losses).any():
            beat_nothing.append(word)
    return Table(words, tuple(fair_pairs), tuple(beat_nothing), (check_matchups(matchups, seed),), matchups)
