"""The one table that says which engine runs when."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum
from functools import cached_property
from importlib import import_module

from hatsolve.check.claim import Claim
from hatsolve.engines.base import Engine
from hatsolve.model.errors import unknown_name
from hatsolve.model.goals import Question

AUTO = "auto"


class Stage(StrEnum):
    BOUND = "bound"  # Tried first, one after another, at every level.
    EXACT = "exact"  # Settles whatever it applies to, so the first that does runs with no rivals.
    RACE = "race"
    BY_NAME = "by name"  # Left out, but for a best chance that it climbs to.


class Lane(StrEnum):
    """Where there are two workers, the two lanes have one each."""

    WINS = "wins"
    PROOFS = "proofs"


@dataclass(frozen=True, eq=False)
class Slot:
    """One engine's place in the schedule."""

    path: str  # Of its `Engine`, under `hatsolve.engines`.
    stage: Stage
    lane: Lane = Lane.WINS
    share: float = 1.0  # Of its worker's time, against the other racers there.
    climbs: tuple[Question, ...] = ()  # For these it takes the whole ladder, not one claim at a time.
    outdoes: tuple[str, ...] = ()  # Racers that need not run where this one does.
    nests: bool = True  # Whether other engines may use it on their smaller claims.

    @cached_property
    def engine(self) -> Engine:
        """It is imported at its first turn, so a game that a bound settles never loads the searches."""
        module, _, name = self.path.rpartition(".")
        engine: Engine = getattr(import_module(f"hatsolve.engines.{module}"), name)
        return engine


_CHANCE, _LOPSIDED = (Question.BEST_CHANCE,), (Question.MOST_LOPSIDED,)
_LEVELS = (Question.LEAST_LOSS, Question.BEST_DEMAND, *_CHANCE)

SCHEDULE = (
    Slot("flow.CLOSED_FORM", Stage.BOUND, climbs=(Question.LEAST_LOSS,)),
    Slot("counting.COUNTING", Stage.BOUND),
    Slot("counting.INDEPENDENT_SET", Stage.BOUND, climbs=_CHANCE),
    Slot("textbook.TEXTBOOK", Stage.BOUND, climbs=(Question.BEST_DEMAND, *_CHANCE)),
    Slot("counting.CHANCE_COUNTING", Stage.BOUND, climbs=_CHANCE),
    Slot("lemmas.polynomial.POLYNOMIAL", Stage.BOUND),
    Slot("textbook.HAMMING", Stage.BOUND, climbs=_CHANCE),
    Slot("textbook.SYNDROME", Stage.BOUND, climbs=_CHANCE),
    Slot("textbook.CLIQUE", Stage.BOUND),
    Slot("lemmas.LEMMAS", Stage.BOUND),
    Slot("textbook.glue.GLUE", Stage.BOUND),
    Slot("counting.BARRIER", Stage.BOUND),
    Slot("textbook.TURNS", Stage.BOUND, climbs=(Question.BEST_DEMAND, *_CHANCE)),
    Slot("counting.UNRESTRICTED", Stage.BOUND),
    Slot("counts.COUNTS_CHAIN", Stage.EXACT, climbs=_LEVELS),
    Slot("counts.COUNTS_FORMULA", Stage.EXACT, climbs=_LEVELS),
    Slot("flow.FLOW", Stage.EXACT),
    Slot("suits.LATIN", Stage.EXACT, nests=False),
    Slot("suits.CYCLES", Stage.EXACT, climbs=_LOPSIDED, nests=False),
    Slot("local.THETA", Stage.EXACT),
    Slot("parts.REDUCE_TO_WIN", Stage.EXACT),
    Slot("parts.REDUCE_TO_LOSE", Stage.EXACT, Lane.PROOFS),
    Slot("suits.LATIN_FIT", Stage.RACE, nests=False),
    Slot("suits.CYCLES_THAT_MAY_FAIL", Stage.RACE, climbs=_LOPSIDED, nests=False),
    Slot("cases.ENTROPY", Stage.RACE, Lane.PROOFS, climbs=_CHANCE),
    Slot("cases.COVER", Stage.RACE, Lane.PROOFS, climbs=_CHANCE),
    Slot("anneal.ANNEAL", Stage.RACE, share=2, climbs=_CHANCE),
    Slot("anneal.CODE", Stage.RACE, share=4, climbs=_CHANCE),
    Slot("cases.PRICES", Stage.RACE, Lane.PROOFS, climbs=_CHANCE),
    Slot("anneal.TALLY_TABLES", Stage.RACE, share=0.5, climbs=_CHANCE),
    Slot("cases.LP", Stage.RACE, Lane.PROOFS, climbs=_CHANCE),
    Slot("cases.BRANCH", Stage.RACE, Lane.PROOFS, share=4),
    Slot("flow.MATCH", Stage.RACE),
    Slot("parts.product.PRODUCT", Stage.RACE, share=0.5),
    Slot("local.RESPOND", Stage.RACE, share=0.5),
    Slot("local.LOCAL", Stage.RACE, share=0.5),
    Slot("prices.split.SPLIT", Stage.RACE, Lane.PROOFS, share=1.5),
    Slot("prices.lines.LINES", Stage.RACE, Lane.PROOFS, share=2),
    Slot("prices.slices.SLICES", Stage.RACE, Lane.PROOFS, share=4),
    Slot("lemmas.BLOCKS", Stage.RACE, Lane.PROOFS, share=0.5, nests=False),
    Slot("local.IMPOSED", Stage.RACE),
    Slot("sat.TIGHTNESS", Stage.RACE, Lane.PROOFS, share=3, outdoes=("sat", "symmetry")),
    Slot("sat.SYMMETRY", Stage.RACE, Lane.PROOFS, outdoes=("sat",)),
    Slot("sat.SAT", Stage.RACE, Lane.PROOFS),
    Slot("parts.LINEAR_PARTS", Stage.RACE, nests=False),
    Slot("parts.SUBGRAPH", Stage.RACE, share=0.3, nests=False),
    Slot("sat.CUBES", Stage.BY_NAME),
    Slot("cpsat.CPSAT", Stage.BY_NAME, share=0.5, climbs=(Question.LEAST_LOSS, *_CHANCE)),
)


def slots_named(name: str) -> list[Slot]:
    if name == AUTO:
        return list(SCHEDULE)
    names = [AUTO, *dict.fromkeys(slot.engine.name for slot in SCHEDULE)]
    if name not in names:
        raise unknown_name("engine", name, names)
    return [slot for slot in SCHEDULE if slot.engine.name == name]


def searchers(slots: Sequence[Slot], claim: Claim) -> list[Slot]:
    """The first exact engine that applies, or else all the racers that do."""
    exact = (slot for slot in slots if slot.stage is Stage.EXACT and slot.engine.applies(claim))
    if first := next(exact, None):
        return [first, *(slot for slot in exact if slot.engine.name == first.engine.name)]
    racers = [slot for slot in slots if slot.stage is Stage.RACE and slot.engine.applies(claim)]
    return [slot for slot in racers if not any(slot.engine.name in rival.outdoes for rival in racers)]
