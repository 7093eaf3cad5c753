"""The card version of Humble and Nishiyama: each appearance of a word takes a trick, and most tricks win."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from fractions import Fraction

from hatsolve.base.decimals import exact_repr
from hatsolve.base.errors import InputError
from hatsolve.penney import limits
from hatsolve.penney.alphabet import digit_notices, read_assignments, read_letters, read_words, shorten
from hatsolve.penney.checks import Check, require_agreement
from hatsolve.penney.players import nested_words
from hatsolve.penney.tricks import count_by_automaton, count_by_overlaps

STANDARD_DECK = "R=26,B=26"
OVERLAP_COUNT = "count by overlaps"


@dataclass(frozen=True)
class Cards:
    odds: dict[str, Fraction]  # Each word's chance to take more tricks.
    ties: Fraction
    decks: int  # The orders of the deck, where cards of one color are alike.
    wins: int  # This and the counts below are the first word's.
    losses: int
    draws: int
    leads: dict[int, int]  # The orders in which the first word ends so many tricks ahead.
    notices: tuple[str, ...]
    cross_checks: tuple[Check, ...]

    __repr__ = exact_repr


def _read_deck(deck: str | Mapping[str, int]) -> dict[str, int]:
    if isinstance(deck, Mapping):
        pairs = [(color, str(count)) for color, count in deck.items()]
    else:
        pairs = read_assignments(str(deck), "deck", STANDARD_DECK)
    colors = read_letters((color for color, _ in pairs), "deck")
    for color, count in pairs:
        if not count.isdecimal() or len(count) > 18:
            raise InputError(
                f"the deck cannot have {shorten(count)!r} cards of {color}: give a count, like 26"
            )
    counts = [int(count) for _, count in pairs]
    if not any(counts):
        raise InputError("the deck has no cards")
    return dict(zip(colors, counts, strict=True))


def cards(word: str, opponent: str, *, deck: str | Mapping[str, int] = STANDARD_DECK) -> Cards:
    """Deal a shuffled deck once. A word that appears takes the cards on the table, and play starts afresh."""
    counts = _read_deck(deck)
    words = read_words([word, opponent], "".join(counts))
    size = sum(counts.values())
    hands = math.prod(count + 1 for count in counts.values())
    # A step is one count of one lead. Even a short polynomial costs about fifty of them.
    limits.CARDS.require(hands * sum(map(len, words)) * len(counts) * (50 + size), "this deck")

    leads = count_by_automaton(words, counts)
    require_agreement(leads, count_by_overlaps(words, counts), OVERLAP_COUNT, words)
    decks = math.factorial(size) // math.prod(map(math.factorial, counts.values()))
    require_agreement(sum(leads.values()), decks, "number of decks", words)
    wins = sum(count for lead, count in leads.items() if lead > 0)
    losses = sum(count for lead, count in leads.items() if lead < 0)
    draws = leads.get(0, 0)
    too_long = (word for word in words if any(word.count(color) > counts[color] for color in counts))
    return Cards(
        odds={words[0]: Fraction(wins, decks), words[1]: Fraction(losses, decks)},
        ties=Fraction(draws, decks),
        decks=decks,
        wins=wins,
        losses=losses,
        draws=draws,
        leads=leads,
        notices=(
            *nested_words([(word,) for word in words]),
            *digit_notices([word, opponent], "".join(counts), "--deck names other cards"),
            *(f"the deck has too few cards for {shorten(w)}" for w in too_long),
        ),
        cross_checks=(Check(OVERLAP_COUNT), Check("number of decks")),
    )
