"""What each method earns: the commands of commands.py and a small census, with one method switched off.

A method is switched off in a copy of the package, by deleting its rows from the schedule. Name methods, such
as `local`, or single rows, such as `local.RESPOND`. With no name, every method has a turn.
"""

import argparse
import json
import re
import shutil
import statistics
import tempfile
from pathlib import Path

from commands import LARGE, SMALL, fastest
from timing import print_table

PACKAGE = Path(__file__).parents[1] / "search" / "hatsolve"
SCHEDULE = Path("solving", "schedule.py")
COMMANDS = [line for line in (SMALL + LARGE).split("\n") if line.startswith(("solve", "number", "frontier"))]
NOTABLY_SLOWER = 1.5


def checkout_without(name, folder):
    # numba's cached code is copied too, with the times of the files that it was compiled from.
    package = shutil.copytree(PACKAGE, folder / "search" / "hatsolve")
    text, rows = re.subn(rf' *Slot\("{re.escape(name)}[."].*\n', "", (package / SCHEDULE).read_text())
    if not rows:
        raise SystemExit(f"the schedule has no row under {name}")
    (package / SCHEDULE).write_text(text)
    return folder


def measured(checkout, seconds):
    """The time of each command that is settled, and the number of graphs that the census closes."""
    limit = ["--time-limit", seconds, "--json"]
    runs = {line: fastest(["-m", "hatsolve", *line.split(), *limit], checkout, 1) for line in COMMANDS}
    with tempfile.TemporaryDirectory() as folder:
        census = ["-m", "hatsolve", "census", "--vertices", 5, "-o", folder, "--time-limit", 3, "--json"]
        closed = json.loads(fastest(census, checkout, 1).output)["closed"]
    return {line: run.seconds for line, run in runs.items() if run.code == 0}, closed


def rows(names, seconds):
    before, closed = measured(PACKAGE.parents[1], seconds)
    yield "nothing", len(COMMANDS) - len(before), 0, 1.0, closed, ""
    for name in names:
        with tempfile.TemporaryDirectory() as folder:
            after, closed = measured(checkout_without(name, Path(folder)), seconds)
        lost = [line for line in before if line not in after]
        ratios = {line: after[line] / before[line] for line in before if line in after}
        slower = sorted((line for line in ratios if ratios[line] > NOTABLY_SLOWER), key=ratios.get)[::-1]
        example = next((f"`{line}`" for line in lost + slower), "")
        yield f"`{name}`", len(lost), len(slower), statistics.geometric_mean(ratios.values()), closed, example


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*")
    parser.add_argument("--time-limit", type=float, default=10, help="for each command, in seconds")
    options = parser.parse_args()
    methods = dict.fromkeys(re.findall(r'Slot\("(\w+)', (PACKAGE / SCHEDULE).read_text()))
    header = ["switched off", "unsettled", "slower", "time of the rest", "graphs closed", "for example"]
    print_table(header, rows(options.names or methods, options.time_limit))


if __name__ == "__main__":
    main()
