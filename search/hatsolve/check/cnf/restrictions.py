"""Restrictions as clauses."""

from hatsolve.check.claim import Claim, require
from hatsolve.check.cnf import winner_clauses
from hatsolve.check.cnf.formula import Formula
from hatsolve.model.deals import all_deals, right_choices
from hatsolve.model.restrictions import (
    FewLatinLines,
    Fixed,
    Irreducible,
    Latin,
    Lopsided,
    Symmetric,
    WinnerRestriction,
)
from hatsolve.model.symmetry import choice_images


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
        else:
            require(
                has_winners and isinstance(restriction, WinnerRestriction), "this restriction has no clauses"
            )
    if has_winners and not all(isinstance(given, Symmetric) for given in claim.restrictions):
        _add_winner_clauses(formula, claim)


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
