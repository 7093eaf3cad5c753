"""One deal, played with any kind of strategy."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from hatsolve.base import limits
from hatsolve.base.errors import InputError
from hatsolve.check.certificate import Win
from hatsolve.check.certificates.layers import Layers
from hatsolve.check.certifying import check_certificate
from hatsolve.check.claim import Claim, Rejected
from hatsolve.check.statement import Statement
from hatsolve.constructions.base import Construction
from hatsolve.constructions.suits import FormulaRule
from hatsolve.model.deals import Dealt, deal_blocks, deal_count, occurs
from hatsolve.model.game import Deal, Game, Supply
from hatsolve.model.goals import Question
from hatsolve.model.occurring import NO_DEALS
from hatsolve.model.strategy import Guess, Rule, Tables


@dataclass(frozen=True)
class Play:
    game: Game
    deal: Deal
    guesses: list[Guess]
    explain: Callable[[int], str]
    computes_with_numbers: bool = False

    @cached_property
    def right(self) -> list[int]:
        """The players who name their own color."""
        pairs = enumerate(zip(self.deal, self.guesses, strict=True))
        return [player for player, (hat, guess) in pairs if hat in colors_of(guess)]

    @property
    def wrong(self) -> int:
        return sum(guess is not None for guess in self.guesses) - len(self.right)

    @cached_property
    def demand(self) -> int | None:
        """The right guesses that this deal needs, unless the goal names no loss."""
        return None if self.game.goal.question is Question.LEAST_LOSS else int(self._dealt.demand[0])

    @property
    def won(self) -> bool | None:
        right, wrong = np.array([len(self.right)]), np.array([self.wrong])
        return None if self.demand is None else bool(self.game.goal.is_met(self._dealt, right, wrong)[0])

    @cached_property
    def _dealt(self) -> Dealt:
        return Dealt(self.game, np.array(self.deal)[:, None])


def colors_of(guess: Guess) -> tuple[int, ...]:
    return () if guess is None else guess if isinstance(guess, tuple) else (guess,)


def play(statement: Statement, deal: Deal) -> Play:
    """Play the statement's strategy, which need not win."""
    game, strategy = statement.game, require_playable(statement)
    if not occurs(game, np.array(deal)[:, None])[0]:
        raise InputError(f"this deal does not occur in the game: {_why_not(game, deal)}")
    if isinstance(strategy, Tables):
        said = [strategy.guess(player, [deal[i] for i in seen]) for player, seen in enumerate(game.sees)]
        return Play(game, deal, said, lambda _: "looks the view up in a table")
    if isinstance(strategy, Win):
        said = _by_certificate(game, strategy, deal)
        return Play(game, deal, said, lambda _: f"follows the {strategy.kind} certificate")

    def view(player: int) -> Deal:
        return deal[:player] + deal[player + 1 :]

    if isinstance(strategy, Construction):
        said = strategy.play(deal)
    else:
        said = [strategy.guess(player, view(player)) for player in range(game.players)]
    numeric = isinstance(strategy, FormulaRule)
    return Play(game, deal, said, lambda player: strategy.explain(player, view(player)), numeric)


def require_playable(statement: Statement) -> Tables | Rule | Win:
    game, strategy = statement.game, statement.strategy
    if strategy is None:
        if statement.win is None:
            raise InputError(f"there is no strategy to play: the result's status is {statement.status}")
        return statement.win
    same_sight = strategy.sees == game.sees if isinstance(strategy, Tables) else game.complete_sight
    if not same_sight or strategy.colors != game.colors:
        raise InputError("the strategy is for a game with other players, colors or sight")
    return strategy


def _by_certificate(game: Game, win: Win, deal: Deal) -> list[Guess]:
    from hatsolve.constructions.tabulating import NoTable, colors_named

    only_exists = InputError(
        "this result proves that a strategy exists, but does not say what to guess; "
        "solve a smaller game for tables, or use hatsolve build"
    )
    if isinstance(win, Layers):
        raise only_exists
    limits.CELLS.require(game.players * max(game.players, *game.colors), "playing this certificate")
    guesses: list[Guess] = []
    try:
        check_certificate(Claim(game), win)
        for player, seen in enumerate(game.sees):
            hats = np.zeros((game.players, 1), dtype=np.int64)
            hats[list(seen), 0] = [deal[other] for other in seen]
            named = np.flatnonzero(colors_named(win, game, player, hats)[0]).tolist() or [0]
            guesses.append(tuple(named) if len(named) > 1 else named[0])
    except NoTable:
        raise only_exists from None
    except Rejected as rejection:
        raise InputError(f"the certificate describes no strategy: {rejection}") from None
    return guesses


def _why_not(game: Game, deal: Deal) -> str:
    if game.deals == "proper":
        player, other = next((p, o) for p, seen in enumerate(game.sees) for o in seen if deal[p] == deal[o])
        return f"the neighbors {game.player_name(player)} and {game.player_name(other)} wear the same color"
    if isinstance(game.deals, Supply):
        color, most = next((c, most) for c, most in enumerate(game.deals.hats) if deal.count(c) > most)
        return f"it has {deal.count(color)} of color {game.color_name(color)}, but the supply has {most}"
    return "it is not among the listed deals"


def random_deal(game: Game, seed: int) -> Deal:
    """Each deal that occurs is equally likely."""
    random = np.random.default_rng(seed)
    if game.deals == "all":
        return tuple(random.integers(game.colors).tolist())
    left = int(random.integers(deal_count(game) or 1))
    for block in deal_blocks(game):
        if left < len(block):
            return tuple(block.hats[:, left].tolist())
        left -= len(block)
    raise InputError(NO_DEALS)
