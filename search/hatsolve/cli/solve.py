"""hatsolve solve"""

from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from cyclopts import Parameter

from hatsolve.base.deadline import Deadline
from hatsolve.base.errors import InputError
from hatsolve.base.files import located, require_writable
from hatsolve.base.limits import DEALS
from hatsolve.cli.naming import NO_OPTIONS, GameName, GameOptions, named_game
from hatsolve.cli.options import Json, Output
from hatsolve.cli.output import Exit
from hatsolve.cli.searching import DEFAULT_SEARCH, SearchOptions, answer

if TYPE_CHECKING:
    from hatsolve.check.ladder import Ladder
    from hatsolve.model.game import Game


@Parameter(name="*", group="The strategy")
@dataclass(frozen=True, kw_only=True)
class Wishes:
    latin: Annotated[bool, Parameter(help="N suits: the winner array is a Latin hypercube.")] = False
    lopsided: Annotated[bool, Parameter(help="N suits: it is not Latin.")] = False
    irreducible: Annotated[bool, Parameter(help="N suits: it is Latin, but no composition.")] = False
    most_lopsided: Annotated[bool, Parameter(help="N suits: it has the fewest Latin lines.")] = False
    fix: Annotated[
        Path | None, Parameter(help="Complete this partial strategy: JSON tables, CSV or a winner array.")
    ] = None
    symmetry: Annotated[
        Path | None, Parameter(help="Allow only strategies that keep the symmetries in this JSON file.")
    ] = None

    def ladder(self, game: "Game") -> "Ladder":
        from hatsolve.check.ladder import MostLopsided
        from hatsolve.formats.symmetries import read_symmetries
        from hatsolve.model.restrictions import Irreducible, Latin, Lopsided, Restriction
        from hatsolve.solving import natural_ladder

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
        if self.fix:
            from hatsolve.formats.partial import read_fixed

            restrictions.append(read_fixed(self.fix, game))
        if self.symmetry:
            restrictions.append(read_symmetries(self.symmetry))
        return (MostLopsided if self.most_lopsided else natural_ladder)(game, tuple(restrictions))


ANY_STRATEGY = Wishes()


def command(
    game: GameName,
    /,
    *,
    options: GameOptions = NO_OPTIONS,
    wishes: Wishes = ANY_STRATEGY,
    search: SearchOptions = DEFAULT_SEARCH,
    solutions: Annotated[
        int | None, Parameter(help="Find this many inequivalent strategies; -o then names a folder.")
    ] = None,
    output: Output = None,
    json: Json = False,
) -> Exit:
    """Find the best strategy, or prove that none wins.

    Example: hatsolve solve winkler --players 12 -o f12.json
    """
    deadline = Deadline.after(search.time_limit)
    if solutions is not None:
        from hatsolve.cli.several import answer_several

        ladder = wishes.ladder(named_game(game, options))
        return answer_several(ladder, solutions, search, deadline, folder=output, json=json)
    if output:
        require_writable(output)
    return answer(search.settle(wishes.ladder(named_game(game, options)), deadline), output, json)
