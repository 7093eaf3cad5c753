"""A loss that survives the dropping of players who change nothing."""

from collections.abc import Sequence

from hatsolve.check.certificate import Kind, Premise, Refutation
from hatsolve.check.claim import Claim, require
from hatsolve.check.subgames import Players, require_players
from hatsolve.model.features import SIGHT_AND_GUESSES
from hatsolve.model.game import Game


def is_leaf(game: Game, player: int, watchers: Sequence[int]) -> bool:
    """Whether a player who is seen by just these others changes nothing."""
    colors, guesses = game.colors[player], game.guesses[player]
    if len(watchers) > 1:
        return False
    helper_guesses = game.guesses[watchers[0]] if watchers else 0
    return colors > guesses * (helper_guesses + 1)


class Leaves(Kind, Refutation, frozen=True, tag="leaves"):
    """These players change nothing, dropped in this order, and the rest lose."""

    allows = SIGHT_AND_GUESSES

    removed: Players
    loss: Refutation

    def premises(self, claim: Claim) -> list[Premise]:
        game = claim.game
        require_players(game, self.removed)
        left = set(range(game.players))
        for player in self.removed:
            left.remove(player)
            require(is_leaf(game, player, list(game.seen_by[player] & left)), f"player {player} is no leaf")
        require(left, "no player is left")
        return [(Claim(game.induced(sorted(left))), self.loss)]
