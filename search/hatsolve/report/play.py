"""`play`: what each player sees, works out and says on one deal."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

from hatsolve.model.features import Feature
from hatsolve.model.game import Everyone, Game
from hatsolve.model.goals import EBERT, Parts
from hatsolve.report.claims import answer_in_words, counted, listed
from hatsolve.report.drawing import color_words
from hatsolve.studies.playing import Play, colors_of
from hatsolve.writing.document import Block, Table, as_text

MOST_PLAYERS_SHOWN = 32
FIRST_PLAYERS_SHOWN = 10
MOST_HATS_SHOWN = 12


def _color(game: Game, color: int) -> str:
    """Two colors are blue and red in the games of Winkler and Ebert, as in the rules' explanations."""
    worded = Feature.MAJORITY_GOAL in game.features or (game.goal == EBERT and not game.hears)
    return color_words(game)[color] if worded and max(game.colors) == 2 else game.color_name(color)


def _shown(play: Play, chosen: Sequence[int]) -> list[int]:
    if chosen:
        return list(dict.fromkeys(chosen))
    if play.game.players <= MOST_PLAYERS_SHOWN:
        return list(range(play.game.players))
    return sorted({*range(FIRST_PLAYERS_SHOWN), *play.right[:1]})


def _sees(play: Play, player: int) -> str:
    game, seen = play.game, play.game.sees[player]
    if len(seen) > MOST_HATS_SHOWN:
        counts = sorted(Counter(play.deal[other] for other in seen).items())
        if len(counts) > 3:
            return counted(len(seen), "hat")
        return ", ".join(f"{count:,} x {_color(game, color)}" for color, count in counts)
    if isinstance(game.sees, Everyone) and not game.player_names:
        return ",".join("?" if p == player else _color(game, hat) for p, hat in enumerate(play.deal))
    return ", ".join(f"{game.player_name(p)}={_color(game, play.deal[p])}" for p in seen) or "nothing"


def _says(play: Play, player: int, *, in_full: bool = False) -> str:
    game, named = play.game, colors_of(play.guesses[player])
    if game.answers and named:
        return answer_in_words(game, named[0]) if in_full else f"answer {named[0]}"
    return " or ".join(_color(game, color) for color in named) or "pass"


def _hears(play: Play, player: int) -> str:
    if len(heard := play.game.heard_by(player)) > MOST_HATS_SHOWN:
        return counted(len(heard), "guess")
    return ", ".join(f"{play.game.player_name(other)}={_says(play, other)}" for other in heard) or "nothing"


def _verdict(play: Play) -> str:
    right = f"{len(play.right):,} of {counted(play.game.players, 'player')} right"
    if play.game.goal.may_pass or isinstance(play.game.goal, Parts):
        outcome = "" if play.won is None else "Won: " if play.won else "Lost: "
        return f"{outcome}{right}, and {play.wrong:,} wrong."
    verdict = (
        right if play.won is None else f"{'Won' if play.won else 'Lost'}: {right}, {play.demand:,} needed"
    )
    if Feature.MAJORITY_GOAL in play.game.features:
        most = max(Counter(play.deal).values())
        verdict += f". The commonest color has {counted(most, 'hat')}: a loss of {most - len(play.right):,}"
    return f"{verdict}."


def _row(play: Play, player: int) -> dict[str, str]:
    game, hat = play.game, play.deal[player]
    row = {"player": game.player_name(player), "wears": _color(game, hat), "sees": _sees(play, player)}
    if game.hears:
        row["hears"] = _hears(play, player)
    passes = play.guesses[player] is None
    result = "right" if hat in play.colors_named(player) else "-" if passes else "wrong"
    return row | {"says": _says(play, player, in_full=True), "result": result, "how": play.explain(player)}


def describe_play(play: Play, chosen: Sequence[int]) -> str:
    game, shown = play.game, _shown(play, chosen)
    rows = [_row(play, player) for player in shown]
    lines: list[Block] = [_verdict(play), Table([rows[0].keys(), *(row.values() for row in rows)])]
    if game.color_names and play.computes_with_numbers:
        numbers = [f"{name} {color}" for color, name in enumerate(game.color_names)]
        lines.append(f"The formula counts the colors as {listed(numbers)}.")
    if not chosen and len(shown) < game.players:
        lines.append(
            f"... and {game.players - len(shown):,} more: --player shows any, and --json every guess."
        )
    return as_text(lines)


def play_fields(play: Play, chosen: Sequence[int]) -> dict[str, Any]:
    game = play.game
    fields: dict[str, Any] = {
        "guesses": play.guesses,
        "correct": len(play.right),
        "won": play.won,
        "demand": play.demand,
        "deal": play.deal,
        "explanations": {game.player_name(player): play.explain(player) for player in _shown(play, chosen)},
    }
    names = {"player_names": game.player_names, "color_names": game.color_names}
    return fields | {key: given for key, given in names.items() if given}
