"""Explicit strategies: rules (docs/commands.md), and games built by steps (docs/constructors.md)."""

from hatsolve.constructions.blocks import doerr, partial
from hatsolve.constructions.codes import hamming
from hatsolve.constructions.intervals import interval
from hatsolve.constructions.quotas import quota
from hatsolve.constructions.suits import formula_rule, group_rule, sum_rule, xor_rule
from hatsolve.constructions.winkler import majority, pairing
from hatsolve.constructions.won_games import WonGame

__all__ = [
    "WonGame",
    "doerr",
    "formula_rule",
    "group_rule",
    "hamming",
    "interval",
    "majority",
    "pairing",
    "partial",
    "quota",
    "sum_rule",
    "xor_rule",
]
