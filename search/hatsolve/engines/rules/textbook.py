"""The textbook rules, at any size: sums on cliques, pairs, rings, squares and Hamming codes."""

from functools import lru_cache

from hatsolve import tuning
from hatsolve.check.certificates.affine import Affine
from hatsolve.check.certificates.syndrome import Syndrome
from hatsolve.check.claim import Claim
from hatsolve.engines.base import Context, Engine, Finds, Search, if_it_holds, needs
from hatsolve.engines.rules.teams import Bench, lucky_teams, sure_teams
from hatsolve.model.features import Feature
from hatsolve.model.game import Game
from hatsolve.model.goals import SOMEONE
from hatsolve.runtime.steps import Finding


def is_small(claim: Claim) -> bool:
    game = claim.game
    return (
        game.players if game.complete_sight else game.players + sum(map(len, game.sees))
    ) <= tuning.TEXTBOOK_QUICK_ARCS


@lru_cache(maxsize=4)
def _sure(game: Game, field: bool) -> tuple[int, Affine]:
    teams = sure_teams(game, field)
    return teams.sure_right(), teams


def _hamming(game: Game) -> tuple[int, Syndrome] | None:
    bench = Bench(game, (player for player, colors in enumerate(game.colors) if colors == 2))
    if not bench.free:
        return None
    clique = max((c for p in sorted(bench.free) for c in bench.cliques_with(p)), key=len)
    bits = (len(clique) + 1).bit_length() - 1
    return game.deal_space - (game.deal_space >> bits), Syndrome(bits, players=clique[: 2**bits - 1])


def best_rule(claim: Claim) -> tuple[int, Affine | Syndrome] | None:
    """A rule with its sure right guesses or, for a chance, the deals that it wins."""
    game, field = claim.game, Feature.LINEAR_RESTRICTION in claim.features
    if game.is_guarantee:
        return _sure(game.replace(goal=SOMEONE), field)
    if game.goal.may_pass:
        return _hamming(game)
    options = (lucky_teams(game, field, large_cliques) for large_cliques in (False, True))
    return max(((teams.deals_won(game), teams) for teams in options), key=lambda option: option[0])


def textbook_win(claim: Claim) -> Affine | Syndrome | None:
    game = claim.game
    if not (found := best_rule(claim)):
        return None
    reached, rule = found
    demand = game.goal.demand_by_count(game.players, game.players)
    if reached < (demand if game.is_guarantee else claim.wins or 0):
        return None
    if game.is_guarantee and isinstance(rule, Affine):
        rule = Affine(rule.teams[:demand])  # Each team is sure of one at least.
    return if_it_holds(claim, rule) if claim.restrictions else rule


def _left_to_clique(claim: Claim) -> bool:
    """Where one team is enough, the engine `clique` looks harder for all but a square."""
    game = claim.game
    if game.goal != SOMEONE or claim.restrictions:
        return False
    if game.complete_sight or 3 not in game.colors or not is_small(claim):
        return True
    return not any(len(team.forms) == 4 and team.colors == 3 for team in _sure(game, False)[1].teams[:1])


def _search(claim: Claim, context: Context) -> Search:
    if context.ladder is None:
        return None if _left_to_clique(claim) else textbook_win(claim)
    if (found := best_rule(claim)) and found[0] and if_it_holds(context.ladder.claim(found[0]), found[1]):
        yield Finding(*found)
    return None


def _require(claim: Claim) -> None:
    game = claim.game
    needs(game.is_guarantee or game.deals == "all", "all deals, for a chance")
    needs(
        not (game.goal.may_pass and game.complete_sight), "a graph: the engine hamming takes complete sight"
    )


TEXTBOOK = Engine(
    name="textbook",
    about="sums on disjoint cliques, pairs on a matching, rings, squares and Hamming codes",
    finds=Finds.WINS,
    allows=Affine.allows | Feature.EBERT_GOAL,
    search=_search,
    require=_require,
    quick=lambda claim: _left_to_clique(claim) or is_small(claim),
)
