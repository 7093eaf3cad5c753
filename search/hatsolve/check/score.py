"""Plays tables on every deal."""

from dataclasses import dataclass
from fractions import Fraction

import numpy as np

from hatsolve.check.claim import require
from hatsolve.model.deals import NO_DEALS, DealBlock, Ints, answer_holds, deal_blocks
from hatsolve.model.errors import InputError
from hatsolve.model.features import Feature
from hatsolve.model.game import Deal, Game
from hatsolve.model.numbers import exact_repr
from hatsolve.model.strategy import NO_COLOR, Guess, Tables, guesses_on, rows_in_turn


@dataclass(frozen=True)
class Score:
    """How a strategy does. A proof by theorem leaves out what only enumeration can tell."""

    deals: int
    deals_lost: int
    method: str
    losing_deal: Deal | None = None
    total_right: int | None = None
    most_right: int | None = None
    worst_loss: int | None = None  # In Winkler's game.
    fewest_right_by_red: dict[int, int] | None = None  # With two colors.
    fewest_right: int | None = None
    losing_guesses: tuple[Guess, ...] | None = None  # What each player says on the losing deal.
    weights: tuple[int, int] | None = None  # Of the deals won and of all, in a game with weights.
    theorem: str | None = None  # The rule whose theorem gave the counts, if no deal was played for them.

    __repr__ = exact_repr

    @property
    def weight_won(self) -> int:
        return self.weights[0] if self.weights else self.deals - self.deals_lost

    @property
    def chance(self) -> Fraction:
        return Fraction(self.weight_won, self.weights[1] if self.weights else self.deals)


def said_on(tables: Tables, block: DealBlock) -> list[Ints]:
    """What each player says in each deal, where each has one guess."""
    said: list[Ints] = []
    for player, table in enumerate(tables.arrays):
        said.append(table[rows_in_turn(block, player, said), 0])
    return said


def right_and_wrong(tables: Tables, block: DealBlock) -> tuple[Ints, Ints]:
    """How many players are right in each deal, and how many are wrong. A pass is neither."""
    right = np.zeros(len(block), dtype=np.int32)
    speaking = np.zeros(len(block), dtype=np.int32)
    if block.game.hears or block.game.answers:
        holds = answer_holds(block.game)
        for said, hats in zip(said_on(tables, block), block.hats, strict=True):
            right += (said != NO_COLOR) & (holds[said, hats] if block.game.answers else said == hats)
            speaking += said != NO_COLOR
        return right, speaking - right
    for table, views, hats in zip(tables.arrays, block.views, block.hats, strict=True):
        # A row holds distinct colors in rising order, so it matches once at most, and a pass ends in -1.
        for column in table.T:
            said = column[views]
            right += said == hats
        speaking += said != NO_COLOR
    return right, speaking - right


def score_tables(game: Game, tables: Tables) -> Score:
    require(tables.layout == game.layout, "the tables are for another game")
    for player, table in enumerate(tables.arrays):
        require(table.shape[1] <= game.guesses[player], f"player {player} names too many colors")
    deals = lost = total_right = most_right = worst_loss = weight = weight_won = 0
    losing_deal, fewest_right = None, game.players
    fewest = np.full(game.players + 1, game.players + 1, dtype=np.int32)
    for block in filter(len, deal_blocks(game)):
        right, wrong = right_and_wrong(tables, block)
        failed = ~game.goal.is_met(block, right, wrong)
        if losing_deal is None and failed.any():
            losing_deal = tuple(block.hats[:, failed.argmax()].tolist())
        deals += len(block)
        lost += int(failed.sum())
        total_right += int(right.sum())
        most_right = max(most_right, int(right.max()))
        fewest_right = min(fewest_right, int(right.min()))
        if game.weights:
            weight += int(block.weights.sum())
            weight_won += int(block.weights[~failed].sum())
        if Feature.MAJORITY_GOAL in game.features:
            worst_loss = max(worst_loss, int((block.commonest - right).max()))
        if max(game.colors) == 2:
            np.minimum.at(fewest, block.hats.sum(axis=0), right)
    if not deals:
        raise InputError(NO_DEALS)
    return Score(
        deals=deals,
        deals_lost=lost,
        method="played on every deal",
        losing_deal=losing_deal,
        losing_guesses=losing_deal and tuple(guesses_on(game, losing_deal, tables.guess)),
        total_right=total_right,
        most_right=most_right,
        worst_loss=worst_loss if Feature.MAJORITY_GOAL in game.features else None,
        fewest_right_by_red={red: n for red, n in enumerate(fewest.tolist()) if n <= game.players} or None,
        fewest_right=fewest_right,
        weights=(weight_won, weight) if game.weights else None,
    )
