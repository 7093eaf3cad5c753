"""Explicit strategies, as rules. docs/constructions.md describes and proves them."""

from hatsolve.constructions.blocks import doerr, partial
from hatsolve.constructions.codes import hamming
from hatsolve.constructions.quotas import quota
from hatsolve.constructions.suits import formula_rule, group_rule, sum_rule, xor_rule
from hatsolve.constructions.winkler import majority, pairing

__all__ = [
    "doerr",
    "formula_rule",
    "group_rule",
    "hamming",
    "majority",
    "pairing",
    "partial",
    "quota",
    "sum_rule",
    "xor_rule",
]
