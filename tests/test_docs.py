"""Runs every `sh` and `python` block of the README and the docs, and follows their links."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
BLOCK = re.compile(r"^```(sh|python)\n(.*?)^```", re.MULTILINE | re.DOTALL)


@pytest.mark.parametrize(
    "page", [p for p in PAGES if BLOCK.search(p.read_text())], ids=lambda page: page.name
)
def test_the_examples_run(page, tmp_path):
    for folder in ("models", "solutions"):
        shutil.copytree(ROOT / folder, tmp_path / folder)
    environment = os.environ | {"PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"}
    if wheel := os.environ.get("HATSOLVE_TEST_WHEEL"):
        environment["PYTHONPATH"] = wheel
    script = ""
    for language, code in BLOCK.findall(page.read_text()):
        # A Python block may build on the ones before it.
        script += code if language == "python" else ""
        command = ["bash", "-e", "-c", code] if language == "sh" else [sys.executable, "-c", script]
        ran = subprocess.run(command, cwd=tmp_path, env=environment, capture_output=True, text=True)
        assert ran.returncode == 0, f"{code}\n{ran.stdout}\n{ran.stderr}"


def test_every_link_leads_somewhere_and_every_page_is_in_the_readme():
    for page in [*PAGES, *(ROOT / "solutions").rglob("*.md")]:
        prose = re.sub(r"```.*?```|`[^`\n]*`", "", page.read_text(), flags=re.DOTALL)
        for target in re.findall(r"\]\((?!https?:|#)([^)#]+)", prose):
            assert (page.parent / target).exists(), f"{page.name} links to {target}"
    assert all(f"(docs/{page.name})" in PAGES[0].read_text() for page in PAGES[1:])
