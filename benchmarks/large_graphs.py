"""Losses on large graphs: the literature's upper bounds, the growth with the players, and the frontiers."""

import json
import random
import tempfile
from pathlib import Path

import networkx as nx
from timing import hatsolve, print_table

NUMBERS = ["C10", "C100", "C1000", "K2,30", "K3,50", "B2,50", "Wd3,10", "Wd4,6", "P20 --proper"]
SIZES = (1000, 10_000)


def written(graph, folder):
    """The graph as a file, with its players shuffled."""
    file, names = Path(folder, "graph.edges"), random.Random(0).sample(range(len(graph)), len(graph))
    nx.write_edgelist(nx.relabel_nodes(graph, dict(zip(graph, names, strict=True))), file, data=False)
    return file


def measured(folder, *arguments):
    file = Path(folder, "result.json")
    run = hatsolve(*arguments, "--time-limit", 10, "--json", "-o", file)
    answer = json.loads(run.output)
    said = f"{answer['lower']}..{answer['upper']}" if "upper" in answer else answer["status"]
    return said, run.seconds, file.stat().st_size / 1e3, hatsolve("verify", file).seconds


def literature(folder):
    for game in NUMBERS:
        yield game, *measured(folder, "number", *game.split())
    two_cycles = nx.cycle_graph(7)
    nx.add_cycle(two_cycles, range(6, 13))
    yield "two C7", *measured(folder, "number", written(two_cycles, folder))
    yield "K7-e --proper --colors 11", *measured(folder, "solve", "K7-e", "--proper", "--colors", 11)


def growth(folder):
    families = {
        "cycle, 3 colors": (nx.cycle_graph, 3),
        "tree, 3 colors": (lambda n: nx.random_labeled_tree(n, seed=0), 3),
        "windmill, 5 colors": (lambda n: nx.windmill_graph(n // 2, 3), 5),
    }
    for name, (make, colors) in families.items():
        small, large = (
            measured(folder, "solve", written(make(n), folder), "--colors", colors) for n in SIZES
        )
        yield name, large[0], small[1], large[1], large[1] / small[1], small[2], large[3] / small[3]


def main():
    with tempfile.TemporaryDirectory() as folder:
        print_table(["game", "answer", "s", "file, kB", "verify, s"], literature(folder))
        sizes = [f"{n:,} players, s" for n in SIZES]
        print_table(
            ["family", "answer", *sizes, "ratio", "smaller file, kB", "verify, ratio"], growth(folder)
        )
    runs = {name: hatsolve("frontier", name, "--time-limit", 40, "--json") for name in ("P4", "K3", "C4")}
    rows = ((name, json.loads(run.output)["status"], run.seconds) for name, run in runs.items())
    print_table(["frontier", "status", "s"], rows)


if __name__ == "__main__":
    main()
