"""The kinds of evidence, as plain data. docs/certificates.md states and proves what each shows."""

from __future__ import annotations

from typing import Literal, TypeAlias

import msgspec

from hatsolve.check.blob import Blob
from hatsolve.model.game import Everyone, Game
from hatsolve.model.strategy import Strategy
from hatsolve.model.symmetry import Symmetry

Players = tuple[int, ...]


class Record(msgspec.Struct, frozen=True, forbid_unknown_fields=True, omit_defaults=True):
    pass


class Certificate(Record, frozen=True, tag_field="kind"):
    @property
    def kind(self) -> str:
        return str(self.__struct_config__.tag)


class Shape(Record, frozen=True):
    """Another game, with the goal `someone` and the same kind of deals as the one at hand."""

    colors: tuple[int, ...]
    sees: tuple[Players, ...] | Literal["everyone"]
    guesses: tuple[int, ...]

    @classmethod
    def of(cls, game: Game) -> Shape:
        return cls(game.colors, "everyone" if isinstance(game.sees, Everyone) else game.sees, game.guesses)

    def game(self, like: Game) -> Game:
        return Game(colors=self.colors, sees=self.sees, guesses=self.guesses, deals=like.deals)


# Evidence of a win.


class Lookup(Certificate, frozen=True, tag="tables"):
    """Tables, as a leaf of a larger certificate."""

    tables: list[list[int | tuple[int, ...] | None]]


class Layers(Certificate, frozen=True, tag="layers"):
    """A fractional strategy: for each layer of views, the share given to a color seen so many times."""

    shares: list[list[str]]


class Clique(Certificate, frozen=True, tag="clique"):
    """These players see each other, and their chances add up to 1."""

    players: Players


class Ring(Certificate, frozen=True, tag="ring"):
    """Each of these players sees the next, and has two colors."""

    players: Players


class Lift(Certificate, frozen=True, tag="lift"):
    """A harder game is won. Its player i is `players[i]` here."""

    game: Shape
    players: Players
    win: Win


class Factor(Record, frozen=True):
    """One side of a product: its players, the shared one first, with that player's colors and guesses."""

    players: Players
    colors: int
    guesses: int
    win: Win


class Product(Certificate, frozen=True, tag="product"):
    """Two winning games are glued at one player."""

    left: Factor
    right: Factor


# Evidence of a loss.


class Counting(Certificate, frozen=True, tag="counting"):
    """The players' chances add up to less than the average demand."""


class Hall(Certificate, frozen=True, tag="hall"):
    """These deals (by number; None is all that occur) demand more than their cells can supply."""

    deals: list[int] | None = None


class LayerHall(Certificate, frozen=True, tag="layer-hall"):
    """A Hall set made of whole layers, each given by its color counts."""

    layers: list[tuple[int, ...]]


class Polynomial(Certificate, frozen=True, tag="polynomial"):
    """The independence polynomial stays positive as the players are added in this order."""

    order: Players


class LocalLemma(Certificate, frozen=True, tag="local-lemma"):
    """Every player's chance is small against the largest number of neighbors."""


class Lrat(Certificate, frozen=True, tag="lrat"):
    """A refutation of the CNF formula that the verifier builds from the claim and these options."""

    encoding: str
    proof: Blob
    symmetries: tuple[Symmetry, ...] = ()
    order: Players = ()  # The lex-leader clauses compare the players' tables in this order,
    depth: int = 0  # and stop after this many places.
    tight: bool = False
    wins_first: bool = False  # Before the tables, they compare which boundary colorings are won.


class Descent(Certificate, frozen=True, tag="descent"):
    """An easier game is lost. Player i here is its `players[i]`."""

    game: Shape
    players: Players
    loss: Loss


class Leaves(Certificate, frozen=True, tag="leaves"):
    """These players change nothing, dropped in this order, and the rest lose."""

    removed: Players
    loss: Loss


class Component(Record, frozen=True):
    players: Players
    loss: Loss


class Components(Certificate, frozen=True, tag="components"):
    """Nobody sees into a later part, and each part loses alone."""

    parts: tuple[Component, ...]


class Part(Record, frozen=True):
    """Playing alone, these players win on at most `most` colorings of their boundary."""

    players: Players
    most: int
    loss: Loss


class Split(Certificate, frozen=True, tag="split"):
    """The polynomial bound on the graph of these parts, added in this order."""

    parts: tuple[Part, ...]


class Sphere(Certificate, frozen=True, tag="sphere"):
    """In Ebert's game, the lost deals cannot hold the wrong guesses that so many right ones bring."""


class Acyclic(Certificate, frozen=True, tag="acyclic"):
    """None of these players sees a later one, so their chances to be right multiply."""

    players: Players


class Cases(Certificate, frozen=True, tag="cases"):
    """A tree of cases, one step a line, each closed by an exact LP dual or by a cover with cliques."""

    relaxation: str
    steps: Blob


class SolverWord(Certificate, frozen=True, tag="solver-word"):
    """A solver says that no strategy exists. This proves nothing."""

    solver: str


Win: TypeAlias = Lookup | Layers | Clique | Ring | Lift | Product
ChanceBound: TypeAlias = Sphere | Acyclic | Cases
Loss: TypeAlias = (
    Counting
    | Hall
    | LayerHall
    | Polynomial
    | LocalLemma
    | Lrat
    | Descent
    | Leaves
    | Components
    | Split
    | ChanceBound
)
Evidence: TypeAlias = Strategy | Win | Loss | SolverWord
