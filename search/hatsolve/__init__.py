"""Solve hat guessing games, with proofs that a solver-free verifier checks."""

import importlib
from typing import TYPE_CHECKING, Any

from hatsolve.version import __version__ as __version__

# Names load on first use, which keeps `hatsolve --help` fast and solvers out of `verify`.
_HOMES = {
    "errors": "HatsolveError InputError LimitError InternalError CrossCheckError",
    "families": "winkler suits ebert graph_game",
    "formats.results": "load save",
    "formats.verifying": "verify",
    "game": "Game Supply",
    "goals": "AtLeast Majority Demand Probability",
    "portfolio.solving": "solve hat_number",
    "restrictions": "Latin Lopsided Irreducible Fixed Symmetric",
    "result": "Result Status",
    "strategy": "Tables Rule",
    "symmetry": "Symmetry",
}
_MODULE_OF = {name: module for module, names in _HOMES.items() for name in names.split()}
__all__ = sorted(_MODULE_OF)

if not TYPE_CHECKING:

    def __getattr__(name: str) -> Any:
        if name not in _MODULE_OF:
            raise AttributeError(f"module 'hatsolve' has no attribute {name!r}")
        return getattr(importlib.import_module(f"hatsolve.{_MODULE_OF[name]}"), name)

    def __dir__() -> list[str]:
        return __all__
