"""Checks a strategy that is given as a rule."""

from hatsolve.check.score import Score, score_tables
from hatsolve.game import Game
from hatsolve.strategy import Rule, tabulate


def score_rule(game: Game, rule: Rule) -> Score:
    return score_tables(game, tabulate(game, rule))
