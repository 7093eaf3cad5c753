"""Restrictions as clauses."""

from hatsolve.check.claim import Claim, require
from hatsolve.check.cnf import winner_clauses
from hatsolve.check.cnf.formula import Formula
from hatsolve.check.cnf.linear import add_linear, cell_variables
from hatsolve.model.deals import all_deals, right_choices
from hatsolve.model.features import GUARANTEES, Feature
from hatsolve.model.restrictions import (
    FewLatinLines,
    Fixed,
    Irreducible,
    Latin,
    Linear,
    Lopsided,
    Symmetric,
    Using,
    WinnerRestriction,
)
from hatsolve.model.symmetry import choice_images

# Under these, a player loses nothing by using up their guesses on every view.
MORE_GUESSES_HELP = GUARANTEES | Feature.EVERYONE_GOAL | Feature.USING_RESTRICTION


def add_restriction_clauses(formula: Formula, claim: Claim) -> None:
    has_winners = claim.game.is_suit_game and claim.is_guarantee and claim.boundary is None
    for restriction in claim.restrictions:
        if isinstance(restriction, Fixed):
            for choice, made in restriction.choices(claim.game):
                formula.add([choice + 1 if made else -choice - 1])
        elif isinstance(restriction, Symmetric):
            for symmetry in restriction.symmetries:
                for choice, image in enumerate(choice_images(claim.game, symmetry).tolist()):
                    formula.add([-choice - 1, image + 1])
        elif isinstance(restriction, Linear):
            add_linear(formula, claim)
        elif isinstance(restriction, Using):
            _add_using(formula, claim, restriction)
        else:
            require(
                has_winners and isinstance(restriction, WinnerRestriction), "this restriction has no clauses"
            )
    if has_winners and not all(isinstance(given, Symmetric) for given in claim.restrictions):
        _add_winner_clauses(formula, claim)


def _add_using(formula: Formula, claim: Claim, using: Using) -> None:
    for choice, leader in enumerate(using.leading_choices(claim.game).tolist()):
        formula.add([-choice - 1, leader + 1])
        formula.add([choice + 1, -leader - 1])
    if claim.features in MORE_GUESSES_HELP:
        for player, cells in enumerate(cell_variables(claim.game)):
            for cell in cells:
                formula.at_least(min(claim.game.guesses[player], len(cell)), cell)


def _add_winner_clauses(formula: Formula, claim: Claim) -> None:
    wins = right_choices(all_deals(claim.game)) + 1
    winner_clauses.add_one_winner(formula, wins)
    for restriction in claim.restrictions:
        if isinstance(restriction, Irreducible):
            winner_clauses.add_no_split(formula, wins)
        if isinstance(restriction, Latin | Irreducible):
            winner_clauses.add_latin(formula, wins)
        elif isinstance(restriction, Lopsided):
            winner_clauses.add_lopsided(formula, wins)
        elif isinstance(restriction, FewLatinLines):
            winner_clauses.add_few_latin_lines(formula, wins, restriction.most)
