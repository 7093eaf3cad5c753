"""Complete sight as a maximum flow: over single deals where a table fits, and over layers beyond."""

from hatsolve import tuning
from hatsolve.base import limits
from hatsolve.check.certificate import Evidence
from hatsolve.check.certificates.closed_form import ClosedForm
from hatsolve.check.certificates.counting import Counting
from hatsolve.check.certificates.hall import Hall
from hatsolve.check.claim import Claim
from hatsolve.check.layers import has_layers, layers
from hatsolve.engines.base import Context, Engine, Finds, at_once, if_it_holds, needs
from hatsolve.model.features import DEMANDS, GUARANTEES, Feature
from hatsolve.model.game import Everyone
from hatsolve.model.strategy import Tables


def _by_layers(claim: Claim) -> bool:
    return (
        has_layers(claim.game) and not claim.restrictions and claim.game.deal_space > tuning.FLOW_TABLE_DEALS
    )


def _by_repair(claim: Claim) -> bool:
    game = claim.game
    return isinstance(game.sees, Everyone) and set(game.colors) == {2} and claim.features in DEMANDS


def require_deal_flow(claim: Claim) -> None:
    game = claim.game
    if _by_repair(claim):
        limits.CELLS.require(game.cell_count, "this game")
        limits.DEALS.require(game.deal_space, "this game")
    else:
        limits.FLOW_ARCS.require(
            game.deal_space * (game.players + 1) + game.cell_count, "this game's network"
        )


def tables_by_flow(claim: Claim, seed: int) -> Tables | Hall:
    if _by_repair(claim):
        from hatsolve.engines.flow.repair import repair

        return repair(claim.game, seed)
    from hatsolve.engines.flow.deal_flow import solve_deals

    return solve_deals(claim, seed)


def _require(claim: Claim) -> None:
    game = claim.game
    needs(game.complete_sight, "complete sight")
    needs(len(claim.restrictions) <= 1, "all the fixed cells in one restriction")
    if _by_layers(claim):
        layers(game.players, game.colors[0])
    else:
        require_deal_flow(claim)


def _quick(claim: Claim) -> bool:
    game = claim.game
    if _by_repair(claim) and has_layers(game):
        return game.deal_space <= tuning.FLOW_TABLE_DEALS
    return game.deal_space <= tuning.FLOW_QUICK_DEALS


def _attempt(claim: Claim, context: Context) -> Evidence | None:
    # The set of all deals is the first Hall set to try, and needs no network.
    if averaged := if_it_holds(claim, Counting()):
        return Hall() if claim.game.deal_space <= tuning.FLOW_QUICK_DEALS else averaged
    if _by_layers(claim):
        from hatsolve.engines.flow.layer_flow import solve_layers

        return if_it_holds(claim, ClosedForm()) or solve_layers(claim.game)
    return tables_by_flow(claim, context.seed)


FLOW = Engine(
    name="flow",
    about="tables, layers or a Hall set, by a maximum flow; it always settles",
    finds=Finds.BOTH,
    allows=GUARANTEES | Feature.FIXED_CELLS,
    search=at_once(_attempt),
    require=_require,
    quick=_quick,
)
