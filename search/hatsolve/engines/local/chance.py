"""Strategies for a probability goal, by annealing."""

from hatsolve.base import limits
from hatsolve.base.limits import Limit
from hatsolve.check.claim import Claim
from hatsolve.engines.base import Context, Engine, Finds, Search, needs
from hatsolve.model.features import CHANCE_GOALS, SIGHT_AND_GUESSES, SOME_DEALS

ANNEALED_HATS = Limit("ANNEALED_HATS", 2**23, "hats over all deals")


def _require_anneal(claim: Claim) -> None:
    game = claim.game
    needs(not game.is_guarantee, "a probability goal")
    ANNEALED_HATS.require(game.deal_space * game.players, "annealing this game")
    limits.CELLS.require(game.cell_count * max(game.colors), "annealing this game")


def _anneal(claim: Claim, context: Context) -> Search:
    from hatsolve.engines.local.annealing import better_strategies

    return better_strategies(claim.game, context)


ANNEAL = Engine(
    name="anneal",
    about="strategies for a probability goal, by annealing or tabu search",
    finds=Finds.WINS,
    allows=SIGHT_AND_GUESSES | SOME_DEALS | CHANCE_GOALS,
    search=_anneal,
    require=_require_anneal,
)
