"""Workers, time limits and faults, as seen from outside."""

import json
import os
import signal
import subprocess
import sys
import time

import networkx as nx
import psutil
import pytest

import hatsolve

HATSOLVE = [sys.executable, "-m", "hatsolve"]
ENDLESS = ["solve", "winkler", "--players", "9", "--loss", "1", "--engine", "sat"]


def python(code, folder):
    (folder / "script.py").write_text(code)
    return subprocess.run(
        [sys.executable, "script.py"], cwd=folder, capture_output=True, text=True, check=True
    )


def wait_for(condition):
    for _ in range(1200):
        if found := condition():
            return found
        time.sleep(0.05)
    raise AssertionError("waited a minute in vain")


def busy_worker(process):
    children = psutil.Process(process.pid).children()
    return next((c for c in children if "worker_main" in c.cmdline()[-1] and c.cpu_times().user > 0.7), None)


def is_gone(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


@pytest.mark.parametrize(("stop", "code"), [("SIGINT", 130), ("SIGTERM", 3), ("SIGKILL", -9)])
def test_a_stopped_run_leaves_no_solver_and_no_broken_file(tmp_path, stop, code):
    (tmp_path / "old.json").write_text("old")
    with subprocess.Popen(
        [*HATSOLVE, *ENDLESS, "-o", "old.json"],
        cwd=tmp_path,
        stderr=subprocess.PIPE,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        wait_for(lambda: busy_worker(process))
        children = psutil.Process(process.pid).children()
        process.send_signal(getattr(signal, stop))
        assert b"Traceback" not in process.communicate()[1]
    assert process.returncode == code
    wait_for(lambda: all(map(is_gone, children)))
    assert [file.name for file in tmp_path.iterdir()] == ["old.json"]
    if stop == "SIGKILL":
        assert (tmp_path / "old.json").read_text() == "old"
    else:
        assert hatsolve.load(tmp_path / "old.json").reason == "interrupted"


def test_a_worker_that_dies_is_reported_and_is_no_loss():
    with subprocess.Popen(
        [*HATSOLVE, *ENDLESS, "--json"], stdout=subprocess.PIPE, stderr=subprocess.PIPE
    ) as process:
        wait_for(lambda: busy_worker(process)).kill()
        out, err = process.communicate()
    assert (process.returncode, json.loads(out)["status"]) == (3, "unknown")
    assert b"the engine sat stopped: its worker died" in err


def test_a_proof_that_cannot_be_written_is_reported_and_is_no_loss():
    def small_files():
        import resource

        resource.setrlimit(resource.RLIMIT_FSIZE, (20_000, 20_000))

    command = [*HATSOLVE, "solve", "C5", "--colors", "3", "--engine", "symmetry", "--json"]
    environment = os.environ | {"PYTHONDONTWRITEBYTECODE": "1"}
    ran = subprocess.run(command, capture_output=True, text=True, preexec_fn=small_files, env=environment)
    assert (ran.returncode, json.loads(ran.stdout)["status"]) == (3, "unknown")
    assert "the engine symmetry stopped" in ran.stderr


@pytest.mark.parametrize("engine", ["sat", "cpsat", "local"])
def test_a_time_limit_ends_the_search_with_unknown(cli, engine):
    ran = cli(
        "solve", "winkler", "--players", 12, "--loss", 1, "--engine", engine, "--time-limit", 1, "--json"
    )
    assert (ran.code, ran.json["status"], ran.json["certified"]) == (3, "unknown", False)


def test_a_script_needs_no_main_guard_and_verifying_loads_no_solver(tmp_path):
    solve = "import hatsolve\nhatsolve.save(hatsolve.solve(hatsolve.winkler(4), engine='sat'), 'f4.json')"
    python(solve, tmp_path)
    verify = (
        "import sys\nfrom hatsolve.cli.main import main\n"
        "assert main(['verify', 'f4.json']) == main(['verify', '.']) == 0\n"
        "print({'pysat', 'pysolvers', 'ortools'} & set(sys.modules))"
    )
    assert python(verify, tmp_path).stdout.endswith("set()\n")


def test_a_seed_with_one_worker_repeats_a_run():
    game = hatsolve.graph_game(nx.cycle_graph(6), colors=3)
    first, again, other = (
        hatsolve.solve(game, engine="imposed", seed=seed, workers=1).strategy for seed in (1, 1, 2)
    )
    assert first == again != other
