"""Which engines work on a claim."""

from collections.abc import Sequence

from hatsolve.base.errors import unknown_name
from hatsolve.check.claim import Claim
from hatsolve.engines.base import Engine, Role, all_engines

AUTO = "auto"


def engine_names() -> list[str]:
    return [AUTO, *dict.fromkeys(engine.name for engine in all_engines())]


def engines_named(name: str) -> list[Engine]:
    if name not in engine_names():
        raise unknown_name("engine", name, engine_names())
    return [engine for engine in all_engines() if name in (AUTO, engine.name)]


def searchers(engines: Sequence[Engine], claim: Claim) -> list[Engine]:
    """The first exact engine that applies, or else all the racers that do."""
    exact = [engine for engine in engines if engine.role is Role.EXACT and engine.applies(claim)]
    if exact:
        return [engine for engine in exact if engine.name == exact[0].name]
    racers = [engine for engine in engines if engine.role is Role.RACER and engine.applies(claim)]
    outdone = {name for engine in racers for name in engine.outdoes}
    return [engine for engine in racers if engine.name not in outdone]
