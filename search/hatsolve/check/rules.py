"""Checks a strategy that is given as a rule: on every deal where that is quick, and by its theorem beyond."""

from collections.abc import Callable

import numpy as np

from hatsolve.base import limits
from hatsolve.check.claim import Rejected, require
from hatsolve.check.score import Score, score_tables
from hatsolve.check.statement import Statement
from hatsolve.model.deals import BLOCK_SIZE, Ints, digits
from hatsolve.model.game import Everyone, Game
from hatsolve.model.goals import Majority, Question
from hatsolve.model.strategy import Rule, Tables, tabulate

RULE_DEALS = limits.Limit("RULE_DEALS", 2**20, "deals")
# A score that is proved without playing, or None if no theorem speaks of this rule in this game.
Theorem = Callable[[Game, Rule], Score | None]


def score_rule(game: Game, rule: Rule, by_theorem: Theorem | None = None) -> Score:
    """The counts in the score are exact. Where neither method can give them, there is no score."""
    require_fit(game, rule)
    if by_theorem and not RULE_DEALS.allows(game.deal_space):
        try:
            if proved := by_theorem(game, rule):
                return proved
        except Rejected:
            # A theorem is only a bound. Playing every deal settles the claim, and counts the lost ones.
            if not (limits.DEALS.allows(game.deal_space) and limits.CELLS.allows(game.cell_count)):
                raise
    return score_tables(game, rule_tables(game, rule))


def rule_loss_of(statement: Statement) -> int | None:
    """The loss that a rule answers for, under the goal `majority`.

    That is the loss of the claim. Where a certificate proves the least loss, it may be one more.
    """
    rule, goal = statement.strategy, statement.game.goal
    if rule is None or isinstance(rule, Tables) or not isinstance(goal, Majority):
        return None
    return goal.loss + 1 if goal.loss is not None and has_weaker_rule(statement) else goal.loss


def rule_loss_field(statement: Statement) -> dict[str, int]:
    """The key that `--json` adds wherever a rule comes with a loss."""
    loss = rule_loss_of(statement)
    return {} if loss is None else {"rule_loss": loss}


def has_weaker_rule(statement: Statement) -> bool:
    """Whether a certificate proves the least loss, and the rule beside it answers only for one more."""
    least = statement.upper
    if statement.question is not Question.LEAST_LOSS or statement.win is None or least is None:
        return False
    return bool(getattr(statement.strategy, "loss", None) == least + 1)


def require_fit(game: Game, rule: Rule) -> None:
    require(game.complete_sight, "a rule needs every player to see all the others")
    require(not game.hears and not game.answers, "a rule names colors, and hears nothing")
    players = len(rule.colors)
    require(
        players == game.players, f"the rule is for {players:,} players, but the game has {game.players:,}"
    )
    require(rule.colors == game.colors, "the rule is for a game with other colors")


def rule_tables(game: Game, rule: Rule) -> Tables:
    """Like `tabulate`, but players who have the same views share the work of listing them."""
    if not isinstance(game.sees, Everyone) or len(set(game.colors)) > 1:
        return tabulate(game, rule)
    limits.CELLS.require(game.cell_count, "playing this rule on every deal")
    count = game.view_count(0)
    pieces: list[list[Ints]] = [[] for _ in range(game.players)]
    for start in range(0, count, BLOCK_SIZE):
        views = digits(np.arange(start, min(start + BLOCK_SIZE, count)), game.colors[1:])
        views.flags.writeable = False
        for player, table in enumerate(pieces):
            table.append(rule.guesses(player, views))
    return Tables(game, map(np.concatenate, pieces))
