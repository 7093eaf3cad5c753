/-!
# What the theorems mean

Every definition that a statement uses is on this page. Lean checks all the rest.

`Nat` is 0, 1, 2, ..., and `Prop` is a statement. `f x` is f(x), `fun x => ...` is a function of
`x`, and `(· = 0)` is short for `fun x => x = 0`. `l.getD i 0` is entry `i` of the list `l`, counting
from 0. A `structure` bundles data with the laws that they obey.
-/
namespace Hat

/-! ## Games and strategies -/

/-- The players are `0, ..., n - 1`. Player `i` wears one of the colors `0, ..., colors i - 1`,
sees the hat of another player `j` if `sees i j`, and may name `guesses i` colors. -/
structure Game where
  n : Nat
  colors : Nat → Nat
  guesses : Nat → Nat
  sees : Nat → Nat → Bool

/-- `h i` is the color of player `i`. -/
abbrev Hats := Nat → Nat

/-- Each player wears one of their colors. -/
def Game.IsDeal (g : Game) (h : Hats) : Prop := ∀ i < g.n, h i < g.colors i

/-- Player `i` cannot tell `h` from `h'`. Nobody ever sees their own hat. -/
def Game.SameView (g : Game) (i : Nat) (h h' : Hats) : Prop :=
  ∀ j < g.n, j ≠ i → g.sees i j → h j = h' j

/-- `say i h` lists the colors that player `i` names when the hats are `h`. -/
structure Strategy (g : Game) where
  say : Nat → Hats → List Nat
  few : ∀ i < g.n, ∀ h, (say i h).length ≤ g.guesses i
  fair : ∀ i < g.n, ∀ h h', g.SameView i h h' → say i h = say i h'

/-- With some strategy, on every deal, someone names their own color. -/
def Winnable (g : Game) : Prop :=
  ∃ s : Strategy g, ∀ h, g.IsDeal h → ∃ i < g.n, h i ∈ s.say i h

/-- How many of `0, ..., n - 1` have the property. -/
def count (n : Nat) (p : Nat → Bool) : Nat := (List.range n).countP p

/-! ## Graphs -/

/-- The game on a graph with `n` vertices, with `q` colors and one guess for everyone. -/
def onGraph (n : Nat) (edges : List (Nat × Nat)) (q : Nat) : Game :=
  { n, colors := fun _ => q, guesses := fun _ => 1,
    sees := fun i j => (i, j) ∈ edges ∨ (j, i) ∈ edges }

/-- The graph is won with up to `q` colors, and with no more. -/
def HatGuessingNumber (n : Nat) (edges : List (Nat × Nat)) (q : Nat) : Prop :=
  ∀ k, Winnable (onGraph n edges k) ↔ k ≤ q

/-- Any game, by three lists with an entry for each player. `sees` lists whom each one sees. -/
def ofLists (colors guesses : List Nat) (sees : List (List Nat)) : Game :=
  { n := colors.length, colors := fun i => colors.getD i 0, guesses := fun i => guesses.getD i 0,
    sees := fun i j => j ∈ sees.getD i [] }

/-- Nobody wears the color of a hat that they see. -/
def Game.IsProper (g : Game) (h : Hats) : Prop := ∀ i < g.n, ∀ j < g.n, j ≠ i → g.sees i j → h i ≠ h j

/-- With some strategy, on every proper deal, someone names their own color. -/
def ProperlyWinnable (g : Game) : Prop :=
  ∃ s : Strategy g, ∀ h, g.IsDeal h → g.IsProper h → ∃ i < g.n, h i ∈ s.say i h

/-- On proper deals, the graph is won with up to `q` colors, and with no more. -/
def ProperHatGuessingNumber (n : Nat) (edges : List (Nat × Nat)) (q : Nat) : Prop :=
  ∀ k, ProperlyWinnable (onGraph n edges k) ↔ k ≤ q

/-! ## Winkler's game and the N-suit game -/

/-- Winkler's game: two colors, one guess, and everyone sees everyone else. -/
def winkler (n : Nat) : Game :=
  { n, colors := fun _ => 2, guesses := fun _ => 1, sees := fun _ _ => true }

/-- With some strategy, the right guesses are never more than `f` short of the commoner color. -/
def WinklerLossAtMost (n f : Nat) : Prop :=
  ∃ s : Strategy (winkler n), ∀ h, (winkler n).IsDeal h →
    max (count n (h · = 0)) (count n (h · = 1)) ≤ count n (fun i => h i ∈ s.say i h) + f

/-- Pascal's triangle. -/
def choose : Nat → Nat → Nat
  | _, 0 => 1
  | 0, _ + 1 => 0
  | n + 1, k + 1 => choose n k + choose n (k + 1)

/-- The N-suit game: `n` players, `n` colors, one guess, and everyone sees everyone else. -/
def suits (n : Nat) : Game :=
  { n, colors := fun _ => n, guesses := fun _ => 1, sees := fun _ _ => true }

/-- Nobody is right on two deals that differ in just one hat. A winning strategy of the N-suit game has
one right player on each deal, so this says that its array of winners is a Latin hypercube. -/
def Strategy.IsLatin {g : Game} (s : Strategy g) : Prop :=
  ∀ h h', g.IsDeal h → g.IsDeal h' → count g.n (fun j => h j ≠ h' j) = 1 →
    ∀ i < g.n, ¬(h i ∈ s.say i h ∧ h' i ∈ s.say i h')

/-- Some winning strategy has the property. -/
def WinnableBy (g : Game) (property : Strategy g → Prop) : Prop :=
  ∃ s : Strategy g, property s ∧ ∀ h, g.IsDeal h → ∃ i < g.n, h i ∈ s.say i h

/-! ## Constraints on a strategy -/

/-- A yes-or-no question: does this player name this color on seeing these hats, which are listed in
the order of their wearers? A model may add questions of its own, with any answers. -/
inductive Choice
  | says (player : Nat) (view : List Nat) (color : Nat)
  | own (number : Nat)

/-- Each term is a weight, a question and an answer. The terms that hold must weigh at least `least`. -/
structure Constraint where
  terms : List (Nat × Choice × Bool)
  least : Nat

/-- The players whom `i` sees, in rising order. -/
def Game.seen (g : Game) (i : Nat) : List Nat := (List.range g.n).filter fun j => j ≠ i && g.sees i j

/-- Some strategy meets the demand and the constraints. -/
def Feasible (g : Game) (demand : Nat) (constraints : List Constraint) : Prop :=
  ∃ (s : Strategy g) (answer : Choice → Bool),
    -- On every deal, at least `demand` players are right,
    (∀ h, g.IsDeal h → demand ≤ count g.n (fun i => h i ∈ s.say i h) ∧ ∀ i < g.n,
      -- nobody passes,
      (∃ c < g.colors i, c ∈ s.say i h) ∧
      -- and the answers tell truly what is named.
      ∀ c < g.colors i, answer (.says i ((g.seen i).map h) c) ↔ c ∈ s.say i h) ∧
    -- Each constraint holds.
    ∀ c ∈ constraints,
      c.least ≤ (c.terms.map fun (weight, x, yes) => if answer x = yes then weight else 0).sum

end Hat
