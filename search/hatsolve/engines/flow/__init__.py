"""Flows, for games in which some or all of the players see everyone."""

from hatsolve.check.certificate import Evidence
from hatsolve.check.claim import Claim
from hatsolve.check.lemmas.counting import Counting, Hall
from hatsolve.check.lemmas.layers import LAYERED, ClosedForm, has_layers, layers, total_excess
from hatsolve.engines import tuning
from hatsolve.engines.base import Context, Engine, Finds, Search, at_once, if_it_holds, needs
from hatsolve.model import limits
from hatsolve.model.features import DEMANDS, GUARANTEES, Feature
from hatsolve.model.game import Everyone, Game
from hatsolve.model.strategy import Tables
from hatsolve.runtime.steps import Finding

MATCH_RACE_DEALS = 2**21  # A larger flow would hold up its rivals.

# Equal players past table size, where a formula gives the flow and counting the bound.


def _require_closed_form(claim: Claim) -> None:
    game = claim.game
    needs(game.deal_space > tuning.FLOW_TABLE_DEALS and has_layers(game), "equal players, past table size")
    winkler = Feature.MAJORITY_GOAL in claim.features and game.colors[0] == 2 and game.guesses[0] == 1
    needs(winkler or Feature.OTHER_DEMAND in claim.features, "Winkler's game or one demand for all deals")


def _by_closed_form(claim: Claim, context: Context) -> Search:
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
    search=_by_closed_form,
    require=_require_closed_form,
    quick=lambda _: True,
)


# Complete sight as a maximum flow: over single deals where a table fits, and over layers beyond.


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


def _require_flow(claim: Claim) -> None:
    game = claim.game
    needs(game.complete_sight, "complete sight")
    needs(len(claim.restrictions) <= 1, "all the fixed cells in one restriction")
    if _by_layers(claim):
        layers(game.players, game.colors[0])
    else:
        require_deal_flow(claim)


def _is_flow_quick(claim: Claim) -> bool:
    game = claim.game
    if _by_repair(claim) and has_layers(game):
        return game.deal_space <= tuning.FLOW_TABLE_DEALS
    return game.deal_space <= tuning.FLOW_QUICK_DEALS


def _by_flow(claim: Claim, context: Context) -> Evidence | None:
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
    search=at_once(_by_flow),
    require=_require_flow,
    quick=_is_flow_quick,
)


# Fix and match: some players' tables are fixed, and a flow finishes those who see everyone.


def all_seeing(game: Game) -> list[int]:
    return [player for player, seen in enumerate(game.sees) if len(seen) == game.players - 1]


def _require_match(claim: Claim) -> None:
    game = claim.game
    limits.FLOW_ARCS.require(game.deal_space * (game.players + 1) + game.cell_count, "this game's network")
    limits.CELLS.require(game.cell_count * max(game.colors), "this game")
    needs(all_seeing(game), "a player who sees everyone")


def _worth_racing(game: Game) -> bool:
    """With one such player the flow has nothing to trade, and a large flow cannot pause for its rivals."""
    return len(all_seeing(game)) > 1 and game.deal_space <= MATCH_RACE_DEALS


def _by_match(claim: Claim, context: Context) -> Search:
    if not context.alone and not _worth_racing(claim.game):
        return None
    from hatsolve.engines.flow.deal_flow import fix_and_match

    # It mostly wins within a few dozen rounds or never, so in a race it soon leaves the time to others.
    return (
        yield from fix_and_match(claim.game, all_seeing(claim.game), context.seed, restarts=context.alone)
    )


MATCH = Engine(
    name="match",
    about="tables, by fixing some players and finishing those who see everyone with a flow",
    finds=Finds.WINS,
    allows=GUARANTEES,
    search=_by_match,
    require=_require_match,
)
