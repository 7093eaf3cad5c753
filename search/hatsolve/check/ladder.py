"""Every question is a ladder of claims: a win at one level gives a win at each level below."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from typing import ClassVar

from hatsolve.check.claim import Claim, Rejected, require
from hatsolve.check.score import Score
from hatsolve.check.subgames import MONOTONE
from hatsolve.model.deals import NO_DEALS, total_weight
from hatsolve.model.errors import InputError
from hatsolve.model.features import Feature
from hatsolve.model.game import Game
from hatsolve.model.goals import Majority, Parts, Question, parts_of
from hatsolve.model.numbers import exact_text
from hatsolve.model.restrictions import FewLatinLines, Restriction

Value = int | Fraction


@dataclass(frozen=True)
class Ladder(ABC):
    game: Game
    restrictions: tuple[Restriction, ...] = ()

    question: ClassVar[Question]
    minimizes: ClassVar[bool] = False

    @abstractmethod
    def claim(self, level: int) -> Claim: ...

    @property
    @abstractmethod
    def easiest(self) -> int: ...

    @property
    @abstractmethod
    def hardest(self) -> int | None:
        """The level above which there are no claims, if there is one."""

    @property
    def free_level(self) -> int:
        """The level that is reached with no evidence: any strategy wins the easiest claim."""
        return self.easiest - 1 if self.restrictions else self.easiest

    def value(self, level: int) -> Value:
        return -level if self.minimizes else level

    def level(self, value: Value) -> int:
        unit = self.value(1)
        level = Fraction(value) / unit
        in_range = self.easiest <= level and (self.hardest is None or level <= self.hardest)
        require(
            level.denominator == 1 and in_range,
            f"{exact_text(value):.60} is not a value that this question can have",
        )
        return int(level)

    def level_reached(self, level: int, score: Score) -> int:
        """The highest level won by a strategy that was found for `level`."""
        return level


class Decide(Ladder):
    question = Question.DECIDE
    easiest = hardest = 0
    free_level = -1

    def claim(self, level: int) -> Claim:
        if self.game.goal.question is Question.LEAST_LOSS:
            raise InputError("the goal `majority` needs a loss to be decided")
        if self.game.goal.question is Question.BEST_DEMAND:
            raise InputError("the best demand is no question of winning or losing: name a demand")
        return Claim(self.game, self.restrictions)


class LeastLoss(Ladder):
    question = Question.LEAST_LOSS
    minimizes = True
    hardest = 0

    @property
    def easiest(self) -> int:
        return -self.game.players

    def claim(self, level: int) -> Claim:
        require(Feature.MAJORITY_GOAL in self.game.features, "only the goal `majority` has a loss")
        return Claim(self.game.replace(goal=Majority(-level)), self.restrictions)

    def level_reached(self, level: int, score: Score) -> int:
        return level if score.worst_loss is None else -score.worst_loss


class BestChance(Ladder):
    question = Question.BEST_CHANCE
    easiest = 0

    @cached_property
    def hardest(self) -> int:
        if not (weight := total_weight(self.game)):
            raise InputError(NO_DEALS)
        return weight

    def claim(self, level: int) -> Claim:
        require(not self.game.is_guarantee, "only a probability goal has a best chance")
        return Claim(self.game, self.restrictions, wins=level)

    def value(self, level: int) -> Value:
        return Fraction(level, self.hardest)

    def level_reached(self, level: int, score: Score) -> int:
        return score.weight_won


class BestDemand(Ladder):
    question = Question.BEST_DEMAND
    easiest = 0

    @property
    def hardest(self) -> int:
        return self.game.players

    def claim(self, level: int) -> Claim:
        parts = parts_of(self.game.goal, self.game.players)
        if parts is None or parts.right is not None or parts.best == "chance":
            raise Rejected("only a goal that demands a number of right guesses has a best demand")
        return Claim(self.game.replace(goal=Parts(demand=level, wrong=parts.wrong)), self.restrictions)

    def level_reached(self, level: int, score: Score) -> int:
        return level if score.fewest_right is None else score.fewest_right


class MostColors(Ladder):
    question = Question.MOST_COLORS
    easiest = 1
    hardest = None

    def claim(self, level: int) -> Claim:
        claim = Claim(self.game.replace(colors=level, color_names=None), self.restrictions)
        claim.admit("the hat guessing number", MONOTONE)
        return claim


class MostLopsided(Ladder):
    question = Question.MOST_LOPSIDED
    minimizes = True
    hardest = 0

    @property
    def easiest(self) -> int:
        return -self.game.cell_count

    @property
    def free_level(self) -> int:
        return self.easiest - 1

    def claim(self, level: int) -> Claim:
        require(self.game.is_suit_game, "only the N-suit game has lopsided strategies")
        return Claim(self.game, (*self.restrictions, FewLatinLines(-level)))


LADDERS: dict[Question, Callable[[Game, tuple[Restriction, ...]], Ladder]] = {
    kind.question: kind for kind in (Decide, LeastLoss, BestChance, BestDemand, MostColors, MostLopsided)
}
