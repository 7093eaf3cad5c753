"""Cross-checks that a win is not too good to be true. All assume that every deal occurs."""

from collections.abc import Iterator, Sequence
from fractions import Fraction

from hatsolve.base.decimals import decimal_text
from hatsolve.check.chances import total_chance
from hatsolve.check.score import Score
from hatsolve.check.statement import Statement, Status
from hatsolve.model.game import Game
from hatsolve.model.goals import EVERYONE, AtLeast, Majority, Probability
from hatsolve.model.strategy import NO_COLOR, Strategy, Tables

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
            yield from _winkler(game.players, reached)
        case Probability() if score is not None:
            yield from _chance(game, Fraction(score.deals - score.deals_lost, score.deals))


def _winkler(players: int, loss: int) -> Iterator[Outcome]:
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
