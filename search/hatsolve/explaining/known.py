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

MOST_NUMBERS_SHOWN = 200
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


def _listed(numbers: "np.ndarray[tuple[int, ...], np.dtype[np.signedinteger]]") -> str:
    shown = ", ".join(map(str, numbers[:MOST_NUMBERS_SHOWN].tolist()))
    return shown + ", ..." * (len(numbers) > MOST_NUMBERS_SHOWN)


def rule_words(rule: Construction, style: Style) -> Iterator[str]:
    """In the rule's own numbers for players and colors."""
    odd = " The last player has no partner, and says red." * (rule.players % 2)
    math = style.math
    match rule:
        case Pairing():
            yield f"The pairing strategy: {PAIRS}.{odd}"
        case MajorityVote():
            yield "The majority strategy: each names the color that they see more of, and red on a tie."
        case Partial():
            block = ", ".join(map(str, np.flatnonzero(rule.inside)[:MOST_NUMBERS_SHOWN].tolist())) or "nobody"
            yield f"Doerr's partial strategy, for the block of {block}{', ...' * (rule.size > MOST_NUMBERS_SHOWN)}:"
            yield f"  A player of the block says red on seeing {rule.b} or more red hats in it, and blue on {rule.a} or fewer."
            yield f"  Otherwise, and outside the block: {PAIRS}.{odd}"
        case Doerr():
            yield f"Doerr's strategy. The players form blocks 1 to {rule.k} in turn, of the sizes {_listed(2 * rule.halves)}:"
            yield (
                f"  In block {math('j')}, let {math('b')} be the least number, from half the block's size on, that "
                f"with the red hats of the other blocks adds up to {math('j')} modulo {rule.k}."
            )
            yield f"  Say red on seeing {math('b')} or more red hats in the block, and blue on {math(f'b - {rule.k + 1}')} or fewer."
            yield f"  Otherwise, {PAIRS}.{odd}"
        case Quota():
            yield "The quota strategy: suppose that you wear the color that you see more of (red on a tie)."
            yield "  Walk along the players, a step down for that color and a step up for the other."
            yield "  Your rank is the number of its wearers who start higher than you, or as high and later."
            yield f"  With {math('m')} wearers, name that color if your rank is below {math('u(m)')}, and else the other."
            yield f"  From {math(f'm = {rule.players // 2 + 1}')} on, {math('u')} is {_listed(rule.quotas[rule.players // 2 + 1 : -1])}."
        case Interval():
            yield f"The interval strategy: count the {math('r')} red hats in view."
            yield f"  Your label {math('L')} is the sum of their wearers' numbers, plus the number of earlier blue hats."
            test = math("(L + 1) s(r) mod (r + 1) < s(r)", r"(L + 1)\,s(r) \bmod (r + 1) < s(r)")
            yield f"  Say red if {test}, and else blue. From {math('r = 0')} on, {math('s')} is {_listed(rule.shares)}."
        case Hamming():
            yield f"The Hamming code: of the first {rule.length} players, player {math('i')} has the label {math('i + 1')}. Any others pass."
            yield "  XOR the labels of the red hats in view. Say red if that is 0, and blue if it is your label. Else pass."
        case FormulaRule():
            formula = rule.formula
            yield f"The formula {style.text(formula.text)}: player {math('i')} names the color that gives it the value {math('i')}."
            yield (
                "  Its arguments are the hats of the players in turn, and its operations are groups or these tables:"
                if formula.tables
                else "  Its arguments are the hats of the players in turn, and its operations are groups."
            )
            for name, table in formula.tables.items():
                yield f"  {style.text(name)}, in lexicographic order: {_listed(table.ravel())}."
        case _:
            yield f"The construction {style.text(rule.name)}."
    if not isinstance(rule, FormulaRule) and style.game.color_names != ("blue", "red"):
        yield f"  Blue stands for color {style.color(0)}, and red for color {style.color(1)}."
