"""The rule that a certificate of a win describes, in words. No tables are needed, so any size will do."""

import math
from collections import defaultdict
from collections.abc import Iterator

from hatsolve.check.certificate import Win
from hatsolve.check.certificates.affine import Affine
from hatsolve.check.certificates.built import Built
from hatsolve.check.certificates.clique import Clique
from hatsolve.check.certificates.counts import Counts
from hatsolve.check.certificates.last_wearer import LastWearer
from hatsolve.check.certificates.lift import Lift
from hatsolve.check.certificates.running_sum import RunningSum
from hatsolve.check.certificates.syndrome import Syndrome
from hatsolve.check.certificates.tables import Lookup
from hatsolve.check.constructors import Cone, Hint, Join, NewPath, NewPlayer, Sieve, Take, build
from hatsolve.check.tallies import tallies
from hatsolve.constructions.codes import Hamming
from hatsolve.constructions.enacting import Move, involved, moves_of
from hatsolve.constructions.turns import InTurn, step_in_words
from hatsolve.explaining.counting import count_words
from hatsolve.explaining.formulas import affine_words, team_name
from hatsolve.explaining.known import rule_words
from hatsolve.explaining.style import Style
from hatsolve.model.game import Game
from hatsolve.model.strategy import NO_COLOR
from hatsolve.writing.document import Block, Items, Math, Phrase, Text, joined


def is_told_in_full(win: object) -> bool:
    """Whether the words for this step are enough to play by."""
    return isinstance(win, Built | Affine | Clique | Lift | Counts | InTurn) or _is_hamming_code(win)


def _is_hamming_code(win: object) -> bool:
    """Whether some players hold one label each, as in the rule `hamming`."""
    if not isinstance(win, Syndrome) or win.paired or win.lost:
        return False
    return len(win.players) == (1 << win.bits) - 1


def certificate_form(win: Win) -> tuple[str, str | None]:
    """The form, and the name of a construction."""
    if isinstance(win, Lift):
        return certificate_form(win.win)
    if isinstance(win, Affine):
        names = {team_name(team) for team in win.teams}
        return (
            ("affine", None)
            if None in names or not names
            else ("construction", " and ".join(sorted(map(str, names))))
        )
    if isinstance(win, Counts):
        return "counts", None
    return "construction", "hamming" if _is_hamming_code(win) else win.kind


def certificate_words(win: Win, game: Game, style: Style) -> Iterator[Block]:
    match win:
        case Affine():
            yield from affine_words(win, game, style)
        case Counts():
            views = tallies(game.players - 1, game.colors[0])
            rows = [
                {v: (NO_COLOR if g is None else g,) for v, g in zip(views, t, strict=True)}
                for t in win.tables
            ]
            yield from count_words(rows * (game.players // len(rows)), style)
        case Syndrome() if _is_hamming_code(win):
            yield from rule_words(Hamming(len(win.players)), style)
            yield Items([f"Its players, from number 0 on, are {style.names(win.players)}."])
        case Clique():
            yield from _clique_words(win, game, style)
        case Lift():
            yield from certificate_words(win.win, win.game.game(game), style.within(win.players))
        case Built():
            yield from _built_words(win, game, style)
        case Lookup():
            yield f"{style.says(range(game.players))} what tables in the certificate give."
        case RunningSum() | LastWearer():
            steps = defaultdict(list)
            for player in range(game.players):
                steps[step_in_words(win, game, player)].append(player)
            yield f"The {win.kind.replace('-', ' ')} rule:"
            yield Items(f"{style.who(players)}: {step}." for step, players in steps.items())
        case _:
            summary = (type(win).__doc__ or "").partition("\n")[0]
            yield f"The construction {win.kind}, whose steps are in the certificate."
            yield Items([summary])


def _clique_words(clique: Clique, game: Game, style: Style) -> Iterator[Block]:
    circle = math.lcm(*(game.colors[player] for player in clique.players))
    steps = {player: circle // game.colors[player] for player in clique.players}
    total: Text = f"the sum of the hats of {style.who(clique.players)}"
    if set(steps.values()) != {1}:
        terms = (Phrase(str(step) if step > 1 else "", style.symbol(p)) for p, step in steps.items())
        total = Math(joined(" + ", terms))
    start, bets = 0, []
    for player, step in steps.items():
        arc = step * min(game.guesses[player], game.colors[player])
        values = f"{start % circle}" + f" to {(start + arc - 1) % circle}" * (arc > 1)
        bets.append(f"{values} for {style.who([player])}")
        start += arc
    yield Phrase("The sum rule. Take ", total, f", modulo {circle}.")
    yield Items([f"Each names the color that would make it {'; '.join(bets)}."])
    yield from style.legend(steps if set(steps.values()) != {1} else ())


def _built_words(win: Built, game: Game, style: Style) -> Iterator[Block]:
    games = win.games(game)
    players = build(games, win.steps).teams
    stand_ins = dict.fromkeys(
        player for step in win.steps for player in involved(step) if player not in players
    )
    style = style.with_stand_ins(players, stand_ins)
    yield "Small games are glued together. Each step says how to read the hats for the steps before it:"
    for move in moves_of(win, games):
        if isinstance(step := move.step, Take):
            piece = win.pieces[step.piece].win
            yield Items(certificate_words(piece, games[step.piece], style.within(step.players)))
        else:
            yield Items([_step_words(move, style)])


def _step_words(move: Move, style: Style) -> Text:
    step, who, (a, b) = move.step, style.who(move.step.players), map(Math, "ab")
    match step:
        case Join():
            base, stand_in = move.colors[step.stand_in], style.name(step.stand_in)
            hat: Text = Phrase("the sum of their ", b, f" modulo {base}")
            if len(step.players) == 1:
                hat = b
            elif move.whole:
                hat = Phrase("the ", b, " of the first who is right")
            return Phrase(
                Phrase(
                    f"Read the hat of {who} as ", Math(f"{base}a + b"), ", with ", a, " as the hat so far. "
                ),
                Phrase(f"The hat of {stand_in} is ", hat),
                Phrase(f", and the guess of {stand_in} says which ", b, " to name."),
            )
        case Cone():
            return (
                f"The hats of {who} are pairs: the hat so far, and that of {style.names(step.stand_ins)}. "
                f"Of the games of {style.names(step.apexes)}, {style.name(step.apexes[0])} plays the one "
                "that belongs to the first who is right about their hat so far."
            )
        case NewPlayer():
            return (
                f"One more color for {who}, which they name if {style.name(step.new)} wears 0. "
                "That player says 1 on seeing it, and else 0. Otherwise it counts as 0."
            )
        case NewPath():
            start, two, three, end = map(style.name, step.players)
            return (
                f"Player {end} gets a new color, and says it unless {three} wears 2. Player {three} says "
                f"2 on seeing it, and else the hat of {two}. The hat of {start} gets a last bit, which {two} "
                f"says if {three} wears 2, and else the other color than {three}. Player {start} takes "
                f"that bit to differ from the hat of {two}."
            )
        case Hint():
            return (
                f"The guesses of {who} are dealt into {step.colors} heaps, and the hat of "
                f"{style.name(step.new)} picks one. That player names all but the first right guess's heap."
            )
    assert isinstance(step, Sieve)
    maps = "; ".join(", ".join(map(str, image)) for image in step.maps)
    return (
        f"In the games of {who}, the first one's colors count as {maps}. "
        "They name the colors that all of those games allow."
    )
