"""Rules at sizes where no table fits, and the cost of the cross-checks.

The baseline for a deal asks each player in turn for their guess, which is how a rule is defined.
"""

import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from timing import hatsolve, print_table

from hatsolve import solve, verify, winkler
from hatsolve.constructions import doerr, group_rule, hamming, quota, sum_rule
from hatsolve.crosschecks import cross_checks

COMMANDS = [
    ("doerr", "--players", 10_000),
    ("quota", "--players", 10_000),
    ("quota", "--players", 100_000),
    ("group", "--group", "icosahedron"),
    ("sum", "--players", 10_000),
]


def seconds(function, *arguments) -> float:
    start = time.perf_counter()
    function(*arguments)
    return time.perf_counter() - start


def whole_command(*arguments: object) -> float:
    run = hatsolve(*arguments)
    if run.code:
        raise SystemExit(f"hatsolve {arguments} exited with {run.code}")
    return run.seconds


def commands() -> Iterator[list[object]]:
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder, "rule.json")
        for arguments in COMMANDS:
            steps = ("build", *arguments, "-o", file), ("verify", file), ("play", file, "--deal", "random")
            yield [" ".join(map(str, arguments)), *(whole_command(*step) for step in steps)]


def one_by_one(rule, deal) -> list[object]:
    return [rule.guess(player, np.delete(deal, player)) for player in range(rule.players)]


def deals() -> Iterator[list[object]]:
    for rule in (doerr(10_000), quota(10_000), hamming(10_000), sum_rule(10_000), group_rule("icosahedron")):
        deal = np.random.default_rng(0).integers(rule.colors)
        shared, baseline = seconds(rule.play, deal), seconds(one_by_one, rule, deal)
        yield [rule.name, rule.players, 1000 * shared, 1000 * baseline, f"{baseline / shared:.0f}x"]


def checks() -> Iterator[list[object]]:
    for players in (16, 1000, 100_000):
        result = solve(winkler(players))
        crossed, verified = seconds(cross_checks, result, result.score), seconds(verify, result)
        yield [players, 1000 * crossed, 1000 * verified, f"{crossed / verified:.1%}"]


def main() -> None:
    print_table(["rule", "build (s)", "verify (s)", "play (s)"], commands())
    print_table(["one deal", "players", "play (ms)", "one by one (ms)", "speedup"], deals())
    print_table(["f(n), for n", "cross-checks (ms)", "all of verify (ms)", "share"], checks())
    compared = whole_command("compare", "winkler", "--players", "2..20")
    print_table(["command", "seconds"], [["compare winkler --players 2..20", compared]])


if __name__ == "__main__":
    main()
