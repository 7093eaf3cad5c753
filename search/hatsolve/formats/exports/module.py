"""A strategy as a Python module that needs no other package."""

import json
from collections.abc import Sequence

from hatsolve.base.files import PathLike, write_text
from hatsolve.base.progress import tracked
from hatsolve.formats.exports.text import one_line
from hatsolve.model.game import Game
from hatsolve.model.strategy import Tables

# Python compiles a longer literal slowly, and in much memory.
LONGEST_LITERAL = 2**18

FUNCTIONS = '''

def guess(player, view):
    """What the player says on seeing the hats of SEES[player]: a color, several, or None to pass.

    After the hats, a view lists the guesses of HEARS[player]. With ANSWERS, a guess is the number of one.
    """
    if player not in range(len(COLORS)):
        raise ValueError(f"the players are 0..{len(COLORS) - 1}")
    if len(view) != len(SEES[player]) + len(HEARS[player]):
        heard = f" and hears {len(HEARS[player])} guesses" if HEARS[player] else ""
        raise ValueError(f"player {player} sees {len(SEES[player])} hats{heard}")
    row = 0
    for seen, hat in zip(SEES[player], view):
        if hat not in range(COLORS[seen]):
            raise ValueError(f"the colors of player {seen} are 0..{COLORS[seen] - 1}")
        row = row * COLORS[seen] + int(hat)
    for speaker, heard in zip(HEARS[player], list(view)[len(SEES[player]) :]):
        answers = len(ANSWERS) if ANSWERS else COLORS[speaker]
        heard = answers if heard is None else heard
        if heard not in range(answers + MAY_PASS):
            raise ValueError(f"player {speaker} cannot have said this")
        row = row * (answers + MAY_PASS) + int(heard)
    said = TABLES[player][row]
    return tuple(said) if isinstance(said, list) else said


def play(deal):
    """Every player's guess, given every player's hat."""
    if len(deal) != len(COLORS):
        raise ValueError(f"a deal has {len(COLORS)} hats")
    said = []
    for player, (sees, hears) in enumerate(zip(SEES, HEARS)):
        said.append(guess(player, [deal[seen] for seen in sees] + [said[speaker] for speaker in hears]))
    return said
'''


def heading(summary: Sequence[str]) -> list[str]:
    return [
        '"""A hat guessing strategy from hatsolve. Players and colors count from 0."""',
        # No comment may stand in the first two lines, where it could declare an encoding.
        "",
        *(f"# {one_line(line)}" for line in summary),
        "",
    ]


def write_python(game: Game, tables: Tables, path: PathLike, summary: Sequence[str]) -> None:
    lists = tracked(tables.to_lists(), "writing the tables", game.players)
    rows = [json.dumps(table, separators=(",", ":")) for table in lists]
    large = game.cell_count > LONGEST_LITERAL
    lines = [
        *heading(summary),
        *(["import json", ""] if large else []),
        f"COLORS = {game.colors}",
        f"GUESSES = {game.guesses}",
        f"SEES = {tuple(game.sees)}",
        f"HEARS = {tuple(map(game.heard_by, range(game.players)))}",
        f"ANSWERS = {game.answers}",
        f"MAY_PASS = {game.goal.may_pass}",
        f"PLAYER_NAMES = {game.player_names!r}",
        f"COLOR_NAMES = {game.color_names!r}",
        "# One guess for each view, in lexicographic order.",
        "TABLES = (",
        *(f'    json.loads("{row}"),' if large else f"    {row.replace('null', 'None')}," for row in rows),
        ")",
    ]
    write_text(path, "\n".join(lines) + "\n" + FUNCTIONS)
