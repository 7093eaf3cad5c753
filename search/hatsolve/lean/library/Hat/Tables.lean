import Hat.Plans
/-! # Wins by lookup tables

Any table is a strategy, so the code that unpacks one needs no proof. The checks play it on every deal. -/
namespace Hat

/-- For each player, a row with so many entries for each view as they have guesses. An entry that is no color is a guess
not made. The kernel is quick with big numbers, which have `bits` to an entry, and compiled code is quick with arrays. -/
inductive Tables
  | packed (bits : Nat) (rows : List Nat)
  | listed (rows : Array (Array Nat))

variable {g : Game} {h h' : Hats}

/-- Whether the test passes on every deal. -/
def Game.allDeals (g : Game) (test : Hats → Bool) : Bool := allColorings g.colors test g.players fun _ => 0

theorem Game.of_allDeals {test : Hats → Bool} (ok : g.allDeals test) (deal : g.IsDeal h) :
    ∃ h', (∀ i < g.n, h' i = h i) ∧ test h' := by
  obtain ⟨h', mem, same⟩ := exists_mem_deals deal
  exact ⟨h', same, List.all_eq_true.1 (allColorings_eq ▸ ok) h' mem⟩

theorem count_congr {n : Nat} {p q : Nat → Bool} (same : ∀ i < n, p i = q i) : count n p = count n q :=
  List.countP_congr (by simpa using same)

namespace Tables
variable (t : Tables)

/-- One line of numbers for each player. -/
def ofText (text : String) : Tables :=
  .listed ((text.split '\n').map fun line => ((line.split ' ').filterMap (·.toNat?)).toArray).toArray

def entry (i place : Nat) : Nat :=
  match t with
  | .packed bits rows => (rows.getD i 0 >>> (bits * place)) % (1 <<< bits)
  | .listed rows => (rows.getD i #[]).getD place 0

/-- The number of a view: its hats are the digits, the first most significant. -/
def viewNumber (colors : Nat → Nat) : List Nat → List Nat → Nat → Nat
  | j :: seen, c :: view, number => viewNumber colors seen view (number * colors j + c)
  | _, _, number => number

def names (g : Game) (i : Nat) (seen view : List Nat) : List Nat :=
  (List.range' (viewNumber g.colors seen view 0 * g.guesses i) (g.guesses i)).map (t.entry i)

def strategy (g : Game) : Strategy g where
  say i h := t.names g i (g.seen i) ((g.seen i).map h)
  few := by simp [names]
  fair i _ h h' same := by rw [Game.sameView_iff.1 same]

/-- Each player with those whom they see, so that a check works that out once. -/
def sights (g : Game) : List (Nat × List Nat) := g.players.map fun i => (i, g.seen i)

def isRight (g : Game) (h : Hats) (sight : Nat × List Nat) : Bool :=
  (t.names g sight.1 sight.2 (sight.2.map h)).contains (h sight.1)

theorem say_congr {i : Nat} (player : i < g.n) (same : ∀ j < g.n, h' j = h j) : (t.strategy g).say i h' = (t.strategy g).say i h :=
  (t.strategy g).fair i player h' h fun j lt _ _ => same j lt

theorem isRight_eq {i : Nat} (player : i < g.n) (same : ∀ j < g.n, h' j = h j) :
    t.isRight g h' (i, g.seen i) = decide (h i ∈ (t.strategy g).say i h) := by
  rw [← t.say_congr player same, ← same i player]
  simp [isRight, strategy]
  rfl

theorem count_isRight (same : ∀ j < g.n, h' j = h j) :
    (sights g).countP (t.isRight g h') = count g.n fun i => h i ∈ (t.strategy g).say i h := by
  rw [sights, List.countP_map]
  exact count_congr fun i player => t.isRight_eq player same

def wins (g : Game) (deals : Deals) : Bool :=
  let sights := sights g
  g.allDeals fun h => sights.any (t.isRight g h) || !g.Occurs deals h

theorem wins_sound {deals : Deals} (ok : t.wins g deals) (occurs : g.Occurs deals h) :
    ∃ i < g.n, h i ∈ (t.strategy g).say i h := by
  obtain ⟨h', same, passed⟩ := Game.of_allDeals ok occurs.1
  obtain ⟨i, player, right⟩ : ∃ i < g.n, t.isRight g h' (i, g.seen i) := by simpa [sights, occurs.congr same] using passed
  exact ⟨i, player, by simpa [t.isRight_eq player same] using right⟩

end Tables
open Tables

theorem tables {deals : Deals} (t : Tables) (ok : t.wins g deals) : Won deals g :=
  won_iff.2 ⟨t.strategy g, fun _ => t.wins_sound ok⟩

/-! ## Winkler's game -/

def Tables.losesAtMost (t : Tables) (n f : Nat) : Bool :=
  let sights := sights (winkler n)
  (winkler n).allDeals fun h => max (count n (h · = 0)) (count n (h · = 1)) ≤ sights.countP (t.isRight (winkler n) h) + f

theorem winklerTables {n f : Nat} (t : Tables) (ok : t.losesAtMost n f) : WinklerLossAtMost n f := by
  refine ⟨t.strategy _, fun h deal => ?_⟩
  obtain ⟨h', same, passed⟩ := Game.of_allDeals ok deal
  have hats (c : Nat) : count n (h' · = c) = count n (h · = c) := count_congr fun i player => by rw [same i player]
  rwa [t.count_isRight same, hats, hats, decide_eq_true_eq] at passed

/-! ## Latin and lopsided strategies -/

def Tables.isLatin (t : Tables) (g : Game) : Bool :=
  let sights := sights g
  g.allDeals fun h => (sights.filter (t.isRight g h)).all fun sight =>
    g.players.all fun j => (List.range (g.colors j)).all fun c => c = h j || !t.isRight g (put h j c) sight

theorem latinTables (t : Tables) (ok : t.wins g .all ∧ t.isLatin g) : WinnableBy g Strategy.IsLatin := by
  refine ⟨t.strategy g, fun h other deal alsoDeal one i player ⟨right, alsoRight⟩ => ?_,
    fun h deal => t.wins_sound ok.1 (Game.occurs_all.2 deal)⟩
  obtain ⟨j, only⟩ := List.length_eq_one_iff.1 (List.countP_eq_length_filter.symm.trans one)
  have differs (k : Nat) : k < g.n ∧ h k ≠ other k ↔ k = j := by simpa using congrArg (k ∈ ·) only
  have ⟨wearer, changed⟩ := (differs j).2 rfl
  obtain ⟨h', same, passed⟩ := Game.of_allDeals ok.2 deal
  have moved (k) (lt : k < g.n) : put h' j (other j) k = other k := by have := differs k; have := same k lt; grind [put]
  simp only [List.all_eq_true] at passed
  have := passed (i, g.seen i) (List.mem_filter.2 ⟨List.mem_map_of_mem (Game.mem_players.2 player), by simpa [t.isRight_eq player same]⟩) j (Game.mem_players.2 wearer)
    (other j) (List.mem_range.2 (alsoDeal j wearer))
  simp [t.isRight_eq player moved, alsoRight, same j wearer, changed.symm] at this

/-- The two deals differ in one hat, and have the same winner. -/
abbrev Tables.Repeats (t : Tables) (g : Game) (h h' : Hats) : Prop :=
  g.IsDeal h ∧ g.IsDeal h' ∧ count g.n (fun j => h j ≠ h' j) = 1 ∧
    ∃ i < g.n, h i ∈ (t.strategy g).say i h ∧ h' i ∈ (t.strategy g).say i h'

theorem lopsidedTables (t : Tables) (first second : List Nat)
    (ok : t.wins g .all ∧ t.Repeats g (first.getD · 0) (second.getD · 0)) : WinnableBy g (¬·.IsLatin) :=
  have ⟨wins, deal, alsoDeal, one, i, player, both⟩ := ok
  ⟨t.strategy g, fun latin => latin _ _ deal alsoDeal one i player both, fun _ deal => t.wins_sound wins (Game.occurs_all.2 deal)⟩

/-! ## Constraints -/

/-- `own` lists the model's own questions to which the answer is yes. -/
def Tables.answer (t : Tables) (g : Game) (own : List Nat) : Choice → Bool
  | .says i view c => c ∈ t.names g i (g.seen i) view
  | .own number => number ∈ own

def Tables.meets (t : Tables) (g : Game) (own : List Nat) (demand : Nat) (constraints : List Constraint) : Bool :=
  let sights := sights g
  g.allDeals (fun h => demand ≤ sights.countP (t.isRight g h) &&
    sights.all fun (i, seen) => (t.names g i seen (seen.map h)).any (· < g.colors i)) &&
  constraints.all fun c => c.least ≤ (c.terms.map fun (weight, x, yes) => if t.answer g own x = yes then weight else 0).sum

theorem feasibleTables {demand : Nat} {constraints : List Constraint} (t : Tables) (own : List Nat)
    (ok : t.meets g own demand constraints) : Feasible g demand constraints := by
  simp only [meets, Bool.and_eq_true, List.all_eq_true, decide_eq_true_eq] at ok
  refine ⟨t.strategy g, t.answer g own, fun h deal => ?_, ok.2⟩
  obtain ⟨h', same, passed⟩ := Game.of_allDeals ok.1 deal
  simp only [Bool.and_eq_true, decide_eq_true_eq, t.count_isRight same, List.all_eq_true, List.any_eq_true] at passed
  refine ⟨passed.1, fun i player => ⟨?_, by simp [answer, strategy]⟩⟩
  obtain ⟨c, named, color⟩ := passed.2 _ (List.mem_map_of_mem (Game.mem_players.2 player))
  exact ⟨c, color, t.say_congr player same ▸ named⟩

end Hat
