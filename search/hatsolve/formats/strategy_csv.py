"""Strategies from CSV tables: one row for each cell, with the columns player, hat_J and guess."""

from collections.abc import Iterator, Sequence

import numpy as np

from hatsolve.base import limits
from hatsolve.base.errors import InputError
from hatsolve.base.files import PathLike, located, read_text, source_name
from hatsolve.formats.csv_rows import EMPTY, UNDECIDED, Rows, color_numbers, read_rows
from hatsolve.model.deals import Bools, Ints, color_type, deal_blocks, digits, undigits, view_colors
from hatsolve.model.game import Game
from hatsolve.model.goals import Probability
from hatsolve.model.restrictions import Cell
from hatsolve.model.strategy import NO_COLOR, Tables

Said = list[tuple[int, ...]]


def read_strategy(path: PathLike, game: Game | None = None) -> tuple[Game, Tables]:
    """Read whole tables. With no game, the hat columns give sight and colors, and someone must be right."""
    text = read_text(path)
    with located(source_name(path)):
        rows = read_rows(text, game)
        said = _guesses(rows, game)
        game = game or _implied_game(rows, said)
        return game, _tables(game, rows, said)


def read_cells(path: PathLike, game: Game) -> dict[Cell, tuple[int, ...]]:
    """Read part of a table, as `Fixed` takes it.

    A cell stays open if it has no row, or its guess is "?" or empty. Only in Ebert's game is empty a pass.
    """
    text = read_text(path)
    open_words = {UNDECIDED} if game.goal == Probability("ebert") else {UNDECIDED, ""}
    with located(source_name(path)):
        rows = read_rows(text, game)
        kept = np.array([word.strip() not in open_words for word in rows.texts], dtype=bool)[rows.said]
        rows = Rows(rows.lines[kept], rows.players[kept], rows.hats[kept], rows.said[kept], rows.texts)
        said = _guesses(rows, game)
        return {
            (player, tuple(rows.hats[row, list(game.sees[player])].tolist())): said[rows.said[row]]
            for player, own, _ in _filled_cells(game, rows, said)
            for row in own
        }


def _guesses(rows: Rows, game: Game | None) -> Said:
    """The colors that each distinct text in the guess column names."""
    colors = color_numbers(game)
    said: Said = [()] * len(rows.texts)
    for index, row in zip(*np.unique(rows.said, return_index=True), strict=True):
        with located(f"line {rows.lines[row]}"):
            said[index] = colors.several(rows.texts[index])
    return said


def _rows_by_player(rows: Rows) -> list[Ints]:
    players = rows.hats.shape[1]
    if len(strangers := np.flatnonzero(rows.players >= players)):
        line, player = rows.lines[strangers[0]], rows.players[strangers[0]]
        raise InputError(f"line {line}: there is no player {player}: the players are 0..{players - 1}")
    order = np.argsort(rows.players, kind="stable")
    return np.split(order, np.searchsorted(rows.players[order], np.arange(1, players)))


def _implied_game(rows: Rows, said: Said) -> Game:
    sizes = np.array(list(map(len, said)))
    sees, guesses = [], []
    for player, own in enumerate(_rows_by_player(rows)):
        if not len(own):
            raise InputError(f"player {player} has no rows")
        # Going by most rows puts the blame for a stray cell on its own line.
        usual = 2 * (rows.hats[own] != EMPTY).sum(axis=0) >= len(own)
        sees.append([seen for seen in np.flatnonzero(usual).tolist() if seen != player])
        guesses.append(max(1, int(sizes[rows.said[own]].max())))
    if unseen := set(range(len(sees))).difference(*sees):
        raise InputError(
            f"nobody sees player {min(unseen)}, so the table does not show how many colors they have: "
            "name the game with --game"
        )
    return Game(colors=(rows.hats.max(axis=0) + 1).tolist(), sees=sees, guesses=guesses)


def _filled_cells(game: Game, rows: Rows, said: Said) -> Iterator[tuple[int, Ints, Ints]]:
    """Check the rows against the game. Give each player, a row for each view that has one, and the views."""
    if rows.hats.shape[1] != game.players:
        raise InputError(f"the table has {rows.hats.shape[1]} hat columns, but {game.players} play the game")
    limits.CELLS.require(game.cell_count, "a table for this game")
    distinct: dict[tuple[int, ...], int] = {}
    meaning = np.array([distinct.setdefault(colors, len(distinct)) for colors in said], dtype=np.int64)
    for player, own in enumerate(_rows_by_player(rows)):
        _check_hats(game, player, rows.hats[own], rows.lines[own])
        for index, first in zip(*np.unique(rows.said[own], return_index=True), strict=True):
            with located(f"line {rows.lines[own[first]]}"):
                _check_guess(game, player, said[index])
        numbers = undigits(rows.hats[own][:, list(game.sees[player])].T, view_colors(game, player))
        views, firsts, view_of_row = np.unique(numbers, return_index=True, return_inverse=True)
        earlier = own[firsts[view_of_row]]
        if len(clashes := np.flatnonzero(meaning[rows.said[own]] != meaning[rows.said[earlier]])):
            at = clashes[0]
            raise InputError(
                f"line {rows.lines[own[at]]}: this row contradicts line {rows.lines[earlier[at]]}, "
                f"which has another guess for {_cell_in_words(game, player, int(numbers[at]))}"
            )
        yield player, own[firsts], views


def _check_hats(game: Game, player: int, hats: Ints, lines: Ints) -> None:
    visible = np.zeros(game.players, dtype=bool)
    visible[list(game.sees[player])] = True
    faults = np.argwhere(((hats != EMPTY) != visible) | (hats >= np.array(game.colors)))
    if len(faults):
        row, wearer = faults[0]
        if not visible[wearer]:
            fault = f"is filled in, but player {player} does not see it"
        elif hats[row, wearer] == EMPTY:
            fault = f"is empty, but player {player} sees it"
        else:
            fault = f"is {hats[row, wearer]}, but its colors are 0..{game.colors[wearer] - 1}"
        raise InputError(f"line {lines[row]}: hat_{wearer} {fault}")


def _check_guess(game: Game, player: int, colors: Sequence[int]) -> None:
    if colors and colors[-1] >= game.colors[player]:
        last = game.colors[player] - 1
        raise InputError(f"player {player} guesses {colors[-1]}, but their colors are 0..{last}")
    if len(colors) > game.guesses[player]:
        allowed = game.guesses[player]
        raise InputError(f"player {player} names {len(colors)} colors, but may name only {allowed}")


def _tables(game: Game, rows: Rows, said: Said) -> Tables:
    filled = list(_filled_cells(game, rows, said))
    if sum(len(views) for _, _, views in filled) < game.cell_count:
        for (player, _, views), needed in zip(filled, _views_that_occur(game), strict=True):
            needed[views] = False
            if needed.any():
                more = f", nor for {needed.sum() - 1:,} more of their views" if needed.sum() > 1 else ""
                cell = _cell_in_words(game, player, int(needed.argmax()))
                raise InputError(f"a row is missing: there is none for {cell}{more}")
    width = max([1, *map(len, said)])
    limits.CELLS.require(width * game.cell_count, "a table for this game")
    kind = color_type(max(game.colors))
    padded = np.array([colors + (NO_COLOR,) * (width - len(colors)) for colors in said], dtype=kind)
    arrays = [np.full((game.view_count(p), width), NO_COLOR, dtype=kind) for p in range(game.players)]
    for player, own, views in filled:
        arrays[player][views] = padded.reshape(-1, width)[rows.said[own]]
    return Tables(game, arrays)


def _views_that_occur(game: Game) -> list[Bools]:
    occur = [np.full(game.view_count(player), game.deals == "all") for player in range(game.players)]
    if game.deals != "all":
        for block in deal_blocks(game):
            for marks, views in zip(occur, block.views, strict=True):
                marks[views] = True
    return occur


def _cell_in_words(game: Game, player: int, view: int) -> str:
    hats = digits(np.array([view]), view_colors(game, player))[:, 0].tolist()
    shown = ", ".join(f"hat_{seen}={hat}" for seen, hat in sorted(zip(game.sees[player], hats, strict=True)))
    return f"player {player} with {shown or 'no hat in view'}"
