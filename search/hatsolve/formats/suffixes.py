"""Keeps a file's name from promising another format than the one that it holds."""

from pathlib import PurePath

from hatsolve.model.errors import InputError
from hatsolve.runtime.files import PathLike

SUFFIXES = {
    "json": (".json", ".json.gz"),
    "csv": (".csv",),
    "npz": (".npz",),
    "python": (".py",),
    "latex": (".tex",),
    "html": (".html", ".htm"),
    "dimacs": (".cnf", ".dimacs"),
    "lrat": (".lrat",),
}
# Other programs would take a file with one of these for what it is not. A suffix such as .txt says nothing.
OTHER_SUFFIXES = (
    *(".png", ".svg", ".pdf", ".jpg", ".jpeg", ".gif", ".eps", ".ps"),
    *(".gz", ".bz2", ".xz", ".zst", ".zip", ".tar"),
    *(".tsv", ".xls", ".xlsx", ".ods", ".doc", ".docx", ".md", ".xml", ".yaml", ".yml", ".toml"),
    *(".npy", ".mat", ".pkl", ".ipynb", ".js", ".lean", ".bib", ".drat", ".wcnf", ".opb", ".lp", ".mps"),
    *(".g6", ".dot", ".gml", ".graphml"),
)


def format_of(path: PathLike) -> str | None:
    """The format of ours that the name stands for, if there is one."""
    name = PurePath(path).name.lower()
    return next((written for written, suffixes in SUFFIXES.items() if name.endswith(suffixes)), None)


def require_fitting_suffix(path: PathLike, written: str) -> None:
    """Refuse a name that stands for another format than the one `written`."""
    named, suffix = format_of(path), PurePath(path).suffix
    if named == written or (named is None and suffix.lower() not in OTHER_SUFFIXES):
        return
    remedy = f"end it in {SUFFIXES[written][0]}" if written in SUFFIXES else "leave the suffix out"
    raise InputError(f"{path} would hold {written}, but the suffix {suffix} names another format: {remedy}")
