"""Complete sight as a maximum flow: over single deals where a table fits, and over layers beyond."""

from hatsolve.base import limits
from hatsolve.check.certificates import Evidence, Hall
from hatsolve.check.claim import Claim
from hatsolve.check.layers import has_layers, layers
from hatsolve.engines.base import Context, Engine, Finds, Role, at_once, needs
from hatsolve.engines.bounds.counting import by_formula
from hatsolve.model.restrictions import Fixed

TABLE_DEALS = 2**20
QUICK_DEALS = 2**14


def _by_layers(claim: Claim) -> bool:
    return has_layers(claim) and claim.is_plain and claim.game.deal_space > TABLE_DEALS


def _require(claim: Claim) -> None:
    game = claim.game
    needs(game.complete_sight, "complete sight")
    kinds = [type(restriction) for restriction in claim.restrictions]
    needs(claim.is_guarantee and kinds in ([], [Fixed]), "a guarantee with no restriction but fixed cells")
    if _by_layers(claim):
        layers(game.players, game.colors[0])
    else:
        limits.FLOW_ARCS.require(
            game.deal_space * (game.players + 1) + game.cell_count, "this game's network"
        )


def _quick(claim: Claim) -> bool:
    game = claim.game
    return game.deal_space <= QUICK_DEALS or (
        _by_layers(claim) and game.colors[0] == 2 and game.players <= 3000
    )


def _attempt(claim: Claim, context: Context) -> Evidence | None:
    # The set of all deals is the first Hall set to try, and needs no network.
    if averaged := by_formula(claim):
        return Hall() if claim.game.deal_space <= QUICK_DEALS else averaged
    if _by_layers(claim):
        from hatsolve.engines.flow.layer_flow import solve_layers

        return solve_layers(claim.game)
    from hatsolve.engines.flow.deal_flow import solve_deals

    return solve_deals(claim, context.seed)


ENGINES = (
    Engine(
        name="flow",
        role=Role.EXACT,
        finds=Finds.BOTH,
        require=_require,
        search=at_once(_attempt),
        quick=_quick,
        rank=10,
    ),
)
