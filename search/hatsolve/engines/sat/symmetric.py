"""SAT with checked symmetry breaking, and with tightness clauses where they hold."""

from hatsolve.check.claim import Claim
from hatsolve.check.cnf.encoding import require_encodable
from hatsolve.check.polynomial import is_tight
from hatsolve.engines.base import Context, Engine, Finds, Role, Search, needs
from hatsolve.engines.sat.plain import sat_search
from hatsolve.model.game import Game

LEX_LEADER_DEPTH = 30
# Splitting on the won colorings first pays only while there are few of them up to symmetry.
MOST_COLORINGS_FIRST = 36


def _require(claim: Claim) -> None:
    needs(not claim.restrictions, "a game with no restriction")
    require_encodable(claim)


def _require_tight(claim: Claim) -> None:
    _require(claim)
    needs(is_tight(claim), "an independence polynomial that is zero, and positive on every smaller set")


def table_order(game: Game) -> tuple[int, ...]:
    """Small tables first: few choices there pin down many symmetries."""
    return tuple(sorted(range(game.players), key=game.view_count))


def broken_search(claim: Claim, context: Context, *, tight: bool = False) -> Search:
    from hatsolve.symmetry.generators import symmetries_to_break

    return sat_search(
        claim,
        context,
        symmetries=symmetries_to_break(claim),
        order=table_order(claim.game),
        depth=LEX_LEADER_DEPTH,
        tight=tight,
        wins_first=claim.boundary is not None and claim.boundary_colorings <= MOST_COLORINGS_FIRST,
    )


ENGINES = (
    Engine(
        name="tightness",
        role=Role.RACER,
        finds=Finds.BOTH,
        require=_require_tight,
        search=lambda claim, context: broken_search(claim, context, tight=True),
        rank=27,
        share=3,
        outdoes=("sat", "symmetry"),
    ),
    Engine(
        name="symmetry",
        role=Role.RACER,
        finds=Finds.BOTH,
        require=_require,
        search=broken_search,
        rank=29,
        outdoes=("sat",),
    ),
)
