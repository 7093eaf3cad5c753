"""A win that is built from smaller wins, step by step."""

from hatsolve.check.certificate import Kind, Premise, Record, Win
from hatsolve.check.claim import Claim, require
from hatsolve.check.constructors import Step, build
from hatsolve.check.subgames import Shape, require_players
from hatsolve.model.features import SIGHT_AND_GUESSES
from hatsolve.model.game import Game


class Piece(Record, frozen=True):
    game: Shape
    win: Win


class Built(Kind, Win, frozen=True, tag="built"):
    """The steps make one game of the pieces, and its players have it no harder here."""

    allows = SIGHT_AND_GUESSES

    pieces: tuple[Piece, ...]
    steps: tuple[Step, ...]

    def games(self, like: Game) -> list[Game]:
        return [piece.game.game(like) for piece in self.pieces]

    def premises(self, claim: Claim) -> list[Premise]:
        return [(Claim(game), p.win) for game, p in zip(self.games(claim.game), self.pieces, strict=True)]

    def check(self, claim: Claim) -> None:
        game, shop = claim.game, build(self.games(claim.game), self.steps)
        require_players(game, players := tuple(shop.teams))
        shop.team(players)
        for player in players:
            require(game.colors[player] <= shop.colors[player], f"the steps give {player} too few colors")
            enough = game.guesses[player] >= min(shop.guesses[player], game.colors[player])
            require(enough, f"the steps give {player} too many guesses")
            in_sight = game.complete_sight or shop.sees[player].issubset(game.sees[player])
            require(in_sight, f"the steps let {player} see too much")
