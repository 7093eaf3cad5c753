"""The wording of wins on large graphs."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence

from hatsolve.check.certificates.built import Built
from hatsolve.check.certificates.tables import Lookup
from hatsolve.check.claim import Claim
from hatsolve.check.constructors import Cone, Hint, Join, NewPath, NewPlayer, Sieve, Step, Take
from hatsolve.check.elimination import bags_of, width
from hatsolve.constructions.enacting import Move, moves_of
from hatsolve.model.deals import deal_count
from hatsolve.model.game import Game
from hatsolve.report.arguments.wording import details, hats_in_words, introduce, sentence
from hatsolve.report.wording import counted, listed, sight_in_words

MOST_STEPS_TOLD = 12

Namer = Callable[[Sequence[int]], str]
LEMMAS = {
    "product": "two won games that share one player win, and that player's colors and guesses multiply",
    "clique join": "a clique replaces one player of another game, whose colors and guesses multiply theirs",
    "substitution": "a won game replaces one player of another, whose colors and guesses multiply theirs",
    "cone": "each player of a won game also plays a game of their own, and those games share an apex",
    "new player": "a new neighbor with 2 colors gives each of theirs one more color",
    "new path": "new players with 2 and 3 colors link two old ones, doubling and adding 1 to their colors",
    "hint": "a new neighbor of all, with k colors and k - 1 guesses, divides their guesses by k",
    "sieve": "won games share a player, who names the colors that none of them rules out",
}


@sentence.register
def _(win: Lookup, claim: Claim) -> str:
    game = claim.game
    if not win.order:
        return f"Tables win all {counted(deal_count(game), 'deal')}."
    return (
        f"Tables win every deal: summing out the hats one at a time, "
        f"in an order of width {width(bags_of(game, win.order))}, leaves no deal on which all are wrong."
    )


@sentence.register
def _(win: Built, claim: Claim) -> str:
    takes = sum(isinstance(step, Take) for step in win.steps)
    steps = counted(len(win.steps) - takes, "step")
    return f"The win is built from {counted(takes, 'smaller win')}, in {steps}:"


@details.register
def _(win: Built, claim: Claim) -> list[str]:
    games, name = win.games(claim.game), _namer(win, claim.game)
    moves = moves_of(win, games)
    lines = list(_told(moves if len(moves) <= MOST_STEPS_TOLD else moves[:5], games, name))
    if len(moves) <= MOST_STEPS_TOLD:
        return lines
    uses = Counter(_lemma(move) for move in moves if not isinstance(move.step, Take))
    lines.append("And so on. All the steps are of these kinds:")
    return lines + [
        f"  {lemma.capitalize()}, {counted(n, 'time')}: {LEMMAS[lemma]}." for lemma, n in uses.items()
    ]


@introduce.register
def _(parent: Built, premise: Claim) -> str:
    game = premise.game
    players = f"{counted(game.players, 'player')} {sight_in_words(game)}"
    return f"Why {players} win with {hats_in_words(game.colors, game.guesses)}, numbering them from 0:"


def _namer(win: Built, game: Game) -> Namer:
    """A stand-in is called after the player who replaces them, with a prime."""
    names = {player: game.player_name(player) for player in range(game.players)}
    for step in reversed(win.steps):
        for gone, heir in _heirs(step):
            names[gone] = names[heir].rstrip("'") + "'"
    return lambda players: listed([names[player] for player in players])


def _heirs(step: Step) -> list[tuple[int, int]]:
    match step:
        case Join():
            return [(step.stand_in, step.players[0])]
        case Cone():
            apexes = [(apex, step.apexes[0]) for apex in step.apexes[1:]]
            return [*zip(step.stand_ins, step.players, strict=True), *apexes]
        case Sieve():
            return [(player, step.players[0]) for player in step.players[1:]]
    return []


def _lemma(move: Move) -> str:
    if isinstance(step := move.step, Join):
        return "product" if len(step.players) == 1 else "substitution" if move.whole else "clique join"
    return str(step.__struct_config__.tag).replace("-", " ")


def _told(moves: Sequence[Move], games: Sequence[Game], name: Namer) -> Iterator[str]:
    for move in moves:
        step = move.step
        players = step.players[::3] if isinstance(step, NewPath) else step.players
        players = players[:1] if isinstance(step, Sieve) else players
        hats = hats_in_words(*zip(*(move.after[player] for player in players), strict=True))
        if isinstance(step, Take):
            yield f"Take the won game of {name(players)}, {sight_in_words(games[step.piece])}, with {hats}."
        else:
            have = "have" if len(players) > 1 else "has"
            yield f"{_lemma(move).capitalize()}: {_action(step, name)}. Now {name(players)} {have} {hats}."


def _action(step: Step, name: Namer) -> str:
    match step:
        case Join():
            return f"replace {name([step.stand_in])} with {name(step.players)}"
        case Cone():
            apex = name(step.apexes[:1])
            return f"replace {name(step.stand_ins)} with {name(step.players)}, and glue their games at {apex}"
        case NewPlayer():
            return f"join {name([step.new])}, with 2 colors, to {name(step.players)}"
        case NewPath():
            return f"add the path {name(step.players)}, whose inner players have 2 and 3 colors"
        case Hint():
            return f"join {name([step.new])}, with {hats_in_words([step.colors], [step.colors - 1])}, to all"
    return f"glue {counted(len(step.players), 'game')} at {name(step.players[:1])}"
