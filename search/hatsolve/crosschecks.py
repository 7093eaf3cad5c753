"""Compares a verified result with the explicit constructions and the known bounds."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction
from itertools import accumulate

from hatsolve.check.chances import total_chance
from hatsolve.check.score import Score
from hatsolve.check.statement import Statement, Status
from hatsolve.model.errors import CrossCheckError
from hatsolve.model.features import (
    CHANCE_GOALS,
    DEMANDS,
    SIGHT_AND_GUESSES,
    TABLE_RESTRICTIONS,
    Feature,
    refusal,
)
from hatsolve.model.game import Game
from hatsolve.model.goals import EBERT, EVERYONE, AtLeast, Majority, Probability, Question
from hatsolve.model.numbers import decimal_text
from hatsolve.model.strategy import NO_COLOR, Strategy, Tables
from hatsolve.result import CrossCheck

# Cross-checks that a win is not too good to be true. All assume that every deal occurs.

# A check's name, whether it passes, and the numbers that it compared.
Outcome = tuple[str, bool, str]


def in_words(value: Fraction | int) -> str:
    """Exact, unless that would take thousands of digits."""
    return str(value) if value.denominator < 10**18 else f"about {decimal_text(Fraction(value))}"


def against_averages(statement: Statement, score: Score | None) -> Iterator[Outcome]:
    if score is None:
        return
    game = statement.game
    named = None if score.total_right is None else _colors_named(statement.strategy)
    if named is not None and score.total_right is not None:
        found, expected = Fraction(score.total_right, score.deals), total_chance(named, game.colors)
        yield "average", found == expected, f"{found} right guesses on average; counting demands {expected}"
    if score.most_right is not None and not score.deals_lost and game.is_suit_game:
        yield "one-winner", score.most_right == 1, f"the most right guesses on a deal are {score.most_right}"


def _colors_named(strategy: Strategy | None) -> Sequence[int] | None:
    """How many colors each player names, if that is the same in all their cells and nobody passes."""
    if isinstance(strategy, Tables):
        full = all(table.min() != NO_COLOR for table in strategy.arrays)
        return [table.shape[1] for table in strategy.arrays] if full else None
    from hatsolve.constructions.suits import FormulaRule
    from hatsolve.constructions.winkler import WinklerRule

    return [1] * strategy.players if isinstance(strategy, FormulaRule | WinklerRule) else None


def against_bounds(statement: Statement, score: Score | None) -> Iterator[Outcome]:
    if statement.status is not Status.WIN and statement.reached is None:
        return
    game = statement.game
    match game.goal:
        case AtLeast(correct):
            most = total_chance(game.guesses, game.colors)
            detail = f"the goal needs {correct} right; the players' chances add up to {in_words(most)}"
            yield "counting-bound", correct <= most, detail
        case Majority(int(loss)) if set(game.colors) == {2} and set(game.guesses) == {1}:
            reached = loss if score is None or score.worst_loss is None else min(loss, score.worst_loss)
            yield from _winkler_bounds(game.players, reached)
        case Probability() if score is not None:
            yield from _chance(game, Fraction(score.deals - score.deals_lost, score.deals))


def _winkler_bounds(players: int, loss: int) -> Iterator[Outcome]:
    from hatsolve.constructions.bounds import counting_bound, square_root_bound

    least = counting_bound(players)
    yield "counting-bound", loss >= least, f"the loss is {loss}; counting demands at least {least}"
    root = square_root_bound(players)
    yield "square-root-bound", loss >= root, f"the loss is {loss}; the bound demands at least {root:.2f}"


def _chance(game: Game, chance: Fraction) -> Iterator[Outcome]:
    if game.goal == EVERYONE:
        name = "counting-bound"
        most = min(Fraction(min(g, q), q) for g, q in set(zip(game.guesses, game.colors, strict=True)))
    elif len(set(game.colors)) == 1 and set(game.guesses) == {1}:
        name, most = "sphere-bound", Fraction(game.players, game.players + game.colors[0] - 1)
    else:
        return
    yield name, chance <= most, f"the chance is {in_words(chance)}; the bound allows {most}"


# Cross-checks that nothing is called impossible that a construction does. All assume every deal occurs.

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


# Cross-checks of a verified statement against the constructions and the known bounds.
#
# docs/certificates.md says when each applies. They run on every answer, so each is a formula, never a search.


def cross_checks(statement: Statement, score: Score | None) -> tuple[CrossCheck, ...]:
    """Run every check that applies, and raise `CrossCheckError` if one fails."""
    checks = tuple(CrossCheck(*outcome) for outcome in _outcomes(statement, score))
    if failed := [f"{check.name} ({check.detail})" for check in checks if not check.ok]:
        raise CrossCheckError(f"a verified claim fails a cross-check: {'; '.join(failed)}")
    return checks


# Each family of checks with the features that it allows. All need every deal to occur.
_ANY_STRATEGY = SIGHT_AND_GUESSES | DEMANDS | CHANCE_GOALS | TABLE_RESTRICTIONS
FAMILIES: dict[Callable[[Statement, Score | None], Iterator[Outcome]], Feature] = {
    against_averages: _ANY_STRATEGY,
    against_bounds: _ANY_STRATEGY,
    against_constructions: SIGHT_AND_GUESSES
    | Feature.OTHER_DEMAND
    | Feature.MAJORITY_GOAL
    | Feature.EBERT_GOAL,
}


def _outcomes(statement: Statement, score: Score | None) -> Iterator[Outcome]:
    features = statement.ladder.claim(statement.ladder.easiest).features
    for family, allowed in FAMILIES.items():
        if not refusal(features, allowed):
            yield from family(statement, score)
