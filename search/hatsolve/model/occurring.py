"""Whether a game has any deal at all."""

from hatsolve.base.errors import InputError
from hatsolve.model.deals import deal_blocks, deal_count
from hatsolve.model.game import Game, Listed, Supply
from hatsolve.model.weights import has_zero

MOST_DEALS_TRIED = 2**22
NO_DEALS = "no deal can occur in this game, so there is nothing to win or lose"


def require_deals(game: Game) -> None:
    if not has_deals(game):
        raise InputError(NO_DEALS)


def has_deals(game: Game) -> bool:
    if game.deals == "all":
        return game.has_all_deals or deal_count(game) > 0
    if has_zero(game.weights):
        return any(map(len, deal_blocks(game)))
    if isinstance(game.deals, Listed):
        return bool(game.deals.deals)
    if isinstance(game.deals, Supply):
        # A player's colors are 0..q-1, so those with the fewest are served first.
        return all(sum(game.deals.hats[:q]) > served for served, q in enumerate(sorted(game.colors)))
    if game.complete_sight:
        return all(q > served for served, q in enumerate(sorted(game.colors)))
    if max(map(len, game.neighbors)) < min(game.colors) or greedy_colors(game) <= min(game.colors):
        return True
    if game.deal_space > MOST_DEALS_TRIED:
        raise InputError(
            "this game is too large to tell whether any proper coloring exists: give more colors"
        )
    return any(map(len, deal_blocks(game)))


def greedy_colors(game: Game) -> int:
    import networkx as nx

    if game.complete_sight:
        return game.players
    graph = nx.from_dict_of_lists(dict(enumerate(game.neighbors)))
    if nx.is_bipartite(graph):
        return 2 if any(game.neighbors) else 1
    return 1 + int(max(nx.greedy_color(graph, "smallest_last").values()))
