"""Probability goals: counting, annealing for strategies, and LP duals and branching for upper bounds."""

import math
from collections.abc import Callable, Sequence
from fractions import Fraction
from typing import Any

from hatsolve.base import limits
from hatsolve.base.errors import InputError
from hatsolve.base.limits import Limit
from hatsolve.check.cases import CASE_DEALS
from hatsolve.check.certificates import Acyclic, Sphere
from hatsolve.check.chance import acyclic_bound, sphere_bound
from hatsolve.check.claim import Claim, Rejected
from hatsolve.check.ladder import BestChance, Ladder, Question
from hatsolve.check.relaxation import most_rows
from hatsolve.engines.base import Context, Engine, Finding, Findings, Finds, Role, Search, needs
from hatsolve.model.deals import deal_count
from hatsolve.model.families import ebert
from hatsolve.model.game import Game
from hatsolve.model.goals import Probability
from hatsolve.model.strategy import tabulate

# GLOP cannot pause, and a larger program would hold its worker for many seconds.
SOLVED_ROWS = Limit("SOLVED_ROWS", 8_000, "rows")
ANNEALED_HATS = Limit("ANNEALED_HATS", 2**23, "hats over all deals")
TRY_ALL_SETS_UP_TO = 12
QUICK_DEALS = 2**16


def _require_chance(claim: Claim) -> None:
    needs(isinstance(claim.game.goal, Probability), "a probability goal")
    needs(claim.wins is not None, "a number of deals to win")


def _require_unrestricted(claim: Claim) -> None:
    _require_chance(claim)
    needs(not claim.restrictions, "a game with no restriction")


def _acyclic_sets(game: Game) -> Sequence[tuple[int, ...]]:
    """Lists of players in which nobody sees a later one, among them the best if the game is small."""
    players = range(game.players)
    if game.complete_sight:
        return [(min(players, key=lambda p: Fraction(game.guesses[p], game.colors[p])),)]
    if game.players > TRY_ALL_SETS_UP_TO:
        chosen, seen = [], set[int]()
        for player in sorted(players, key=lambda p: len(game.sees[p])):
            if player not in seen:
                chosen.append(player)
                seen.update(game.sees[player])
        return [tuple(chosen)]
    orders: dict[frozenset[int], tuple[int, ...]] = {frozenset(): ()}
    queue = list(orders)
    for group in queue:
        for player in players:
            if (larger := group | {player}) not in orders and group.isdisjoint(game.seen_by[player]):
                orders[larger] = (*orders[group], player)
                queue.append(larger)
    return list(orders.values())


def _counted(game: Game) -> tuple[Fraction, Sphere | Acyclic]:
    if game.goal == Probability("ebert"):
        return sphere_bound(game), Sphere()
    acyclic_bound(game, ())
    players = min(_acyclic_sets(game), key=lambda players: acyclic_bound(game, players))
    return acyclic_bound(game, players), Acyclic(players)


def _require_counting(claim: Claim) -> None:
    _require_chance(claim)
    try:
        sphere_bound(claim.game) if claim.game.goal == Probability("ebert") else acyclic_bound(claim.game, ())
    except Rejected as rejection:
        raise InputError(str(rejection)) from None


def _count_ladder(ladder: Ladder, context: Context) -> Findings:
    chance, certificate = _counted(ladder.game)
    if chance < 1:
        yield Finding(math.floor(chance * deal_count(ladder.game)) + 1, certificate)


def _require_hamming(claim: Claim) -> None:
    _require_unrestricted(claim)
    game = claim.game
    needs(
        game.replace(player_names=None, color_names=None) == ebert(game.players), "Ebert's game with 2 colors"
    )


def _hamming_ladder(ladder: Ladder, context: Context) -> Findings:
    from hatsolve.constructions import hamming

    game, rule = ladder.game, hamming(ladder.game.players)
    strategy = tabulate(game, rule) if game.deal_space <= QUICK_DEALS else rule
    yield Finding(int(rule.chance * game.deal_space), strategy)


def _require_anneal(claim: Claim) -> None:
    game = claim.game
    _require_unrestricted(claim)
    ANNEALED_HATS.require(game.deal_space * game.players, "annealing this game")
    limits.CELLS.require(game.cell_count * max(game.colors), "annealing this game")


def _anneal_ladder(ladder: Ladder, context: Context) -> Findings:
    from hatsolve.engines.local.annealing import better_strategies

    return better_strategies(ladder.game, context.seed)


def _uses_cliques(game: Game) -> bool:
    return game.goal == Probability("everyone") and set(game.guesses) == {1}


def _require_lp(claim: Claim) -> None:
    _require_unrestricted(claim)
    CASE_DEALS.require(claim.game.deal_space, "a proof by cases for this game")
    SOLVED_ROWS.require(most_rows(claim.game), "solving the linear program of this game")


def _require_branch(claim: Claim) -> None:
    _require_unrestricted(claim)
    CASE_DEALS.require(claim.game.deal_space, "a proof by cases for this game")
    if not _uses_cliques(claim.game):
        _require_lp(claim)


def _lp_ladder(ladder: Ladder, context: Context) -> Findings:
    if _uses_cliques(ladder.game) and not context.alone:
        return  # A cover by cliques is far stronger there.
    from hatsolve.engines.cases.branching import one_dual

    level, proof = one_dual(ladder.game)
    if level <= deal_count(ladder.game):
        yield Finding(level, proof)


def _require_cover(claim: Claim) -> None:
    _require_branch(claim)
    needs(_uses_cliques(claim.game), "the goal `everyone` with one guess each")


def _cover_ladder(ladder: Ladder, context: Context) -> Findings:
    from hatsolve.engines.cases.branching import one_cover

    level, proof = one_cover(ladder.game)
    if level <= deal_count(ladder.game):
        yield Finding(level, proof)


def _branch(claim: Claim, context: Context) -> Search:
    from hatsolve.engines.cases.branching import branch_and_bound

    return branch_and_bound(claim, cliques=_uses_cliques(claim.game), seed=context.seed)


def _optimizer(optimize: Callable[[Ladder, Context], Findings], finds: Finds, **fields: Any) -> Engine:
    """An engine that works on the whole ladder, and answers a single claim from what it finds there."""

    def search(claim: Claim, context: Context) -> Search:
        wins = claim.wins or 0
        for found in optimize(BestChance(claim.game, claim.restrictions), context):
            if not isinstance(found, Finding):
                yield found
            elif found.level >= wins if finds is Finds.WINS else found.level <= wins:
                return found.evidence
        return None

    return Engine(search=search, optimize=optimize, optimizes=(Question.BEST_CHANCE,), finds=finds, **fields)


def _small(claim: Claim) -> bool:
    return claim.game.deal_space <= QUICK_DEALS


ENGINES = (
    _optimizer(
        _count_ladder,
        Finds.LOSSES,
        name="counting",
        role=Role.BOUND,
        require=_require_counting,
        quick=_small,
        rank=1,
    ),
    _optimizer(
        _hamming_ladder,
        Finds.WINS,
        name="hamming",
        role=Role.BOUND,
        require=_require_hamming,
        quick=_small,
        rank=2,
    ),
    _optimizer(
        _anneal_ladder, Finds.WINS, name="anneal", role=Role.RACER, require=_require_anneal, rank=18, share=2
    ),
    _optimizer(_cover_ladder, Finds.LOSSES, name="cover", role=Role.RACER, require=_require_cover, rank=17),
    _optimizer(_lp_ladder, Finds.LOSSES, name="lp", role=Role.RACER, require=_require_lp, rank=19),
    Engine(
        name="branch",
        role=Role.RACER,
        finds=Finds.BOTH,
        require=_require_branch,
        search=_branch,
        rank=21,
        share=4,
    ),
)
