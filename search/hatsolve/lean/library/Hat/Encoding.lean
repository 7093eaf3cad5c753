import Hat.Lines
import Hat.Refutation
import Hat.Tightness
/-! # Games as facts about Booleans

For each kind of claim, a list of facts that has a solution if the claim is true. A refutation of the list then proves
a loss. The lists keep every symmetry of the game. -/
namespace Hat

variable {g : Game} {a : Variable → Bool} {h : Hats} {derivation proof : String}

/-- On the view that `h` gives, player `i` names the color `c`. -/
def Game.says (g : Game) (i : Nat) (h : Hats) (c : Nat) : Variable := .says i ((g.seen i).map h) c

/-- For each player, the variable that makes them right on `h`. -/
def Game.rightOn (g : Game) (h : Hats) : List Variable := g.players.map fun i => g.says i h (h i)

/-- The variables `says` have the values that the plan gives them. -/
def Describes (a : Variable → Bool) (p : Plan g) : Prop :=
  ∀ h, g.IsDeal h → ∀ i < g.n, ∀ c < g.colors i, (a (g.says i h c) ↔ p.right i (put h i c))

theorem Plan.exists_describes (p : Plan g) (others : Variable → Prop) :
    ∃ a, Describes a p ∧ ∀ x, (∀ i view c, x ≠ .says i view c) → (a x ↔ others x) := by
  classical
  refine ⟨fun | .says i view c => p.right i (put (hatsOf (g.seen i) view) i c) | x => others x, ?_, ?_⟩
  · exact fun h _ i player c _ => by simpa [Game.says] using p.names_congr player (Game.sameView_iff.2 map_hatsOf)
  · exact fun x other => by cases x <;> simp at other ⊢

theorem Describes.right {p : Plan g} (describes : Describes a p) (deal : g.IsDeal h) {i : Nat} (player : i < g.n) :
    a (g.says i h (h i)) ↔ p.right i h := by
  simpa using describes h deal i player (h i) (deal i player)

theorem Describes.count_right {p : Plan g} (describes : Describes a p) (deal : g.IsDeal h) :
    (g.rightOn h).countP a = tally g.players (p.right · h) := by
  rw [Game.rightOn, List.countP_map]
  exact (tally_eq_countP fun i player => (describes.right deal (Game.mem_players.1 player)).symm).symm

/-! ## Cells -/

/-- Every cell: the variables of one player on one view, with the player's guesses. -/
def Game.cells (g : Game) : List (List Variable × Nat) :=
  g.players.flatMap fun i => (g.coloringsOf (g.seen i)).map fun h =>
    ((List.range (g.colors i)).map (g.says i h), g.guesses i)

theorem Game.forall_cells {P : List Variable × Nat → Prop} (colors : g.HasColors)
    (each : ∀ i < g.n, ∀ h, g.IsDeal h → P ((List.range (g.colors i)).map (g.says i h), g.guesses i)) :
      ∀ cell ∈ g.cells, P cell :=
  List.forall_mem_flatMap.2 fun i player => List.forall_mem_map.2 fun h mem =>
    each i (mem_players.1 player) h (isDeal_of_coloringsOf colors mem)

theorem Describes.count_cell {p : Plan g} (describes : Describes a p) (deal : g.IsDeal h) {i : Nat} (player : i < g.n) :
    ((List.range (g.colors i)).map (g.says i h)).countP a =
      tally (List.range (g.colors i)) fun c => p.right i (put h i c) := by
  rw [List.countP_map]
  exact (tally_eq_countP fun c color => (describes h deal i player c (List.mem_range.1 color)).symm).symm

/-- Each cell spends all the guesses that it can on `useful` choices, and none on others. -/
def cellFacts (g : Game) (useful : Variable → Bool) : List (Fact Variable) :=
  g.cells.flatMap fun (cell, guesses) =>
    let kept := cell.filter useful
    [.atMost guesses kept, .atLeast (min guesses kept.length) kept] ++
      (cell.filter (!useful ·)).map fun x => .clause [(x, false)]

theorem cellFacts_hold {p : Plan g} {useful : Variable → Bool} (colors : g.HasColors) (describes : Describes a p)
    (full : p.Fills fun i view c => useful (.says i view c)) : Satisfies a (cellFacts g useful) := by
  refine List.forall_mem_flatMap.2 (Game.forall_cells colors fun i player h deal => ?_)
  have only (x) (mem : x ∈ (List.range (g.colors i)).map (g.says i h)) (made : a x) : useful x := by
    obtain ⟨c, color, rfl⟩ := List.mem_map.1 mem
    exact (full i player h).2 c ((describes h deal i player c (List.mem_range.1 color)).1 made)
  have spent : (((List.range (g.colors i)).map (g.says i h)).filter useful).countP a =
      min (g.guesses i) (((List.range (g.colors i)).map (g.says i h)).filter useful).length := by
    rw [List.countP_filter, List.countP_congr (q := a) (by grind), describes.count_cell deal player,
      (full i player h).1,
      ← List.countP_eq_length_filter, List.countP_map]
    exact congrArg _ (tally_eq_countP fun _ _ => Iff.rfl)
  simp only [List.forall_mem_append, List.forall_mem_cons, List.forall_mem_map, Fact.holds_atMost, Fact.holds_atLeast,
    Fact.holds_clause, spent]
  refine ⟨⟨Nat.min_le_left .., Nat.le_refl _, by simp⟩, fun x mem => ⟨_, List.mem_singleton_self _, ?_⟩⟩
  obtain ⟨inCell, useless⟩ := List.mem_filter.1 mem
  exact Bool.eq_false_iff.2 fun made => by simp [only x inCell made] at useless

theorem cellFacts_of_full {p : Plan g} (colors : g.HasColors) (describes : Describes a p) (full : p.IsFull) :
    Satisfies a (cellFacts g fun _ => true) :=
  cellFacts_hold colors describes fun i player h => by simpa [tally_eq_length.2] using full i player h

/-! ## A whole game -/

def Game.occurring (g : Game) (deals : Deals) : List Hats := g.deals.filter (g.Occurs deals ·)

def gameFacts (g : Game) (deals : Deals) : List (Fact Variable) :=
  let right := (g.occurring deals).map g.rightOn
  let useful := Std.HashSet.ofList right.flatten
  cellFacts g useful.contains ++ right.map (.atLeast 1)

/-- A refutation of the formula that says that the game is won. -/
theorem lrat {deals : Deals} (derivation proof : String)
    (ok : g.HasColors ∧ refutes (gameFacts g deals) derivation proof) :
    ¬Won deals g := by
  intro ⟨given, wins⟩
  obtain ⟨p, full, keeps⟩ := given.exists_fills fun i view c =>
    (Std.HashSet.ofList ((g.occurring deals).map g.rightOn).flatten).contains (.says i view c)
  obtain ⟨a, describes, _⟩ := p.exists_describes fun _ => False
  refine not_satisfies ok.2 a (satisfies_append.2 ⟨cellFacts_hold ok.1 describes full, ?_⟩)
  refine List.forall_mem_map.2 (List.forall_mem_map.2 fun h mem => ?_)
  have occurs : g.Occurs deals h := of_decide_eq_true (List.mem_filter.1 mem).2
  obtain ⟨i, player, right⟩ := wins h occurs
  rw [Fact.holds_atLeast, describes.count_right occurs.1]
  refine tally_pos.2 ⟨i, Game.mem_players.2 player, keeps i player h right ?_⟩
  rw [Std.HashSet.contains_ofList, List.contains_iff_mem]
  exact List.mem_flatten_of_mem (List.mem_map_of_mem mem) (List.mem_map_of_mem (Game.mem_players.2 player))

def tightFacts (g : Game) : List (Fact Variable) :=
  cellFacts g (fun _ => true) ++ g.deals.map (fun h => .atLeast 1 (g.rightOn h)) ++
    g.players.flatMap fun u => (g.seen u).flatMap fun v =>
      (g.coloringsOf (u :: v :: g.seen u ++ g.seen v).eraseDups).map fun h =>
        .atMost 1 [g.says u h (h u), g.says v h (h v)]

/-- The same where Shearer's bound is tight, so that no two neighbors are right together. -/
theorem lratTight (derivation proof : String) (ok : g.HasColors ∧ isTight g ∧ refutes (tightFacts g) derivation proof) :
    ¬Won .all g := by
  intro won
  obtain ⟨colors, tight, refuted⟩ := ok
  obtain ⟨p, full, wins⟩ := won.exists_full
  obtain ⟨a, describes, _⟩ := p.exists_describes fun _ => False
  refine not_satisfies refuted a
    (satisfies_append.2 ⟨satisfies_append.2 ⟨cellFacts_of_full colors describes full, ?_⟩, ?_⟩)
  · refine List.forall_mem_map.2 fun h mem => ?_
    rw [Fact.holds_atLeast, describes.count_right (Game.isDeal_of_mem mem)]
    exact tally_pos.2 (by simpa using wins h (Game.occurs_all.2 (Game.isDeal_of_mem mem)))
  · refine List.forall_mem_flatMap.2 fun u first => List.forall_mem_flatMap.2 fun v seen =>
      List.forall_mem_map.2 fun h mem => ?_
    have deal := Game.isDeal_of_coloringsOf colors mem
    have first := Game.mem_players.1 first
    have ⟨second, other, sees⟩ := Game.mem_seen.1 seen
    have apart := neighbors_not_both_right tight p wins deal first second other sees
    rw [← describes.right deal first, ← describes.right deal second] at apart
    simp only [Fact.holds_atMost, List.countP_cons, List.countP_nil]
    split <;> split <;> simp_all only [and_self, not_true] <;> omega

/-! ## Constraints -/

def Variable.ofChoice : Choice → Variable
  | .says player view color => .says player view color
  | .own number => .own number

def Constraint.fact (c : Constraint) : Fact Variable where
  terms := c.terms.map fun (w, x, yes) => (if yes then w else -w, .ofChoice x)
  least := c.least - ((c.terms.map fun (w, _, yes) => if yes then 0 else w).sum : Nat)

def constraintFacts (g : Game) (demand : Nat) (constraints : List Constraint) : List (Fact Variable) :=
  g.cells.flatMap (fun (cell, guesses) => [.atMost guesses cell, .atLeast 1 cell, .clause (cell.map (·, true))]) ++
    g.deals.map (fun h => .atLeast demand (g.rightOn h)) ++ constraints.map (·.fact) ++
    if ∑ i < g.n, g.chance i ≤ demand then g.deals.map fun h => .atMost demand (g.rightOn h) else []

/-- A refutation of the formula that says that the constraints can be met. -/
theorem lratConstraints {demand : Nat} {constraints : List Constraint} (derivation proof : String)
    (ok : g.HasColors ∧ refutes (constraintFacts g demand constraints) derivation proof) :
      ¬Feasible g demand constraints := by
  intro ⟨s, answer, plays, meets⟩
  let a : Variable → Bool
    | .says player view color => answer (.says player view color)
    | .own number => answer (.own number)
    | _ => false
  have describes : Describes a s.plan := fun h deal i player c color => by
    simpa [a, Game.says, Strategy.plan, s.fair i player _ h Game.sameView_put] using
      ((plays h deal).2 i player).2 c color
  have enough (h) (deal : g.IsDeal h) : demand ≤ tally g.players (s.plan.right · h) :=
    s.count_right ▸ (plays h deal).1
  refine not_satisfies ok.2 a ?_
  simp only [constraintFacts, satisfies_append, and_assoc]
  refine ⟨?cells, ?demand, ?constraints, ?spare⟩
  case spare =>
    split
    · refine List.forall_mem_map.2 fun h mem => ?_
      rw [Fact.holds_atMost, describes.count_right (Game.isDeal_of_mem mem)]
      exact s.plan.right_le_demand ok.1 ‹_› enough mem
    · simp [Satisfies]
  case cells =>
    refine List.forall_mem_flatMap.2 (Game.forall_cells ok.1 fun i player h deal => ?_)
    obtain ⟨c, color, named⟩ := ((plays h deal).2 i player).1
    have right : s.plan.right i (put h i c) := by simpa [Strategy.plan, s.fair i player _ h Game.sameView_put]
    simp only [List.forall_mem_cons, Fact.holds_atMost, Fact.holds_atLeast, describes.count_cell deal player]
    refine ⟨s.plan.few i player h, tally_pos.2 ⟨c, List.mem_range.2 color, right⟩, Fact.holds_clause.2 ?_, by simp⟩
    exact ⟨(g.says i h c, true), by simpa using ⟨c, color, rfl⟩, (describes h deal i player c color).2 right⟩
  case demand =>
    refine List.forall_mem_map.2 fun h mem => ?_
    rw [Fact.holds_atLeast, describes.count_right (Game.isDeal_of_mem mem)]
    exact enough h (Game.isDeal_of_mem mem)
  case constraints =>
    refine List.forall_mem_map.2 fun c mem => .inr ?_
    have met := meets c mem
    have shifted : weight a c.fact.terms + ((c.terms.map fun (w, _, yes) => if yes then 0 else w).sum : Nat) =
        ((c.terms.map fun (w, x, yes) => if answer x = yes then w else 0).sum : Nat) := by
      simp only [Constraint.fact]
      induction c.terms with
      | nil => rfl
      | cons term rest ih =>
        have same : a (.ofChoice term.2.1) = answer term.2.1 := by cases term.2.1 <;> rfl
        simp only [List.map_cons, List.sum_cons, weight_cons, same]
        cases answer term.2.1 <;> cases term.2.2 <;>
          simp only [↓reduceIte, Bool.false_eq_true, Bool.true_eq_false] <;> omega
    simp only [Constraint.fact] at shifted met ⊢
    omega

/-! ## A part -/

/-- A point that is marked as won is won on each of its deals. -/
def boundaryFacts (g : Game) (boundary : List Nat) : List (Fact Variable) :=
  cellFacts g (fun _ => true) ++
    g.deals.map fun h => .clause ((.won (boundary.map h), false) :: (g.rightOn h).map (·, true))

theorem boundaryFacts_hold {p : Plan g} {boundary : List Nat} (colors : g.HasColors) (describes : Describes a p)
    (full : p.IsFull) (marked : ∀ h, a (.won (boundary.map h)) → ¬p.Loses boundary h) :
    Satisfies a (boundaryFacts g boundary) := by
  refine satisfies_append.2 ⟨cellFacts_of_full colors describes full, List.forall_mem_map.2 fun h mem => ?_⟩
  have deal := Game.isDeal_of_mem mem
  refine Fact.holds_clause.2 (Classical.byContradiction fun none =>
    marked h ?_ ⟨h, deal, rfl, fun i player right => ?_⟩)
  · simpa using fun unmarked => none ⟨_, List.mem_cons_self, unmarked⟩
  · exact none ⟨(g.says i h (h i), true), by simpa [Game.rightOn] using ⟨i, player, rfl⟩,
      (describes.right deal player).2 right⟩

theorem Plan.loses_congr (p : Plan g) {boundary : List Nat} {h' : Hats} (same : boundary.map h = boundary.map h') :
    p.Loses boundary h ↔ p.Loses boundary h' := by
  simp only [Loses, same]

def partFacts (g : Game) (boundary : List Nat) (wins : Nat) : List (Fact Variable) :=
  let points := (views g.colors boundary).map Variable.won
  boundaryFacts g boundary ++ [.atLeast wins points, .atMost wins points]

/-- A refutation of the formula that says that more than `most` colorings of the boundary are won. -/
theorem lratPart {boundary : List Nat} {most : Nat} (derivation proof : String)
    (ok : g.HasColors ∧ g.Lists boundary ∧ refutes (partFacts g boundary (most + 1)) derivation proof) :
    WinsAtMost g boundary most := by
  obtain ⟨colors, lists, refuted⟩ := ok
  intro given
  obtain ⟨p, full, more⟩ := given.exists_full
  let IsWon (point : List Nat) := ¬p.Loses boundary (hatsOf boundary point)
  have isWon (h : Hats) : IsWon (boundary.map h) ↔ ¬p.Loses boundary h := not_congr (p.loses_congr map_hatsOf)
  have few : tally (views g.colors boundary) IsWon ≤ most := Nat.le_of_not_lt fun many => by
    obtain ⟨chosen, size, _, subset⟩ := exists_between (p := fun _ => False) views_nodup (by simp)
      (by simp [tally_eq_zero.2]) many
    obtain ⟨a, describes, rest⟩ := p.exists_describes fun | .won point => chosen point | _ => False
    have won (point) : a (.won point) ↔ chosen point := rest _ (by simp)
    refine not_satisfies refuted a (satisfies_append.2
      ⟨boundaryFacts_hold colors describes full fun h marked => (isWon h).1 (subset _ ((won _).1 marked)), ?_⟩)
    have count : ((views g.colors boundary).map Variable.won).countP a = most + 1 := by
      rw [List.countP_map]
      exact (tally_eq_countP fun point _ => (won point).symm).symm.trans size
    simp only [Satisfies, List.forall_mem_cons, Fact.holds_atLeast, Fact.holds_atMost, count]
    simp
  calc g.mean fun h => 𝟙 ¬given.Loses boundary h
    _ ≤ g.mean fun h => 𝟙 (IsWon (boundary.map h)) :=
      Game.mean_mono fun h _ => indicator_mono fun wins => (isWon h).2 fun ⟨x, deal, same, wrong⟩ =>
        wins ⟨x, deal, same, fun i player right => wrong i player (more i player x right)⟩
    _ = tally (views g.colors boundary) IsWon / g.size boundary := by
      rw [Game.mean_of_depends colors lists.2 (fun h h' same => by rw [List.map_congr_left same]) fun _ => 0,
        mean_eq_sum, views_eq_map lists.1 fun _ => 0, tally_map, cast_tally, Game.size]
    _ ≤ most / g.size boundary := div_le_div_right (Rat.natCast_le_natCast.2 few) (Game.size_pos colors lists.2)

/-! ## Priced lines -/

theorem Plan.right_iff_guess {p : Plan g} {v c : Nat} (full : p.IsFull) (player : v < g.n) (one : g.guesses v = 1)
    (color : c < g.colors v) : p.right v (put h v c) ↔ c = p.guess v h := by
  have count : tally (List.range (g.colors v)) (fun c => p.right v (put h v c)) = 1 := by rw [full v player h]; omega
  have named : p.right v (put h v (p.guess v h)) := by
    unfold guess firstOf
    cases found : List.find? _ _ with
    | none => simp [tally_eq_zero.2 (by simpa using found : ∀ c ∈ List.range _, ¬p.right v (put h v c))] at count
    | some d => simpa using List.find?_some found
  exact ⟨fun right => eq_of_tally_le_one (Nat.le_of_eq count) (List.mem_range.2 color)
    (List.mem_range.2 (p.guess_lt (by omega))) right named, fun same => same ▸ named⟩

namespace Pricing
variable (pricing : Pricing)

/-- Each positive price, with its rise over the one below. -/
def levels : List (Nat × Nat) :=
  let prices := (0 :: pricing.prices.flatMap (·.2)).eraseDups.mergeSort
  (prices.zip prices.tail).map fun (below, level) => (level, level - below)

/-- The variable `alike` says that the steady player names the same color at two points. -/
def alikeFacts (g : Game) (h : Hats) (steady : Nat) : List (Fact Variable) :=
  (pointPairs (g.colors pricing.last)).flatMap fun (x, y) => (List.range (g.colors steady)).flatMap fun c =>
    let same := Variable.alike (pricing.others.map h) x y
    let first := g.says steady (put h pricing.last x) c
    let second := g.says steady (put h pricing.last y) c
    [.clause [(first, false), (second, false), (same, true)], .clause [(first, false), (second, true), (same, false)],
      .clause [(first, true), (second, false), (same, false)]]

/-- If the line has these classes and loses these points, it costs at least their price. -/
def charge (g : Game) (h : Hats) (classes : List Bool) (lost : Marks) : Fact Variable :=
  let line := pricing.others.map h
  .clause ((.costs line (pricing.price classes lost), true) ::
    ((pointPairs (g.colors pricing.last)).zip classes).map (fun ((x, y), same) => (.alike line x y, !same)) ++
    ((List.range (g.colors pricing.last)).filter (lost.getD · false)).map fun x => (.won (line ++ [x]), true))

def facts (g : Game) (budget : Nat) : List (Fact Variable) :=
  let lines := g.coloringsOf pricing.others
  let levels := pricing.levels
  let charged := (g.classings pricing.last pricing.steady).flatMap fun classes =>
    ((allMarks (g.colors pricing.last)).filter (0 < pricing.price classes ·)).map (classes, ·)
  boundaryFacts g pricing.boundary ++
  lines.flatMap (fun h =>
    pricing.steady.toList.flatMap (pricing.alikeFacts g h) ++
    charged.map (fun (classes, lost) => pricing.charge g h classes lost) ++
    levels.flatMap fun (high, _) => (levels.filter (·.1 < high)).map fun (low, _) =>
      .clause [(.costs (pricing.others.map h) high, false), (.costs (pricing.others.map h) low, true)]) ++
  [{ terms := lines.flatMap fun h => levels.map fun (level, rise) => (-rise, .costs (pricing.others.map h) level),
     least := -budget }]

/-- What `facts` needs of a pricing. -/
structure Fits (g : Game) : Prop where
  colors : g.HasColors
  lists : g.Lists pricing.boundary
  steady : ∀ s ∈ pricing.steady, s < g.n ∧ g.guesses s = 1 ∧ ∀ v ∈ g.seen s, v ∈ pricing.boundary
  rises : pricing.Rises g
  levels : ∀ classes ∈ g.classings pricing.last pricing.steady, ∀ lost ∈ allMarks (g.colors pricing.last),
    ((pricing.levels.filter (·.1 ≤ pricing.price classes lost)).map (·.2)).sum ≤ pricing.price classes lost

set_option synthInstance.maxSize 1024 in
instance : Decidable (pricing.Fits g) :=
  decidable_of_iff (_ ∧ _ ∧ _ ∧ _ ∧ _) ⟨fun ⟨a, b, c, d, e⟩ => ⟨a, b, c, d, e⟩, fun ⟨a, b, c, d, e⟩ => ⟨a, b, c, d, e⟩⟩

variable {pricing} {p : Plan g} (fits : pricing.Fits g)
include fits

theorem Fits.point (h : Hats) (x : Nat) :
    pricing.boundary.map (put h pricing.last x) = pricing.others.map h ++ [x] := by
  have apart := (List.nodup_append.1 fits.lists.1).2.2
  simpa [boundary] using fun v mem => put_other (apart v mem _ (by simp))

theorem Fits.guess_congr {h' : Hats} (same : pricing.others.map h = pricing.others.map h') {s : Nat}
    (steady : s ∈ pricing.steady) (x : Nat) : p.guess s (put h pricing.last x) = p.guess s (put h' pricing.last x) :=
  p.guess_congr (fits.steady s steady).1 fun v lt ne sees =>
    List.map_inj_left.1 (by rw [fits.point, fits.point, same]) v
      ((fits.steady s steady).2.2 v (Game.mem_seen.2 ⟨lt, ne, sees⟩))

theorem Fits.cost_congr {h' : Hats} (same : pricing.others.map h = pricing.others.map h') :
    pricing.cost p h = pricing.cost p h' := by
  have classes : p.classes pricing.last h pricing.steady = p.classes pricing.last h' pricing.steady := by
    cases steady : pricing.steady with
    | none => rfl
    | some s => simp only [Plan.classes, fits.guess_congr same steady]
  simp only [cost, classes, Plan.Loses, fits.point, same]

omit fits in
/-- The variables of the lines mean what their names say. -/
structure Describes (pricing : Pricing) (a : Variable → Bool) (p : Plan g) : Prop where
  says : Hat.Describes a p
  won : ∀ h, a (.won (pricing.boundary.map h)) ↔ ¬p.Loses pricing.boundary h
  costs : ∀ h level, a (.costs (pricing.others.map h) level) ↔ level ≤ pricing.cost p h
  alike : ∀ s ∈ pricing.steady, ∀ h x y,
    a (.alike (pricing.others.map h) x y) ↔ p.guess s (put h pricing.last x) = p.guess s (put h pricing.last y)

theorem Fits.exists_describes (p : Plan g) : ∃ a, pricing.Describes a p := by
  obtain ⟨a, says, rest⟩ := p.exists_describes fun
    | .won point => ¬p.Loses pricing.boundary (hatsOf pricing.boundary point)
    | .costs line level => level ≤ pricing.cost p (hatsOf pricing.others line)
    | .alike line x y => ∀ s ∈ pricing.steady,
      p.guess s (put (hatsOf pricing.others line) pricing.last x) =
        p.guess s (put (hatsOf pricing.others line) pricing.last y)
    | _ => False
  refine ⟨a, says, fun h => ?_, fun h level => ?_, fun s steady h x y => ?_⟩ <;> rw [rest _ (by simp)]
  · exact not_congr (p.loses_congr map_hatsOf)
  · simp only [fits.cost_congr map_hatsOf]
  · simp [Option.mem_def.1 steady, fits.guess_congr map_hatsOf steady]

omit fits in
theorem mem_pointPairs {length x y : Nat} (mem : (x, y) ∈ pointPairs length) : x < length ∧ y < length := by
  simp [pointPairs] at mem; omega

theorem Fits.alikeFacts_hold (describes : pricing.Describes a p) (full : p.IsFull) (deal : g.IsDeal h) {s : Nat}
    (steady : s ∈ pricing.steady) : Satisfies a (pricing.alikeFacts g h s) := by
  obtain ⟨player, one, _⟩ := fits.steady s steady
  refine List.forall_mem_flatMap.2 fun (x, y) pair => List.forall_mem_flatMap.2 fun c color => ?_
  have names {x} (point : x < g.colors pricing.last) :=
    (describes.says _ (deal.put point) s player c (List.mem_range.1 color)).trans
      (Plan.right_iff_guess full player one (List.mem_range.1 color))
  have first := names (mem_pointPairs pair).1
  have second := names (mem_pointPairs pair).2
  have same := describes.alike s steady h x y
  simp only [List.forall_mem_cons, Fact.holds_clause]
  simp only [List.mem_cons, exists_eq_or_imp, List.not_mem_nil, false_and, exists_false, false_imp_iff, implies_true]
  clear names fits describes full; grind

theorem Fits.charge_holds (describes : pricing.Describes a p) {classes : List Bool} {lost : Marks}
    (listed : classes ∈ g.classings pricing.last pricing.steady) (points : lost ∈ allMarks (g.colors pricing.last)) :
    (pricing.charge g h classes lost).Holds a := by
  refine Fact.holds_clause.2 (Classical.byContradiction fun none => ?_)
  simp only [not_exists, not_and, List.cons_append, List.forall_mem_cons, List.forall_mem_append,
    List.forall_mem_map] at none
  obtain ⟨cheap, alike, notWon⟩ := none
  have actual : p.classes pricing.last h pricing.steady = classes := by
    cases steady : pricing.steady with
    | none => simp_all only [Game.classings, Plan.classes, List.mem_singleton]
    | some s =>
      simp only [steady, Game.classings, List.mem_eraseDups, List.mem_map] at listed
      obtain ⟨guesses, _, rfl⟩ := listed
      refine List.map_congr_left fun (x, y) pair => ?_
      have agrees := alike ((x, y), guesses.getD x 0 == guesses.getD y 0) (by
        rw [classesOf, ← List.map_prod_left_eq_zip]; exact List.mem_map_of_mem pair)
      have meaning := describes.alike s steady h x y
      have at_point {x} (point : x < g.colors pricing.last) :
          ((List.range (g.colors pricing.last)).map fun x => p.guess s (put h pricing.last x)).getD x 0 =
            p.guess s (put h pricing.last x) := by simp [point]
      simp only [at_point (mem_pointPairs pair).1, at_point (mem_pointPairs pair).2]
      clear alike notWon cheap at_point fits describes; grind
  refine cheap ((describes.costs h _).2 ?_)
  rw [cost, actual, exists_marks points]
  refine pricing.price_mono fits.rises listed fun x point marked => Classical.byContradiction fun wins => ?_
  exact notWon x (List.mem_filter.2 ⟨List.mem_range.2 point, marked⟩) (fits.point h x ▸ (describes.won _).2 wins)

theorem Fits.facts_hold {budget : Nat} (describes : pricing.Describes a p) (full : p.IsFull)
    (cheap : ((g.coloringsOf pricing.others).map (pricing.cost p)).sum ≤ budget) :
      Satisfies a (pricing.facts g budget) := by
  refine satisfies_append.2 ⟨satisfies_append.2
    ⟨boundaryFacts_hold fits.colors describes.says full fun h => (describes.won h).1,
      List.forall_mem_flatMap.2 fun h mem => ?_⟩, ?_⟩
  · simp only [List.forall_mem_append, List.forall_mem_flatMap, List.forall_mem_map]
    refine ⟨⟨fun s steady => ?_, fun classes listed lost points => ?_⟩, fun high _ low below => ?_⟩
    · exact fits.alikeFacts_hold describes full (Game.isDeal_of_coloringsOf fits.colors mem) (by simpa using steady)
    · exact fits.charge_holds describes listed (List.mem_filter.1 points).1
    · have below : low.1 < high.1 := by simpa using (List.mem_filter.1 below).2
      simp [Fact.holds_clause, ← Bool.not_eq_true, describes.costs]
      omega
  · have line (h : Hats) (levels : List (Nat × Nat)) :
        weight a (levels.map fun (level, rise) => (-rise, .costs (pricing.others.map h) level)) =
          -(((levels.filter (·.1 ≤ pricing.cost p h)).map (·.2)).sum : Nat) := by
      induction levels with
      | nil => rfl
      | cons level rest ih =>
        by_cases reached : level.1 ≤ pricing.cost p h <;> simp [describes.costs, ih, reached, Int.neg_add]
    have total (lines : List Hats) : -((lines.map (pricing.cost p)).sum : Nat) ≤
        weight a (lines.flatMap fun h => pricing.levels.map fun (level, rise) =>
          (-rise, .costs (pricing.others.map h) level)) := by
      induction lines with
      | nil => simp
      | cons h rest ih =>
        have paid : ((pricing.levels.filter (·.1 ≤ pricing.cost p h)).map (·.2)).sum ≤ pricing.cost p h :=
          fits.levels _ (p.classes_mem fun s steady => fits.colors s (fits.steady s steady).1) _ marks_mem
        rw [List.flatMap_cons, weight_append, line, List.map_cons, List.sum_cons]
        omega
    exact List.forall_mem_singleton.2 (.inr (Int.le_trans (by simp only; omega) (total _)))

end Pricing

/-- A refutation of the formula that says that the lines keep to the budget. -/
theorem lratLines {pricing : Pricing} {budget : Nat} (derivation proof : String)
    (ok : pricing.Fits g ∧ refutes (pricing.facts g budget) derivation proof) : CostsMore g pricing budget := by
  intro p full
  obtain ⟨fits, refuted⟩ := ok
  obtain ⟨a, describes⟩ := fits.exists_describes p
  have dear := Nat.lt_of_not_le fun cheap => not_satisfies refuted a (fits.facts_hold describes full cheap)
  have players (v) (mem : v ∈ pricing.others) := fits.lists.2 v (List.mem_append_left _ mem)
  rw [Game.mean_eq_total fits.colors players fun h h' same => fits.cost_congr (List.map_congr_left same)]
  exact div_le_div_right (by exact_mod_cast dear) (Game.size_pos fits.colors players)

end Hat
