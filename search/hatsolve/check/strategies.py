"""Checks a strategy against a claim."""

from collections.abc import Callable

import numpy as np

from hatsolve.check.claim import Claim, Rejected, require
from hatsolve.check.elimination import cheaper_bags, score_by_elimination
from hatsolve.check.score import Score, score_tables
from hatsolve.check.statement import Statement
from hatsolve.model import limits
from hatsolve.model.deals import BLOCK_SIZE, Ints, digits
from hatsolve.model.features import CHANCE_GOALS, GUARANTEES, TABLE_RESTRICTIONS
from hatsolve.model.game import Everyone, Game
from hatsolve.model.goals import NEEDS_PLAYS, Majority, Question
from hatsolve.model.limits import show_size
from hatsolve.model.restrictions import RULE_RESTRICTIONS
from hatsolve.model.strategy import Rule, Strategy, Tables, tabulate

# Checks a strategy that is given as a rule: on every deal where that is quick, and by its theorem beyond.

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


# Checks a strategy against a claim.

PLAYED = GUARANTEES | CHANCE_GOALS | TABLE_RESTRICTIONS | RULE_RESTRICTIONS | NEEDS_PLAYS


def score(claim: Claim, strategy: Strategy, by_theorem: Theorem | None = None) -> Score:
    claim.admit("playing a strategy", PLAYED)
    if claim.game.hears or claim.game.answers:
        require(not claim.restrictions, "no restriction applies with hearing or with sets as answers")
    if isinstance(strategy, Tables):
        if bags := cheaper_bags(claim.game):
            return score_by_elimination(claim.game, strategy, bags)
        return score_tables(claim.game, strategy)
    return score_rule(claim.game, strategy, by_theorem)


def check_score(claim: Claim, strategy: Strategy, scored: Score) -> None:
    if claim.wins is not None:
        won = show_size(scored.weight_won)
        won = f"deals that weigh {won}" if scored.weights else f"{won} deals"
        require(scored.weight_won >= claim.wins, f"the strategy wins {won}, not {show_size(claim.wins)}")
    elif claim.game.is_guarantee and scored.deals_lost:
        first = ",".join(map(str, scored.losing_deal or ()))
        if scored.losing_guesses:
            said = ("pass" if guess is None else str(guess) for guess in scored.losing_guesses)
            first += f", on which the guesses are {', '.join(said)}"
        lost, deals = show_size(scored.deals_lost), show_size(scored.deals)
        raise Rejected(f"the strategy loses {lost} of {deals} deals, first {first}")
    for restriction in claim.restrictions:
        if breach := restriction.breach(claim.game, strategy):
            raise Rejected(breach)


def check_strategy(claim: Claim, strategy: Strategy) -> Score:
    scored = score(claim, strategy)
    check_score(claim, strategy, scored)
    return scored
