"""Writes a Lake project: the library, the theorems in `Result.lean`, and their steps in `Steps/`."""

import os
import re
import shutil
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from itertools import chain, count
from pathlib import Path
from typing import NamedTuple

from hatsolve.formats.results import load
from hatsolve.lean.lemmas import Prover
from hatsolve.lean.statements import theorem_of
from hatsolve.lean.terms import Apply, Data, NotExportable, Step, premises_of, source
from hatsolve.model.errors import InputError
from hatsolve.result import Result
from hatsolve.runtime.deadline import Deadline
from hatsolve.runtime.files import DRAFT_NAME, new_files, result_files
from hatsolve.support.progress import begin, tracked
from hatsolve.verifying import verify_in_time

LIBRARY = Path(__file__).with_name("library")
# A theorem is left to the kernel if that takes about so long in all. In any other, so is each quick step.
KERNEL_SECONDS, QUICK_SECONDS = 60.0, 0.3
# Lake builds modules side by side, and each frees its memory at the end.
MODULE_SECONDS, COMPILED_SECONDS = 30.0, 2.0

TARGETS = """
[[input_dir]]
name = "data"
path = "data"

[[lean_lib]]
name = "Steps"
globs = ["Steps.+"]
needs = ["data"]

[[lean_lib]]
name = "Result"
"""
OPTIONS = (
    "set_option autoImplicit false\nset_option maxRecDepth 1000000\nset_option maxHeartbeats 0\nopen Hat\n"
)
# The files that an export writes, beside those of the library.
WRITTEN = re.compile(r"Result\.lean|lake-manifest\.json|Steps/S[0-9]+\.lean|data/s[0-9]+\.[a-z]+")


class Exported(NamedTuple):
    theorems: dict[str, Step]  # By name.
    files: dict[str, str]  # For a folder: the file of each theorem,
    left_out: dict[str, str]  # and the reason for each other file.


def theorems_of(subject: Result | Path, deadline: Deadline, *, verified: bool = False) -> Exported:
    """`theorem result` for a result, or a theorem for each result in a folder."""
    prover, exported = Prover(), Exported({}, {}, {})

    def theorem(result: Result) -> Step:
        if not verified and not (verdict := verify_in_time(result, deadline)).valid:
            deadline.check()
            raise NotExportable(f"only a result that verifies is exported: {verdict.reason}")
        return theorem_of(result, prover)

    if isinstance(subject, Result):
        begin("checking the result")
        return exported._replace(theorems={"result": theorem(subject)})
    paths = result_files(subject)
    for path in tracked(paths, "checking the results", len(paths)):
        file = Path(os.path.relpath(path, subject)).as_posix()
        try:
            step = theorem(load(path))
        except InputError as error:
            exported.left_out[file] = str(error)
            continue
        # Only letters and digits of a file's name reach the source, so it cannot be read as Lean.
        name = "_".join(["result", *re.findall("[A-Za-z0-9]+", re.sub(r"(?i)\.json(\.gz)?$", "", file))])
        names = chain([name], (f"{name}_{number}" for number in count(2)))
        name = next(free for free in names if free not in exported.theorems)
        exported.theorems[name], exported.files[name] = step, file
    if not exported.theorems:
        file, reason = next(iter(exported.left_out.items()))
        raise NotExportable(f"no result under {subject} can be exported; {file}: {reason}")
    return exported


def require_free(folder: Path) -> None:
    """An export replaces only an earlier one, whose built library it keeps."""
    if not folder.exists():
        return
    ours = {path.relative_to(LIBRARY).as_posix() for path in _library_files()}
    entries = [
        path for path in folder.glob("*") if path.name != ".lake" and not DRAFT_NAME.fullmatch(path.name)
    ]
    files = [file for path in entries for file in (path, *path.glob("**/*")) if not file.is_dir()]
    names = [file.relative_to(folder).as_posix() for file in files]
    is_export = "Result.lean" in names and "Hat/Spec.lean" in names
    if not folder.is_dir() or (
        entries and not (is_export and all(n in ours or WRITTEN.fullmatch(n) for n in names))
    ):
        raise InputError(
            f"cannot write the Lean project to {folder}: name a new or empty folder, "
            "or one that holds an earlier export and nothing else"
        )


@contextmanager
def replacing(folder: Path) -> Iterator[Path]:
    with new_files(folder) as draft:
        yield draft
        require_free(folder)
        for old in (folder / path.name for path in draft.iterdir()):
            shutil.rmtree(old) if old.is_dir() else old.unlink(missing_ok=True)


def _library_files() -> list[Path]:
    return sorted([*LIBRARY.glob("Hat/*.lean"), *(path for path in LIBRARY.iterdir() if path.is_file())])


def library_text() -> bytes:
    return b"".join(path.read_bytes() for path in _library_files())


def _in_order(steps: list[Step], done: dict[Step, None]) -> dict[Step, None]:
    """These steps and all that they rest on, each after its premises."""
    waiting = steps[::-1]
    while waiting:
        if missing := [premise for premise in premises_of(waiting[-1].proof) if premise not in done]:
            waiting += reversed(missing)
        else:
            done[waiting.pop()] = None
    return done


def write_project(theorems: Mapping[str, Step], folder: Path) -> None:
    """Fill an empty folder."""
    for name in ("Hat", "Steps", "data"):
        (folder / name).mkdir()
    for path in _library_files():
        shutil.copyfile(path, folder / path.relative_to(LIBRARY))
    lakefile = (
        (LIBRARY / "lakefile.toml").read_text("utf-8").replace('Targets = ["Hat"]', 'Targets = ["Result"]')
    )
    (folder / "lakefile.toml").write_text(lakefile + TARGETS, "utf-8")

    in_kernel: set[Step] = set()
    for theorem in theorems.values():
        if sum(step.seconds for step in _in_order([theorem], {})) <= KERNEL_SECONDS:
            in_kernel.update(_in_order([theorem], {}))
    steps = list(_in_order([p for theorem in theorems.values() for p in premises_of(theorem.proof)], {}))
    names, module_of = {step: f"s{number}" for number, step in enumerate(steps, start=1)}, dict[Step, int]()

    def text(step: Step, name: str) -> str:
        def named(part: Step | Data) -> str:
            if isinstance(part, Step):
                return f"Steps.{names[part]}"
            with open(folder / (path := f"data/{names[step]}.{part.suffix}"), "wb") as file:
                file.writelines(part.pieces())
            return f'(include_str "../{path}")'

        proof = source(step.proof, kernel=step in in_kernel or step.seconds <= QUICK_SECONDS, name=named)
        proof = proof[1:-1] if isinstance(step.proof, Apply) else proof  # It needs no brackets here.
        return f"theorem {name} : {step.statement} :=\n  {proof}\n"

    def write(path: str, users: list[Step], own: int, body: list[str]) -> None:
        needed = {module_of[premise] for step in users for premise in premises_of(step.proof)} - {own}
        imports = "".join(
            f"import {module}\n" for module in ["Hat", *(f"Steps.S{n}" for n in sorted(needed))]
        )
        (folder / path).write_text("\n".join([imports, OPTIONS, *body]), "utf-8")

    modules, load_so_far = list[list[Step]](), MODULE_SECONDS
    for step in steps:
        if load_so_far >= MODULE_SECONDS:
            modules, load_so_far = [*modules, []], 0.0
        modules[-1].append(step)
        module_of[step] = len(modules)
        load_so_far += step.seconds if step in in_kernel else min(step.seconds, COMPILED_SECONDS)
    for number, module in enumerate(tracked(modules, "writing the proofs", len(modules)), start=1):
        write(
            f"Steps/S{number}.lean", module, number, [text(step, f"Steps.{names[step]}") for step in module]
        )
    body = [f"{text(step, name)}\n#print axioms {name}\n" for name, step in theorems.items()]
    write("Result.lean", list(theorems.values()), 0, body)
