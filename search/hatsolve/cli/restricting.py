"""The options that restrict the strategy."""

from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from cyclopts import Parameter

from hatsolve.cli.subjects import users_function
from hatsolve.model.errors import InputError, located
from hatsolve.model.limits import DEALS

if TYPE_CHECKING:
    from hatsolve.check.ladder import Ladder
    from hatsolve.model.game import Game
    from hatsolve.model.restrictions import ViewFunction


@Parameter(name="*", group="The strategy")
@dataclass(frozen=True, kw_only=True)
class StrategyOptions:
    latin: Annotated[bool, Parameter(help="N suits: the winner array is a Latin hypercube.")] = False
    lopsided: Annotated[bool, Parameter(help="N suits: it is not Latin.")] = False
    irreducible: Annotated[bool, Parameter(help="N suits: it is Latin, but no composition.")] = False
    most_lopsided: Annotated[bool, Parameter(help="N suits: it has the fewest Latin lines.")] = False
    fix: Annotated[
        Path | None, Parameter(help="Complete this partial strategy: JSON tables, CSV or a winner array.")
    ] = None
    count_from: Annotated[
        int | None, Parameter(help="0 or 1: the first player in a winner array that does not show it.")
    ] = None
    symmetry: Annotated[
        Path | None, Parameter(help="Allow only strategies that keep the symmetries in this JSON file.")
    ] = None
    linear: Annotated[bool, Parameter(help="Each guess is an affine function of the hats seen.")] = False
    using: Annotated[
        str | None,
        Parameter(help="Each guess depends only on this of the view: counts, sum, or module:function."),
    ] = None
    anonymous: Annotated[
        bool, Parameter(help="All follow one rule on that, or on the view, read from the next player on.")
    ] = False

    def ladder(self, game: "Game") -> "Ladder":
        from hatsolve.check.ladder import MostLopsided
        from hatsolve.formats.symmetries import read_symmetries
        from hatsolve.model.restrictions import (
            Irreducible,
            Latin,
            Linear,
            Lopsided,
            Restriction,
            Using,
        )
        from hatsolve.solving.solve import natural_ladder, seated

        kinds: dict[str, list[Restriction]] = {
            "latin": [Latin()],
            "lopsided": [Lopsided()],
            "irreducible": [Irreducible()],
            "most-lopsided": [],
        }
        chosen = [kind for kind in kinds if getattr(self, kind.replace("-", "_"))]
        if len(chosen) > 1:
            raise InputError(f"--{chosen[0]} and --{chosen[1]} exclude each other: choose one")
        restrictions: list[Restriction] = []
        for kind in chosen:
            from hatsolve.model.winners import require_suit_game

            with located(f"--{kind} applies only to the N-suit game"):
                require_suit_game(game)
            DEALS.require(game.deal_space, "the winner array of this game")
            restrictions += kinds[kind]
        if self.count_from is not None and (self.count_from not in (0, 1) or not self.fix):
            raise InputError("--count-from is 0 or 1, and applies to the winner array that --fix names")
        if self.fix:
            from hatsolve.formats.partial import read_fixed

            restrictions.append(read_fixed(self.fix, game, count_from=self.count_from))
        if self.symmetry:
            restrictions.append(read_symmetries(self.symmetry))
        if self.linear:
            restrictions.append(Linear())
        if self.using is not None or self.anonymous:
            restrictions.append(Using(_feature(self.using), anonymous=self.anonymous))
        if self.most_lopsided:
            return MostLopsided(*seated(game, tuple(restrictions)))
        return natural_ladder(game, tuple(restrictions))


def _feature(name: str | None) -> "str | ViewFunction":
    feature: str | ViewFunction = "view" if name is None else users_function(name) if ":" in name else name
    return feature


ANY_STRATEGY = StrategyOptions()
