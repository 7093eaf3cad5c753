"""Cross-checks that nothing is called impossible that a construction does. All assume every deal occurs."""

from collections import Counter
from collections.abc import Iterator
from itertools import accumulate

from hatsolve.check.score import Score
from hatsolve.check.statement import Statement, Status
from hatsolve.crosschecks.bounds import Outcome, in_words
from hatsolve.model.game import Game
from hatsolve.model.goals import EBERT, AtLeast, Majority, Question

MOST_PLAYERS_FOR_CLIQUES = 100


def against_constructions(statement: Statement, score: Score | None) -> Iterator[Outcome]:
    game = statement.game
    if isinstance(game.goal, AtLeast):
        yield from _at_least(statement, game.goal.correct)
    elif game.complete_sight and isinstance(game.goal, Majority):
        yield from _winkler(statement, game.goal.loss)
    elif game.complete_sight and game.goal == EBERT and set(game.colors) == {2}:
        yield from _ebert(statement)


def _at_least(statement: Statement, correct: int) -> Iterator[Outcome]:
    refuted = statement.refuted
    if refuted and (right := right_by_sum(refuted.game)):
        demand = refuted.game.goal.demand_by_count(refuted.game.players, refuted.game.players)
        yield "sum", right < demand, f"the sum gets {right} right; {demand} is called impossible"
    elif statement.status is Status.WIN or statement.reached is not None:
        right = right_by_sum(statement.game)
        if right >= correct > 0:
            yield "sum", True, f"the sum gets {right} right, and wins too"


def right_by_sum(game: Game) -> int:
    """The right guesses that the sum strategy is sure of, on the best clique that a greedy pass finds."""
    if game.complete_sight:
        counts = sorted(Counter(game.colors).items())
        sizes = accumulate(count for _, count in counts)
        return max(size // colors for size, (colors, _) in zip(sizes, counts, strict=True))
    if game.players > MOST_PLAYERS_FOR_CLIQUES:
        return 0
    mutual = [watchers.intersection(seen) for watchers, seen in zip(game.seen_by, game.sees, strict=True)]
    best = 0
    for first in range(game.players):
        size, colors, common = 1, game.colors[first], mutual[first]
        best = max(best, size // colors)
        for player in sorted(common, key=game.colors.__getitem__):
            if player in common:
                size, colors, common = size + 1, max(colors, game.colors[player]), common & mutual[player]
                best = max(best, size // colors)
    return best


def _winkler(statement: Statement, goal: int | None) -> Iterator[Outcome]:
    if statement.status is Status.LOSS:
        impossible = statement.game.players if statement.question is Question.LEAST_LOSS else goal
    else:
        impossible = int(statement.lower) - 1 if statement.lower else None
    for name, loss in _losses(statement.game):
        if impossible is not None:
            yield name, loss > impossible, f"{name} loses at most {loss}; {impossible} is called impossible"
        elif statement.status is Status.WIN and goal is not None and loss <= goal:
            yield name, True, f"{name} loses at most {loss}, and wins too"


def _losses(game: Game) -> list[tuple[str, int]]:
    if set(game.colors) == {2}:
        from hatsolve.constructions import doerr, majority, pairing, quota
        from hatsolve.constructions.intervals import interval

        rules = (build(game.players) for build in (pairing, majority, doerr, quota, interval))
        return [(rule.name, rule.loss) for rule in rules]
    right = right_by_sum(game)
    return [("sum", game.players - right)] if right else []


def _ebert(statement: Statement) -> Iterator[Outcome]:
    if statement.question is Question.BEST_CHANCE and statement.upper is not None:
        from hatsolve.constructions import hamming

        chance, most = hamming(statement.game.players).chance, statement.upper
        detail = f"hamming wins {chance}; more than {in_words(most)} is called impossible"
        yield "hamming", chance <= most, detail
