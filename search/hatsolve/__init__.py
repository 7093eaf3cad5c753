"""Solve hat guessing games, with proofs that a solver-free verifier checks."""

import importlib
from typing import TYPE_CHECKING, Any

from hatsolve.version import __version__ as __version__

# Names load on first use, which keeps `hatsolve --help` fast and solvers out of `verify`.
_HOMES = {
    "errors": "CrossCheckError HatsolveError InputError InternalError LimitError",
    "families": "ebert graph_game suits winkler",
    "formats.models": "read_model",
    "formats.results": "load save",
    "formats.verifying": "verify",
    "game": "Game Supply",
    "goals": "AtLeast Demand Majority Probability",
    "portfolio.classifying": "classify winners_of",
    "portfolio.counts": "count",
    "portfolio.solving": "hat_number solve",
    "report.exporting": "export",
    "restrictions": "Fixed Irreducible Latin Lopsided Symmetric",
    "result": "Result Status",
    "strategy": "Rule Tables",
    "survey.running": "census",
    "symmetry": "Symmetry",
}
_MODULE_OF = {name: module for module, names in _HOMES.items() for name in names.split()}

if TYPE_CHECKING:
    from hatsolve.errors import CrossCheckError as CrossCheckError
    from hatsolve.errors import HatsolveError as HatsolveError
    from hatsolve.errors import InputError as InputError
    from hatsolve.errors import InternalError as InternalError
    from hatsolve.errors import LimitError as LimitError
    from hatsolve.families import ebert as ebert
    from hatsolve.families import graph_game as graph_game
    from hatsolve.families import suits as suits
    from hatsolve.families import winkler as winkler
    from hatsolve.formats.models import read_model as read_model
    from hatsolve.formats.results import load as load
    from hatsolve.formats.results import save as save
    from hatsolve.formats.verifying import verify as verify
    from hatsolve.game import Game as Game
    from hatsolve.game import Supply as Supply
    from hatsolve.goals import AtLeast as AtLeast
    from hatsolve.goals import Demand as Demand
    from hatsolve.goals import Majority as Majority
    from hatsolve.goals import Probability as Probability
    from hatsolve.portfolio.classifying import classify as classify
    from hatsolve.portfolio.classifying import winners_of as winners_of
    from hatsolve.portfolio.counts import count as count
    from hatsolve.portfolio.solving import hat_number as hat_number
    from hatsolve.portfolio.solving import solve as solve
    from hatsolve.report.exporting import export as export
    from hatsolve.restrictions import Fixed as Fixed
    from hatsolve.restrictions import Irreducible as Irreducible
    from hatsolve.restrictions import Latin as Latin
    from hatsolve.restrictions import Lopsided as Lopsided
    from hatsolve.restrictions import Symmetric as Symmetric
    from hatsolve.result import Result as Result
    from hatsolve.result import Status as Status
    from hatsolve.strategy import Rule as Rule
    from hatsolve.strategy import Tables as Tables
    from hatsolve.survey.running import census as census
    from hatsolve.symmetry import Symmetry as Symmetry
else:
    __all__ = sorted(_MODULE_OF)

    def __getattr__(name: str) -> Any:
        if name not in _MODULE_OF:
            raise AttributeError(f"module 'hatsolve' has no attribute {name!r}")
        return getattr(importlib.import_module(f"hatsolve.{_MODULE_OF[name]}"), name)

    def __dir__() -> list[str]:
        return __all__
