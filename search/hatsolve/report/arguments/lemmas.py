"""The wording of the losing lemmas."""

from collections import Counter

from hatsolve.check.certificates.acyclic_set import AcyclicSet
from hatsolve.check.certificates.chain import AnyStep, Box, Chain, Cut, Drop, HallSet
from hatsolve.check.certificates.fixed_pair import FixedPair, guesses_of_pair
from hatsolve.check.certificates.proper_clique import ProperClique, most_colors
from hatsolve.check.certificates.transfer import Transfer, fitting_tables
from hatsolve.check.claim import Claim
from hatsolve.check.remainder import Remainder
from hatsolve.model.game import Game
from hatsolve.report.arguments.wording import details, introduce, sentence, short_fraction, who
from hatsolve.report.wording import counted, listed

STEPS_TOLD = 4  # Of a longer chain, only the first ones.
STEP_NAMES = {Drop: "drop", Cut: "cut", Box: "confinement", HallSet: "confinement"}


def _cut(step: Cut, rest: Remainder) -> str:
    colors, guesses = rest.colors[step.at], rest.guesses[step.at]
    hinge, why = who(rest.whole, [step.at]), "by counting" if step.loss is None else "(see below)"
    if step.first:
        given = f"{counted(colors, 'color')} and {counted(step.s, 'guess')}"
        outcome = f"{hinge} can be kept to {step.s + 1} colors"
    else:
        given = counted(step.s + 1, "color")
        outcome = (
            "it changes nothing" if step.s == guesses else f"it is worth at most {step.s} guesses to {hinge}"
        )
    return (
        f"Cut off {who(rest.whole, step.players)} at {hinge}. "
        f"With {given} there, that side loses {why}, so {outcome}."
    )


def _confinement(step: Box | HallSet, rest: Remainder) -> str:
    """Tell the step, given what it has left."""
    game = rest.whole
    if isinstance(step, HallSet):
        kept = f"the {len(step.deals):,} colorings {listed([_hats(deal) for deal in step.deals], 6)}"
        kept += f", of which they can win {step.supply(rest.shape(step.players)):,} at most"
    elif step.colors is None:
        kept = "all their colors, with which they lose"
    else:
        kept = f"{listed(step.colors, 6)} of their colors, with which they lose"
    watchers = {watcher for player in step.players for watcher in game.seen_by[player] & rest.left}
    if not watchers and not rest.proper:
        return f"Nobody else sees {who(game, step.players)}, and that part loses alone."
    most = max((rest.guesses[watcher] for watcher in watchers), default=0)
    return (
        f"Confine {who(game, step.players)} to {kept}."
        + f" Whoever sees them names all that they might say: up to {counted(most, 'guess')}."
        * bool(watchers)
        + " All the others give up those colors." * (rest.proper and bool(watchers))
    )


def _hats(deal: tuple[int, ...]) -> str:
    return f"({listed(deal, 4)})"


def _told(step: AnyStep, rest: Remainder) -> str:
    before = _cut(step, rest) if isinstance(step, Cut) else ""
    step.apply(rest)
    if isinstance(step, Drop):
        return f"Drop {who(rest.whole, step.players)}: each in turn is a leaf with too many colors to help."
    return before if isinstance(step, Cut) else _confinement(step, rest)


@sentence.register
def _(loss: Chain, claim: Claim) -> str:
    return "Take players off, in such a way that the game is lost if those who are left lose:"


@details.register
def _(loss: Chain, claim: Claim) -> list[str]:
    rest, told = Remainder(claim.game), STEPS_TOLD if len(loss.steps) > STEPS_TOLD + 2 else len(loss.steps)
    lines = [_told(step, rest) for step in loss.steps[:told]]
    if later := loss.steps[told:]:
        kinds = Counter(STEP_NAMES[type(step)] for step in later)
        players = counted(sum(len(step.players) for step in later), "player")
        steps = ", ".join(counted(count, name) for name, count in kinds.items())
        lines.append(f"Go on in this way ({steps}), which takes off another {players}.")
    return lines


def _hats_in_words(game: Game) -> str:
    """The commonest colors and guesses, and who differs."""

    def words(colors: int, guesses: int) -> str:
        return counted(colors, "color") + f" and {guesses} guesses" * (guesses > 1)

    hats = list(zip(game.colors, game.guesses, strict=True))
    usual = Counter(hats).most_common(1)[0][0]
    odd = [f"{words(*hat)} for {who(game, [player])}" for player, hat in enumerate(hats) if hat != usual]
    return words(*usual) + f" (but {listed(odd, 4)})" * bool(odd)


@introduce.register
def _(parent: Chain | FixedPair, premise: Claim) -> str:
    game = premise.game
    return f"With {_hats_in_words(game)}, {who(game)} lose{'s' * (game.players == 1)}:"


@sentence.register
def _(loss: FixedPair, claim: Claim) -> str:
    t, u, v, w = map(claim.game.player_name, loss.players)
    colors = [case.colors for case in loss.cases]
    needed, made = guesses_of_pair(claim.game, loss.players, colors, loss.unit)
    guesses = "guesses" if loss.unit == 1 else f"sets of {loss.unit} guesses"
    cases = ", or for ".join(f"{left} colors of player {t} and {right} of {w}" for left, right in colors)
    return (
        f"Some two hats make players {u} and {v} both wrong for {cases}: to prevent it, player {v} would "
        f"need {needed:,} {guesses} in all, and has {made:,}. Fix those hats, and the rest lose:"
    )


@sentence.register
def _(loss: AcyclicSet, claim: Claim) -> str:
    all_wrong, made_up = map(short_fraction, loss.chances(claim.game))
    return (
        f"None of {who(claim.game, loss.players)} sees a later one, so they are all wrong with a chance "
        f"of at least {all_wrong}. The others' chances add up to only {made_up}."
    )


@sentence.register
def _(loss: Transfer, claim: Claim) -> str:
    return f"A cycle of {claim.game.players:,} players loses with 3 colors, by transfer matrices:"


@details.register
def _(loss: Transfer, claim: Claim) -> list[str]:
    return [
        "In a win, any two adjacent hats have just 4 next hats, left and right, that make a wearer wrong.",
        f"That leaves {len(fitting_tables())} tables, and the products of their matrices are periodic.",
        "Each product of this length that closes up has a nonzero diagonal, which is a lost deal.",
    ]


@sentence.register
def _(win: ProperClique, claim: Claim) -> str:
    return (
        f"The clique of {who(claim.game, win.players)} wins with up to "
        f"{most_colors(claim.game, win.players):,} colors, since its hats all differ: matching brackets "
        "around the circle of colors gives each set of hats to one player."
    )
