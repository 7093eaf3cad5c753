"""A win from two wins that share a player."""

from hatsolve.check.certificate import Kind, Premise, Record, Win
from hatsolve.check.claim import Claim, require
from hatsolve.check.subgames import Players, require_players
from hatsolve.model.features import SIGHT_AND_GUESSES
from hatsolve.model.game import Game


class Factor(Record, frozen=True):
    """One side of a product: its players, the shared one first, with that player's colors and guesses."""

    players: Players
    colors: int
    guesses: int
    win: Win


def factor_game(game: Game, players: Players, colors: int, guesses: int) -> Game:
    side = game.induced(players)
    return side.replace(
        colors=(colors, *side.colors[1:]), guesses=(guesses, *side.guesses[1:]), color_names=None
    )


class Product(Kind, Win, frozen=True, tag="product"):
    """Two winning games are glued at one player."""

    allows = SIGHT_AND_GUESSES

    left: Factor
    right: Factor

    def premises(self, claim: Claim) -> list[Premise]:
        game, left, right = claim.game, self.left, self.right
        require(left.players[:1] == right.players[:1] != (), "the factors must start with the same player")
        require_players(game, left.players + right.players[1:])
        shared = left.players[0]
        require(min(left.colors, right.colors, left.guesses, right.guesses) > 0, "a factor is empty")
        require(game.colors[shared] <= left.colors * right.colors, "the shared player has too many colors")
        require(game.guesses[shared] >= left.guesses * right.guesses, "the shared player has too few guesses")
        return [(Claim(factor_game(game, f.players, f.colors, f.guesses)), f.win) for f in (left, right)]
