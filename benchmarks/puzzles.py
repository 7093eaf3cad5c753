"""Weights, goals from parts, hearing and sets as answers, beside CP-SAT alone, which gives no proof."""

import argparse
import json

from textbook import CAP_SECONDS
from timing import hatsolve, print_table

GAMES = [
    *(f"ebert --players {players} --chances 9,1" for players in range(2, 6)),
    "ebert --players 3 --chances 2,1",
    "ebert --players 4 --chances 3,2",
    *(f"K{players} --demand 2 --wrong 0 --best chance" for players in range(3, 6)),
    "K3 --demand 2 --best chance",
    "P3 --colors 3 --best chance",
    "K3 --colors 3 --right 0 --best chance",
    *(f"levine --players 2 --stack {stack}" for stack in range(1, 4)),
    "queue --players 5 --colors 3",
    "queue --players 5 --colors 3 --goal everyone",
    "queue --players 5 --colors 3 --goal ebert",
    "queue --players 100 --colors 10 --demand 99",
]


def rows(cap):
    for game in GAMES:
        arguments = ("solve", *game.split(), "--json", "--time-limit", cap)
        ours, alone = (hatsolve(*arguments, "--engine", engine, cap=cap + 30) for engine in ("auto", "cpsat"))
        fields = json.loads(ours.output)
        certified = fields["certified"] and fields["status"] != "unknown"
        settled = json.loads(alone.output or "{}").get("status") in ("win", "optimal")
        ratio = ours.seconds / alone.seconds if settled else "–"
        yield (
            f"`{game}`",
            fields.get("value") or fields["status"],
            "yes" if certified else "no",
            ours.seconds,
            ratio,
        )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--cap", type=float, default=CAP_SECONDS, help="seconds for each run")
    print_table(
        ["game", "answer", "certified", "seconds", "ratio to CP-SAT alone"], rows(parser.parse_args().cap)
    )


if __name__ == "__main__":
    main()
