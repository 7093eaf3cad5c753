"""What a proof in Lean costs, beside the verifier alone. This needs Lean 4.33.

With `--census FOLDER`, it exports that folder and builds it from nothing, the library included.
"""

import argparse
import json
import os
import tempfile
import threading
from contextlib import suppress
from pathlib import Path

import psutil
from timing import hatsolve, print_table, timed

RESULTS = [
    "solve winkler --players 12",
    "solve winkler --players 1000",
    "number C4",
    "number C5",
    "number K2,3",
    "solve EhMg --colors 4",
    "solve EjtW --colors 5",
]


def row(command, folder):
    hatsolve(*command.split(), "-o", file := folder / f"{RESULTS.index(command)}.json")
    alone, in_lean = hatsolve("verify", file), hatsolve("verify", file, "--lean", "--json")
    tier = json.loads(in_lean.output)["lean"]
    return f"`{command}`", tier, in_lean.seconds, round(in_lean.megabytes), in_lean.seconds / alone.seconds


def with_peak(command):
    """The run, and the most MB that all its processes held together."""
    done, peak = threading.Event(), [0]

    def watch():
        while not done.wait(0.5):
            with suppress(psutil.NoSuchProcess):
                children = psutil.Process().children(recursive=True)
                peak.append(sum(child.memory_info().rss for child in children))

    threading.Thread(target=watch).start()
    run = timed(command, cap=7200)
    done.set()
    return run, max(peak) // 2**20


def census_row(census, project):
    alone, exported = (
        hatsolve("verify", census),
        hatsolve("export", census, "--to", "lean", "-o", project, "--json"),
    )
    built, megabytes = with_peak(["lake", "--dir", project, "build"])
    assert built.code == 0, built.output
    axioms = built.output.split("info: Result.lean")[1:]
    counts = len(axioms), sum("native_decide" not in used for used in axioms)
    left_out = len(json.loads(exported.output)["left_out"])
    ratio = (exported.seconds + built.seconds) / alone.seconds
    return *counts, left_out, exported.seconds, built.seconds, megabytes, ratio


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--census", type=Path, help="a folder of results")
    census = parser.parse_args().census
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        if census:
            header = [
                "theorems",
                "by the kernel",
                "left out",
                "export, s",
                "build, s",
                "MB",
                "times `verify`",
            ]
            print_table(header, [census_row(census, folder / "project")])
            return
        os.environ["XDG_CACHE_HOME"] = name
        hatsolve("number", "K2", "-o", folder / "first.json")
        first = hatsolve("verify", folder / "first.json", "--lean")
        print(f"The first check, which builds the library, takes {first.seconds:.0f} s.\n")
        header = ["result of", "checked by", "`verify --lean`, s", "MB", "times `verify`"]
        print_table(header, (row(command, folder) for command in RESULTS))


if __name__ == "__main__":
    main()
