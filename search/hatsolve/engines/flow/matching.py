"""Fix and match: some players' tables are fixed, and a flow finishes those who see everyone."""

from hatsolve import tuning
from hatsolve.base import limits
from hatsolve.check.claim import Claim
from hatsolve.engines.base import Context, Engine, Finds, Search, needs
from hatsolve.model.features import GUARANTEES
from hatsolve.model.game import Game


def all_seeing(game: Game) -> list[int]:
    return [player for player, seen in enumerate(game.sees) if len(seen) == game.players - 1]


def _require(claim: Claim) -> None:
    game = claim.game
    limits.FLOW_ARCS.require(game.deal_space * (game.players + 1) + game.cell_count, "this game's network")
    limits.CELLS.require(game.cell_count * max(game.colors), "this game")
    needs(all_seeing(game), "a player who sees everyone")


def _worth_racing(game: Game) -> bool:
    """With one such player the flow has nothing to trade, and a large flow cannot pause for its rivals."""
    return len(all_seeing(game)) > 1 and game.deal_space <= tuning.MATCH_RACE_DEALS


def _search(claim: Claim, context: Context) -> Search:
    if not context.alone and not _worth_racing(claim.game):
        return None
    from hatsolve.engines.flow.fix_and_match import fix_and_match

    # It mostly wins within a few dozen rounds or never, so in a race it soon leaves the time to others.
    return (
        yield from fix_and_match(claim.game, all_seeing(claim.game), context.seed, restarts=context.alone)
    )


MATCH = Engine(
    name="match",
    about="tables, by fixing some players and finishing those who see everyone with a flow",
    finds=Finds.WINS,
    allows=GUARANTEES,
    search=_search,
    require=_require,
)
