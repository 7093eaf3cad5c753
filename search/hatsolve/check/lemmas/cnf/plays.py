"""Clauses for games with weights, hearing, sets as answers or a goal from parts.

Nothing here assumes that a right guess helps, or that a deal alone says which cell is used. Every strategy
that never passes, unless the goal allows it, extends to a model of these clauses. What is emitted is frozen.
"""

import itertools
from collections.abc import Iterator, Sequence

from hatsolve.check.claim import Claim
from hatsolve.check.lemmas.cnf.formula import Clause, Formula
from hatsolve.model import limits
from hatsolve.model.deals import DealBlock, first_choices
from hatsolve.model.errors import InputError
from hatsolve.model.game import Game
from hatsolve.model.goals import Parts, parts_of
from hatsolve.model.numbers import product_of


def require_playable(claim: Claim) -> None:
    game, what = claim.game, "the CNF formula of this game"
    if claim.boundary is not None or (claim.wins is not None and game.is_guarantee):
        raise InputError("a boundary needs all deals and the goal `someone`")
    if claim.restrictions and (game.hears or game.answers):
        raise InputError("no restriction applies with hearing or with sets as answers")
    limits.LITERALS.require(game.deal_space * game.players**2, what)
    values = max(game.answer_counts) + 1
    limits.LITERALS.require(game.cell_count * values * min(values, 12), what)


def add_plays(formula: Formula, claim: Claim, block: DealBlock) -> list[int]:
    """Add the cells and the goal. Under a probability goal, return the variables that mark the deals won."""
    game, won = claim.game, []
    # A restriction may force a pass. Without one, a pass that the goal has no use for can become a guess.
    plays = _Plays(formula, game, may_pass=game.goal.may_pass or bool(claim.restrictions))
    parts = parts_of(game.goal, game.players) or Parts()
    for views, hats, demand in zip(
        block.views.T.tolist(), block.hats.T.tolist(), block.demand.tolist(), strict=True
    ):
        lost: Clause = ()
        if not game.is_guarantee:
            won.append(formula.new_variable())
            lost = (-won[-1],)
        said = plays.said(views)
        right = [plays.right(options, hat) for options, hat in zip(said, hats, strict=True)]
        formula.at_least(demand, right, lost)
        for below, above in _gaps(parts, game.players):
            is_above = formula.new_variable()
            formula.at_most(below, right, (*lost, is_above))
            formula.at_least(above, right, (*lost, -is_above))
        if parts.wrong is not None:
            not_wrong = [plays.any_of((one, options[-1])) for one, options in zip(right, said, strict=True)]
            formula.at_least(game.players - parts.wrong, not_wrong, lost)
        elif parts.right is not None and plays.may_pass:
            formula.at_most(0, [options[-1] for options in said], lost)
    return won


def _gaps(parts: Parts, players: int) -> Iterator[tuple[int, int]]:
    """The allowed numbers of right guesses on either side of each gap. After the last, none is allowed."""
    allowed = [] if parts.right is None else [*parts.right, players + 1]
    return ((below, above) for below, above in itertools.pairwise(allowed) if above > below + 1)


class _Plays:
    """What players say, as one literal for each answer, and last one for a pass if they may."""

    def __init__(self, formula: Formula, game: Game, *, may_pass: bool) -> None:
        self.formula, self.game, self.may_pass = formula, game, may_pass
        self._any: dict[Clause, int] = {}
        self._after: dict[tuple[int, int, tuple[Clause, ...]], Clause] = {}
        self._holding: list[list[int]] = [[] for _ in range(max(game.colors))]
        for number, answer in enumerate(game.answers or [(color,) for color in range(max(game.colors))]):
            for color in answer:
                self._holding[color].append(number)
        first = first_choices(game).tolist()
        self._cells = [
            [self._cell(player, start) for start in range(first[player] + 1, first[player + 1] + 1, count)]
            for player, count in enumerate(game.answer_counts)
        ]

    def _cell(self, player: int, start: int) -> Clause:
        choices = tuple(range(start, start + self.game.answer_counts[player]))
        self.formula.at_most(self.game.guesses[player], choices)
        if self.may_pass:
            return (*choices, -self.any_of(choices))
        self.formula.add(choices)
        return choices

    def any_of(self, literals: Clause) -> int:
        """A literal that is true exactly if one of these is."""
        if len(literals) == 1:
            return literals[0]
        if literals not in self._any:
            self._any[literals] = some = self.formula.new_variable()
            self.formula.add([-some, *literals])
            for literal in literals:
                self.formula.add([-literal, some])
        return self._any[literals]

    def right(self, said: Clause, hat: int) -> int:
        return self.any_of(tuple(said[answer] for answer in self._holding[hat]))

    def said(self, views: Sequence[int]) -> list[Clause]:
        """What each player says in a deal, given the number of what each sees."""
        said: list[Clause] = []
        for player, view in enumerate(views):
            heard = tuple(said[other] for other in self.game.heard_by(player))
            if heard and (player, view, heard) not in self._after:
                self._after[player, view, heard] = self._on_hearing(player, view, heard)
            said.append(self._after[player, view, heard] if heard else self._cells[player][view])
        return said

    def _on_hearing(self, player: int, view: int, heard: tuple[Clause, ...]) -> Clause:
        """New variables, equal to those of the cell that the guesses heard select."""
        formula, count = self.formula, product_of(map(len, heard))
        cells = self._cells[player][view * count : (view + 1) * count]
        said = tuple(formula.new_variable() for _ in cells[0])
        formula.add(said)
        formula.at_most(1, said)
        for cell, guesses in zip(cells, itertools.product(*heard), strict=True):
            otherwise = -self._all_of(guesses)
            for choice, says in zip(cell, said, strict=True):
                formula.add([otherwise, -choice, says])
                formula.add([otherwise, choice, -says])
        return said

    def _all_of(self, literals: Clause) -> int:
        return -self.any_of(tuple(-literal for literal in literals))
