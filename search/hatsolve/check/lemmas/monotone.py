"""Wins and losses that pass between a game and its subgames. docs/certificates.md has the proofs."""

from dataclasses import replace

from hatsolve.check.certificate import Kind, Premise, Refutation, Win
from hatsolve.check.claim import Claim, Rejected
from hatsolve.check.elimination import bags_of, score_by_elimination
from hatsolve.check.strategies import check_score, check_strategy
from hatsolve.check.subgames import MONOTONE, Players, Shape, require_embedding
from hatsolve.model.errors import InputError, LimitError
from hatsolve.model.features import CHANCE_GOALS, GUARANTEES, TABLE_RESTRICTIONS
from hatsolve.model.game import Game
from hatsolve.model.restrictions import RULE_RESTRICTIONS
from hatsolve.model.strategy import Tables

# Tables inside a certificate.

Rows = list[list[int | tuple[int, ...] | None]]


def fitted(game: Game, rows: Rows) -> Tables:
    try:
        return Tables(game, rows)
    except LimitError:
        raise
    except InputError as error:
        raise Rejected(f"the certificate's tables do not fit: {error}") from None


class Lookup(Kind, Win, frozen=True, tag="tables"):
    """Tables, as a leaf of a larger certificate."""

    allows = GUARANTEES

    tables: Rows
    order: Players = ()  # On a narrow graph, the hats are summed out in this order, and no deal is played.

    def check(self, claim: Claim) -> None:
        if not self.order:
            check_strategy(claim, fitted(claim.game, self.tables))
            return
        claim.admit("summing out the hats", MONOTONE)
        bags = bags_of(claim.game, self.order)
        tables = fitted(claim.game, self.tables)
        check_score(claim, tables, score_by_elimination(claim.game, tables, bags))


class Lift(Kind, Win, frozen=True, tag="lift"):
    """A harder game is won. Its player i is `players[i]` here."""

    allows = MONOTONE

    game: Shape
    players: Players
    win: Win

    def premises(self, claim: Claim) -> list[Premise]:
        harder = self.game.game(claim.game)
        require_embedding(harder, claim.game, self.players)
        names = claim.game.player_names
        harder = harder.replace(player_names=[names[p] for p in self.players]) if names else harder
        return [(Claim(harder), self.win)]


class Descent(Kind, Refutation, frozen=True, tag="descent"):
    """An easier game is lost. Player i here is its `players[i]`."""

    allows = MONOTONE

    game: Shape
    players: Players
    loss: Refutation

    def premises(self, claim: Claim) -> list[Premise]:
        easier = self.game.game(claim.game)
        require_embedding(claim.game, easier, self.players)
        return [(Claim(easier), self.loss)]


class Unrestricted(Kind, Refutation, frozen=True, tag="unrestricted"):
    """No strategy at all does so well:"""

    allows = GUARANTEES | CHANCE_GOALS | TABLE_RESTRICTIONS | RULE_RESTRICTIONS

    loss: Refutation

    def premises(self, claim: Claim) -> list[Premise]:
        return [(replace(claim, restrictions=()), self.loss)]
