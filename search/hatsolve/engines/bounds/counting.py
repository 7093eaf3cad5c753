"""The averaging bound: the players cannot be right often enough."""

from contextlib import suppress

from hatsolve.base import limits
from hatsolve.check.certificates import Counting, Hall
from hatsolve.check.claim import Claim, Rejected
from hatsolve.check.counting import check_counting, hall_totals
from hatsolve.check.layers import layers
from hatsolve.engines.base import Context, Engine, Finds, Role, at_once, needs
from hatsolve.model.game import Game
from hatsolve.model.goals import AtLeast, Majority

ENUMERATE_DEALS = 2**22


def _has_formula(game: Game) -> bool:
    """Whether the averages are known exactly without going through the deals."""
    equal_majority = isinstance(game.goal, Majority) and len(set(game.colors)) == 1
    return game.deals == "all" and (isinstance(game.goal, AtLeast) or equal_majority)


def _enumerates(claim: Claim) -> bool:
    game = claim.game
    fits = game.deal_space <= ENUMERATE_DEALS and limits.CELLS.allows(game.cell_count * max(game.colors))
    return claim.is_guarantee and not _has_formula(game) and fits


def _require(claim: Claim) -> None:
    game = claim.game
    needs(game.is_guarantee, "a guarantee, not a probability goal")
    if _has_formula(game) and isinstance(game.goal, Majority) and game.colors[0] > 2:
        layers(game.players, game.colors[0])


def _quick(claim: Claim) -> bool:
    game = claim.game
    if _has_formula(game):
        return isinstance(game.goal, AtLeast) or game.players <= (20_000 if game.colors[0] == 2 else 25)
    return not _enumerates(claim) or game.deal_space <= 2**17


def by_formula(claim: Claim) -> Counting | None:
    with suppress(Rejected):
        check_counting(claim)
        return Counting()
    return None


def _attempt(claim: Claim, context: Context) -> Counting | Hall | None:
    if (found := by_formula(claim)) or not _enumerates(claim):
        return found
    demand, supply = hall_totals(claim, Hall())
    return Hall() if demand > supply else None


ENGINES = (
    Engine(
        name="counting",
        role=Role.BOUND,
        finds=Finds.LOSSES,
        require=_require,
        search=at_once(_attempt),
        quick=_quick,
        rank=0,
    ),
)
