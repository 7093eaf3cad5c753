"""Strategies from CSV tables: a row for each cell, or a row for each deal."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from hatsolve.base import limits
from hatsolve.base.errors import InputError
from hatsolve.base.files import PathLike, located, read_text, source_name
from hatsolve.check.score import said_on
from hatsolve.formats.csv_rows import EMPTY, UNDECIDED, TableRows, read_each, read_rows
from hatsolve.model.deals import Bools, Ints, color_type, deal_blocks, digits, undigits, view_colors
from hatsolve.model.game import Game
from hatsolve.model.restrictions import Cell
from hatsolve.model.strategy import NO_COLOR, Tables, rows_in_turn, said_in

Said = list[tuple[int, ...]]


class UnseenHat(InputError):
    """A well-formed table that is no strategy: a guess in it depends on a hat that the player cannot see."""


@dataclass(frozen=True)
class PlayerRows:
    """The rows in which one player guesses: their lines, their hats, and the index of each guess."""

    rows: Ints
    lines: Ints
    hats: Ints
    said: Ints


def read_strategy(path: PathLike, game: Game | None = None) -> tuple[Game, Tables]:
    """Read whole tables. With no game, the hat columns give sight and colors, and someone must be right."""
    text = read_text(path)
    with located(source_name(path)):
        rows = read_rows(text, game)
        said = read_each(rows.colors.several, rows.texts, rows.said, rows.lines)
        game = game or _implied_game(rows, said)
        return game, _tables(game, rows, said)


def read_cells(path: PathLike, game: Game) -> dict[Cell, tuple[int, ...]]:
    """Read part of a table, as `Fixed` takes it.

    A cell stays open if it has no row, or its guess is "?" or empty. Where players may pass, empty is a pass.
    """
    text = read_text(path)
    open_words = {UNDECIDED} if game.goal.may_pass else {UNDECIDED, ""}
    with located(source_name(path)):
        rows = read_rows(text, game, whole_table=False)
        is_open = np.array([word.strip() in open_words for word in rows.texts], dtype=bool)
        texts = ["" if word.strip() in open_words else word for word in rows.texts]
        said = read_each(rows.colors.several, texts, rows.said, rows.lines)
        return {
            (player, tuple(view)): said[index]
            for player, own, _ in _filled_cells(game, rows, said, is_open)
            for view, index in zip(own.hats[:, list(game.sees[player])].tolist(), own.said, strict=True)
        }


def _rows_by_player(rows: TableRows) -> Iterator[PlayerRows]:
    players = rows.hats.shape[1]
    if rows.players is None:
        yield from (PlayerRows(np.arange(len(said)), rows.lines, rows.hats, said) for said in rows.said.T)
        return
    if len(strangers := np.flatnonzero(rows.players >= players)):
        line, player = rows.lines[strangers[0]], rows.players[strangers[0]]
        raise InputError(f"line {line}: there is no player {player}: the players are 0..{players - 1}")
    order = np.argsort(rows.players, kind="stable")
    for own in np.split(order, np.searchsorted(rows.players[order], np.arange(1, players))):
        yield PlayerRows(own, rows.lines[own], rows.hats[own], rows.said[own, 0])


def _chosen(own: PlayerRows, which: Ints | Bools) -> PlayerRows:
    return PlayerRows(own.rows[which], own.lines[which], own.hats[which], own.said[which])


def _implied_game(rows: TableRows, said: Said) -> Game:
    sizes = np.array(list(map(len, said)))
    sees, guesses = [], []
    for player, own in enumerate(_rows_by_player(rows)):
        if not len(own.lines):
            raise InputError(
                f"player {rows.player_names[player] if rows.player_names else player} has no rows"
            )
        # Going by most rows puts the blame for a stray cell on its own line.
        usual = 2 * (own.hats != EMPTY).sum(axis=0) >= len(own.lines)
        sees.append([seen for seen in np.flatnonzero(usual).tolist() if seen != player])
        guesses.append(max(1, int(sizes[own.said].max())))
    if unseen := set(range(len(sees))).difference(*sees):
        raise InputError(
            f"nobody sees player {min(unseen)}, so the table does not show how many colors they have: "
            "name the game with --game"
        )
    colors = (rows.hats.max(axis=0) + 1).tolist()
    return Game(
        colors=colors,
        sees=sees,
        guesses=guesses,
        player_names=rows.player_names,
        color_names=rows.color_names,
    )


def _filled_cells(
    game: Game, rows: TableRows, said: Said, is_open: Bools | None = None
) -> Iterator[tuple[int, PlayerRows, Ints]]:
    """Check the rows against the game. Give each player, a row for each view that has one, and the views."""
    if rows.hats.shape[1] != game.players:
        raise InputError(f"the table has {rows.hats.shape[1]} hat columns, but {game.players} play the game")
    limits.CELLS.require(game.cell_count, "a table for this game")
    distinct: dict[tuple[int, ...], int] = {}
    meaning = np.array([distinct.setdefault(colors, len(distinct)) for colors in said], dtype=np.int64)
    for player, listed in enumerate(_rows_by_player(rows)):
        own = listed if is_open is None else _chosen(listed, ~is_open[listed.said])
        _check_hats(game, player, own, whole_deals=rows.players is None)
        for index, first in zip(*np.unique(own.said, return_index=True), strict=True):
            with located(f"line {own.lines[first]}"):
                _check_guess(game, player, said[index])
        places = [own.hats[:, list(game.sees[player])].T, *_heard(game, player, rows, own, said)]
        numbers = undigits(np.vstack(places), view_colors(game, player))
        views, firsts, view_of_row = np.unique(numbers, return_index=True, return_inverse=True)
        earlier = firsts[view_of_row]
        if len(clashes := np.flatnonzero(meaning[own.said] != meaning[own.said[earlier]])):
            pair = _chosen(own, np.array([earlier[clashes[0]], clashes[0]]))
            raise _clash(game, player, pair, int(numbers[clashes[0]]), rows.texts)
        yield player, _chosen(own, firsts), views


def _heard(game: Game, player: int, rows: TableRows, own: PlayerRows, said: Said) -> Iterator[Ints]:
    """What the player hears in each row from each speaker, with a pass as the last value."""
    if not game.hears:
        return
    who, sizes = _player(game, player), np.array(list(map(len, said)), dtype=np.int64)
    for speaker in rows.heard.keys() - game.heard_by(player) if rows.players is not None else ():
        if (filled := sizes[rows.heard[speaker][own.rows]] > 0).any():
            raise InputError(
                f"line {own.lines[filled][0]}: heard_{speaker} is filled in, but {who} does not hear it"
            )
    for speaker, count in zip(game.heard_by(player), game.heard_values(player), strict=True):
        if speaker not in rows.heard:
            raise InputError(f"the header has no column named heard_{speaker}, and {who} needs one")
        answers = game.answer_counts[speaker]
        meanings = [
            answers if not one else one[0] if one[1:] == () and one[0] < answers else count for one in said
        ]
        values = np.array(meanings, dtype=np.int64)[rows.heard[speaker][own.rows]]
        if (faulty := values >= count).any():
            allowed = f"one of 0..{answers - 1}" + ", or pass" * game.goal.may_pass
            raise InputError(
                f"line {own.lines[faulty][0]}: what {_player(game, speaker)} says must be {allowed}"
            )
        yield values


def _clash(game: Game, player: int, pair: PlayerRows, view: int, texts: Sequence[str]) -> InputError:
    """Two rows give this player two guesses for one view."""
    first, second = pair.lines
    if not (hidden := np.flatnonzero(pair.hats[0] != pair.hats[1]).tolist()):
        cell = _cell_in_words(game, player, view)
        return InputError(
            f"line {second}: this row contradicts line {first}, which has another guess for {cell}"
        )
    guesses = " and ".join(repr(texts[index].strip()[:40] or "pass") for index in pair.said)
    hats = ", ".join(
        "their own" if wearer == player else f"that of {_player(game, wearer)}" for wearer in hidden[:5]
    )
    return UnseenHat(
        f"the guess of {_player(game, player)} depends on a hat that they cannot see: line {first} and "
        f"line {second} look the same to them, yet they guess {guesses} (the hats that differ: {hats})"
    )


def _player(game: Game, player: int) -> str:
    name = game.player_name(player)
    return f"player {name if name.isprintable() else repr(name):.60}"


def _check_hats(game: Game, player: int, own: PlayerRows, *, whole_deals: bool) -> None:
    visible = np.zeros(game.players, dtype=bool)
    visible[list(game.sees[player])] = True
    filled = own.hats != EMPTY
    misplaced = visible & ~filled if whole_deals else filled != visible
    if len(faults := np.argwhere(misplaced | (own.hats >= np.array(game.colors)))):
        row, wearer = faults[0]
        if not misplaced[row, wearer]:
            fault = f"is {own.hats[row, wearer]}, but its colors are 0..{game.colors[wearer] - 1}"
        elif visible[wearer]:
            fault = f"is empty, but {_player(game, player)} sees it"
        else:
            fault = f"is filled in, but {_player(game, player)} does not see it"
        whose = f" (of {_player(game, wearer)})" if game.player_names else ""
        raise InputError(f"line {own.lines[row]}: hat_{wearer}{whose} {fault}")


def _check_guess(game: Game, player: int, colors: Sequence[int]) -> None:
    if colors and colors[-1] >= game.answer_counts[player]:
        allowed = f"their {said_in(game)} are 0..{game.answer_counts[player] - 1}"
        raise InputError(f"{_player(game, player)} guesses {colors[-1]}, but {allowed}")
    if not colors and game.hears and not game.goal.may_pass:
        raise InputError(f"{_player(game, player)} passes, but in this game nobody may pass")
    if len(colors) > game.guesses[player]:
        most = game.guesses[player]
        raise InputError(f"{_player(game, player)} names {len(colors)} colors, but may name only {most}")


def _tables(game: Game, rows: TableRows, said: Said) -> Tables:
    filled = list(_filled_cells(game, rows, said))
    width = max([1, *map(len, said)])
    limits.CELLS.require(width * game.cell_count, "a table for this game")
    kind = color_type(max(game.answer_counts))
    padded = np.array([colors + (NO_COLOR,) * (width - len(colors)) for colors in said], dtype=kind)
    arrays = [np.full((game.view_count(p), width), NO_COLOR, dtype=kind) for p in range(game.players)]
    for player, own, views in filled:
        if game.hears:
            arrays[player][:, 0] = 0  # In a view that never occurs, since a pass may be against the rules.
        arrays[player][views] = padded.reshape(-1, width)[own.said]
    tables = Tables(game, arrays)
    if sum(len(views) for _, _, views in filled) < game.cell_count:
        for (player, _, views), needed in zip(filled, _views_that_occur(game, tables), strict=True):
            needed[views] = False
            if needed.any():
                more = f", nor for {needed.sum() - 1:,} more of their views" if needed.sum() > 1 else ""
                cell = _cell_in_words(game, player, int(needed.argmax()))
                raise InputError(f"a row is missing: there is none for {cell}{more}")
    return tables


def _views_that_occur(game: Game, tables: Tables) -> list[Bools]:
    all_occur = game.has_all_deals and not game.hears
    occur = [np.full(game.view_count(player), all_occur) for player in range(game.players)]
    for block in () if all_occur else deal_blocks(game):
        said = said_on(tables, block) if game.hears else []
        for player, marks in enumerate(occur):
            marks[rows_in_turn(block, player, said)] = True
    return occur


def _cell_in_words(game: Game, player: int, view: int) -> str:
    hats = digits(np.array([view]), view_colors(game, player))[:, 0].tolist()
    view_in_order = sorted(zip(game.sees[player], hats, strict=False))
    shown = ", ".join(f"hat_{game.player_name(seen)}={game.color_name(hat)}" for seen, hat in view_in_order)
    heard = "".join(
        f", heard_{game.player_name(speaker)}={'pass' if value == game.answer_counts[speaker] else value}"
        for speaker, value in zip(game.heard_by(player), hats[len(view_in_order) :], strict=True)
    )
    return f"{_player(game, player)} with {shown or 'no hat in view'}{heard}"
