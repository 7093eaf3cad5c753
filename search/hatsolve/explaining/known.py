"""The named constructions: what they are in words, and which could be behind some tables."""

import itertools
from collections.abc import Iterator
from contextlib import suppress

import numpy as np

from hatsolve.base.errors import InputError
from hatsolve.constructions.base import Construction
from hatsolve.constructions.blocks import Doerr, Partial
from hatsolve.constructions.codes import Hamming
from hatsolve.constructions.intervals import Interval, sweep
from hatsolve.constructions.quotas import Quota
from hatsolve.constructions.suits import FormulaRule
from hatsolve.constructions.winkler import MajorityVote, Pairing
from hatsolve.explaining.style import Style
from hatsolve.model.deals import Ints
from hatsolve.writing.document import Block, InPrint, Items, Math, Phrase, Text

MOST_NUMBERS_SHOWN = 200
MOST_NUMBERS_PRINTED = 10_000
SHORTEST_RUN = 12
PAIRS = "in the pairs (0, 1), (2, 3), ..., the first names the partner's color and the second the other color"


def rules_of_two_colors(players: int, block: int) -> Iterator[Construction]:
    """`block` players look at more than one hat."""
    yield from (Pairing(players), MajorityVote(players), Hamming(players), Quota(players), Interval(players))
    yield from (Doerr(players, k) for k in range(1, players // 2 + 1))
    for size in {block, 2} if block == 0 else {block} if block % 2 == 0 else ():
        for a, b in itertools.product(range(-1, size // 2), range(size // 2, size + 1)):
            with suppress(InputError):
                yield Partial(players, a, b, range(size))
    for number in range(players + 1):
        yield Quota(players, number)
        with suppress(InputError):
            yield Interval(players, number)
        if (shares := sweep(np.full(players + 1, number))) is not None:
            yield Interval(players, shares=shares.tolist())


def _listed(numbers: Ints) -> Text:
    """A screen shows the first numbers. In print, a formula needs them all."""
    return InPrint(_first_numbers(numbers, MOST_NUMBERS_SHOWN), _first_numbers(numbers, MOST_NUMBERS_PRINTED))


def _first_numbers(numbers: Ints, most: int) -> str:
    """A long run that counts up is shortened."""
    starts = np.flatnonzero(np.diff(numbers) != 1)[: most + 1] + 1
    pieces: list[object] = []
    for run in np.split(numbers, starts):
        pieces += [f"{run[0]}, {run[1]}, ..., {run[-1]}"] if len(run) > SHORTEST_RUN else run.tolist()
    return ", ".join(map(str, pieces[:most])) + ", and more" * (len(pieces) > most)


def rule_words(rule: Construction, style: Style) -> Iterator[Block]:
    """In the rule's own numbers for players and colors."""
    if isinstance(rule, FormulaRule):
        i, tables = Math("i"), rule.formula.tables
        yield f"The formula {rule.formula.text}, on the hats of the players in turn."
        yield Items([Phrase("Player ", i, " names the color that would give it the value ", i, ".")])
        yield Items(
            Phrase(f"The table {name}, in lexicographic order: ", _listed(table.ravel()), ".")
            for name, table in tables.items()
        )
        return
    heading, *steps = _two_color_words(rule)
    yield heading
    yield Items(steps)
    if style.game.color_names != ("blue", "red"):
        yield Items([f"Blue stands for color {style.color(0)}, and red for color {style.color(1)}."])


def _two_color_words(rule: Construction) -> Iterator[Text]:
    pairs = f"{PAIRS}." + " The last player has no partner, and says red." * (rule.players % 2)
    match rule:
        case Pairing():
            yield f"The pairing strategy: {pairs}"
        case MajorityVote():
            yield "The majority strategy: each names the color that they see more of, and red on a tie."
        case Partial():
            yield Phrase(
                "Doerr's partial strategy, for the block (", _listed(np.flatnonzero(rule.inside)), ")."
            )
            yield f"Its players say red on seeing {rule.b} or more red hats in it, blue on {rule.a} or fewer."
            yield f"Otherwise, and outside the block, {pairs}"
        case Doerr():
            j, b = map(Math, "jb")
            yield Phrase(
                f"Doerr's strategy, with blocks 1 to {rule.k} of the sizes ", _listed(2 * rule.halves), "."
            )
            yield Phrase(
                Phrase("In block ", j, ", let ", b, " be the least number, from half the block's size on, "),
                Phrase("that adds up with the red hats of the other blocks to ", j, f" modulo {rule.k}."),
            )
            yield Phrase(
                Phrase("Say red on seeing ", b, " or more red hats in the block, "),
                Phrase("blue on ", Math(f"b - {rule.k + 1}"), " or fewer."),
            )
            yield f"Otherwise, {pairs}"
        case Quota():
            least = rule.players // 2 + 1
            yield "The quota strategy: suppose that you wear the color that you see more of (red on a tie)."
            yield "Walk along the players, a step down for that color and a step up for the other."
            yield "Your rank is the number of its wearers who start higher than you, or as high and later."
            m, u, quota = Math("m"), Math("u"), Math("u(m)")
            yield Phrase(
                "With ", m, " wearers, name that color if your rank is below ", quota, ", and else the other."
            )
            yield Phrase(
                "From ", Math(f"m = {least}"), " on, ", u, " is ", _listed(rule.quotas[least:-1]), "."
            )
        case Interval():
            yield Phrase("The interval strategy: count the ", Math("r"), " red hats in view.")
            yield Phrase(
                Phrase("Your label ", Math("L"), " is the sum of their wearers' numbers, "),
                "plus the number of earlier blue hats.",
            )
            test = Math("(L + 1) s(r) ", InPrint("mod", r"\bmod"), " (r + 1) < s(r)")
            yield Phrase("Say red if ", test, ", and else blue.")
            yield Phrase("From ", Math("r = 0"), " on, ", Math("s"), " is ", _listed(rule.shares), ".")
        case Hamming():
            yield Phrase(
                f"The Hamming code on {rule.length}: ",
                Phrase("player ", Math("i"), " has the label ", Math("i + 1"), ", and any others pass."),
            )
            yield "XOR the labels of the red hats in view. Say red on 0, blue on your label, and else pass."
        case _:
            yield f"The construction {rule.name}."
