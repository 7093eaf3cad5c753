"""OR-Tools CP-SAT. It can optimize directly, but its losses are only the solver's word."""

from hatsolve.check.certificates import Evidence
from hatsolve.check.claim import Claim
from hatsolve.check.cnf.encoding import require_encodable
from hatsolve.check.ladder import Ladder, Question
from hatsolve.engines.base import Context, Engine, Findings, Finds, Role, at_once, needs

# CP-SAT is slow to load and cannot pause, so it joins a race late, and only for a small game.
HEAD_START_SECONDS = 1.0
RACE_DEALS = 2**11


def _require(claim: Claim) -> None:
    needs(claim.boundary is None, "a whole game")
    require_encodable(claim)


def _attempt(claim: Claim, context: Context) -> Evidence | None:
    from hatsolve.solvers.cp_sat import decide

    return decide(claim, context)


def _optimize(ladder: Ladder, context: Context) -> Findings:
    if not context.alone:
        if ladder.game.deal_space > RACE_DEALS:
            return
        yield HEAD_START_SECONDS
    from hatsolve.solvers.cp_sat import optimize

    yield from optimize(ladder, context)


ENGINES = (
    Engine(
        name="cpsat",
        role=Role.BY_NAME,
        finds=Finds.BOTH,
        require=_require,
        search=at_once(_attempt),
        optimize=_optimize,
        optimizes=(Question.LEAST_LOSS, Question.BEST_CHANCE),
        rank=60,
        share=0.5,
    ),
)
