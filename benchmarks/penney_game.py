"""Penney's game, beside the PyPI package `penney` (pip install penney) where that can do the same work.

That package gives floats for a fair coin and checks nothing. Its table and first words come from calling
it once per pair; where that would take too long, a share of the work is timed and scaled up.
"""

import random
import sys
import tempfile
from collections.abc import Iterator
from importlib.util import find_spec
from math import comb
from pathlib import Path

from timing import hatsolve, print_table, timed

BASELINE = """
import sys, time
from itertools import combinations, islice, product
from penney.functions import calculate_probability, run_game

task, share, *words = sys.argv[1:]
start = time.perf_counter()
if task == "odds":
    calculate_probability(dict(zip(words, words)))
elif task == "simulate":
    run_game(dict(zip(words, words)), int(share))
else:
    for pair in islice(combinations(map("".join, product("HT", repeat=int(words[0]))), 2), int(share)):
        calculate_probability(dict(zip(pair, pair)))
print(time.perf_counter() - start)
"""
SHARE = 50_000


def random_words(count: int, length: int) -> list[str]:
    generator = random.Random(0)
    return ["".join(generator.choices("HT", k=length)) for _ in range(count)]


def baseline(task: str, amount: int, words: list[object]) -> float:
    """The seconds of the whole process, with the work scaled from at most SHARE units to `amount`."""
    share = min(amount, SHARE)
    run = timed([sys.executable, "-c", BASELINE, task, share, *words])
    if run.code:
        raise SystemExit(f"the package penney failed on {task}")
    return run.seconds + float(run.output) * (amount / share - 1)


def rows(folder: Path) -> Iterator[list[object]]:
    long, many = random_words(2, 1000), random_words(20, 20)
    games = 10**7
    cases = [
        ("odds, 2 words of 1000", 2, ["odds", *long], ("odds", 1, long)),
        ("odds, 20 words of 20", 2, ["odds", *many], ("odds", 1, many)),
        ("odds, 2 words of 1000, heads 0.51", 2, ["odds", *long, "--bias", "0.51"], None),
        (
            "table, length 10",
            10,
            ["table", "--length", 10, "-o", folder / "table.csv"],
            ("pairs", comb(2**10, 2), [10]),
        ),
        ("first, length 16", 30, ["first", "--length", 16], ("pairs", comb(2**16, 2), [16])),
        (
            "simulate, ten million games",
            3,
            ["simulate", "HHT", "THH", "--games", games],
            ("simulate", games, ["HHT", "THH"]),
        ),
    ]
    for name, target, arguments, same_work in cases:
        run = hatsolve("penney", *arguments)
        if run.code:
            raise SystemExit(f"hatsolve failed on {name}")
        theirs: list[object] = ["cannot" if same_work is None else "not installed", ""]
        if same_work and find_spec("penney"):
            seconds = baseline(*same_work)
            theirs = [
                f"{seconds:,.2f}" + (" (scaled)" if same_work[1] > SHARE else ""),
                seconds / run.seconds,
            ]
        yield [name, target, run.seconds, round(run.megabytes), *theirs]


def main() -> None:
    header = ["work", "target (s)", "hatsolve (s)", "MB", "penney (s)", "penney / hatsolve"]
    with tempfile.TemporaryDirectory() as folder:
        print_table(header, rows(Path(folder)))


if __name__ == "__main__":
    main()
