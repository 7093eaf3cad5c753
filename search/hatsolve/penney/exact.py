"""The odds of given words, and the wait for one."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import permutations

from hatsolve.base.errors import InputError
from hatsolve.penney import overlaps
from hatsolve.penney.alphabet import Bias, Coin, as_fraction, shorten
from hatsolve.penney.chain import Chain
from hatsolve.penney.checks import MARKOV_CHAIN, Check, require_agreement


@dataclass(frozen=True)
class Odds:
    odds: dict[str, Fraction]  # Each word's chance to win alone.
    ties: Fraction
    tied: dict[tuple[str, ...], Fraction]  # The words that can appear on the same flip.
    length: Fraction
    notices: tuple[str, ...]
    cross_checks: tuple[Check, ...]


@dataclass(frozen=True)
class Wait:
    word: str
    wait: Fraction
    variance: Fraction
    cross_checks: tuple[Check, ...]


def nested_words(words: Sequence[str]) -> Iterator[str]:
    """Describe each word that has another inside it, once."""
    found: dict[str, str] = {}
    for outer, inner in permutations(words, 2):
        inside = f"{shorten(inner)} is inside {shorten(outer)}"
        if inner in outer[:-1]:
            found[outer] = f"{inside}, which therefore never wins"
        elif inner in outer:
            found.setdefault(outer, f"{inside}, at its end, so the longer word can at best tie")
    yield from found.values()


def notices(words: Sequence[str], coin: Coin) -> tuple[str, ...]:
    impossible = (word for word in words if not coin.can_spell(word))
    return (
        *nested_words(words),
        *(f"{shorten(word)} needs a letter with chance 0, so it never appears" for word in impossible),
    )


def odds(*words: str, bias: Bias = None) -> Odds:
    """Each word's chance to appear first, and the expected number of flips.

    >>> odds("HHT", "THH").odds
    {'HHT': Fraction(1, 4), 'THH': Fraction(3, 4)}
    """
    coin = Coin.read(bias)
    words = coin.read_words(words)
    if len(words) < 2:
        raise InputError("a game needs at least two words; wait gives the expected flips for one")
    coin.require_end(words)
    endings = overlaps.solve(words, coin)
    require_agreement(endings, Chain(words, coin).endings(), MARKOV_CHAIN, words)
    tied = {
        tuple(word for word in words if word in winners): as_fraction(chance)
        for winners, chance in endings.chances.items()
        if len(winners) > 1
    }
    return Odds(
        odds={word: as_fraction(endings.alone(word)) for word in words},
        ties=sum(tied.values(), Fraction(0)),
        tied=tied,
        length=as_fraction(endings.length),
        notices=notices(words, coin),
        cross_checks=(Check(MARKOV_CHAIN),),
    )


def wait(word: str, *, bias: Bias = None) -> Wait:
    """The mean and the variance of the number of flips until a word appears."""
    coin = Coin.read(bias)
    words = coin.read_words([word])
    coin.require_end(words)
    coin.require_digits(2 * len(words[0]))  # The variance is twice as long as the mean.
    bet = overlaps.Bet(words[0], coin)
    mean, variance = bet.wait, bet.variance()
    require_agreement((mean, variance), Chain(words, coin).mean_and_variance(), MARKOV_CHAIN, words)
    return Wait(words[0], as_fraction(mean), as_fraction(variance), (Check(MARKOV_CHAIN),))
