"""All of a claim that the line about its game leaves out."""

import itertools
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import cast

from hatsolve.check.statement import Statement
from hatsolve.model.game import Game, Listed, Supply
from hatsolve.model.goals import Demand, every_deal
from hatsolve.model.restrictions import Fixed, Symmetric
from hatsolve.model.weights import Chances, Weighted
from hatsolve.report.wording import MOST_LISTED

MOST_ITEMS = 500


def claim_details(statement: Statement) -> list[str]:
    game = statement.game
    lines = [f"{topic}: {_all_of(items)}." for topic, items in _game_details(game)]
    for restriction in statement.restrictions:
        if isinstance(restriction, Fixed):
            cells = (
                f"{game.player_name(player)} on seeing ({_colors(game, view)}) "
                f"says {_colors(game, guess) or 'nothing'}"
                for (player, view), guess in restriction.cells
            )
            lines.append(f"Fixed cells: {_all_of(cells)}.")
        elif isinstance(restriction, Symmetric):
            moves = (
                f"players to {list(s.players)}, colors to {list(map(list, s.colors))}"
                for s in restriction.symmetries
            )
            lines.append(f"Imposed symmetries: {_all_of(moves)}.")
        elif data := restriction.to_data():
            lines.append(
                f"Restriction {restriction.name}: {_all_of(f'{key} {v!r:.2000}' for key, v in data.items())}."
            )
    return lines


def _game_details(game: Game) -> Iterator[tuple[str, Iterable[str]]]:
    name = game.player_name
    if not game.complete_sight:
        arcs = ((player, other) for player, seen in enumerate(game.sees) for other in seen)
        if game.mutual_sight:
            yield "Edges", (f"{name(a)}-{name(b)}" for a, b in arcs if a < b)
        elif game.players > MOST_LISTED and all(
            seen == tuple(range(player + 1, game.players)) for player, seen in enumerate(game.sees)
        ):
            yield "Sight", ["each sees all later players"]
        else:
            yield "Sight", (f"{name(a)} sees {name(b)}" for a, b in arcs)
    for topic, numbers in (("Colors", game.colors), ("Guesses", game.guesses)):
        if len(set(numbers)) > 1 and game.players > MOST_LISTED:
            yield topic, map(str, numbers)
    if isinstance(game.deals, Listed):
        yield "Deals", (_colors(game, deal) for deal in game.deals.deals)
    elif isinstance(game.deals, Supply) and len(game.deals.hats) > MOST_LISTED:
        yield "Hats of each color", map(str, game.deals.hats)
    if isinstance(game.hears, tuple):
        yield (
            "Hearing",
            (f"{name(p)} hears {name(other)}" for p, row in enumerate(game.hears) for other in row),
        )
    if game.answers:
        yield (
            "Answers",
            (
                f"{number} holds {_colors(game, held) or 'nothing'}"
                for number, held in enumerate(game.answers)
            ),
        )
    if isinstance(game.weights, Weighted):
        weighed = zip(every_deal(game.colors), game.weights.table, strict=True)
        yield "Weights", (f"{weight} on {_colors(game, deal)}" for deal, weight in weighed if weight)
    elif isinstance(game.weights, Chances) and len(game.weights.chances) > MOST_LISTED:
        yield "Chances of the colors", map(str, game.weights.chances)
    if isinstance(game.goal, Demand):
        demands = cast(tuple[int, ...], game.goal.demands)
        usual = Counter(demands).most_common(1)[0][0]
        deals = zip(itertools.product(*map(range, game.colors)), demands, strict=True)
        special = (f"{demand} on {_colors(game, deal)}" for deal, demand in deals if demand != usual)
        yield "Demands", itertools.chain(special, [f"otherwise {usual}"])


def _colors(game: Game, colors: Iterable[int]) -> str:
    return ",".join(map(game.color_name, colors))


def _all_of(items: Iterable[str]) -> str:
    shown = list(islice(items, MOST_ITEMS + 1))
    return (
        "; ".join(shown[:MOST_ITEMS]) + "; ... (verify --json lists all)" * (len(shown) > MOST_ITEMS)
        or "none"
    )
