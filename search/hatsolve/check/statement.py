"""All that a result asserts, and the evidence for it: the verifier's whole input."""

from dataclasses import dataclass, field
from enum import StrEnum

from hatsolve.check.certificate import Refutation, SolverWord, Win
from hatsolve.check.claim import Claim
from hatsolve.check.ladder import LADDERS, Ladder, Value
from hatsolve.model.game import Game
from hatsolve.model.goals import Question
from hatsolve.model.restrictions import Restriction, restriction_name
from hatsolve.model.strategy import Strategy


class Status(StrEnum):
    WIN = "win"
    LOSS = "loss"
    OPTIMAL = "optimal"
    UNKNOWN = "unknown"


@dataclass(frozen=True, kw_only=True)
class Statement:
    """Where it optimizes, `game` is the game that the strategy wins, and `loss` refutes a harder one."""

    game: Game
    question: Question = Question.DECIDE
    restrictions: tuple[Restriction, ...] = ()
    status: Status = Status.WIN
    value: Value | None = None
    lower: Value | None = None
    upper: Value | None = None
    strategy: Strategy | None = field(default=None, repr=False)
    win: Win | None = field(default=None, repr=False)
    loss: Refutation | SolverWord | None = field(default=None, repr=False)

    @property
    def restriction(self) -> str | None:
        """The name of the restriction on strategies, if there is one."""
        return restriction_name(self.restrictions)

    @property
    def ladder(self) -> Ladder:
        return LADDERS[self.question](self.game, self.restrictions)

    @property
    def reached(self) -> Value | None:
        """The bound that the strategy proves."""
        return self.upper if self.ladder.minimizes else self.lower

    @property
    def limit(self) -> Value | None:
        """The bound that the evidence of a loss proves."""
        return self.lower if self.ladder.minimizes else self.upper

    @property
    def refuted(self) -> Claim | None:
        """The claim that the statement calls false, if there is one."""
        ladder = self.ladder
        if self.status is Status.LOSS:
            return ladder.claim(ladder.easiest)
        if self.limit is None or ladder.level(self.limit) == ladder.hardest:
            return None
        return ladder.claim(ladder.level(self.limit) + 1)
