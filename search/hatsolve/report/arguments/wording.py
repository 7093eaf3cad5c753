"""What the wording of any certificate is made of."""

from collections.abc import Sequence
from fractions import Fraction
from functools import singledispatch

from hatsolve.base.decimals import decimal_text
from hatsolve.check.certificate import Certificate
from hatsolve.check.claim import Claim
from hatsolve.model.game import Game
from hatsolve.report.wording import counted, listed


@singledispatch
def sentence(certificate: Certificate, claim: Claim) -> str:
    """What a certificate says. By default that is the first line of its class's description."""
    return (type(certificate).__doc__ or certificate.kind).partition("\n")[0]


@singledispatch
def details(certificate: Certificate, claim: Claim) -> list[str]:
    """The lines that follow a certificate's sentence, before its premises."""
    return []


@singledispatch
def introduce(parent: Certificate, premise: Claim) -> str | None:
    """A heading for one of a certificate's premises."""
    return None


def short_fraction(value: Fraction | None) -> str:
    if value is None or value.denominator < 10**6:
        return str(value)
    return f"about {decimal_text(value)}"


def who(game: Game, players: Sequence[int] | None = None) -> str:
    names = list(map(game.player_name, range(game.players) if players is None else players))
    return f"player{'s' * (len(names) > 1)} {listed(names)}"


def hats_in_words(colors: Sequence[int], guesses: Sequence[int]) -> str:
    def each(numbers: Sequence[int], noun: str) -> str:
        if len(set(numbers)) > 1:
            return f"{listed(numbers)} {counted(2, noun)[2:]}"
        return counted(numbers[0], noun) + " each" * (len(numbers) > 1)

    return each(colors, "color") + (f" and {each(guesses, 'guess')}" if max(guesses) > 1 else "")
