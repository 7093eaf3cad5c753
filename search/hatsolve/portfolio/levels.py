"""The levels of a ladder that are worth searching."""

from hatsolve.base import limits
from hatsolve.check.certificates.counting import Counting
from hatsolve.check.ladder import Ladder
from hatsolve.model.deals import weight_digits
from hatsolve.model.game import Game
from hatsolve.model.goals import Question
from hatsolve.model.occurring import MOST_DEALS_TRIED, greedy_colors, has_deals, require_deals
from hatsolve.runtime.steps import Finding


def levels_to_search(ladder: Ladder) -> range:
    game = ladder.game
    if ladder.question is Question.BEST_CHANCE:
        limits.DIGITS.require(weight_digits(game), "an exact chance in this game")
    if ladder.hardest is not None:
        require_deals(game)
        return range(ladder.easiest, ladder.hardest + 1)
    # Counting refutes the last of these.
    most = sum(game.guesses) + 1
    if ladder.question is Question.MOST_COLORS and game.deals == "proper":
        return range(_fewest_colors_with_deals(game), most + max(map(len, game.neighbors)) + 1)
    return range(ladder.easiest, most + 1)


def _fewest_colors_with_deals(game: Game) -> int:
    colors = greedy_colors(game)
    while colors > 1 and (colors - 1) ** game.players <= MOST_DEALS_TRIED:
        if not has_deals(game.replace(colors=colors - 1, color_names=None)):
            break
        colors -= 1
    return colors


def counting_bound(ladder: Ladder) -> Finding:
    """The upper bound on the colors that every graph has, however little time it gets."""
    return Finding(levels_to_search(ladder)[-1], Counting(), "counting")
