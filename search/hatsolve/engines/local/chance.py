"""Strategies for a probability goal, by annealing or from covering codes."""

from importlib.util import find_spec

from hatsolve.base import limits
from hatsolve.base.limits import Limit
from hatsolve.check.claim import Claim
from hatsolve.engines.base import Context, Engine, Finds, Search, needs
from hatsolve.model.features import CHANCE_GOALS, SIGHT_AND_GUESSES, SOME_DEALS, Feature
from hatsolve.model.goals import EBERT

ANNEALED_HATS = Limit("ANNEALED_HATS", 2**23, "hats over all deals")
COVERING_HEAD_START_SECONDS = 1.0


def _require_anneal(claim: Claim) -> None:
    game = claim.game
    needs(not game.is_guarantee, "a probability goal")
    ANNEALED_HATS.require(game.deal_space * game.players, "annealing this game")
    limits.CELLS.require(game.cell_count * max(game.colors), "annealing this game")


def _anneal(claim: Claim, context: Context) -> Search:
    from hatsolve.engines.local.annealing import better_strategies

    return better_strategies(claim.game, context)


def _require_code(claim: Claim) -> None:
    game = claim.game
    plain = game.complete_sight and set(game.colors) == {2}
    needs(game.goal == EBERT and plain, "Ebert's game with 2 colors")
    needs(find_spec("numba"), "numba, which is not installed")
    _require_anneal(claim)


def _code(claim: Claim, context: Context) -> Search:
    if not context.alone:
        yield COVERING_HEAD_START_SECONDS
    from hatsolve.engines.local.covering import better_codes

    yield from better_codes(claim.game, context)
    return None


ANNEAL = Engine(
    name="anneal",
    about="strategies for a probability goal, by annealing or tabu search",
    finds=Finds.WINS,
    allows=SIGHT_AND_GUESSES | SOME_DEALS | CHANCE_GOALS,
    search=_anneal,
    require=_require_anneal,
)
CODE = Engine(
    name="code",
    about="strategies for Ebert's game, from covering codes with a symmetry",
    finds=Finds.WINS,
    allows=Feature.EBERT_GOAL,
    search=_code,
    require=_require_code,
)
