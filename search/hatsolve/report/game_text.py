"""A game of any size, described for a person."""

from hatsolve.base.limits import show_size
from hatsolve.formats.exports.text import one_line
from hatsolve.model.deals import deal_count
from hatsolve.model.game import Game, Listed
from hatsolve.report.wording import answer_in_words, counted, game_in_words, listed

MOST_LISTED_PLAYERS = 20
MOST_COUNTED_DEALS = 2**20


def describe_game(game: Game) -> list[str]:
    lines = [f"Game: {game_in_words(game)}.", f"Size: {_deals(game)}, {counted(game.cell_count, 'cell')}."]
    if game.complete_sight and not isinstance(game.hears, tuple):
        lines += [f"Players: {listed(game.player_names)}."] if game.player_names else []
    else:
        for player in range(min(game.players, MOST_LISTED_PLAYERS)):
            seen = listed([game.player_name(other) for other in game.sees[player]]) or "nobody"
            who = f"{player} ({game.player_name(player)})" if game.player_names else player
            heard = listed([game.player_name(other) for other in game.heard_by(player)])
            lines.append(f"  {who} sees {seen}" + f", and hears {heard}" * bool(heard))
        if (more := game.players - MOST_LISTED_PLAYERS) > 0:
            lines.append(f"  ... and {more:,} more; --json lists all")
    if game.answers:
        lines.append(f"Answers: {listed([answer_in_words(game, a) for a in range(len(game.answers))])}.")
    return list(map(one_line, lines))


def _deals(game: Game) -> str:
    if (
        game.has_all_deals
        or isinstance(game.deals, Listed)
        or game.deal_space <= MOST_COUNTED_DEALS // game.players
    ):
        return counted(deal_count(game), "deal")
    return f"at most {show_size(game.deal_space)} deals"
