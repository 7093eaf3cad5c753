"""How the description of a rule names players, colors and hats."""

import itertools
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace

from hatsolve.model.field import Arithmetic
from hatsolve.model.game import Game
from hatsolve.model.strategy import NO_COLOR
from hatsolve.writing.document import Block, InPrint, Math, Phrase, Text, Variable, joined


@dataclass(frozen=True)
class Style:
    """Inside a subgame, player i is `members[i]`.

    A member below 0 is a stand-in, whom a construction uses on the way.
    """

    game: Game
    members: Sequence[int] | Mapping[int, int] | None = None

    def within(self, players: Sequence[int]) -> "Style":
        return replace(self, members=list(map(self._real, players)))

    def with_stand_ins(self, players: Iterable[int], stand_ins: Iterable[int]) -> "Style":
        members = {player: self._real(player) for player in players}
        return replace(self, members=members | {player: ~place for place, player in enumerate(stand_ins)})

    def _real(self, player: int) -> int:
        return player if self.members is None else self.members[player]

    def name(self, player: int) -> str:
        real = self._real(player)
        return self.game.player_name(real) if real >= 0 else f"s{-real}"

    def names(self, players: Iterable[int]) -> str:
        """Long runs of numbers are shortened, so that the list is always whole."""
        players = list(players)
        if self.game.player_names or min(map(self._real, players), default=0) < 0:
            return ", ".join(map(self.name, players))
        runs = itertools.groupby(enumerate(map(self._real, players)), key=lambda pair: pair[1] - pair[0])
        numbers = ([number for _, number in run] for _, run in runs)
        return ", ".join(f"{n[0]} to {n[-1]}" if len(n) > 4 else ", ".join(map(str, n)) for n in numbers)

    def who(self, players: Sequence[int]) -> str:
        return f"{'players' if len(players) > 1 else 'player'} {self.names(players)}"

    def says(self, players: Sequence[int]) -> str:
        names = self.names(players)
        return f"Players {names} say" if len(players) > 1 else f"Player {names} says"

    def color(self, color: int) -> str:
        return self.game.color_name(color)

    def guess(self, row: Iterable[int]) -> str:
        word = (lambda answer: f"answer {answer}") if self.game.answers else self.color
        return " and ".join(word(said) for said in row if said != NO_COLOR) or "nothing"

    def symbol(self, source: int) -> Math:
        """A player's hat, or for ~player their guess."""
        return Math(Variable("x", self.name(source)) if source >= 0 else Variable("g", self.name(~source)))

    def sum(self, terms: Iterable[tuple[int, int]], constant: int, arithmetic: Arithmetic) -> Math:
        """Terms are pairs of a source and a coefficient."""
        minus_one = arithmetic.modulus - 1 if arithmetic.modulus > 2 else None
        parts: list[Text] = [str(constant)] if constant else []
        for source, coefficient in terms:
            if coefficient == minus_one:
                parts += [" - " if parts else "-", self.symbol(source)]
            elif coefficient:
                factor = "" if coefficient == 1 else str(coefficient)
                parts += [" + " if parts else "", factor, self.symbol(source)]
        return Math(*parts or ["0"])

    def arithmetic(self, arithmetic: Arithmetic) -> Text:
        if arithmetic.degree == 1:
            return f"modulo {arithmetic.modulus}"
        powers: list[Text] = [
            "",
            "t",
            *(InPrint(f"t^{k}", f"t^{{{k}}}") for k in range(2, arithmetic.degree + 1)),
        ]
        terms = zip((*arithmetic.reducer, 1), powers, strict=True)
        conway = [Phrase(str(c) if c > 1 or not power else "", power) for c, power in terms if c]
        return Phrase(
            f"in the field of {arithmetic.order} elements ",
            f"(a color's digits in base {arithmetic.modulus} are a polynomial modulo ",
            Math(joined(" + ", reversed(conway))),
            ")",
        )

    def numbering(self) -> list[str]:
        names = self.game.color_names or ()
        numbers = ", ".join(f"{self.color(color)} is {color}" for color in range(len(names)))
        return [f"As numbers, {numbers}."] if names else []

    def legend(self, sources: Iterable[int]) -> list[Text]:
        examples = {source >= 0: source for source in reversed(list(sources))}
        meanings = [
            Phrase(self.symbol(s), f" is the {'hat' if s >= 0 else 'guess'} of {self.who([max(s, ~s)])}")
            for s in examples.values()
        ]
        return [Phrase("Here ", joined(" and ", meanings), ", and so on.")] if meanings else []


Words = Callable[[Style], Iterable[Block]]
