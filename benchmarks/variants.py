"""Proper colorings and games of chance, beside the textbook model. Seconds are for the whole process."""

import argparse
import json
import tempfile
from fractions import Fraction
from pathlib import Path

from textbook import CAP_SECONDS, baseline
from timing import hatsolve, print_table

PROPER_NUMBERS = ["K2", "K3", "K4", "P3", "P4", "K1,3", "C4", "K4-e"]
PROPER_GAMES = [("bowtie", 6), ("K5-e", 8)]
CHANCE_GAMES = [
    *(f"ebert --players {players}" for players in range(2, 9)),
    "ebert --players 3 --colors 3",
    "ebert --players 3 --colors 4",
    "C5 --goal everyone",
    "C5 --goal everyone --colors 3",
    "C5 --goal everyone --colors 4",
]
HARD_CHANCES = [
    "levine --players 2 --stack 4",
    "levine --players 2 --stack 5",
    "ebert --players 9",
    "ebert --players 10",
    "K40 --demand 21 --best chance",
    "K100 --demand 51 --best chance",
]


def measured(command, arguments, cap):
    """The answer, whether it is certified, the seconds, and the result file's size in kB."""
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder, "result.json")
        run = hatsolve(command, *arguments, "--json", "--time-limit", cap, "-o", file, cap=cap + 30)
        fields = json.loads(run.output)
        answer = fields.get("value") or fields["status"]
        certified = fields["certified"] and fields["status"] != "unknown"
        return answer, "yes" if certified else "no", run.seconds, round(file.stat().st_size / 1000)


def textbook(solver, games, cap):
    """The baseline's seconds for all of these games, or a dash if one takes too long."""
    seconds = 0.0
    for arguments in games:
        if not (run := baseline(solver, *arguments, cap=cap)).output:
            return "–"
        seconds += run.seconds
    return seconds if games else "–"


def proper_rows(cap):
    def row(name, ours, graph, colors):
        games = [(graph, "--proper", "--colors", count) for count in colors]
        return name, *ours, textbook("kissat", games, cap), textbook("cpsat", games, cap)

    for graph in PROPER_NUMBERS:
        ours = measured("number", (graph, "--proper"), cap)
        # The baseline is told the number, and decides only the two games that fix it.
        yield row(f"{graph}, the number", ours, graph, [] if ours[0] == "unknown" else [ours[0], ours[0] + 1])
    for graph, colors in PROPER_GAMES:
        ours = measured("solve", (graph, "--proper", "--colors", colors), cap)
        yield row(f"{graph}, {colors} colors", ours, graph, [colors])


def chance_rows(cap):
    for game in CHANCE_GAMES:
        yield f"`{game}`", *measured("solve", game.split(), cap), textbook("cpsat", [game.split()], cap)


def hard_rows(cap):
    for game in HARD_CHANCES:
        run = hatsolve("solve", *game.split(), "--json", "--time-limit", cap, cap=cap + 30)
        fields = json.loads(run.output)
        bounds = (f"{float(Fraction(fields[side])):.5f}" for side in ("lower", "upper"))
        yield f"`{game}`", *bounds, "yes" if fields["certified"] else "no", run.seconds


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--cap", type=float, default=CAP_SECONDS, help="seconds for each run")
    cap = parser.parse_args().cap
    ours = ["answer", "certified", "hatsolve", "kB"]
    print_table(["proper colorings", *ours, "textbook, Kissat", "textbook, CP-SAT"], proper_rows(cap))
    print_table(["game of chance", *ours, "textbook, CP-SAT (no proof)"], chance_rows(cap))
    print_table(["hard chance", "at least", "at most", "certified", "hatsolve"], hard_rows(cap))


if __name__ == "__main__":
    main()
