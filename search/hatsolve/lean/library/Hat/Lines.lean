import Hat.Parts
/-! # Prices on lines

A line is a set of colorings, its points, that differ only in one hat. A part of the game loses some points of each
line, and the outsiders must cover those. If the lost points always cost more than the outsiders can cover on average,
the game is lost. -/
namespace Hat

variable {g small : Game} {h h' : Hats} {length u v : Nat} {P Q : Nat → Prop}

/-! ## Sets of points -/

/-- For each point of a line, whether it is in the set. -/
abbrev Marks := List Bool

open Classical in
noncomputable def marks (length : Nat) (P : Nat → Prop) : Marks := (List.range length).map (P ·)

def allMarks (length : Nat) : List Marks := tuples ((List.range length).map fun _ => [false, true])

def Marks.union (a b : Marks) : Marks := a.zipWith or b

theorem marks_mem : marks length P ∈ allMarks length := map_mem_tuples.2 fun _ _ => by grind

theorem marks_congr (same : ∀ a < length, P a ↔ Q a) : marks length P = marks length Q :=
  List.map_congr_left (by simpa using same)

theorem marks_union : (marks length P).union (marks length Q) = marks length fun a => P a ∨ Q a := by
  simp [marks, Marks.union, List.zipWith_map_left, List.zipWith_map_right]
  grind

theorem count_marks : (marks length P).count true = tally (List.range length) P := by
  simp [marks, tally, List.count_eq_countP, Function.comp_def]

theorem exists_marks {m : Marks} (mem : m ∈ allMarks length) : m = marks length (m.getD · false) := by
  have lengths (options : List (List Bool)) : ∀ m ∈ tuples options, m.length = options.length := by
    induction options <;> grind [tuples]
  have size : m.length = length := by simpa using lengths _ m mem
  exact List.ext_getElem (by simpa [marks]) fun i lt _ => by simp [marks, lt]

/-! ## The claim about a part -/

open Classical in
noncomputable def firstOf (length : Nat) (P : Nat → Prop) : Nat := ((List.range length).find? (P ·)).getD 0

/-- The first color that a player names. -/
noncomputable def Plan.guess (p : Plan g) (v : Nat) (h : Hats) : Nat :=
  firstOf (g.colors v) fun c => p.right v (put h v c)

theorem Plan.guess_lt (p : Plan g) (pos : 0 < g.colors v) : p.guess v h < g.colors v := by
  unfold guess firstOf
  cases found : List.find? _ _ with
  | none => exact pos
  | some c => exact List.mem_range.1 (List.mem_of_find?_eq_some found)

theorem Plan.guess_congr (p : Plan g) (player : v < g.n) (same : g.SameView v h h') : p.guess v h = p.guess v h' := by
  simp only [guess, p.names_congr player same]

def pointPairs (length : Nat) : List (Nat × Nat) :=
  (List.range length).flatMap fun a => ((List.range length).filter (a < ·)).map (a, ·)

/-- For each two points, whether the guesses there are the same. -/
def classesOf (length : Nat) (guesses : List Nat) : List Bool :=
  (pointPairs length).map fun (a, b) => guesses.getD a 0 == guesses.getD b 0

/-- A steady player's guesses sort the points of the line along the hat of `last` into classes. -/
noncomputable def Plan.classes (p : Plan g) (last : Nat) (h : Hats) : Option Nat → List Bool
  | none => []
  | some steady => classesOf (g.colors last) ((List.range (g.colors last)).map fun a => p.guess steady (put h last a))

def Game.classings (g : Game) (last : Nat) : Option Nat → List (List Bool)
  | none => [[]]
  | some steady =>
    let names := List.range (max (g.colors steady) (g.colors last))
    ((tuples ((List.range (g.colors last)).map fun _ => names)).map (classesOf (g.colors last))).eraseDups

theorem Plan.classes_mem (p : Plan g) {steady : Option Nat} (pos : ∀ s ∈ steady, 0 < g.colors s) :
    p.classes u h steady ∈ g.classings u steady := by
  cases steady with
  | none => simp [classes, Game.classings]
  | some s =>
    refine List.mem_eraseDups.2 (List.mem_map_of_mem (map_mem_tuples.2 fun _ _ => List.mem_range.2 ?_))
    exact Nat.lt_of_lt_of_le (p.guess_lt (pos s rfl)) (Nat.le_max_left ..)

/-- The boundary is `others` and `last`, along whose hat the lines run. For each way to class the points, `prices` lists
the price of each set of points, by its number in binary. -/
structure Pricing where
  others : List Nat
  last : Nat
  steady : Option Nat
  prices : List (List Bool × List Nat)

namespace Pricing
variable (pricing : Pricing)

def boundary : List Nat := pricing.others ++ [pricing.last]

def price (classes : List Bool) (points : Marks) : Nat :=
  ((pricing.prices.lookup classes).getD []).getD (points.foldl (2 * · + ·.toNat) 0) 0

/-- No price falls when more points are marked. -/
abbrev Rises (g : Game) : Prop :=
  ∀ classes ∈ g.classings pricing.last pricing.steady, ∀ a ∈ allMarks (g.colors pricing.last),
    ∀ b ∈ allMarks (g.colors pricing.last), pricing.price classes a ≤ pricing.price classes (a.union b)

theorem price_mono (rises : pricing.Rises g) {classes : List Bool}
    (mem : classes ∈ g.classings pricing.last pricing.steady)
    (more : ∀ a < g.colors pricing.last, P a → Q a) :
    pricing.price classes (marks (g.colors pricing.last) P) ≤
      pricing.price classes (marks (g.colors pricing.last) Q) := by
  have := rises classes mem (marks _ P) marks_mem (marks _ Q) marks_mem
  rwa [marks_union, marks_congr (P := fun a => P a ∨ Q a) (Q := Q) (by grind)] at this

/-- The price of the points that the plan loses on the line through `h`. -/
noncomputable def cost (p : Plan g) (h : Hats) : Nat :=
  pricing.price (p.classes pricing.last h pricing.steady)
    (marks (g.colors pricing.last) fun a => p.Loses pricing.boundary (put h pricing.last a))

end Pricing

/-- With every plan, the lines together cost more than the budget. -/
def CostsMore (g : Game) (pricing : Pricing) (budget : Nat) : Prop :=
  ∀ p : Plan g, p.IsFull → (budget + 1) / g.size pricing.others ≤ g.mean fun h => pricing.cost p h

/-- Costs are whole numbers, so to exceed the budget is to exceed it by 1. -/
theorem Pricing.costs_more (pricing : Pricing) {p : Plan g} {budget : Nat} (colors : g.HasColors)
    (players : ∀ v ∈ pricing.others, v < g.n)
    (depends : ∀ h h', (∀ v ∈ pricing.others, h v = h' v) → pricing.cost p h = pricing.cost p h')
    (above : budget / g.size pricing.others < g.mean fun h => pricing.cost p h) :
    (budget + 1) / g.size pricing.others ≤ g.mean fun h => pricing.cost p h := by
  have pos := Game.size_pos colors players
  rw [Game.mean_eq_total colors players depends] at above ⊢
  rw [Rat.div_lt_iff pos, Rat.div_mul_cancel (Rat.ne_of_gt pos), Rat.natCast_lt_natCast] at above
  exact div_le_div_right (by exact_mod_cast above) pos

/-! ## What the outsiders can cover -/

namespace Lines

/-- A number for each set of points. -/
abbrev Values := List (Marks × Rat)

def tabulate (length : Nat) (f : Marks → Rat) : Values := (allMarks length).map fun m => (m, f m)

def Values.at (values : Values) (m : Marks) : Rat := (values.lookup m).getD 0

theorem at_tabulate {f : Marks → Rat} : (tabulate length f).at (marks length P) = f (marks length P) := by
  have mem := marks_mem (length := length) (P := P)
  unfold tabulate Values.at
  generalize allMarks length = keys at mem
  induction keys <;> grind

/-- All that player `v` can do on a line along the hat of `u`: for each of their colors, in any order, the points
at which they name it. -/
def spreads (g : Game) (u v : Nat) : List (List Marks) :=
  let answers := (allMarks (g.colors v)).filter (·.count true = min (g.guesses v) (g.colors v))
  let points := List.range (g.colors u)
  let tables := if g.sees v u then tuples (points.map fun _ => answers)
    else answers.map fun one => points.map fun _ => one
  (tables.map fun table => ((List.range (g.colors v)).map fun c => table.map (·.getD c false)).mergeSort).eraseDups

theorem exists_spread {p : Plan g} (full : p.IsFull) (player : v < g.n) (other : v ≠ u) (h : Hats) :
    ∃ spread ∈ spreads g u v, spread.Perm
      ((List.range (g.colors v)).map fun c => marks (g.colors u) fun a => p.right v (put (put h v c) u a)) := by
  let answer (h : Hats) := marks (g.colors v) fun c => p.right v (put h v c)
  have valid (h) : answer h ∈ (allMarks (g.colors v)).filter (·.count true = min (g.guesses v) (g.colors v)) := by
    simp [answer, marks_mem, count_marks, full v player h]
  refine ⟨_, List.mem_eraseDups.2 (List.mem_map_of_mem
    (a := (List.range (g.colors u)).map fun a => answer (put h u a)) ?_),
    (List.mergeSort_perm ..).trans (.of_eq (List.map_congr_left fun c color => ?_))⟩
  · split
    · exact map_mem_tuples.2 fun _ _ => valid _
    · refine List.mem_map.2 ⟨answer h, valid h, List.map_congr_left fun a _ => marks_congr fun c _ => ?_⟩
      rw [put_comm other.symm, p.right_put player other.symm ‹_›]
  · simp [answer, marks, List.mem_range.1 color, put_comm other]

/-- For each set of points, the greatest mean value that it can have once player `v` has added to it. -/
def best (g : Game) (u v : Nat) (values : Values) : Values :=
  let options := spreads g u v
  tabulate (g.colors u) fun m =>
    greatest (options.map fun spread => (∑ more ∈ spread, values.at (m.union more)) / g.colors v)

/-- The points of the line through `h` on which one of these players is right. -/
noncomputable def covered (p : Plan g) (u : Nat) (players : List Nat) (h : Hats) : Marks :=
  marks (g.colors u) fun a => ∃ v ∈ players, p.right v (put h u a)

theorem covered_cons {p : Plan g} {players : List Nat} :
    covered p u (v :: players) h = (covered p u players h).union (covered p u [v] h) := by
  simp only [covered, marks_union]
  exact marks_congr (by grind)

variable {p : Plan g} (full : p.IsFull) (colors : g.HasColors)
include full colors

/-- What the players `before` cover does not change with the hat of `v`, so `v` can only spread their guesses. -/
theorem mean_le_best {before : List Nat} {values : Hats → Values} (player : v < g.n) (other : v ≠ u)
    (blind : Ignores values v) (unseen : ∀ w ∈ before, w < g.n ∧ v ≠ w ∧ ¬g.sees w v) :
    g.mean (fun h => (values h).at (covered p u (v :: before) h)) ≤
      g.mean fun h => (best g u v (values h)).at (covered p u before h) := by
  refine Game.mean_le_by_lines colors player fun h _ => ?_
  have steady (c) : covered p u before (put h v c) = covered p u before h :=
    marks_congr fun a _ => exists_congr fun w => and_congr_right fun mem => by
      rw [put_comm other, p.right_put (unseen w mem).1 (unseen w mem).2.1 (unseen w mem).2.2]
  obtain ⟨spread, mem, perm⟩ := exists_spread full player other h
  simp only [blind h, covered_cons (players := before), steady, sum_const, List.length_range]
  rw [Rat.mul_comm, ← div_le_iff (Rat.natCast_pos.2 (colors v player))]
  simp only [best, covered, at_tabulate]
  refine le_greatest (.inr (List.mem_map.2 ⟨spread, mem, ?_⟩))
  simp [sum_perm perm, sum_map]

/-- The players `inTurn` see no later one of themselves. Going backward, each makes the dearest choice. -/
theorem mean_le_in_turn {values : Hats → Values} (inTurn before : List Nat)
    (players : ∀ v ∈ inTurn, v < g.n ∧ v ≠ u ∧ Ignores values v)
    (acyclic : inTurn.Pairwise fun w v => v ≠ w ∧ ¬g.sees w v)
    (unseen : ∀ v ∈ inTurn, ∀ w ∈ before, w < g.n ∧ v ≠ w ∧ ¬g.sees w v) :
    g.mean (fun h => (values h).at (covered p u (inTurn.reverse ++ before) h)) ≤
      g.mean fun h => (inTurn.foldr (best g u) (values h)).at (covered p u before h) := by
  induction inTurn generalizing before with
  | nil => exact Rat.le_refl
  | cons v later ih =>
    rw [List.forall_mem_cons] at players unseen
    rw [List.pairwise_cons] at acyclic
    obtain ⟨⟨player, other, blind⟩, rest⟩ := players
    rw [List.reverse_cons, List.append_assoc]
    refine Rat.le_trans (ih (v :: before) rest acyclic.2 fun w mem => ?_) ?_
    · exact List.forall_mem_cons.2 ⟨⟨player, acyclic.1 w mem⟩, unseen.2 w mem⟩
    · exact mean_le_best full colors player other (fun h c => by simp only [blind h c]) unseen.1

omit full colors in
/-- For each set of points, the most that adding it can raise a price. -/
def rise (length : Nat) (price : Marks → Rat) : Values :=
  tabulate length fun more => greatest ((allMarks length).map fun m => price (m.union more) - price m)

omit full colors in
/-- A bound on the mean price of what the players `inTurn` and the `rest` cover of a line. -/
def mostCovered (g : Game) (u : Nat) (inTurn rest : List Nat) (price : Marks → Rat) : Rat :=
  let blank := (List.range (g.colors u)).map fun _ => false
  let rises := rise (g.colors u) price
  (inTurn.foldr (best g u) (tabulate (g.colors u) price)).at blank + ∑ v ∈ rest, (best g u v rises).at blank

theorem mean_le_mostCovered {price : Hats → Marks → Rat} (inTurn rest : List Nat)
    (players : ∀ v ∈ rest ++ inTurn, v < g.n ∧ v ≠ u ∧ Ignores price v)
    (acyclic : inTurn.Pairwise fun w v => v ≠ w ∧ ¬g.sees w v) :
    g.mean (fun h => price h (covered p u (rest ++ inTurn.reverse) h)) ≤
      g.mean fun h => mostCovered g u inTurn rest (price h) := by
  have blank (h) : covered p u [] h = (List.range (g.colors u)).map fun _ => false := by simp [covered, marks]
  induction rest with
  | nil =>
    have := mean_le_in_turn (u := u) (values := fun h => tabulate (g.colors u) (price h)) full colors inTurn []
      (fun v mem => (players v mem).imp_right (·.imp_right fun blind h c => by simp only [blind h c])) acyclic (by simp)
    simp only [blank] at this
    simpa only [mostCovered, covered, at_tabulate, List.append_nil, List.nil_append, sum_nil, Rat.add_zero] using this
  | cons v rest ih =>
    obtain ⟨⟨player, other, blind⟩, others⟩ := List.forall_mem_cons.1 players
    have earlier := ih others
    have own := mean_le_best (before := []) (values := fun h => rise (g.colors u) (price h)) full colors player other
      (fun h c => by simp only [blind h c]) (by simp)
    have split (h) : price h (covered p u (v :: (rest ++ inTurn.reverse)) h) ≤
        price h (covered p u (rest ++ inTurn.reverse) h) + (rise (g.colors u) (price h)).at (covered p u [v] h) := by
      rw [covered_cons, Rat.add_comm, ← Rat.sub_right_le_iff_le_add]
      simp only [rise, covered, at_tabulate]
      exact le_greatest (.inr (List.mem_map.2 ⟨_, marks_mem, rfl⟩))
    refine Rat.le_trans (Game.mean_mono fun h _ => split h) ?_
    simp only [mostCovered, sum_cons, Game.mean_add, blank] at earlier own ⊢
    clear ih split players others blank blind
    grind

end Lines

/-! ## The loss -/

open Lines in
/-- The conditions of `linePrices`. -/
structure PricesOut (g : Game) (part inTurn : List Nat) (small : Game) (pricing : Pricing) (budget : Nat) : Prop where
  colors : g.HasColors
  isPart : IsPart g part small pricing.boundary
  steady : ∀ s ∈ pricing.steady, s < small.n ∧ ∀ v ∈ g.seen (seat part s), v ∈ part
  outside : ∀ v ∈ inTurn, v < g.n ∧ v ∉ part
  acyclic : inTurn.Pairwise fun w v => v ≠ w ∧ ¬g.sees w v
  rises : pricing.Rises small
  short : ∀ classes ∈ small.classings pricing.last pricing.steady,
    mostCovered g (seat part pricing.last) inTurn (g.players.filter (· ∉ part ++ inTurn)) (pricing.price classes ·) <
      (budget + 1) / small.size pricing.others

set_option synthInstance.maxSize 1024 in
instance {part inTurn : List Nat} {pricing : Pricing} {budget : Nat} :
    Decidable (PricesOut g part inTurn small pricing budget) :=
  decidable_of_iff (_ ∧ _ ∧ _ ∧ _ ∧ _ ∧ _ ∧ _)
    ⟨fun ⟨a, b, c, d, e, f, i⟩ => ⟨a, b, c, d, e, f, i⟩, fun ⟨a, b, c, d, e, f, i⟩ => ⟨a, b, c, d, e, f, i⟩⟩

/-- In a win, the outsiders cover every point that the part loses. -/
theorem IsPart.covers {part boundary : List Nat} (is : IsPart g part small boundary) {p : Plan g} (wins : p.Wins .all)
    (deal : g.IsDeal h) (loses : is.Loses p h) : ∃ v < g.n, v ∉ part ∧ p.right v h := by
  obtain ⟨x, isDeal, wrong, outside, unseen⟩ := is.exists_wrong deal loses
  obtain ⟨v, player, right⟩ := wins x (Game.occurs_all.2 isDeal)
  have out : v ∉ part := fun mem => wrong v mem right
  exact ⟨v, player, out, (p.fair v player x h (outside v out) (unseen v player out)).1 right⟩

open Lines in
/-- Whatever the other hats are, the lines that the part loses cost more than the outsiders can cover. -/
theorem linePrices (part inTurn : List Nat) {pricing : Pricing} {budget : Nat} (dear : CostsMore small pricing budget)
    (ok : PricesOut g part inTurn small pricing budget) : ¬Won .all g := by
  intro won
  obtain ⟨p, full, wins⟩ := won.exists_full
  obtain ⟨colors, is, steady, outside, acyclic, rises, short⟩ := ok
  have last : pricing.last < small.n := is.boundary.2 _ (by simp [Pricing.boundary])
  have length := (is.alike _ last).1
  let u := seat part pricing.last
  let rest := g.players.filter (· ∉ part ++ inTurn)
  let classes (z : Hats) := p.classes u z (pricing.steady.map (seat part))
  let price (z : Hats) (points : Marks) : Rat := pricing.price (classes z) points
  have classes_mem (z) : classes z ∈ small.classings pricing.last pricing.steady := by
    have := p.classes_mem (u := u) (h := z) (steady := pricing.steady.map (seat part))
      (by simpa using fun s mem => colors _ (is.seat_lt (steady s mem).1))
    cases given : pricing.steady with
    | none => simp [classes, given, Plan.classes, Game.classings]
    | some s => simpa [classes, given, Game.classings, length, is.alike s (steady s given).1] using this
  have classes_place (z h) : classes (place part z h) = (is.alone p z).classes pricing.last h pricing.steady := by
    cases given : pricing.steady with
    | none => simp [classes, given, Plan.classes]
    | some s =>
      have player := (steady s given).1
      simp [classes, given, Plan.classes, Plan.guess, IsPart.alone, is.place_put, player, last, is.alike, u]
  have blind {v} (out : v ∉ part) : Ignores price v := fun z c => by
    cases given : pricing.steady with
    | none => simp [price, classes, given, Plan.classes]
    | some s =>
      have same (a) : p.guess (seat part s) (put (put z v c) u a) = p.guess (seat part s) (put z u a) :=
        p.guess_congr (is.seat_lt (steady s given).1) fun j lt ne sees => by
          have : j ≠ v := fun same => out (same ▸ (steady s given).2 j (Game.mem_seen.2 ⟨lt, ne, sees⟩))
          simp [put, this]
      simp [price, classes, given, Plan.classes, same]
  let lost (z : Hats) := marks (g.colors u) fun a => is.Loses p (put z u a)
  have low : (budget + 1) / small.size pricing.others ≤ g.mean fun z => price z (lost z) := by
    rw [← Game.mean_redeal colors is.lists.2]
    refine Game.le_mean colors fun z _ => ?_
    rw [← is.mean_place]
    refine Rat.le_trans (dear (is.alone p z) fun i player h => ?_) (Game.mean_mono fun h _ => ?_)
    · simpa only [IsPart.alone, is.place_put player, is.alike i player] using full _ (is.seat_lt player)
        (place part z h)
    · simp only [price, lost, classes_place, u, ← is.place_put last, is.loses_place, Pricing.cost, length, Rat.le_refl]
  have cover : g.mean (fun z => price z (lost z)) ≤
      g.mean fun z => price z (covered p u (rest ++ inTurn.reverse) z) := by
    refine Game.mean_mono fun z deal => Rat.natCast_le_natCast.2 ?_
    simp only [lost, covered, u, ← length]
    refine pricing.price_mono rises (classes_mem z) fun a point loses => ?_
    obtain ⟨v, player, out, right⟩ := is.covers wins (deal.put (length ▸ point)) loses
    exact ⟨v, by by_cases mem : v ∈ inTurn <;> simp [rest, mem, player, out], right⟩
  have bound := mean_le_mostCovered (u := u) (price := price) full colors inTurn rest (fun v mem => by
    have ⟨player, out⟩ : v < g.n ∧ v ∉ part := (List.mem_append.1 mem).elim (by simp +contextual [rest]) (outside v)
    exact ⟨player, fun same => out (same ▸ is.seat_mem last), blind out⟩) acyclic
  obtain ⟨z, _, above⟩ := Game.exists_mean_le (f := fun z => mostCovered g u inTurn rest (price z)) colors
  exact Rat.not_le.2 (short _ (classes_mem z)) (Rat.le_trans low (Rat.le_trans cover (Rat.le_trans bound above)))

end Hat
