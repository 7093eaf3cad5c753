"""Restrictions, as checks on a strategy and as clauses."""

from typing import assert_never

import numpy as np

from hatsolve.check.claim import Claim, Rejected, require
from hatsolve.check.cnf import winner_clauses
from hatsolve.check.cnf.formula import Formula
from hatsolve.model.deals import Ints, all_deals, right_choices
from hatsolve.model.lines import first_repeat, latin_line_count
from hatsolve.model.reducibility import find_split
from hatsolve.model.restrictions import (
    FewLatinLines,
    Fixed,
    Irreducible,
    Latin,
    Lopsided,
    Symmetric,
    WinnerRestriction,
)
from hatsolve.model.strategy import Strategy, choices_made, tabulate
from hatsolve.model.symmetry import choice_images
from hatsolve.model.winners import winner_array


def check_restrictions(claim: Claim, strategy: Strategy) -> None:
    """Check a strategy that is known to win."""
    game = claim.game
    for restriction in claim.restrictions:
        if isinstance(restriction, Fixed):
            made = choices_made(tabulate(game, strategy))
            kept = all(made[choice] == wanted for choice, wanted in restriction.choices(game))
            require(kept, "the strategy changes a fixed cell")
        elif isinstance(restriction, Symmetric):
            made = choices_made(tabulate(game, strategy))
            for index, symmetry in enumerate(restriction.symmetries):
                unchanged = np.array_equal(made[choice_images(game, symmetry)], made)
                require(unchanged, f"the strategy is changed by imposed symmetry {index}")
        else:
            _require_winners(claim)
            _check_winners(winner_array(tabulate(game, strategy)), restriction)


def _has_winners(claim: Claim) -> bool:
    return claim.game.is_suit_game and claim.is_guarantee and claim.boundary is None


def _require_winners(claim: Claim) -> None:
    require(_has_winners(claim), "only a win of the N-suit game has a winner array")


def _check_winners(winners: Ints, restriction: WinnerRestriction) -> None:
    match restriction:
        case Latin() | Irreducible():
            if repeat := first_repeat(winners):
                raise Rejected(f"the strategy is not Latin: the line {repeat.line} repeats {repeat.symbol}")
            if isinstance(restriction, Irreducible) and (axes := find_split(winners)):
                raise Rejected(f"the strategy is a composition: the hats {list(axes)} count as one")
        case Lopsided():
            require(first_repeat(winners), "the strategy is not lopsided: every line is Latin")
        case FewLatinLines(most):
            count = latin_line_count(winners)
            require(count <= most, f"the strategy has {count:,} Latin lines, not at most {most:,}")
        case _:
            assert_never(restriction)


def add_restriction_clauses(formula: Formula, claim: Claim) -> None:
    for restriction in claim.restrictions:
        if isinstance(restriction, Fixed):
            for choice, made in restriction.choices(claim.game):
                formula.add([choice + 1 if made else -choice - 1])
        elif isinstance(restriction, Symmetric):
            for symmetry in restriction.symmetries:
                for choice, image in enumerate(choice_images(claim.game, symmetry).tolist()):
                    formula.add([-choice - 1, image + 1])
        else:
            _require_winners(claim)
    if _has_winners(claim) and not all(isinstance(given, Symmetric) for given in claim.restrictions):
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
