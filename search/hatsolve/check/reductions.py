"""Lemmas that pass a win or a loss between games.

Each function checks a lemma's conditions and returns the smaller claims that are left to prove.
"""

from collections.abc import Sequence
from fractions import Fraction

from hatsolve.check.certificates import (
    Clique,
    Components,
    Descent,
    Factor,
    Leaves,
    Lift,
    Loss,
    Players,
    Product,
    Ring,
    Split,
    Win,
)
from hatsolve.check.claim import Claim, require
from hatsolve.check.counting import total_chance
from hatsolve.check.polynomial import shearer_bound
from hatsolve.model.game import Game
from hatsolve.model.goals import SOMEONE


def is_monotone(claim: Claim) -> bool:
    """Whether more sight, more guesses and fewer colors can only help."""
    return claim.is_plain and claim.game.goal == SOMEONE and claim.game.deals in ("all", "proper")


def _monotone_game(claim: Claim) -> Game:
    require(is_monotone(claim), "this lemma needs the goal `someone`, all or proper deals, no restriction")
    return claim.game


def _classic_game(claim: Claim) -> Game:
    require(claim.is_classic, "this lemma needs the goal `someone`, all deals and no restriction")
    return claim.game


def _require_players(game: Game, players: Sequence[int]) -> None:
    distinct = len(set(players)) == len(players) > 0
    require(distinct and 0 <= min(players) <= max(players) < game.players, "a list of players is malformed")


def _require_partition(game: Game, parts: Sequence[Players]) -> None:
    listed = sorted(player for part in parts for player in part)
    require(all(parts) and listed == list(range(game.players)), "the parts must hold each player once")


def _require_embedding(harder: Game, easier: Game, image: Players) -> None:
    _require_players(easier, image)
    require(len(image) == harder.players, "the embedding must place every player")
    for player, target in enumerate(image):
        require(easier.colors[target] <= harder.colors[player], "the embedding adds colors")
        require(easier.guesses[target] >= harder.guesses[player], "the embedding takes guesses away")
        if not easier.complete_sight:
            seen = {image[other] for other in harder.sees[player]}
            require(seen.issubset(easier.sees[target]), "the embedding takes sight away")


def check_clique(claim: Claim, clique: Clique) -> None:
    game = _monotone_game(claim)
    _require_players(game, clique.players)
    inside = game.induced(clique.players)
    require(inside.complete_sight, "the players of the clique do not all see each other")
    require(total_chance(inside.guesses, inside.colors) >= 1, "the clique's chances add up to less than 1")


def check_ring(claim: Claim, ring: Ring) -> None:
    game = _monotone_game(claim)
    _require_players(game, ring.players)
    for player, following in zip(ring.players, (*ring.players[1:], ring.players[0]), strict=True):
        require(following in game.sees[player], "a player of the ring does not see the next")
        require(game.colors[player] == 2, "a player of the ring does not have two colors")


def lifted(claim: Claim, lift: Lift) -> list[tuple[Claim, Win]]:
    harder = lift.game.game(_monotone_game(claim))
    _require_embedding(harder, claim.game, lift.players)
    return [(Claim(harder), lift.win)]


def factor_game(game: Game, players: Players, colors: int, guesses: int) -> Game:
    side = game.induced(players)
    return side.replace(colors=(colors, *side.colors[1:]), guesses=(guesses, *side.guesses[1:]))


def factors(claim: Claim, product: Product) -> list[tuple[Claim, Win]]:
    game, left, right = _classic_game(claim), product.left, product.right
    require(left.players[:1] == right.players[:1] != (), "the factors must start with the same player")
    _require_players(game, left.players + right.players[1:])
    shared = left.players[0]
    require(min(left.colors, right.colors, left.guesses, right.guesses) > 0, "a factor is empty")
    require(game.colors[shared] <= left.colors * right.colors, "the shared player has too many colors")
    require(game.guesses[shared] >= left.guesses * right.guesses, "the shared player has too few guesses")
    sides: tuple[Factor, ...] = (left, right)
    return [(Claim(factor_game(game, f.players, f.colors, f.guesses)), f.win) for f in sides]


def descended(claim: Claim, descent: Descent) -> list[tuple[Claim, Loss]]:
    easier = descent.game.game(_monotone_game(claim))
    _require_embedding(claim.game, easier, descent.players)
    return [(Claim(easier), descent.loss)]


def is_leaf(game: Game, player: int, watchers: Sequence[int]) -> bool:
    """Whether a player who is seen by just these others changes nothing."""
    colors, guesses = game.colors[player], game.guesses[player]
    if len(watchers) > 1:
        return False
    helper_guesses = game.guesses[watchers[0]] if watchers else 0
    return colors > guesses * (helper_guesses + 1)


def without_leaves(claim: Claim, leaves: Leaves) -> list[tuple[Claim, Loss]]:
    game = _classic_game(claim)
    _require_players(game, leaves.removed)
    left = set(range(game.players))
    for player in leaves.removed:
        left.remove(player)
        require(is_leaf(game, player, list(game.seen_by[player] & left)), f"player {player} is no leaf")
    require(left, "no player is left")
    return [(Claim(game.induced(sorted(left))), leaves.loss)]


def components(claim: Claim, certificate: Components) -> list[tuple[Claim, Loss]]:
    game = _classic_game(claim)
    _require_partition(game, [part.players for part in certificate.parts])
    so_far: set[int] = set()
    for part in certificate.parts:
        so_far.update(part.players)
        require(all(so_far.issuperset(game.sees[p]) for p in part.players), "a part sees into a later one")
    return [(Claim(game.induced(part.players)), part.loss) for part in certificate.parts]


def part_claim(game: Game, players: Players, most: int) -> Claim:
    """The claim that a part, playing alone, wins on more than `most` colorings of its boundary."""
    boundary = tuple(place for place, p in enumerate(players) if not game.seen_by[p].issubset(players))
    return Claim(game.induced(players), wins=most + 1, boundary=boundary)


def part_neighbors(game: Game, parts: Sequence[Players]) -> list[set[int]]:
    home = {player: index for index, part in enumerate(parts) for player in part}
    return [{home[n] for p in part for n in game.neighbors[p]} - {index} for index, part in enumerate(parts)]


def split_parts(claim: Claim, split: Split) -> list[tuple[Claim, Loss]]:
    game, parts = _classic_game(claim), [part.players for part in split.parts]
    _require_partition(game, parts)
    require(all(part.most >= 0 for part in split.parts), "a part's bound is negative")
    claims = [part_claim(game, part.players, part.most) for part in split.parts]
    shares = [Fraction(part.most, c.boundary_colorings) for part, c in zip(split.parts, claims, strict=True)]
    nobody = shearer_bound(part_neighbors(game, parts), shares, range(len(parts)))
    require(nobody is not None and nobody > 0, "the parts' shares do not rule out a win")
    return list(zip(claims, (part.loss for part in split.parts), strict=True))
