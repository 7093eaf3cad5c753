"""Workers stay warm between the calls of one program, and end with it."""

import json
import subprocess
import sys

import psutil

PROGRAM = """
import json, os
from concurrent.futures import ThreadPoolExecutor
import psutil
import hatsolve

def status(colors):
    result = hatsolve.solve(hatsolve.suits(3).replace(colors=colors), engine="cpsat", workers=1)
    return f"{result.status} {result.certified}"

def children():
    return sorted(child.pid for child in psutil.Process().children())

seen = {"first": [status(3), children()], "second": [status(2), children()]}
if (fork := os.fork()) == 0:
    os._exit(status(3) != "win True" or bool(set(children()) & set(seen["first"][1])))
seen["fork"] = os.waitpid(fork, 0)[1]
seen["after the fork"] = [status(3), children()]
with ThreadPoolExecutor(2) as threads:
    games = [hatsolve.suits(3).replace(colors=colors) for colors in (2, 4, 3, 5) * 2]
    seen["threads"] = [(r.status, r.certified) for r in threads.map(hatsolve.solve, games)]
print(json.dumps(seen | {"last": children()}))
"""


def test_workers_are_reused_survive_a_fork_and_threads_and_end_with_the_program():
    ran = subprocess.run([sys.executable, "-c", PROGRAM], capture_output=True, text=True, timeout=300)
    assert ran.returncode == 0, ran.stderr
    seen = json.loads(ran.stdout)
    assert seen["first"] == seen["second"] == seen["after the fork"]
    assert seen["first"][0] == "win True" and len(seen["first"][1]) >= 2
    assert seen["fork"] == 0
    assert seen["threads"] == [["win", True], ["loss", True]] * 4
    assert not any(map(psutil.pid_exists, seen["last"]))
