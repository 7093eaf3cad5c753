"""The named constructions: what they are in words, and which could be behind some tables."""

import itertools
import re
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


def _listed(numbers: Ints, style: Style) -> str:
    """A long run that counts up is shortened. In print, a formula needs all its numbers."""
    most = MOST_NUMBERS_PRINTED if style.latex else MOST_NUMBERS_SHOWN
    starts = np.flatnonzero(np.diff(numbers) != 1)[: most + 1] + 1
    pieces: list[object] = []
    for run in np.split(numbers, starts):
        pieces += [f"{run[0]}, {run[1]}, ..., {run[-1]}"] if len(run) > SHORTEST_RUN else run.tolist()
    return ", ".join(map(str, pieces[:most])) + ", and more" * (len(pieces) > most)


def rule_words(rule: Construction, style: Style) -> Iterator[str]:
    """In the rule's own numbers for players and colors."""
    if isinstance(rule, FormulaRule):
        i, tables = style.math("i"), rule.formula.tables
        yield f"The formula {style.text(rule.formula.text)}, on the hats of the players in turn."
        yield f"  Player {i} names the color that would give it the value {i}."
        for name, table in tables.items():
            yield f"  The table {style.text(name)}, in lexicographic order: {_listed(table.ravel(), style)}."
        return
    for index, line in enumerate(_two_color_words(rule, style)):
        yield "  " * bool(index) + (
            line.replace(" mod ", r" \bmod ") if style.latex else line.replace("$", "")
        )
    if style.game.color_names != ("blue", "red"):
        yield f"  Blue stands for color {style.color(0)}, and red for color {style.color(1)}."


def _two_color_words(rule: Construction, style: Style) -> Iterator[str]:
    """Mathematics stands between dollar signs."""
    pairs = f"{PAIRS}." + " The last player has no partner, and says red." * (rule.players % 2)
    match rule:
        case Pairing():
            yield f"The pairing strategy: {pairs}"
        case MajorityVote():
            yield "The majority strategy: each names the color that they see more of, and red on a tie."
        case Partial():
            yield f"Doerr's partial strategy, for the block ({_listed(np.flatnonzero(rule.inside), style)})."
            yield f"Its players say red on seeing {rule.b} or more red hats in it, blue on {rule.a} or fewer."
            yield f"Otherwise, and outside the block, {pairs}"
        case Doerr():
            sizes = _listed(2 * rule.halves, style)
            yield f"Doerr's strategy, with blocks 1 to {rule.k} of the sizes {sizes}."
            yield (
                "In block $j$, let $b$ be the least number, from half the block's size on, that adds up "
                f"with the red hats of the other blocks to $j$ modulo {rule.k}."
            )
            yield f"Say red on seeing $b$ or more red hats in the block, blue on $b - {rule.k + 1}$ or fewer."
            yield f"Otherwise, {pairs}"
        case Quota():
            least = rule.players // 2 + 1
            yield "The quota strategy: suppose that you wear the color that you see more of (red on a tie)."
            yield "Walk along the players, a step down for that color and a step up for the other."
            yield "Your rank is the number of its wearers who start higher than you, or as high and later."
            yield "With $m$ wearers, name that color if your rank is below $u(m)$, and else the other."
            yield f"From $m = {least}$ on, $u$ is {_listed(rule.quotas[least:-1], style)}."
        case Interval():
            yield "The interval strategy: count the $r$ red hats in view."
            yield "Your label $L$ is the sum of their wearers' numbers, plus the number of earlier blue hats."
            yield "Say red if $(L + 1) s(r) mod (r + 1) < s(r)$, and else blue."
            yield f"From $r = 0$ on, $s$ is {_listed(rule.shares, style)}."
        case Hamming():
            yield f"The Hamming code on {rule.length}: player $i$ has the label $i + 1$, and any others pass."
            yield "XOR the labels of the red hats in view. Say red on 0, blue on your label, and else pass."
        case _:
            yield f"The construction {re.sub('[^a-z ]', ' ', rule.name)}."
