"""The textbook strategies and bounds for players who speak in turn."""

from collections.abc import Iterator
from contextlib import suppress

from hatsolve import tuning
from hatsolve.check.certificates.first_speaker import FirstSpeaker, most_deals_won
from hatsolve.check.certificates.last_wearer import LastWearer, deals_with_first_color
from hatsolve.check.certificates.running_sum import RunningSum
from hatsolve.check.claim import Claim, Rejected
from hatsolve.engines.base import Context, Engine, Finds, Search, if_it_holds, needs
from hatsolve.model.deals import total_weight
from hatsolve.model.game import Game
from hatsolve.runtime.steps import Finding


def _longest_sum(game: Game) -> RunningSum:
    """Each caller takes on followers greedily, in their order."""
    knows = [{*seen, *game.heard_by(player)} for player, seen in enumerate(game.sees)]
    best = RunningSum(0, ())
    for caller in range(min(game.players, tuning.TURNS_CALLERS)):
        followers: list[int] = []
        for player in sorted(game.sees[caller]) if len(game.sees[caller]) > len(best.followers) else ():
            able = caller in game.heard_by(player) and game.colors[player] <= game.colors[caller]
            if able and all(other in knows[player] and player in knows[other] for other in followers):
                followers.append(player)
        if len(followers) > len(best.followers):
            best = RunningSum(caller, tuple(followers))
        if len(best.followers) >= game.players - caller - 2:
            break
    return best


def _candidates(claim: Claim) -> Iterator[tuple[int, RunningSum | LastWearer | FirstSpeaker]]:
    """Certificates, each with the level at which it may hold."""
    game, longest = claim.game, _longest_sum(claim.game)
    if game.is_guarantee:
        yield from ((len(longest.followers), longest), (game.players, FirstSpeaker()))
        return
    yield total_weight(game), longest
    yield game.deal_space // game.colors[longest.caller], longest
    yield deals_with_first_color(game), LastWearer()
    with suppress(Rejected):
        if (most := most_deals_won(game)) < game.deal_space and not game.weights and game.deals == "all":
            yield most + 1, FirstSpeaker()


def _search(claim: Claim, context: Context) -> Search:
    for level, certificate in _candidates(claim):
        if not context.ladder:
            if if_it_holds(claim, certificate):
                return certificate
        elif if_it_holds(context.ladder.claim(level), certificate):
            yield Finding(level, certificate)
    return None


TURNS = Engine(
    name="turns",
    about="the sum rule and other textbook results for players who speak in turn",
    finds=Finds.BOTH,
    allows=RunningSum.allows | LastWearer.allows,
    search=_search,
    require=lambda claim: needs(claim.game.hears, "players who hear each other"),
    quick=lambda claim: claim.game.players <= tuning.TURNS_QUICK_PLAYERS and claim.game.deals == "all",
)
