import gzip
import json
import random
from functools import cache
from pathlib import Path

import networkx as nx
import pytest

import hatsolve

BARE = {
    "format": "hatsolve/1",
    "game": {
        "colors": [2, 2],
        "sees": [[1], [0]],
        "deals": "all",
        "goal": {"kind": "at-least", "correct": 1},
    },
    "strategy": {"kind": "tables", "tables": [[0, 1], [1, 0]]},
}
pytestmark = pytest.mark.xdist_group("files")


@cache
def solved(name):
    return {
        "winkler": lambda: hatsolve.solve(hatsolve.winkler(7)),
        "sat": lambda: hatsolve.solve(hatsolve.winkler(4), engine="sat"),
        "layers": lambda: hatsolve.load(Path(__file__).parents[1] / "stored/format-1/layers.json"),
        "number": lambda: hatsolve.hat_number(nx.house_graph()),
    }[name]()


def stored(name, folder):
    hatsolve.save(solved(name), folder / "result.json")
    return json.loads((folder / "result.json").read_text())


def written(folder, data, **options):
    (folder / "changed.json").write_text(json.dumps(data, **options))
    return folder / "changed.json"


def changed(data, changes):
    data = json.loads(json.dumps(data))
    for path, value in changes.items():
        *outer, last = [int(key) if key.isdigit() else key for key in path.split(".")]
        target = data
        for key in outer:
            target = target[key]
        target[last] = value
    return data


def test_a_bare_strategy_verifies_and_a_losing_one_names_its_first_deal(cli, tmp_path):
    good = cli("verify", written(tmp_path, BARE), "--json")
    assert good.code == 0
    assert [good.json[key] for key in ("valid", "certified", "deals", "deals_lost", "losing_deal")] == [
        True,
        True,
        4,
        0,
        None,
    ]
    bad = cli("verify", written(tmp_path, changed(BARE, {"strategy.tables.1": [0, 1]})), "--json")
    assert (bad.code, bad.json["valid"], bad.json["deals_lost"], bad.json["losing_deal"]) == (
        1,
        False,
        2,
        [0, 1],
    )


@pytest.mark.parametrize(
    ("name", "changes"),
    [
        ("winkler", {"value": 1}),
        ("winkler", {"value": 1, "lower": 1, "upper": 1}),
        ("winkler", {"value": 1, "lower": 1, "upper": 1, "game.goal.loss": 1}),
        ("winkler", {"value": 3, "lower": 3, "upper": 3, "game.goal.loss": 3}),
        ("winkler", {"value": "3/2", "lower": "3/2", "upper": "3/2"}),
        ("winkler", {"game.goal.loss": 3}),
        ("winkler", {"lower": 1}),
        ("winkler", {"lower": 3, "value": None, "status": "unknown"}),
        ("winkler", {"status": "loss"}),
        ("winkler", {"status": "win"}),
        ("winkler", {"status": "unknown"}),
        ("winkler", {"question": "decide"}),
        ("winkler", {"question": "most-colors"}),
        ("winkler", {"question": "best-chance"}),
        ("winkler", {"question": "most-lopsided"}),
        ("winkler", {"certificates": {}}),
        ("winkler", {"strategy": None}),
        ("winkler", {"strategy.tables.0": [0] * 64}),
        ("winkler", {"game.guesses": [2] * 7}),
        ("sat", {"game.guesses": [2] * 4}),
        ("sat", {"blobs.blob-0": []}),
        ("sat", {"certificates.loss.tight": True}),
        ("layers", {"value": 2, "lower": 2, "upper": 2, "game.goal.loss": 2}),
        ("layers", {"certificates.win.shares.3": ["0", "1"]}),
        ("layers", {"game.colors": [2] * 31, "game.sees": "everyone"}),
        ("number", {"value": 4, "lower": 4, "upper": 4}),
        ("number", {"value": 2, "lower": 2, "upper": 2}),
        ("number", {"game.deals": "proper"}),
        ("number", {"game.guesses": [2] * 5}),
    ],
)
def test_a_changed_claim_is_rejected(cli, tmp_path, name, changes):
    data = stored(name, tmp_path)
    assert cli("verify", written(tmp_path, data)).code == 0
    ran = cli("verify", written(tmp_path, changed(data, changes)), "--json")
    assert (ran.code, ran.json["valid"], ran.json["certified"]) == (1, False, False)


def test_a_solver_word_is_not_proved(cli, tmp_path):
    solve = cli(
        "solve", "winkler", "--players", 3, "--loss", 0, "--engine", "cpsat", "-o", "w.json", "--json"
    )
    assert (solve.code, solve.json["status"], solve.json["certified"]) == (3, "loss", False)
    ran = cli(
        "verify", written(tmp_path, json.loads((tmp_path / "w.json").read_text()) | {"certified": True})
    )
    assert ran.code == 3
    assert ran.out.startswith("Not proved")


@pytest.mark.parametrize("options", [{}, {"indent": 0}, {"indent": 2}, {"indent": 0, "sort_keys": True}])
def test_a_reformatted_file_still_reads(tmp_path, options):
    assert hatsolve.verify(written(tmp_path, stored("sat", tmp_path), **options)).valid


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_an_editor_may_change_the_encoding_and_line_ends(tmp_path, encoding):
    stored("sat", tmp_path)
    text = (tmp_path / "result.json").read_text().replace("\n", "\r\n")
    (tmp_path / "edited.json").write_bytes(text.encode(encoding))
    assert hatsolve.verify(tmp_path / "edited.json").valid


@pytest.mark.parametrize("name", ["big.json", "big.json.gz"])
def test_large_tables_are_packed_and_come_back(tmp_path, monkeypatch, name):
    monkeypatch.setattr("hatsolve.formats.results.PACK_ABOVE_CELLS", 10)
    result = hatsolve.solve(hatsolve.Game(colors=[200, 2], sees="everyone", guesses=[100, 1]))
    hatsolve.save(result, tmp_path / name)
    raw = (tmp_path / name).read_bytes()
    assert (
        json.loads(gzip.decompress(raw) if name.endswith("gz") else raw)["strategy"]["kind"]
        == "packed-tables"
    )
    assert hatsolve.load(tmp_path / name).strategy == result.strategy


def test_blobs_are_streamed_past_the_limit_on_text(tmp_path, monkeypatch):
    size = len(json.dumps(stored("number", tmp_path)["blobs"]))
    monkeypatch.setenv("HATSOLVE_MAX_TEXT_BYTES", str((tmp_path / "result.json").stat().st_size - size // 2))
    assert hatsolve.verify(tmp_path / "result.json").valid


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "empty"),
        ("[]", "one JSON object"),
        ('{\n"format": "hatsolve/1",\n"game": ', "line 3"),
        ("[" * 100_000, "nested"),
        (json.dumps(BARE | {"format": "hatsolve/2"}), "newer"),
        (json.dumps(BARE | {"format": None}), "not a hatsolve result"),
        (json.dumps(BARE | {"status": "won"}), "status"),
        (json.dumps(BARE | {"value": "1e999999999"}), "fraction"),
        (json.dumps(changed(BARE, {"game.colors": [2, "2"]})), "game.colors[1]"),
        (json.dumps(changed(BARE, {"game.guess": [2, 2]})), "unknown field `guess`"),
        (json.dumps(changed(BARE, {"strategy.tables.0": [0]})), "player 0"),
        (json.dumps(changed(BARE, {"game.colors": [10**6] * 2})), "views"),
    ],
    ids=lambda value: value[:20],
)
def test_a_malformed_file_gets_its_cause(cli, tmp_path, text, cause):
    (tmp_path / "bad.json").write_text(text)
    ran = cli("verify", "bad.json")
    assert (ran.code, ran.out) == (2, "")
    assert "bad.json" in ran.err
    assert cause in ran.err


@pytest.mark.parametrize("name", ["cut.json", "cut.json.gz"])
def test_a_cut_off_file_is_malformed(cli, tmp_path, name):
    hatsolve.save(solved("sat"), tmp_path / name)
    whole = (tmp_path / name).read_bytes()
    for length in [*range(1, len(whole) - 12, len(whole) // 25), *range(len(whole) - 12, len(whole) - 1)]:
        (tmp_path / name).write_bytes(whole[:length])
        assert cli("verify", name).code == 2


def paths(data, prefix=""):
    for key in data if isinstance(data, dict) else range(min(len(data), 3)):
        yield f"{prefix}{key}"
        if isinstance(data[key], dict | list):
            yield from paths(data[key], f"{prefix}{key}.")


@pytest.mark.parametrize("name", ["winkler", "sat", "layers", "number"])
def test_any_change_gives_a_true_verdict_or_a_clear_error(tmp_path, name):
    data, rng = stored(name, tmp_path), random.Random(name)
    junk = [
        None,
        True,
        -1,
        0,
        1,
        2,
        3,
        10**30,
        1.5,
        "",
        "x",
        "1/0",
        "1/2",
        [],
        [[]],
        [0],
        [-1],
        {},
        {"kind": "x"},
    ]
    truth = solved(name)
    for _ in range(300):
        file = written(tmp_path, changed(data, {rng.choice(list(paths(data))): rng.choice(junk)}))
        try:
            result = hatsolve.load(file)
            valid = hatsolve.verify(result).valid
        except hatsolve.InputError:
            continue
        if valid and result.game == truth.game:
            assert (result.status, result.value) == (truth.status, truth.value)
