"""Upper bounds for a probability goal: entropy, one LP dual, one cover by cliques, or branching."""

import math
from functools import partial

from hatsolve.check.claim import Claim
from hatsolve.check.lemmas.cases import (
    CASE_DEALS,
    COVERED,
    Cases,
    has_base_rows,
    most_outcome_rows,
    most_rows,
)
from hatsolve.check.lemmas.chance_bounds import Entropy
from hatsolve.check.lemmas.tallies import TallyPrices
from hatsolve.engines import tuning
from hatsolve.engines.anneal import require_tallied
from hatsolve.engines.base import Context, Engine, Finds, Search, needs
from hatsolve.model.deals import total_weight
from hatsolve.model.features import Feature
from hatsolve.model.game import Game
from hatsolve.model.goals import EVERYONE
from hatsolve.model.limits import Limit
from hatsolve.runtime.steps import Finding

# GLOP cannot pause, and a larger program would hold its worker for many seconds.
SOLVED_ROWS = Limit("SOLVED_ROWS", 9_000, "rows")
ENTROPY_PLAYERS = Limit("ENTROPY_PLAYERS", 9, "players", 20)


def _uses_cliques(game: Game) -> bool:
    return game.goal == EVERYONE and set(game.guesses) == {1} and game.features in COVERED


def _require_cases(claim: Claim) -> None:
    needs(not claim.game.is_guarantee, "a probability goal")
    CASE_DEALS.require(claim.game.deal_space, "a proof by cases for this game")


def _require_lp(claim: Claim) -> None:
    _require_cases(claim)
    rows = most_rows if has_base_rows(claim.game) else most_outcome_rows
    SOLVED_ROWS.require(rows(claim.game), "solving the linear program of this game")


def _require_cover(claim: Claim) -> None:
    _require_cases(claim)
    needs(_uses_cliques(claim.game), "the goal `everyone` with one guess each and no weights")


def _one_case(claim: Claim, context: Context, *, cliques: bool) -> Search:
    if (
        cliques or context.alone or not _uses_cliques(claim.game)
    ):  # Where a cover applies, it is far stronger.
        from hatsolve.engines.cases.branching import one_cover, one_dual

        level, proof = one_cover(claim.game) if cliques else one_dual(claim.game)
        if level <= total_weight(claim.game):
            yield Finding(level, proof)
    return None


def _branch(claim: Claim, context: Context) -> Search:
    from hatsolve.engines.cases.branching import branch_and_bound

    return branch_and_bound(claim, cliques=_uses_cliques(claim.game), seed=context.seed)


def _require_entropy(claim: Claim) -> None:
    needs(claim.game.goal == EVERYONE and not claim.game.complete_sight, "the goal `everyone` on a graph")
    ENTROPY_PLAYERS.require(claim.game.players, "the entropy bound for this game")


def _entropy(claim: Claim, context: Context) -> Search:
    from hatsolve.engines.cases.programs import entropy_bound

    if (found := entropy_bound(claim.game)) and found[0] <= total_weight(claim.game):
        yield Finding(*found)
    return None


def _prices(claim: Claim, context: Context) -> Search:
    game = claim.game
    if context.alone or game.deal_space > tuning.TALLIES_FROM_DEALS:
        from hatsolve.engines.cases.programs import best_prices

        prices = best_prices(game, SOLVED_ROWS.value, context.deadline.remaining)
        if prices and (chance := prices.bound(game)) < 1:
            yield Finding(math.floor(chance * total_weight(game)) + 1, prices)
    return None


PRICES = Engine(
    name="tallies",
    about="a bound on a chance among many equal players, by weighted counting",
    finds=Finds.LOSSES,
    allows=TallyPrices.allows,
    search=_prices,
    require=require_tallied,
)
ENTROPY = Engine(
    name="entropy",
    about="a bound on the chance that all are right, by Shannon's inequalities",
    finds=Finds.LOSSES,
    allows=Entropy.allows,
    search=_entropy,
    require=_require_entropy,
)
COVER = Engine(
    name="cover",
    about="a bound on the chance that all are right, by one cover with cliques",
    finds=Finds.LOSSES,
    allows=Cases.allows,
    search=partial(_one_case, cliques=True),
    require=_require_cover,
)
LP = Engine(
    name="lp",
    about="a bound on a chance, by one exact LP dual",
    finds=Finds.LOSSES,
    allows=Cases.allows,
    search=partial(_one_case, cliques=False),
    require=_require_lp,
)
BRANCH = Engine(
    name="branch",
    about="a proof by cases that a chance is out of reach, or a better strategy",
    finds=Finds.BOTH,
    allows=Cases.allows & ~Feature.HEARING,
    search=_branch,
    require=lambda claim: (_require_cases if _uses_cliques(claim.game) else _require_lp)(claim),
)
