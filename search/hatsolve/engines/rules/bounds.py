"""The bounds that show textbook rules to be the best, and any quick bound under a restriction."""

import math
from dataclasses import replace
from fractions import Fraction
from functools import lru_cache

from hatsolve import tuning
from hatsolve.check.certificate import Refutation
from hatsolve.check.certificates.acyclic import Acyclic, acyclic_bound
from hatsolve.check.certificates.barrier import Barrier
from hatsolve.check.certificates.sphere import Sphere
from hatsolve.check.certificates.unrestricted import Unrestricted
from hatsolve.check.claim import Claim
from hatsolve.check.subgames import Players
from hatsolve.engines.base import Context, Engine, Finds, Search, at_once, if_it_holds, needs
from hatsolve.engines.losing.acyclic import acyclic_order
from hatsolve.engines.rules.matching import Matching
from hatsolve.engines.rules.textbook import is_small
from hatsolve.model.features import NONE, SIGHT_AND_GUESSES, Feature
from hatsolve.model.game import Game
from hatsolve.model.goals import EVERYONE, SOMEONE
from hatsolve.model.restrictions import RULE_RESTRICTIONS
from hatsolve.runtime.steps import Finding


def _matching(game: Game) -> Matching:
    return Matching(dict(enumerate(map(sorted, game.neighbors))))


def _walks(game: Game, without: set[int]) -> list[dict[int, int]]:
    """The connected parts, with each player's distance from the first."""
    parts, reached = [], set(without)
    for root in range(game.players):
        if root not in reached:
            reached.add(root)
            parts.append(part := {root: 0})
            for player in (queue := [root]):
                fresh = sorted(game.neighbors[player] - reached)
                part.update(dict.fromkeys(fresh, part[player] + 1))
                reached.update(fresh)
                queue += fresh
    return parts


@lru_cache(maxsize=4)
def _barrier(game: Game) -> tuple[int, Barrier]:
    options = [
        Barrier(tuple(sorted(fixed)), tuple(tuple(sorted(part)) for part in _walks(game, fixed)))
        for fixed in (set[int](), _matching(game).barrier)
    ]
    if not game.mutual_sight:
        # Players on no common cycle can each be made wrong in turn, so each is a part alone.
        acyclic = acyclic_order(game)
        others = tuple(sorted(set(range(game.players)).difference(acyclic)))
        options.append(Barrier(others, tuple((player,) for player in acyclic)))
    return min(((barrier.most_right(game), barrier) for barrier in options), key=lambda option: option[0])


def _bound_demand(claim: Claim, context: Context) -> Barrier | None:
    game = claim.game
    most, barrier = _barrier(game.replace(goal=SOMEONE))
    return barrier if most < game.goal.demand_by_count(game.players, game.players) else None


def _acyclic(game: Game) -> Players:
    """On a bipartite graph this is a largest independent set, by König's theorem."""
    if game.complete_sight:
        return (min(range(game.players), key=lambda p: Fraction(game.guesses[p], game.colors[p])),)
    matching, chosen = _matching(game), dict[int, None]()
    side = {player: far % 2 for part in _walks(game, set()) for player, far in part.items()}
    for player in sorted(side, key=lambda p: (p not in matching.missable, side[p])):
        if chosen.keys().isdisjoint(game.seen_by[player]):
            chosen[player] = None
    return tuple(chosen)


def _bound_everyone(claim: Claim, context: Context) -> Search:
    game, players = claim.game, _acyclic(claim.game)
    if (chance := acyclic_bound(game, players)) < 1:
        yield Finding(math.floor(chance * game.deal_space) + 1, Acyclic(players))
    return None


def _without_restrictions(claim: Claim, context: Context) -> Unrestricted | None:
    free = replace(claim, restrictions=())
    if claim.game.is_guarantee:
        found = context.bound(free)
    else:
        found = if_it_holds(free, Acyclic(_acyclic(claim.game)) if claim.game.goal == EVERYONE else Sphere())
    return Unrestricted(found) if isinstance(found, Refutation) else None


BARRIER = Engine(
    name="textbook",
    about="a bound on the sure right guesses, by the barrier of a largest matching",
    finds=Finds.LOSSES,
    allows=Barrier.allows,
    search=at_once(_bound_demand),
    require=lambda claim: needs(
        not claim.game.complete_sight and claim.game.goal != SOMEONE, "a demand on a graph"
    ),
    quick=is_small,
)
INDEPENDENT_SET = Engine(
    name="textbook",
    about="a bound on the chance that all are right, by the independent set of a largest matching",
    finds=Finds.LOSSES,
    allows=SIGHT_AND_GUESSES | Feature.EVERYONE_GOAL,
    search=_bound_everyone,
    require=lambda claim: needs(claim.game.goal == EVERYONE, "the goal `everyone`"),
    quick=is_small,
)
UNRESTRICTED = Engine(
    name="unrestricted",
    about="a loss under --linear or --using, by a quick bound on all strategies",
    finds=Finds.LOSSES,
    allows=Unrestricted.allows,
    search=at_once(_without_restrictions),
    require=lambda claim: needs(claim.features & RULE_RESTRICTIONS != NONE, "--linear or --using"),
    quick=lambda claim: claim.game.deal_space <= tuning.UNRESTRICTED_QUICK_DEALS,
)
