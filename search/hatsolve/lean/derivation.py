"""Derives each clause of a claim's formula from the inequalities in which Lean states the claim.

The formula is built by the verifier's own encoder, so the stored LRAT proof fits it. `Hat/Refutation.lean`
reads what is written here, and `Hat/Inequalities.lean` checks it.
"""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from itertools import combinations, count, product
from typing import Any, NamedTuple

from hatsolve.check.claim import Claim
from hatsolve.check.lemmas.cnf.encoding import encode, stated_variables
from hatsolve.check.lemmas.cnf.formula import Clause, Formula
from hatsolve.check.lemmas.farkas import Farkas, inequalities
from hatsolve.check.lemmas.lrat import Lrat
from hatsolve.model.deals import first_choices
from hatsolve.model.game import Game, Players
from hatsolve.model.restrictions import constraints_among
from hatsolve.model.rows import Row
from hatsolve.model.symmetry import Symmetry, choice_images

Numbers = int | Sequence["Numbers"]  # A list is written with its length, and a tuple without.
Terms = list[tuple[int, int]]  # Each weight with its variable.
Combination = list[tuple[int, int]]  # Multiples of earlier steps, each by its place.
Case = tuple[list[int], Combination]  # While these literals are false, the combination conflicts.

SAYS, OWN, WON, COSTS, ALIKE = range(5)
Variable = tuple[Any, ...]  # One of those kinds, and its fields.


class Fact(NamedTuple):
    """One of the literals is true, or else the terms weigh at least `least`."""

    literals: list[int]
    terms: Terms
    least: int


def at_least(least: int, weighed: Iterable[tuple[int, int]], unless: Clause = ()) -> Fact:
    """The inequality on these (weight, literal), in terms of their variables."""
    weights = Counter[int]()
    for weight, literal in weighed:
        weights[abs(literal)] += weight if literal > 0 else -weight
        least -= weight if literal < 0 else 0
    return Fact(list(unless), [(weight, variable) for variable, weight in weights.items() if weight], least)


class Derivation(Formula):
    """A formula that notes what each new variable means, and why each clause holds."""

    def __init__(self, variables: int) -> None:
        self.steps: list[tuple[Fact, list[Case], bool]] = []
        self.definitions: list[tuple[int, Terms, int]] = []
        self.named: list[int] = []  # The new variables that Lean has a name for.
        self.depths: list[int] = []  # For each symmetry, how many places are compared.
        self._meaning: dict[int, int] = {}  # By literal: the step that says what holds if it is false.
        self._next_meanings: Iterator[Fact] = iter([at_least(0, [])])  # The first variable is always true.
        # The clauses that are being added follow from the premises, and from this multiple of the meanings of
        # the variables that were made for them.
        self._premises: Combination = []
        self._scale, self._first_new = 1, 0
        # While the next tally is that of a binary place, this is the least sum that is too heavy.
        self._too_heavy = 0
        super().__init__(variables)

    def note(self, fact: Fact, *cases: Case, is_clause: bool = False) -> int:
        self.steps.append((fact, list(cases), is_clause))
        return len(self.steps) - 1

    @contextmanager
    def _encoding(self, fact: Fact, meanings: Iterable[Fact] = ()) -> Iterator[None]:
        """Constraints are encoded by way of others, and the outermost is one that Lean knows."""
        before = self._premises, self._scale, self._next_meanings, self._too_heavy
        self._premises = self._premises or [(1, self.note(fact))]
        self._first_new, self._next_meanings, self._too_heavy = self.variables + 1, iter(meanings), 0
        yield
        self._premises, self._scale, self._next_meanings, self._too_heavy = before

    def new_variable(self) -> int:
        variable = super().new_variable()
        if meaning := next(self._next_meanings, None):
            _, terms, least = meaning
            self.definitions.append((variable, terms, least))
            self._meaning[-variable] = self.note(Fact([-variable], terms, least))
            self._meaning[variable] = self.note(Fact([variable], [(-w, x) for w, x in terms], 1 - least))
        elif not self._premises:
            self.named.append(variable)
        return variable

    def _append(self, clause: Clause) -> None:
        super()._append(clause)
        cases: list[Case] = []
        if self._premises:
            new = [x for x in clause if abs(x) >= self._first_new and x in self._meaning]
            # A clause that forces a new variable follows from the meanings alone.
            premises = [] if any(literal > 0 for literal in new) else self._premises
            cases = [([], [*premises, *((self._scale, self._meaning[literal]) for literal in new)])]
        elif clause[-1] == -self._true:
            cases = [([], [(1, self.note(Fact(list(clause[:-1]), [], 1)))])]
        self.note(Fact(list(clause), [], 1), *cases, is_clause=True)

    def at_most(self, count: int, literals: Sequence[int], unless: Clause = ()) -> None:
        if count < len(literals):
            with self._encoding(at_least(-count, ((-1, literal) for literal in literals), unless)):
                super().at_most(count, literals, unless)

    def add_row(self, row: Row) -> None:
        with self._encoding(at_least(row.least, row.terms())):
            self._scale = min((weight for weight, _ in row.terms()), default=1)
            super().add_row(row)

    def weigh_at_most(self, limit: int, weighed: Sequence[tuple[int, int]], unless: Clause = ()) -> None:
        with self._encoding(at_least(-limit, ((-weight, literal) for weight, literal in weighed), unless)):
            self._scale = 2 ** (max((w for w, _ in weighed if 0 < w <= limit), default=1).bit_length() - 1)
            self._too_heavy = limit + 1 + -(limit + 1) % self._scale
            super().weigh_at_most(limit, weighed, unless)

    def _tally(self, literals: Sequence[int], most: int) -> Sequence[int]:
        before, too_heavy = self._next_meanings, self._too_heavy
        ones = [(1, literal) for literal in literals]
        self._next_meanings, self._too_heavy = (at_least(k, ones) for k in range(1, most + 1)), 0
        if too_heavy:
            self._first_new = self.variables + 1
        outputs = super()._tally(literals, most)
        self._next_meanings, self._too_heavy = before, too_heavy
        if too_heavy:
            place = too_heavy.bit_length() - most.bit_length()
            self._premises = [*self._premises, *self._carried(ones, outputs[1::2], 2**place)]
        return outputs

    def _carried(self, ones: list[tuple[int, int]], carries: Sequence[int], times: int) -> Combination:
        """Derive that there are at most half as many carries as ones, by induction on the carries."""
        known: Combination = []
        for so_far, carry in enumerate(carries, start=1):
            fact = at_least(0, [*ones, *((-2, earlier) for earlier in carries[:so_far])])
            known = [(1, self.note(fact, ([carry], known), ([-carry], [(1, self._meaning[-carry])])))]
        return [(times, step) for _, step in known]

    def not_below(self, pairs: Iterable[tuple[int, int]]) -> None:
        """Each new variable says that the second number has kept up so far."""
        pairs = list(pairs)
        self.depths.append(len(pairs))
        places = [2**power for power in reversed(range(len(pairs)))]
        lead = [term for w, (a, b) in zip(places, pairs, strict=True) for term in ((w, a), (-w, b))]
        lags = (at_least(0, ((-w, x) for w, x in lead[:end])) for end in range(2, len(lead) + 1, 2))
        with self._encoding(at_least(0, lead), lags):
            super().not_below(pairs)


def clauses_derived(claim: Claim, lrat: Lrat) -> Iterator[bytes]:
    options = {name: getattr(lrat, name) for name in ("symmetries", "order", "depth", "tight", "wins_first")}
    formula, first = encode(claim, **options, form=Derivation), first_choices(claim.game).tolist()
    assert isinstance(formula, Derivation)
    order = [-won for won in formula.named[: claim.boundary_colorings] if lrat.wins_first]
    order += [choice + 1 for player in lrat.order for choice in range(first[player], first[player + 1])]
    return _written(claim, formula, order, lrat.symmetries)


def cases_derived(claim: Claim, farkas: Farkas) -> Iterator[bytes]:
    """One clause for each case, which denies it."""
    formula, rows = Derivation(stated_variables(claim)), inequalities(claim).rows
    used = sorted({number for case in farkas.cases for number, _ in case.factors})
    step_of = {n: formula.note(at_least(max(rows[n].least, 0), rows[n].terms())) for n in used}
    for case in farkas.cases:
        denial = Fact([-literal for literal in dict.fromkeys(case.literals)], [], 1)
        formula.note(denial, ([], [(factor, step_of[n]) for n, factor in case.factors]), is_clause=True)
    return _written(claim, formula, [], ())


def cases_refuted(farkas: Farkas) -> Iterator[bytes]:
    """An LRAT proof that those clauses cannot all hold. The cases are the leaves of a tree, in order."""
    new, denied = count(len(farkas.cases) + 1), list[tuple[Clause, int]]()
    for number, case in enumerate(farkas.cases, start=1):
        cube = case.literals
        while denied and cube and denied[-1][0] == (*cube[:-1], -cube[-1]):
            cube, hints, number = cube[:-1], (denied.pop()[1], number), next(new)
            yield f"{_text((number, *(-literal for literal in cube), 0, *hints, 0))}\n".encode()
        denied.append((cube, number))
    if len(farkas.cases) == 1:
        yield b"2 0 1 0\n"


def _written(
    claim: Claim, formula: Derivation, order: list[int], symmetries: Sequence[Symmetry]
) -> Iterator[bytes]:
    numbers = {variable: number for number, variable in enumerate(choices_of(claim), start=1)}
    numbers |= zip(_named(claim), formula.named, strict=True)
    names = [
        (*(list(part) if isinstance(part, tuple) else part for part in variable), number)
        for variable, number in numbers.items()
    ]
    broken = list(zip((_images(claim, one, numbers) for one in symmetries), formula.depths, strict=True))
    for section in (names, order, broken, formula.definitions, formula.steps):
        yield b"%d\n" % len(section)
        yield from (f"{_text(entry)}\n".encode() for entry in section)


def _text(numbers: Numbers) -> str:
    if isinstance(numbers, int):
        return f"{numbers:d}"
    return " ".join(map(_text, [len(numbers), *numbers] if isinstance(numbers, list) else numbers))


def _colorings(game: Game, players: Players) -> Iterator[tuple[int, ...]]:
    return product(*(range(game.colors[player]) for player in players))


def choices_of(claim: Claim) -> Iterator[Variable]:
    """The variables that constraints can speak of, in order."""
    game = claim.game
    for player, seen in enumerate(game.sees):
        for view, color in product(_colorings(game, seen), range(game.colors[player])):
            # A game may list the hats in view in any order, and Lean lists them by their wearers.
            yield SAYS, player, tuple(hat for _, hat in sorted(zip(seen, view, strict=True))), color
    yield from ((OWN, number) for number in range(constraints_among(claim.restrictions).variables))


def _named(claim: Claim) -> Iterator[Variable]:
    """The variables of a boundary and of its lines, in the order in which the encoder makes them."""
    game, boundary, pricing = claim.game, claim.boundary, claim.pricing
    if boundary is None:
        return
    yield from ((WON, point) for point in _colorings(game, boundary))
    if pricing:
        points = range(0 if pricing.steady is None else game.colors[boundary[-1]])
        for line in _colorings(game, boundary[:-1]):
            yield from ((COSTS, line, level) for level in sorted(set(pricing.prices) - {0}))
            yield from ((ALIKE, line, *pair) for pair in combinations(points, 2))


def _images(claim: Claim, symmetry: Symmetry, numbers: dict[Variable, int]) -> list[int]:
    """The image of each variable. A symmetry keeps the boundary, and the hat along which the lines run."""
    boundary, images = claim.boundary or (), list(range(max(numbers.values()) + 1))
    choices = (choice_images(claim.game, symmetry) + 1).tolist()
    images[1 : len(choices) + 1] = choices
    for variable in _named(claim):
        kind, hats, *rest = variable
        moved = {symmetry.players[p]: symmetry.colors[p][hat] for p, hat in zip(boundary, hats, strict=False)}
        rest = sorted(symmetry.colors[boundary[-1]][point] for point in rest) if kind == ALIKE else rest
        images[numbers[variable]] = numbers[kind, tuple(moved[p] for p in boundary[: len(hats)]), *rest]
    return images
