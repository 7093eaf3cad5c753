"""The one way that pictures are made and saved."""

import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING, Any

from hatsolve.model.errors import InputError
from hatsolve.runtime.files import PathLike, atomic_write, require_writable

if TYPE_CHECKING:
    from matplotlib.figure import Figure

PICTURE_FORMATS = ("png", "svg", "pdf")


def require_plottable(path: PathLike) -> None:
    """Fail before long work whose picture could not be drawn."""
    if Path(path).suffix.lower().lstrip(".") not in PICTURE_FORMATS:
        raise InputError(f"cannot draw {path}: the name must end in .png, .svg or .pdf")
    if find_spec("matplotlib") is None:
        raise InputError('pictures need matplotlib: run pip install ".[plot]" in the hatsolve checkout')
    require_writable(path)


@contextmanager
def figure(path: PathLike, width: float, height: float) -> Iterator["Figure"]:
    """Give a figure of this size in inches, and save it to `path` at the end."""
    require_plottable(path)
    import matplotlib
    from matplotlib.figure import Figure

    # Users' names stay text, and the same picture gives the same file.
    settings: dict[Any, Any] = {"text.parse_math": False, "svg.hashsalt": "hatsolve"}
    with warnings.catch_warnings(), matplotlib.rc_context(settings):
        warnings.filterwarnings("ignore", "Glyph .* missing")  # Such a sign in a name is drawn as a box.
        drawing = Figure(figsize=(width, height), dpi=110, layout="constrained")
        yield drawing
        kind = Path(path).suffix.lower().lstrip(".")
        with atomic_write(path) as file:
            drawing.savefig(file, format=kind, metadata={"Date": None} if kind == "svg" else None)
