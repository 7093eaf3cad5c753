"""Restrictions, as checks on a strategy and as clauses."""

import numpy as np

from hatsolve.check.claim import Claim, Rejected, require
from hatsolve.check.cnf import Formula
from hatsolve.restrictions import Fixed, Symmetric
from hatsolve.strategy import Strategy, choices_made, tabulate
from hatsolve.symmetry import choice_images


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
            raise Rejected(f"cannot check the restriction {restriction.name!r}")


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
            raise Rejected(f"cannot encode the restriction {restriction.name!r}")
