"""hatsolve latin"""

import os
import re
from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from cyclopts import App, Parameter

from hatsolve.base.deadline import Deadline
from hatsolve.base.files import require_writable
from hatsolve.cli.count import answer_count
from hatsolve.cli.options import Json, Seed, TimeLimit
from hatsolve.cli.output import Exit, notice, print_json, progress_line

if TYPE_CHECKING:
    from hatsolve.latin.completing import Found

Order = Annotated[int, Parameter(name="--order", help="How many symbols there are.")]
Dimension = Annotated[int, Parameter(name="--dimension", help="How many indices there are: a square has 2.")]
ArrayOutput = Annotated[
    Path | None,
    Parameter(name=["--output", "-o"], help="Write the array to this .npy, .json, .csv or text file."),
]

INLINE_ARRAY = re.compile(r"[-−0-9._*?,;|/\s]*[\s,;][-−0-9._*?,;|/\s]*|\s*\[.*\]\s*", re.DOTALL)
METHODS = {
    "uniform": "drawn uniformly",
    "jacobson-matthews": "from Jacobson and Matthews' Markov chain, which is uniform only in the limit",
    "composition": "composed of random squares, which is not uniform",
}

command = App(
    name="latin",
    help="Count, sample and complete Latin hypercubes.",
    usage="Usage: hatsolve latin COMMAND\n\nExample: hatsolve latin count --order 4 --dimension 3",
)


@command.command
def count(
    *,
    order: Order,
    dimension: Dimension = 2,
    reduced: Annotated[
        bool, Parameter(help="Count those whose lines through the first cell are in order.")
    ] = False,
    up_to: Annotated[str | None, Parameter(help="Count classes: isotopy or paratopy.")] = None,
    time_limit: TimeLimit = None,
    json: Json = False,
) -> Exit:
    """Count Latin hypercubes or their classes.

    Example: hatsolve latin count --order 4 --dimension 3 --up-to isotopy
    """
    deadline = Deadline.after(time_limit)
    from hatsolve.latin.counting import count_hypercubes
    from hatsolve.model.lines import hypercubes_in_words

    with progress_line("counting"):
        found = count_hypercubes(order, dimension, reduced=reduced, up_to=up_to, deadline=deadline)
    which = f"{up_to} classes of " if up_to else "reduced " if reduced else ""
    return answer_count(found, which + hypercubes_in_words(order, dimension), json)


@command.command
def random(
    *,
    order: Order,
    dimension: Dimension = 2,
    reduced: Annotated[bool, Parameter(help="Put the lines through the first cell in order.")] = False,
    seed: Seed = 0,
    output: ArrayOutput = None,
    time_limit: TimeLimit = None,
    json: Json = False,
) -> Exit:
    """Draw a random Latin hypercube, and say whether the draw is uniform.

    Example: hatsolve latin random --order 5 --dimension 3 --seed 1 -o cube.txt
    """
    deadline = Deadline.after(time_limit)
    from hatsolve.latin.completing import sample_hypercube
    from hatsolve.model.lines import hypercubes_in_words

    if output:
        require_writable(output)
    with progress_line("sampling"):
        found = sample_hypercube(order, dimension, reduced=reduced, seed=seed, deadline=deadline)
    verdict = f"A {hypercubes_in_words(order, dimension, plural=False)}, {METHODS.get(found.method or '')}."
    keys = {"method": found.method, "uniform": found.method == "uniform"}
    return _answer(found, verdict, keys, base=0, output=output, json=json)


@command.command
def complete(
    array: Annotated[
        str,
        Parameter(
            allow_leading_hyphen=True, help="A file (or -) with a partial array, or the array in quotes."
        ),
    ],
    /,
    *,
    seed: Seed = 0,
    output: ArrayOutput = None,
    time_limit: TimeLimit = None,
    json: Json = False,
) -> Exit:
    """Fill the empty cells of a partial Latin hypercube, or prove that it cannot be done.

    Example: hatsolve latin complete "01. ... ..1"
    """
    deadline = Deadline.after(time_limit)
    from hatsolve.formats.arrays import parse_array, read_array
    from hatsolve.latin.completing import complete_hypercube

    if output:
        require_writable(output)
    inline = INLINE_ARRAY.fullmatch(array) and not os.path.exists(array)
    written = parse_array(array, "the array") if inline else read_array(array)
    written.require_no_repeat()
    if written.base_is_assumed:
        notice(f"{written.source} holds neither 0 nor {len(written.array)}, so its symbols count from 0")
    with progress_line("searching"):
        found = complete_hypercube(written.array, seed, deadline)
    verdict = (
        "Completed." if found.status == "win" else "Impossible: a checked proof rules out every completion."
    )
    keys = {"certified": found.status != "unknown"}
    return _answer(found, verdict, keys, base=written.base, output=output, json=json)


def _answer(
    found: "Found", verdict: str, keys: Mapping[str, object], *, base: int, output: Path | None, json: bool
) -> Exit:
    from hatsolve.formats.arrays import array_text, write_array

    if output and found.array is not None:
        write_array(output, found.array, base=base)
    if json:
        array = None if found.array is None else (found.array + base).tolist()
        print_json({"status": found.status, **keys, "array": array})
    elif found.array is None:
        print("Unknown: no answer was found in time." if found.status == "unknown" else verdict)
    else:
        # As a comment, the verdict leaves the output a file that can be read back.
        print(
            f"{verdict}\nSaved to {output}."
            if output
            else f"# {verdict}\n{array_text(found.array, base=base)}"
        )
    return Exit.UNDECIDED if found.status == "unknown" else Exit.ANSWERED
