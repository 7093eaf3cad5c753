"""The averaging bound: the players cannot be right often enough."""

from hatsolve import tuning
from hatsolve.base import limits
from hatsolve.check.certificates.counting import Counting
from hatsolve.check.certificates.hall import Hall
from hatsolve.check.claim import Claim
from hatsolve.check.layers import layers
from hatsolve.engines.base import Context, Engine, Finds, at_once, if_it_holds
from hatsolve.model.features import GUARANTEES, TABLE_RESTRICTIONS, Feature
from hatsolve.model.game import Game


def _has_formula(game: Game) -> bool:
    """Whether the averages are known exactly without going through the deals."""
    return (
        game.deals == "all"
        and game.features in Counting.allows
        and (not game.goal.demand_varies or len(set(game.colors)) == 1)
    )


def _enumerates(claim: Claim) -> bool:
    game = claim.game
    fits = game.deal_space <= tuning.COUNTING_DEALS and limits.CELLS.allows(
        game.cell_count * max(game.colors)
    )
    return claim.is_guarantee and not _has_formula(game) and fits


def _require(claim: Claim) -> None:
    game = claim.game
    if _has_formula(game) and game.goal.demand_varies and game.colors[0] > 2:
        layers(game.players, game.colors[0])


def _quick(claim: Claim) -> bool:
    game = claim.game
    if _has_formula(game):
        return not game.goal.demand_varies or game.players <= (20_000 if game.colors[0] == 2 else 25)
    return not _enumerates(claim) or game.deal_space <= 2**17


def _attempt(claim: Claim, context: Context) -> Counting | Hall | None:
    if (found := if_it_holds(claim, Counting())) or not _enumerates(claim):
        return found
    return if_it_holds(claim, Hall())


COUNTING = Engine(
    name="counting",
    about="a loss, if the players cannot be right often enough on average",
    finds=Finds.LOSSES,
    allows=GUARANTEES | TABLE_RESTRICTIONS | Feature.BOUNDARY,
    search=at_once(_attempt),
    require=_require,
    quick=_quick,
)
