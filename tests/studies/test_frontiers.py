"""`frontier`, against the published lists, brute force and the stored folders."""

import csv
import itertools
from dataclasses import replace
from pathlib import Path

import networkx as nx
import numpy as np
import pytest

import hatsolve
import oracle
from hatsolve.check.lemmas.counting import Counting

STORED = Path(__file__).parents[2] / "solutions" / "frontiers"
ANY = None


@pytest.mark.parametrize(
    ("graph", "vectors"),
    [
        ("K1", []),
        ("P3", [[2, 2, ANY], [2, 4, 2]]),
        ("K3", [[2, 2, ANY], [2, 3, 6], [2, 4, 4], [3, 3, 3]]),
        ("C4", [[2, 2, ANY, ANY], [2, 3, 3, 4], [2, 3, 4, 3], [2, 4, 2, ANY], [3, 3, 3, 3]]),
    ],
)
def test_the_published_frontiers(cli, graph, vectors):
    ran = cli("frontier", graph, "--json", "-o", "out", "--time-limit", 300)
    assert (ran.code, ran.json["status"], ran.json["certified"]) == (0, "exact", True)
    assert ran.json["vectors"] == vectors
    assert cli("verify", "out", "--json").json["files"] == len(vectors) + len(ran.json["losing"])


def covers(vector, colors):
    return all(most is None or q <= most for q, most in zip(colors, vector, strict=True))


def test_a_digraph_with_several_guesses_agrees_with_brute_force():
    game = hatsolve.Game(colors=2, sees=[[1], [2], [0, 1]], guesses=[2, 1, 1])
    found = hatsolve.frontier(game, time_limit=300)
    assert (found.status, found.certified) == ("exact", True)
    for colors in itertools.product(range(2, 5), repeat=3):
        assert oracle.winnable(game.replace(colors=colors)) == any(covers(v, colors) for v in found.vectors)


def test_a_frontier_that_runs_out_of_time_says_so():
    found = hatsolve.frontier(nx.cycle_graph(5), time_limit=1e-9)
    assert (found.status, found.vectors, found.certified) == ("unknown", [], False)
    assert found.undecided == [[2] * 5]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("P3 --proper", "--proper does not apply"),
        ("P3 --colors 3", "--colors does not apply"),
        ("P100", "HATSOLVE_MAX_FRONTIER_PLAYERS"),
        ("K9", "HATSOLVE_MAX_AUTOMORPHISMS"),
        ("winkler --players 3", "majority"),
        ("K1,2 -o out", "another game"),
        ("K2 -o out", "another game"),
        ("P3 --guesses 2 -o out", "another game"),
        ("P3 -o out/frontier.csv", "cannot make the folder"),
    ],
)
def test_bad_input_is_named(cli, arguments, message):
    Path("out").mkdir()
    for file in (STORED / "P3").iterdir():
        Path("out", file.name).write_bytes(file.read_bytes())
    ran = cli("frontier", *arguments.split())
    assert ran.code == 2
    assert message in ran.err


def test_a_second_run_uses_only_the_stored_results_that_verify(tmp_path):
    for file in (STORED / "P3").glob("*.json"):
        hatsolve.save(replace(hatsolve.load(file), seed=77), tmp_path / file.name)
    forged = replace(hatsolve.load(STORED / "P3" / "win-2-4-2.json"), strategy=None, win=None, status="loss")
    hatsolve.save(replace(forged, loss=Counting(), seed=77), tmp_path / "loss-2-4-2.json")
    (tmp_path / "win-2-4-2.json").unlink()
    found = hatsolve.frontier(nx.path_graph(3), output=tmp_path, time_limit=300)
    assert (found.vectors, found.certified) == ([[2, 2, ANY], [2, 4, 2]], True)
    assert [result.seed for result in found.results] == [77, 0, 77, 77, 77]


def test_the_stored_frontiers_are_complete():
    """`verify solutions` checks each file. Here, the rows must settle every list of colors."""
    graphs = []
    for table in STORED.glob("*/frontier.csv"):
        wins, losses = [], []
        with open(table) as file:
            rows = list(csv.reader(file))[1:]
        whole = hatsolve.load(table.with_name(rows[-1][-1])).game
        graphs.append(graph := nx.from_dict_of_lists(dict(enumerate(whole.sees))))
        for status, *words, name in rows:
            vector = [None if word == "any" else int(word) for word in words]
            if name:
                result, playing = hatsolve.load(table.with_name(name)), [p for p, q in enumerate(vector) if q]
                assert (result.status, list(result.game.colors)) == (status, [vector[p] for p in playing])
                assert (result.game.sees, result.game.is_classic) == (whole.induced(playing).sees, True)
                assert set(result.game.guesses) == {1}
            else:
                assert status == "loss"
                assert f"--colors {','.join(words)}`" in (STORED / "README.md").read_text(encoding="utf-8")
            for image in nx.vf2pp_all_isomorphisms(graph, graph):
                (wins if status == "win" else losses).append([vector[image[p]] for p in sorted(graph)])
        # By the colors less 2. Past the largest number in any row, more colors change nothing.
        settled = np.zeros([max(q or 0 for row in wins + losses for q in row)] * len(graph), dtype=bool)
        for win in wins:
            settled[tuple(slice(q and q - 1) for q in win)] = True
        for loss in losses:
            settled[tuple(slice(q - 2, None) for q in loss)] = True
        assert settled.all(), table
    small = nx.graph_atlas_g()[1:19]
    assert all(any(nx.is_isomorphic(graph, stored) for stored in graphs) for graph in small)
