import Hat.Bitmasks
import Hat.Parts
/-! # Wins by lookup tables

A player's table is given as the set of deals on which it is right. That is a bitmask, so each condition is checked on
all deals at once: the hats out of sight must not change the set, and it must hold few deals of each line along the
player's own hat. -/
namespace Hat
namespace Tables
open Bitmasks

variable {g : Game} {h h' : Hats} {i j c set : Nat} {rights : List Nat}

/-! ## Sets of deals -/

/-- What the hat of a player counts for in the number of a deal. -/
def stride (g : Game) : Nat → Nat
  | 0 => 1
  | j + 1 => stride g j * g.colors j

/-- The hats of the first so many players as the digits of a number, the lowest first. -/
def number (g : Game) (h : Hats) : Nat → Nat
  | 0 => 0
  | j + 1 => number g h j + stride g j * h j

def Has (g : Game) (set : Nat) (h : Hats) : Prop := set.testBit (number g h g.n)

theorem number_lt (deal : ∀ i < j, h i < g.colors i) : number g h j < stride g j := by
  induction j with
  | zero => exact Nat.one_pos
  | succ j ih => exact digits_lt (ih fun i lt => deal i (by omega)) (deal j j.lt_succ_self)

theorem number_congr (same : ∀ i < j, h i = h' i) : number g h j = number g h' j := by
  induction j with
  | zero => rfl
  | succ j ih => rw [number, number, ih fun i lt => same i (by omega), same j j.lt_succ_self]

theorem number_put (below : i < j) : number g (put h i c) j = stride g i * c + number g (put h i 0) j := by
  induction below with
  | refl =>
    simp [number, Nat.add_comm, number_congr (h := put h i c) (h' := put h i 0) (j := i) (by grind [put])]
  | step lt ih => rw [number, number, ih, put_other (Nat.ne_of_gt lt), put_other (Nat.ne_of_gt lt), Nat.add_assoc]

theorem number_mod (deal : g.IsDeal h) (player : j < g.n) : number g h g.n % stride g (j + 1) = number g h (j + 1) := by
  suffices ∀ n, j < n → stride g (j + 1) ∣ stride g n ∧ number g h n % stride g (j + 1) = number g h (j + 1) from
    (this _ player).2
  intro n below
  induction below with
  | refl => exact ⟨Nat.dvd_refl _, Nat.mod_eq_of_lt (number_lt fun i lt => deal i (by omega))⟩
  | @step n _ ih =>
    obtain ⟨⟨times, multiple⟩, rest⟩ := ih
    exact ⟨Nat.dvd_mul_right_of_dvd ⟨times, multiple⟩ _, by
      rw [number, multiple, Nat.mul_assoc, Nat.add_mul_mod_self_left, rest]⟩

/-- The deals that are not in the set. -/
def outside (g : Game) (set : Nat) : Nat := (2 ^ stride g g.n - 1) ^^^ set % 2 ^ stride g g.n

theorem has_outside (deal : g.IsDeal h) : Has g (outside g set) h ↔ ¬Has g set h := by
  simp [Has, outside, number_lt deal]

/-- The deals in which player `j` wears a color below `c`. -/
def below (g : Game) (j c : Nat) : Nat :=
  stripes (stride g (j + 1)) (stride g j * min c (g.colors j)) ((stride g g.n / stride g (j + 1)).log2 + 1)

theorem has_below (deal : g.IsDeal h) (player : j < g.n) : Has g (below g j c) h ↔ h j < c := by
  have low : number g h j < stride g j := number_lt fun i lt => deal i (by omega)
  have block : 0 < stride g (j + 1) := Nat.mul_pos (by omega) (Nat.zero_lt_of_lt (deal j player))
  have covered := Nat.lt_trans (number_lt deal)
    (Nat.mul_comm .. ▸ (Nat.div_lt_iff_lt_mul block).1 (Nat.lt_log2_self (n := stride g g.n / stride g (j + 1))))
  rw [Has, below, testBit_stripes (block := stride g (j + 1)) (Nat.mul_le_mul_left _ (Nat.min_le_right ..)),
    number_mod deal player,
    and_iff_right covered, number, Nat.mul_comm _ (min ..), ← Nat.div_lt_iff_lt_mul (by omega),
    Nat.add_mul_div_left _ _ (by omega), Nat.div_eq_of_lt low]
  have := deal j player
  omega

def wearing (g : Game) (j c : Nat) : Nat := below g j (c + 1) ^^^ below g j c

theorem has_wearing (deal : g.IsDeal h) (player : j < g.n) : Has g (wearing g j c) h ↔ h j = c := by
  have upTo := has_below (c := c + 1) deal player
  have under := has_below (c := c) deal player
  simp only [Has, wearing, Nat.testBit_xor] at upTo under ⊢
  grind

/-- For each color of player `j`, the lines along that hat whose deal with that color is in the set. A line is known by
its first deal. -/
def along (g : Game) (j set : Nat) : List Nat :=
  (List.range (g.colors j)).map fun c => set >>> (stride g j * c) &&& below g j 1

theorem has_along (deal : g.IsDeal h) (player : j < g.n) :
    Has g (set >>> (stride g j * c) &&& below g j 1) (put h j 0) ↔ Has g set (put h j c) := by
  have first := (has_below (c := 1) (deal.put (Nat.zero_lt_of_lt (deal j player))) player).2 (by simp)
  simp only [Has] at first ⊢
  simp [first, number_put (c := c) player]

theorem tally_le_of_along {most : Nat} (thin : overlapAtMost most (along g j set)) (deal : g.IsDeal h)
    (player : j < g.n) : tally (List.range (g.colors j)) (fun c => Has g set (put h j c)) ≤ most := by
  refine Nat.le_trans (Nat.le_of_eq ?_) (countP_le_of_overlap thin (number g (put h j 0) g.n))
  rw [along, List.countP_map]
  exact tally_eq_countP fun c _ => (has_along deal player).symm

/-! ## The plan -/

/-- The sets are those of a strategy. -/
def Fit (g : Game) (rights : List Nat) : Prop :=
  g.HasColors ∧ ∀ i ∈ g.players, overlapAtMost (min (g.guesses i) (g.colors i)) (along g i (rights.getD i 0)) ∧
    ∀ j ∈ g.players, j = i ∨ g.sees i j ∨
      (along g j (rights.getD i 0)).all (· = rights.getD i 0 >>> (stride g j * 0) &&& below g j 1)

instance : Decidable (Fit g rights) := by unfold Fit; infer_instance

/-- A deal that player `i` cannot tell from `h`, with the same hat on their own head. -/
def seenBy (g : Game) (i : Nat) (h : Hats) : Hats := fun j => if j = i ∨ g.sees i j then h j % g.colors j else 0

theorem isDeal_seenBy (colors : g.HasColors) : g.IsDeal (seenBy g i h) := fun j player => by
  unfold seenBy
  split
  · exact Nat.mod_lt _ (colors j player)
  · exact colors j player

def Fit.plan (fit : Fit g rights) : Plan g where
  right i h := Has g (rights.getD i 0) (seenBy g i h)
  few i player h := by
    have few := tally_le_of_along (fit.2 i (Game.mem_players.2 player)).1 (isDeal_seenBy (i := i) (h := h) fit.1) player
    refine Nat.le_trans (Nat.le_of_eq (tally_congr fun c color => ?_)) (Nat.le_min.1 few).1
    rw [Has, Has, number_congr fun j _ => ?_]
    by_cases own : j = i <;> simp [seenBy, put, own, Nat.mod_eq_of_lt (List.mem_range.1 color)]
  fair i _ h h' own same := by
    rw [Has, Has, number_congr fun j lt => ?_]
    have := same j lt
    clear same fit; grind [seenBy]

theorem Fit.right_iff (fit : Fit g rights) (deal : g.IsDeal h) (player : i < g.n) :
    fit.plan.right i h ↔ Has g (rights.getD i 0) h := by
  -- The hats out of sight are set to 0 one after another.
  let hidden (k : Nat) : Hats := fun j => if j < k then seenBy g i h j else h j
  have isDeal (k) : g.IsDeal (hidden k) := fun j lt => by
    have := isDeal_seenBy (i := i) (h := h) fit.1 j lt
    have := deal j lt
    simp only [hidden]; split <;> assumption
  have same (k) (le : k ≤ g.n) : Has g (rights.getD i 0) (hidden k) ↔ Has g (rights.getD i 0) h := by
    induction k with
    | zero => rfl
    | succ k ih =>
      have next : hidden (k + 1) = put (hidden k) k (seenBy g i h k) := by
        funext j; clear ih isDeal fit deal; grind [put]
      have was : put (hidden k) k (h k) = hidden k := by funext j; clear ih isDeal fit deal next; grind [put]
      rw [← ih (by omega), next]
      by_cases visible : k = i ∨ g.sees i k
      · rw [seenBy, if_pos visible, Nat.mod_eq_of_lt (deal k le), was]
      · have blind := ((fit.2 i (Game.mem_players.2 player)).2 k (Game.mem_players.2 le))
        simp only [← or_assoc, visible, false_or, along, List.all_map, List.all_eq_true, Function.comp,
          decide_eq_true_eq] at blind
        rw [seenBy, if_neg visible, ← has_along (isDeal k) le, ← blind (h k) (List.mem_range.2 (deal k le)),
          has_along (isDeal k) le, was]
  rw [← same g.n (Nat.le_refl _), Has, number_congr (h := hidden g.n) (h' := seenBy g i h) fun j lt => if_pos lt]
  rfl

theorem Fit.exists_strategy (fit : Fit g rights) :
    ∃ s : Strategy g, ∀ h, g.IsDeal h → ∀ i < g.n, (h i ∈ s.say i h ↔ Has g (rights.getD i 0) h) :=
  fit.plan.exists_strategy.imp fun _ same h deal i player => (same h deal i player).trans (fit.right_iff deal player)

/-- The deals that do not occur. -/
def excluded (g : Game) : Deals → Nat
  | .all => 0
  | .proper => union (g.players.map fun i => union ((g.seen i).map fun j =>
      union ((List.range (g.colors i)).map fun c => wearing g i c &&& wearing g j c)))

theorem not_has_excluded {deals : Deals} (occurs : g.Occurs deals h) : ¬Has g (excluded g deals) h := by
  cases deals with
  | all => simp [Has, excluded]
  | proper =>
    simp only [Has, excluded, testBit_union_map, Nat.testBit_and, Bool.and_eq_true, Game.mem_players, Game.mem_seen]
    intro ⟨i, player, j, ⟨other, ne, sees⟩, c, _, first, second⟩
    exact occurs.2 rfl i player j other ne sees
      (((has_wearing occurs.1 player).1 first).trans ((has_wearing occurs.1 other).1 second).symm)

abbrev Cover (g : Game) (deals : Deals) (rights : List Nat) : Prop :=
  outside g (union (g.players.map (rights.getD · 0)) ||| excluded g deals) = 0

theorem exists_right {deals : Deals} (cover : Cover g deals rights) (occurs : g.Occurs deals h) :
    ∃ i < g.n, Has g (rights.getD i 0) h := by
  have covered := mt (has_outside (set := union (g.players.map (rights.getD · 0)) ||| excluded g deals) occurs.1).2
    (by rw [cover]; simp [Has])
  have proper := not_has_excluded occurs
  simp only [Has, Classical.not_not, Nat.testBit_or, Bool.or_eq_true] at covered proper
  simpa only [Has, Game.mem_players] using testBit_union_map.1 (covered.resolve_right proper)

/-- For each player, the deals on which they are wrong. -/
def wrong (g : Game) (rights : List Nat) : List Nat := g.players.map fun i => outside g (rights.getD i 0)

theorem count_wrong {s : Strategy g} (deal : g.IsDeal h)
    (same : ∀ i < g.n, (h i ∈ s.say i h ↔ Has g (rights.getD i 0) h)) :
    count g.n (fun i => h i ∈ s.say i h) + (wrong g rights).countP (·.testBit (number g h g.n)) = g.n := by
  rw [wrong, List.countP_map, count, ← tally_eq_countP (p := fun i => h i ∈ s.say i h) (by simp),
    ← tally_eq_countP (l := g.players) (p := fun i => h i ∉ s.say i h) (b := _ ∘ _) fun i player => by
      exact (not_congr (same i (Game.mem_players.1 player))).trans (has_outside deal).symm]
  exact tally_add_not.trans List.length_range

end Tables
open Tables Bitmasks

variable {g : Game}

theorem tables {deals : Deals} (rights : List Nat) (ok : Fit g rights ∧ Cover g deals rights) : Won deals g := by
  refine ⟨ok.1.plan, fun h occurs => ?_⟩
  obtain ⟨i, player, right⟩ := exists_right ok.2 occurs
  exact ⟨i, player, (ok.1.right_iff occurs.1 player).2 right⟩

/-- The hats of one color and the wrong guesses never number more than `n + f` together. -/
theorem winklerTables {n f : Nat} (rights : List Nat) (ok : Fit (winkler n) rights ∧ ∀ c ∈ [0, 1],
    overlapAtMost (n + f) ((List.range n).map (wearing (winkler n) · c) ++ wrong (winkler n) rights)) :
    WinklerLossAtMost n f := by
  obtain ⟨s, same⟩ := ok.1.exists_strategy
  refine ⟨s, fun h deal => ?_⟩
  have each (c) (color : c ∈ [0, 1]) : count n (h · = c) ≤ count n (fun i => h i ∈ s.say i h) + f := by
    have few := countP_le_of_overlap (ok.2 c color) (number (winkler n) h (winkler n).n)
    rw [List.countP_append, List.countP_map, List.countP_congr (q := (h · = c)) fun i player => by
      simpa [Has] using has_wearing (c := c) deal (List.mem_range.1 player)] at few
    have total : count n _ + _ = n := count_wrong deal (same h deal)
    rw [count]; omega
  exact Nat.max_le.2 ⟨each 0 (by simp), each 1 (by simp)⟩

/-! ## Latin and lopsided strategies -/

theorem winnableBy_of_tables {rights : List Nat} {property : Strategy g → Prop}
    (ok : Fit g rights ∧ Cover g .all rights)
    (has : ∀ s : Strategy g, (∀ h, g.IsDeal h → ∀ i < g.n, (h i ∈ s.say i h ↔ Has g (rights.getD i 0) h)) →
      property s) :
    WinnableBy g property := by
  obtain ⟨s, same⟩ := ok.1.exists_strategy
  refine ⟨s, has s same, fun h deal => ?_⟩
  obtain ⟨i, player, right⟩ := exists_right ok.2 (Game.occurs_all.2 deal)
  exact ⟨i, player, (same h deal i player).2 right⟩

/-- No player's set holds two deals of a line. -/
theorem latinTables (rights : List Nat) (ok : (Fit g rights ∧ Cover g .all rights) ∧
    ∀ i ∈ g.players, ∀ j ∈ g.players, overlapAtMost 1 (along g j (rights.getD i 0))) :
      WinnableBy g Strategy.IsLatin := by
  refine winnableBy_of_tables ok.1 fun s same h h' deal deal' one i player ⟨right, right'⟩ => ?_
  obtain ⟨j, wearer, differs, only⟩ := exists_unique_of_count one
  have few := tally_le_of_along (ok.2 i (Game.mem_players.2 player) j (Game.mem_players.2 wearer)) deal wearer
  refine of_decide_eq_true differs (eq_of_tally_le_one few (List.mem_range.2 (deal j wearer))
    (List.mem_range.2 (deal' j wearer)) (by simpa using (same h deal i player).1 right) ?_)
  rw [Has, number_congr (h' := h') fun k lt => by have := only k lt; clear only same ok; grind [put]]
  exact (same h' deal' i player).1 right'

/-- Player `i` is right on two deals that differ in one hat. -/
theorem lopsidedTables (rights first second : List Nat) (i : Nat) (ok : (Fit g rights ∧ Cover g .all rights) ∧ i < g.n ∧
    count g.n (fun j => first.getD j 0 ≠ second.getD j 0) = 1 ∧
    ∀ hats ∈ [first, second], g.IsDeal (hats.getD · 0) ∧ (rights.getD i 0).testBit (number g (hats.getD · 0) g.n)) :
    WinnableBy g (¬·.IsLatin) := by
  obtain ⟨wins, player, one, both⟩ := ok
  have ⟨deal, right⟩ := both first (by simp)
  have ⟨deal', right'⟩ := both second (by simp)
  exact winnableBy_of_tables wins fun s same latin =>
    latin _ _ deal deal' one i player ⟨(same _ deal i player).2 right, (same _ deal' i player).2 right'⟩

/-! ## Constraints -/

/-- `own` has a bit for each of the model's own questions. -/
def Tables.answer (g : Game) (rights : List Nat) (own : Nat) : Choice → Bool
  | .says i view c => (rights.getD i 0).testBit (number g (seenBy g i (put (hatsOf (g.seen i) view) i c)) g.n)
  | .own k => own.testBit k

theorem feasibleTables {demand : Nat} {constraints : List Constraint} (rights : List Nat) (own : Nat)
    (ok : Fit g rights ∧ demand ≤ g.n ∧ overlapAtMost (g.n - demand) (wrong g rights) ∧
      (∀ i ∈ g.players, union (along g i (rights.getD i 0)) % 2 ^ stride g g.n = below g i 1 % 2 ^ stride g g.n) ∧
      constraints.all fun c =>
        c.least ≤ (c.terms.map fun (weight, x, yes) => if answer g rights own x = yes then weight else 0).sum) :
    Feasible g demand constraints := by
  obtain ⟨fit, enough, few, guesses, met⟩ := ok
  obtain ⟨s, same⟩ := fit.exists_strategy
  refine ⟨s, answer g rights own, fun h deal => ⟨?_, fun i player => ?_⟩, by simpa using met⟩
  · have := count_wrong deal (same h deal)
    have := countP_le_of_overlap few (number g h g.n)
    omega
  have names {c} (color : c < g.colors i) : c ∈ s.say i h ↔ Has g (rights.getD i 0) (put h i c) := by
    simpa [s.fair i player _ h Game.sameView_put] using same _ (deal.put color) i player
  refine ⟨?_, fun c color => ?_⟩
  · have line := deal.put (fit.1 i player)
    have some := congrArg (·.testBit (number g (put h i 0) g.n)) (guesses i (Game.mem_players.2 player))
    simp only [Nat.testBit_mod_two_pow, number_lt line, decide_true, Bool.true_and] at some
    obtain ⟨c, color, has⟩ := testBit_union_map.1 (some.trans ((has_below line player).2 (by simp)))
    exact ⟨c, List.mem_range.1 color, (names (List.mem_range.1 color)).2 ((has_along deal player).1 has)⟩
  · rw [names color, ← fit.right_iff (deal.put color) player]
    exact fit.plan.names_congr player (Game.sameView_iff.2 map_hatsOf)

end Hat
