"""Looks for affine guesses among a few of the players. They need no formula on all the deals."""

from collections.abc import Iterator

from hatsolve import tuning
from hatsolve.check.certificates.affine import Affine, Form, Team
from hatsolve.check.claim import Claim
from hatsolve.check.subgames import Players
from hatsolve.engines.base import Context, Engine, Finds, Search, needs
from hatsolve.model.features import Feature
from hatsolve.model.field import linear_arithmetic
from hatsolve.model.game import Game
from hatsolve.model.strategy import Tables
from hatsolve.runtime.steps import Steps, first_of


def _team(part: Game, tables: Tables) -> Team:
    """Each player bets on their own hat, less the linear part of their guess."""
    arithmetic, forms = linear_arithmetic(part.colors[0]), []
    for player, (seen, table) in enumerate(zip(part.sees, tables.arrays, strict=True)):
        fit = arithmetic.affine_fit(table[:, 0], len(seen))
        assert fit, "the tables were found under the restriction"
        forms.append(Form((player, *seen), ((player, fit[1]),), (1, *arithmetic.minus(0, fit[0]).tolist())))
    return Team(part.colors[0], tuple(forms), field=True)


def _grown(game: Game, center: int) -> Iterator[Players]:
    """Ever larger parts, each time with the player who has the most neighbors in it."""
    part = {center}
    while game.colors[0] ** (len(part) + 1) <= tuning.LINEAR_PART_DEALS and len(part) + 1 < game.players:
        if not (near := frozenset().union(*(game.neighbors[player] for player in part)) - part):
            return
        part.add(
            max(sorted(near), key=lambda p: (len(game.neighbors[p] & part), len(game.neighbors[p] & near)))
        )
        yield tuple(sorted(part))


def _search(claim: Claim, context: Context) -> Search:
    game = claim.game
    centers = sorted(range(game.players), key=lambda player: -len(game.sees[player]))[
        : tuning.LINEAR_PART_CENTERS
    ]
    parts: dict[object, Players] = {}
    for players in (part for center in centers for part in _grown(game, center)):
        degrees = sorted(map(len, game.induced(players).sees))
        if len(players) > game.colors[0] and degrees[0] > 1:
            parts.setdefault(tuple(degrees), players)
    waiting = iter(sorted(parts.values(), key=len))

    def search_in_turn() -> Steps[Affine | None]:
        for players in waiting:
            part = game.induced(players)
            found = yield from context.solve(Claim(part, claim.restrictions))
            found = Affine((_team(part, found),)) if isinstance(found, Tables) else found
            if isinstance(found, Affine):
                return Affine(tuple(team.renumbered(players) for team in found.teams))
        return None

    return (yield from first_of((search_in_turn(), 1) for _ in range(tuning.LINEAR_PART_SEARCHES)))


LINEAR_PARTS = Engine(
    name="linear",
    about="affine guesses that win among a few of the players",
    finds=Finds.WINS,
    allows=Feature.ONE_WAY_SIGHT | Feature.LINEAR_RESTRICTION,
    search=_search,
    require=lambda claim: needs(claim.restrictions and not claim.game.complete_sight, "--linear, on a graph"),
)
