"""Games and claims in words."""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import starmap

from hatsolve.base.decimals import decimal_text
from hatsolve.base.limits import show_size
from hatsolve.base.numbers import exact_text
from hatsolve.check.ladder import Value
from hatsolve.model.features import Feature
from hatsolve.model.game import Earlier, Game, Listed, Supply
from hatsolve.model.strategy import Guess
from hatsolve.model.weights import Chances

MOST_LISTED = 12


def counted(number: int, noun: str) -> str:
    return f"{show_size(number)} {noun}{'' if number == 1 else 'es' if noun.endswith('s') else 's'}"


def listed(items: Sequence[object], most: int = MOST_LISTED) -> str:
    shown = ", ".join(map(str, items[:most]))
    return shown if len(items) <= most else f"{shown}, ... ({len(items):,} in all)"


def number(value: Value | None) -> str:
    if isinstance(value, Fraction) and value.denominator > 1:
        return f"{exact_text(value)} ({decimal_text(value, places=4)})"
    return "unknown" if value is None else exact_text(value)


def _each(numbers: Sequence[int], noun: str) -> str:
    if len(set(numbers)) == 1:
        return counted(numbers[0], noun)
    return f"{listed(numbers)} {counted(2, noun)[2:]} by player"


def sight_in_words(game: Game) -> str:
    if game.complete_sight:
        return "who all see each other" if game.players > 1 else "alone"
    arcs = sum(map(len, game.sees))
    if game.mutual_sight:
        return f"on a graph with {counted(arcs // 2, 'edge')}"
    return f"on a digraph with {counted(arcs, 'arc')}"


def game_in_words(game: Game, *, with_passes: bool = False) -> str:
    """`with_passes` is for a claim in which players pass, even if the goal has no use for that."""
    who = counted(game.players, "player") + (f" ({listed(game.player_names)})" if game.player_names else "")
    parts = [f"{who} {sight_in_words(game)}", _each(game.colors, "color")]
    if game.color_names:
        parts[-1] += f" ({listed(game.color_names)})"
    if set(game.guesses) != {1}:
        parts.append(_each(game.guesses, "guess"))
    if game.deals == "proper":
        parts.append("proper colorings only")
    elif isinstance(game.deals, Supply):
        supply = [f"{hats} of color {game.color_name(color)}" for color, hats in enumerate(game.deals.hats)]
        parts.append(f"hats drawn from {listed(supply)}")
    elif isinstance(game.deals, Listed):
        parts.append(counted(len(game.deals.deals), "listed deal"))
    if game.answers:
        parts.append(f"{counted(len(game.answers), 'answer')} as sets of colors")
    return f"{', '.join(parts)}; {game.goal.in_words}; {', '.join(_terms(game, with_passes))}"


def _terms(game: Game, with_passes: bool) -> Iterator[str]:
    """What the author of a puzzle might have meant otherwise."""
    if not game.hears:
        yield "all guess at once"
    else:
        heard = "all" if isinstance(game.hears, Earlier) else "some"
        yield f"they guess in turn and hear {heard} earlier guesses"
    if game.goal.may_pass:
        yield "anyone may pass"
    elif not with_passes:
        yield "nobody may pass"
    elif Feature.RIGHT_GUESSES_THAT_HURT in game.features:
        yield "a pass loses the deal"
    else:
        yield "a pass counts as a wrong guess"
    if isinstance(game.weights, Chances):
        chances = [f"{chance:,}" for chance in game.weights.chances]
        yield f"the colors have the chances {listed(chances).replace(', ', ' : ')}"
    elif game.weights:
        yield "the draw is random" if game.weights == "draw" else "each deal has its own weight"
    elif not game.is_guarantee:
        yield "each deal counts once"


def answer_in_words(game: Game, answer: int) -> str:
    """An answer that is a set, with the colors that it holds."""
    return (
        f"answer {answer} ({listed(list(map(game.color_name, (game.answers or ())[answer]))) or 'no color'})"
    )


def deal_in_words(game: Game, deal: Sequence[int]) -> str:
    if game.player_names:
        return listed([f"{game.player_name(p)} {game.color_name(hat)}" for p, hat in enumerate(deal)], 40)
    return ",".join(map(game.color_name, deal))


def guesses_in_words(game: Game, guesses: Sequence[Guess]) -> str:
    """What each player says on one deal."""

    def one(player: int, guess: Guess) -> str:
        if guess is None:
            return f"{game.player_name(player)} passes"
        named = guess if isinstance(guess, tuple) else (guess,)
        said = f"answer {guess}" if game.answers else " or ".join(map(game.color_name, named))
        return f"{game.player_name(player)} says {said}"

    return listed(list(starmap(one, enumerate(guesses))), 40)
