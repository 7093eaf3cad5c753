"""Options that mean the same in every command."""

from pathlib import Path
from typing import Annotated

from cyclopts import Parameter

Json = Annotated[bool, Parameter(name="--json", help="Print one JSON object.")]
Output = Annotated[Path | None, Parameter(name=["--output", "-o"], help="Write the result to this file.")]
Plot = Annotated[Path | None, Parameter(name="--plot", help="Draw a picture into this PNG, SVG or PDF file.")]
TimeLimit = Annotated[float | None, Parameter(name="--time-limit", help="Give up after this many seconds.")]
Seed = Annotated[int, Parameter(name="--seed", help="Seed for random choices.")]
Verbose = Annotated[
    bool, Parameter(name=["--verbose", "-v"], help="Log which engine runs and what it finds.")
]
Workers = Annotated[
    int | None, Parameter(name="--workers", help="Processes to search with (default: the cores, up to 4).")
]
Checkpoint = Annotated[Path | None, Parameter(help="Keep finished work in this folder, and resume from it.")]
Scheduler = Annotated[
    str | None, Parameter(help="Spread the cubes over the Dask scheduler at tls://HOST:PORT.")
]
