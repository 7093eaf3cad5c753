"""The levels of a ladder that are worth searching."""

from hatsolve.base.errors import InputError
from hatsolve.check.ladder import Ladder, Question
from hatsolve.check.score import NO_DEALS
from hatsolve.model.deals import deal_blocks
from hatsolve.model.game import Game, Listed, Supply

ENUMERATE_DEALS = 2**22


def levels_to_search(ladder: Ladder) -> range:
    game = ladder.game
    if ladder.hardest is not None:
        if not _may_have_deals(game):
            raise InputError(NO_DEALS)
        return range(ladder.easiest, ladder.hardest + 1)
    # Counting refutes the last of these.
    most = sum(game.guesses) + 1
    if ladder.question is Question.MOST_COLORS and game.deals == "proper":
        return range(_fewest_colors_with_deals(game), most + max(map(len, game.neighbors)) + 1)
    return range(ladder.easiest, most + 1)


def _may_have_deals(game: Game) -> bool:
    if game.deals == "all":
        return True
    if isinstance(game.deals, Listed):
        return bool(game.deals.deals)
    if isinstance(game.deals, Supply):
        # A player's colors are 0..q-1, so those with the fewest are served first.
        return all(sum(game.deals.hats[:q]) > served for served, q in enumerate(sorted(game.colors)))
    if _greedy_colors(game) <= min(game.colors):
        return True
    if game.complete_sight:
        return all(q > served for served, q in enumerate(sorted(game.colors)))
    if game.deal_space > ENUMERATE_DEALS:
        raise InputError(
            "this game is too large to tell whether any proper coloring exists: give more colors"
        )
    return any(map(len, deal_blocks(game)))


def _greedy_colors(game: Game) -> int:
    import networkx as nx

    if game.complete_sight:
        return game.players
    graph = nx.from_dict_of_lists(dict(enumerate(game.neighbors)))
    if nx.is_bipartite(graph):
        return 2 if any(game.neighbors) else 1
    return 1 + int(max(nx.greedy_color(graph, "smallest_last").values()))


def _fewest_colors_with_deals(game: Game) -> int:
    colors = _greedy_colors(game)
    while colors > 1 and (colors - 1) ** game.players <= ENUMERATE_DEALS:
        if not _may_have_deals(game.replace(colors=colors - 1, color_names=None)):
            break
        colors -= 1
    return colors
