"""A description is written once, in a style that makes either plain text or LaTeX of it."""

import itertools
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace

from hatsolve.formats.exports.text import latex_text, one_line
from hatsolve.model.field import Arithmetic
from hatsolve.model.game import Game
from hatsolve.model.strategy import NO_COLOR


@dataclass(frozen=True)
class Style:
    """All that comes from a user goes through `text`. Inside a subgame, player i is `members[i]`.

    A member below 0 is a stand-in, whom a construction uses on the way.
    """

    game: Game
    latex: bool = False
    members: Sequence[int] | Mapping[int, int] | None = None

    def within(self, players: Sequence[int]) -> "Style":
        return replace(self, members=list(map(self._real, players)))

    def with_stand_ins(self, players: Iterable[int], stand_ins: Iterable[int]) -> "Style":
        members = {player: self._real(player) for player in players}
        return replace(self, members=members | {player: ~place for place, player in enumerate(stand_ins)})

    def _real(self, player: int) -> int:
        return player if self.members is None else self.members[player]

    def text(self, text: str) -> str:
        return latex_text(text) if self.latex else one_line(text)

    def math(self, plain: str, latex: str | None = None) -> str:
        return f"${latex or plain}$" if self.latex else plain

    def name(self, player: int) -> str:
        real = self._real(player)
        return self.text(self.game.player_name(real)) if real >= 0 else f"s{-real}"

    def names(self, players: Iterable[int]) -> str:
        """Long runs of numbers are shortened, so that the list is always whole."""
        players = list(players)
        if self.game.player_names or min(map(self._real, players), default=0) < 0:
            return ", ".join(map(self.name, players))
        runs = itertools.groupby(enumerate(map(self._real, players)), key=lambda pair: pair[1] - pair[0])
        numbers = ([number for _, number in run] for _, run in runs)
        return ", ".join(f"{n[0]} to {n[-1]}" if len(n) > 4 else ", ".join(map(str, n)) for n in numbers)

    def who(self, players: Sequence[int]) -> str:
        return f"player{'s' * (len(players) > 1)} {self.names(players)}"

    def says(self, players: Sequence[int]) -> str:
        return f"P{self.who(players)[1:]} say{'s' * (len(players) == 1)}"

    def color(self, color: int) -> str:
        return self.text(self.game.color_name(color))

    def guess(self, row: Iterable[int]) -> str:
        word = (lambda answer: f"answer {answer}") if self.game.answers else self.color
        return " and ".join(word(said) for said in row if said != NO_COLOR) or "nothing"

    def symbol(self, source: int) -> str:
        """For use inside `math`: a player's hat, or for ~player their guess."""
        letter, name = ("x", self.name(source)) if source >= 0 else ("g", self.name(~source))
        if self.latex:
            return (
                rf"{letter}_{{\mbox{{\scriptsize {name}}}}}"
                if self.game.player_names
                else f"{letter}_{{{name}}}"
            )
        return letter + name if name.isdecimal() else f"{letter}[{name}]"

    def sum(self, terms: Iterable[tuple[int, int]], constant: int, arithmetic: Arithmetic) -> str:
        """Terms are pairs of a source and a coefficient."""
        minus_one = arithmetic.modulus - 1 if arithmetic.modulus > 2 else None
        parts = [
            f"- {self.symbol(source)}" if c == minus_one else f"+ {c if c != 1 else ''}{self.symbol(source)}"
            for source, c in terms
            if c
        ]
        text = " ".join([f"+ {constant}"] * bool(constant or not parts) + parts)
        return self.math(text[2:] if text[0] == "+" else "-" + text[2:])

    def arithmetic(self, arithmetic: Arithmetic) -> str:
        if arithmetic.degree == 1:
            return f"modulo {arithmetic.modulus}"
        powers = [
            "",
            "t",
            *(f"t^{{{k}}}" if self.latex else f"t^{k}" for k in range(2, arithmetic.degree + 1)),
        ]
        terms = zip((*arithmetic.reducer, 1), powers, strict=True)
        conway = " + ".join(
            reversed([f"{c if c > 1 or not power else ''}{power}" for c, power in terms if c])
        )
        return (
            f"in the field of {arithmetic.order} elements (a color's digits in base {arithmetic.modulus} "
            f"are a polynomial modulo {self.math(conway)})"
        )

    def numbering(self) -> list[str]:
        names = self.game.color_names or ()
        numbers = ", ".join(f"{self.color(color)} is {color}" for color in range(len(names)))
        return [f"As numbers, {numbers}."] if names else []

    def legend(self, sources: Iterable[int]) -> list[str]:
        examples = {source >= 0: source for source in reversed(list(sources))}
        meanings = [
            f"{self.math(self.symbol(s))} is the {'hat' if s >= 0 else 'guess'} of {self.who([max(s, ~s)])}"
            for s in examples.values()
        ]
        return [f"Here {' and '.join(meanings)}, and so on."] if meanings else []


Words = Callable[[Style], Iterable[str]]
