"""Equal players past table size, where a formula gives the flow and counting the bound."""

from hatsolve import tuning
from hatsolve.check.certificates.closed_form import ClosedForm
from hatsolve.check.certificates.counting import Counting
from hatsolve.check.claim import Claim
from hatsolve.check.layers import LAYERED, has_layers, total_excess
from hatsolve.engines.base import Context, Engine, Finds, Search, if_it_holds, needs
from hatsolve.model.features import Feature
from hatsolve.runtime.steps import Finding


def _require(claim: Claim) -> None:
    game = claim.game
    needs(game.deal_space > tuning.FLOW_TABLE_DEALS and has_layers(game), "equal players, past table size")
    winkler = Feature.MAJORITY_GOAL in claim.features and game.colors[0] == 2 and game.guesses[0] == 1
    needs(winkler or Feature.OTHER_DEMAND in claim.features, "Winkler's game or one demand for all deals")


def _search(claim: Claim, context: Context) -> Search:
    if context.ladder is None:
        return if_it_holds(claim, ClosedForm()) or if_it_holds(claim, Counting())
    level = -total_excess(claim.game.players) >> claim.game.players
    yield Finding(level + 1, Counting())
    yield Finding(level, ClosedForm())
    return None


CLOSED_FORM = Engine(
    name="flow",
    about="a flow given by a formula, for any number of players",
    finds=Finds.BOTH,
    allows=LAYERED,
    search=_search,
    require=_require,
    quick=lambda _: True,
)
