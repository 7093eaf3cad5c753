"""Penney's game, exactly: each player picks a word, and a coin is flipped until one of the words appears.

Only the names in `__all__` are public.
"""

from hatsolve.penney.deck import cards
from hatsolve.penney.exact import odds, wait
from hatsolve.penney.mixing import mix
from hatsolve.penney.nontransitive import cycles
from hatsolve.penney.opening import first
from hatsolve.penney.replies import reply, reply_table
from hatsolve.penney.scoring import points
from hatsolve.penney.simulation import games_to_tell_apart, simulate
from hatsolve.penney.tables import table

__all__ = [
    "cards",
    "cycles",
    "first",
    "games_to_tell_apart",
    "mix",
    "odds",
    "points",
    "reply",
    "reply_table",
    "simulate",
    "table",
    "wait",
]
