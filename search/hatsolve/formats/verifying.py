"""`verify`: a result or a strategy, from memory or from a file."""

from dataclasses import replace

from hatsolve.check.claim import Claim
from hatsolve.check.evidence import score
from hatsolve.check.statement import Statement
from hatsolve.check.verifier import Verdict, verify_statement
from hatsolve.errors import InputError
from hatsolve.files import PathLike
from hatsolve.formats.results import load
from hatsolve.game import Game
from hatsolve.goals import Majority
from hatsolve.result import Result
from hatsolve.strategy import Rule, Strategy, Tables


def verify(
    subject: Result | Strategy | PathLike, *, game: Game | None = None, plain: bool = False
) -> Verdict:
    """Check all that a result claims or, given a `game`, that its strategy meets that game's goal.

    With `plain`, even long LRAT proofs go through the plain Python checker.
    """
    return verify_statement(statement_of(subject, game), plain=plain)


def statement_of(subject: Result | Strategy | PathLike, game: Game | None) -> Statement:
    if isinstance(subject, Tables | Rule):
        if game is None:
            raise InputError("a bare strategy needs a game: pass game=")
        return _bare(game, subject)
    result = subject if isinstance(subject, Result) else load(subject, game=game)
    if game is None:
        return result
    if result.strategy is not None:
        return _bare(game, result.strategy)
    if game.goal == Majority(None) and isinstance(result.game.goal, Majority):
        game = game.replace(goal=result.game.goal)
    return replace(result, game=game)


def _bare(game: Game, strategy: Strategy) -> Statement:
    if game.goal == Majority(None):
        # With no loss named, the claim is the loss that the strategy has.
        scored = score(Claim(game.replace(goal=Majority(game.players))), strategy)
        if scored.worst_loss is None:
            raise InputError("name the loss that this strategy should guarantee, with --loss")
        game = game.replace(goal=Majority(scored.worst_loss))
    return Statement(game=game, strategy=strategy)
