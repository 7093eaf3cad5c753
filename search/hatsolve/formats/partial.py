"""Partial strategies for `solve --fix`, and whole N-suit strategies in any of the same forms."""

import itertools
import logging
import re
from pathlib import Path
from typing import Any

import msgspec
import numpy as np

from hatsolve.base.errors import InputError
from hatsolve.base.files import PathLike, located, read_text, source_name
from hatsolve.check.reading.games import game_from_data
from hatsolve.check.reading.results import load
from hatsolve.check.result import Result
from hatsolve.formats.arrays import WrittenArray, parse_array, read_array
from hatsolve.formats.strategy_csv import read_cells, read_strategy
from hatsolve.formats.table_header import has_header
from hatsolve.model.deals import view_colors
from hatsolve.model.families import suits
from hatsolve.model.game import Game
from hatsolve.model.lines import EMPTY
from hatsolve.model.restrictions import Cell, Fixed, require_applicable
from hatsolve.model.strategy import tabulate
from hatsolve.model.winners import strategy_from_winners, winner_flaw

OPEN = (-1, "?", ".", "")
JSON_OBJECT = re.compile(r'^ *\{\s*["}]', re.MULTILINE)
WHOLE = re.compile(r"[0-9]{1,9}(\.0+)?")
Cells = dict[Cell, Any]


def _sniffed(path: PathLike) -> tuple[str, str]:
    """The form of the file (`json`, `csv` or `array`), and its text if it is text."""
    if (suffix := Path(path).suffix.lower()) in (".gz", ".npy"):
        return "json" if suffix == ".gz" else "array", ""
    text = read_text(path)
    form = "json" if JSON_OBJECT.search(text) else "csv" if has_header(text) else "array"
    if form != "array" and not Path(path).is_file():
        raise InputError(f"cannot read a {form.upper()} strategy from a pipe here: save it as a file")
    return form, text


def _array(path: PathLike, text: str) -> WrittenArray:
    return parse_array(text, source_name(path)) if text else read_array(path)


def read_suit_strategy(path: PathLike) -> Result:
    """Read a result, a strategy CSV or a winner array, unchecked."""
    form, text = _sniffed(path)
    if form == "json":
        return load(path)
    if form == "csv":
        game, tables = read_strategy(path)
        return Result(game=game, strategy=tables)
    written = _array(path, text)
    written.require_full()
    _require_winners(written, written.array.ndim, partial=False)
    return Result(game=suits(written.array.ndim), strategy=strategy_from_winners(written.array))


def _require_winners(written: WrittenArray, players: int, *, partial: bool) -> None:
    if written.array.shape != (players,) * players:
        shape = "×".join(map(str, written.array.shape))
        players = players if partial else len(written.array)
        raise InputError(
            f"{written.source}: this array is {shape}, but the winner array of the {players}-suit game "
            f"has {players} axes of length {players}"
        )
    if flaw := winner_flaw(written.array, partial=partial):
        counting = " (the file counts from 1, and this message from 0)" if written.base else ""
        raise InputError(f"{written.place(flaw[0])}: {flaw[1]}{counting}")


def read_fixed(path: PathLike, game: Game) -> Fixed:
    """Read partial tables in JSON, a strategy CSV, or a winner array with blanks."""
    require_applicable(game, [Fixed({})])
    form, text = _sniffed(path)
    if form == "csv":
        cells: Cells = dict(read_cells(path, game))
    elif form == "json":
        cells = _object_cells(path, text, game)
    elif (tables := _bare_tables(text, game)) is None:
        cells = _winner_cells(_array(path, text), game)
    else:
        with located(str(path)):
            cells = _table_cells(tables, game)
            if game.is_suit_game and game.players == 2:
                raise InputError(
                    'for 2 suits, a list of lists can be tables or a winner array: write {"tables": [...]}, '
                    "or the array's rows without brackets"
                )
    return Fixed(cells)


def _winner_cells(written: WrittenArray, game: Game) -> Cells:
    if not game.is_suit_game:
        raise InputError(f"{written.source}: a winner array fixes cells only in the N-suit game")
    _require_winners(written, game.players, partial=True)
    if written.base_is_assumed:
        logging.getLogger("hatsolve").warning(
            f"{written.source} holds neither 0 nor {game.players}, so its winners count from 0"
        )
    cells: Cells = {}
    for deal in np.argwhere(written.array != EMPTY).tolist():
        player = int(written.array[tuple(deal)])
        cells[player, tuple(deal[seen] for seen in game.sees[player])] = deal[player]
    return cells


def _bare_tables(text: str, game: Game) -> list[Any] | None:
    """The tables, if the text is a JSON list that cannot be a deeper winner array."""
    try:
        data = msgspec.json.decode(text)
    except (msgspec.DecodeError, RecursionError):
        return None
    if not isinstance(data, list):
        return None
    lengths = (len(table) for table in data if isinstance(table, list))
    return data if not game.is_suit_game or game.view_count(0) in lengths else None


def _object_cells(path: PathLike, text: str, game: Game) -> Cells:
    data = _decoded(path, text) if text else {}
    strategy = data.get("strategy", data)
    if isinstance(strategy, dict) and "tables" in strategy and strategy.get("kind", "tables") == "tables":
        with located(str(path)):
            _require_same_shape(game_from_data(data["game"]) if "game" in data else game, game)
            return _table_cells(strategy["tables"], game)
    if text and "format" not in data:
        raise InputError(f'{path}: expected {{"tables": [[...], ...]}}, with null for an open cell')
    result = load(path)
    with located(str(path)):
        if result.strategy is None:
            raise InputError("this result holds no strategy")
        _require_same_shape(result.game, game)
        tables = tabulate(game, result.strategy).to_lists()
        return _table_cells([[[] if guess is None else guess for guess in table] for table in tables], game)


def _decoded(path: PathLike, text: str) -> dict[str, Any]:
    try:
        return msgspec.json.decode(text, type=dict[str, Any])
    except (msgspec.DecodeError, RecursionError) as error:
        place = re.search(r"\(byte (\d+)\)", str(error))
        line = text.encode().count(b"\n", 0, int(place[1]) if place else None) + 1
        raise InputError(f"{path}, line {line}: not valid JSON, or cut off ({error})") from None


def _require_same_shape(stored: Game, game: Game) -> None:
    if (stored.colors, stored.sees) != (game.colors, game.sees):
        raise InputError("the tables are for a game with other players, colors or sight")


def _table_cells(tables: Any, game: Game) -> Cells:
    if not isinstance(tables, list) or len(tables) != game.players:
        raise InputError(f"expected a list of {game.players} tables, one for each player")
    cells: Cells = {}
    for player, table in enumerate(tables):
        if table is None:
            continue
        if not isinstance(table, list) or len(table) != game.view_count(player):
            raise InputError(
                f"the table of player {player} must list {game.view_count(player):,} guesses, one a view"
            )
        for view, guess in zip(itertools.product(*map(range, view_colors(game, player))), table, strict=True):
            if guess in OPEN or (guess is None and not game.goal.may_pass):
                continue
            named = [] if guess is None else guess if isinstance(guess, list | tuple) else [guess]
            named = [int(float(color)) if WHOLE.fullmatch(str(color)) else color for color in named]
            in_range = all(type(color) is int and 0 <= color < game.colors[player] for color in named)
            if not in_range or len(set(named)) > game.guesses[player]:
                raise InputError(
                    f"player {player} cannot guess {guess!r:.40} on the view {list(view)}: they name "
                    f"at most {game.guesses[player]} of the colors 0..{game.colors[player] - 1}"
                )
            cells[player, view] = named
    return cells
