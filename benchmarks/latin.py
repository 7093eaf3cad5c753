"""Latin and lopsided strategies and their counts, beside plain SAT with blocking clauses."""

import itertools
import json
import sys
import tempfile
from pathlib import Path

from timing import hatsolve, print_table, timed

CAP = 20

# Each count, with the arguments of the baseline that lists the same objects.
COUNTS = [
    ("count suits --players 3", "winners 3 3"),
    ("count suits --players 3 --latin", "all 3 3"),
    ("count suits --players 3 --lopsided", None),
    ("count suits --players 3 --up-to suits", None),
    ("count suits --players 3 --up-to all", None),
    ("latin count --order 6 --dimension 2 --reduced", "reduced 6 2"),
    ("latin count --order 4 --dimension 4 --reduced", "reduced 4 4"),
    ("latin count --order 5 --dimension 3 --reduced", "reduced 5 3"),
    ("latin count --order 7 --dimension 2 --reduced", "reduced 7 2"),
    ("latin count --order 4 --dimension 3 --up-to isotopy", None),
    ("latin count --order 4 --dimension 4 --up-to isotopy", None),
]


def enumerate_with_sat(kind, order, dimension):
    """The textbook model: a Boolean for each cell and symbol, and a blocking clause for each array."""
    from pysat.formula import IDPool
    from pysat.solvers import Cadical195

    holds, symbols = IDPool(), range(order)
    cells = list(itertools.product(symbols, repeat=dimension))
    groups = [[holds.id((cell, symbol)) for symbol in symbols] for cell in cells]
    for cell, axis, symbol in itertools.product(cells, range(dimension), symbols):
        line = [(*cell[:axis], place, *cell[axis + 1 :]) for place in symbols]
        if cell[axis] == 0 and (kind != "winners" or symbol == axis):
            groups.append([holds.id((member, symbol)) for member in line])
        if kind == "reduced" and not any(cell):
            groups.append([holds.id((line[symbol], symbol))])
    with Cadical195() as solver:
        for group in groups:
            solver.append_formula([group, *([-a, -b] for a, b in itertools.combinations(group, 2))])
        found = 0
        while solver.solve():
            solver.add_clause([-literal for literal in solver.get_model() if literal > 0])
            found += 1
        return found


def beside(ours, baseline):
    if baseline.code:
        return f"over {CAP}", f"over {CAP / ours.seconds:.0f}"
    return baseline.seconds, baseline.seconds / ours.seconds


def count_rows():
    for command, same_objects in COUNTS:
        ours = hatsolve(*command.split(), "--json")
        count, comparison = json.loads(ours.output)["count"], ("", "")
        if same_objects:
            baseline = timed([sys.executable, __file__, *same_objects.split()], cap=CAP)
            if not baseline.code and int(baseline.output) != count:
                raise SystemExit(f"{command} gives {count}, but SAT finds {baseline.output}")
            comparison = beside(ours, baseline)
        yield f"`{command}`", f"{count:,}", ours.seconds, *comparison


def search_rows(folder):
    for players, kind in itertools.product(range(4, 8), ("latin", "lopsided", "irreducible")):
        command, file = ["solve", "suits", "--players", players, f"--{kind}"], folder / f"{kind}.json"
        ours = hatsolve(*command, "-o", file)
        if ours.code:
            raise SystemExit(f"{command} failed")
        baseline = hatsolve(*command, "--engine", "sat", "--time-limit", CAP)
        comparison = ("too large", "") if baseline.code == 2 else beside(ours, baseline)
        yield players, kind, ours.seconds, *comparison, hatsolve("classify", file).seconds


def main():
    print_table(["command", "count", "seconds", "SAT with blocking clauses", "ratio"], count_rows())
    with tempfile.TemporaryDirectory() as folder:
        header = ["players", "strategy", "seconds", "`--engine sat`", "ratio", "`classify`"]
        print_table(header, search_rows(Path(folder)))


if __name__ == "__main__":
    if sys.argv[1:]:
        print(enumerate_with_sat(sys.argv[1], *map(int, sys.argv[2:])))
    else:
        main()
