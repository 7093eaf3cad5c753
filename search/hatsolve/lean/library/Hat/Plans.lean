import Hat.Means
/-! # Strategies as events

The lemmas need to know only who is right on which deals. A `Plan` is a strategy in that form. -/
namespace Hat

/-- `right i h` says that player `i` names their own color on the hats `h`. -/
structure Plan (g : Game) where
  right : Nat → Hats → Prop
  few : ∀ i < g.n, ∀ h, tally (List.range (g.colors i)) (fun c => right i (put h i c)) ≤ g.guesses i
  fair : ∀ i < g.n, ∀ h h', h i = h' i → g.SameView i h h' → (right i h ↔ right i h')

/-- The deals that a game must be won on. -/
inductive Deals
  | all
  | proper
  deriving DecidableEq

variable {g : Game} {deals : Deals} {h h' : Hats} {i v c : Nat}

def Game.Occurs (g : Game) (deals : Deals) (h : Hats) : Prop := g.IsDeal h ∧ (deals = .proper → g.IsProper h)

instance : Decidable (g.IsDeal h) := by unfold Game.IsDeal; infer_instance

instance : Decidable (g.IsProper h) := by unfold Game.IsProper; infer_instance

instance : Decidable (g.Occurs deals h) := by unfold Game.Occurs; infer_instance

@[simp] theorem Game.occurs_all : g.Occurs .all h ↔ g.IsDeal h := by simp [Occurs]

def Plan.Wins (p : Plan g) (deals : Deals) : Prop := ∀ h, g.Occurs deals h → ∃ i < g.n, p.right i h

/-- `Winnable` or `ProperlyWinnable`, in terms of plans. -/
def Won (deals : Deals) (g : Game) : Prop := ∃ p : Plan g, p.Wins deals

/-- The share of their colors that a player can name. -/
def Game.chance (g : Game) (v : Nat) : Rat := (min (g.guesses v) (g.colors v) : Nat) / g.colors v

theorem Game.chance_nonneg (g : Game) (v : Nat) : 0 ≤ g.chance v :=
  div_nonneg Rat.natCast_nonneg Rat.natCast_nonneg

theorem Game.colors_mul_chance : g.colors v * g.chance v = (min (g.guesses v) (g.colors v) : Nat) := by
  by_cases none : g.colors v = 0
  · simp [none]
  · rw [Rat.mul_comm, chance, Rat.div_mul_cancel (by simpa)]

theorem Game.mem_seen : v ∈ g.seen i ↔ v < g.n ∧ v ≠ i ∧ g.sees i v := by simp [seen]

theorem Game.seen_nodup : (g.seen i).Nodup := List.nodup_range.filter _

theorem Game.sameView_iff : g.SameView i h h' ↔ (g.seen i).map h = (g.seen i).map h' := by
  simp [SameView, mem_seen]

theorem Game.sameView_put : g.SameView i (put h i c) h := fun _ _ ne _ => put_other ne

theorem Game.Occurs.congr (occurs : g.Occurs deals h) (same : ∀ i < g.n, h' i = h i) : g.Occurs deals h' := by
  grind [Occurs, IsDeal, IsProper]

namespace Plan
variable (p : Plan g)

theorem congr (player : i < g.n) (same : ∀ j < g.n, h j = h' j) : p.right i h ↔ p.right i h' :=
  p.fair i player h h' (same i player) fun j lt _ _ => same j lt

/-- A hat out of sight makes no difference. -/
theorem right_put (player : i < g.n) (other : v ≠ i) (unseen : ¬g.sees i v) : p.right i (put h v c) ↔ p.right i h :=
  p.fair i player _ _ (put_other other.symm) (by grind [Game.SameView, put])

/-- What a player names depends on their view alone. -/
theorem names_congr (player : i < g.n) (same : g.SameView i h h') : p.right i (put h i c) ↔ p.right i (put h' i c) :=
  p.fair i player _ _ (by simp) (by grind [Game.SameView, put])

theorem few_min (player : i < g.n) (h : Hats) :
    tally (List.range (g.colors i)) (fun c => p.right i (put h i c)) ≤ min (g.guesses i) (g.colors i) :=
  Nat.le_min.2 ⟨p.few i player h, by simpa using tally_le_length (l := List.range (g.colors i))⟩

/-- Nobody can aim their guesses at what does not depend on their own hat. -/
theorem mean_right_mul_le (colors : g.HasColors) (player : v < g.n) {f : Hats → Rat} (nonneg : ∀ h, 0 ≤ f h)
    (blind : Ignores f v) : g.mean (fun h => f h * 𝟙 (p.right v h)) ≤ g.chance v * g.mean f := by
  rw [← Game.mean_mul_left]
  refine Game.mean_le_by_lines colors player fun h _ => ?_
  have few := Rat.mul_le_mul_of_nonneg_left (Rat.natCast_le_natCast.2 (p.few_min player h)) (nonneg h)
  simp only [blind h, sum_const, sum_mul_left, ← cast_tally, List.length_range]
  rwa [← Rat.mul_assoc, Game.colors_mul_chance, Rat.mul_comm _ (f h)]

theorem mean_right_le (colors : g.HasColors) (player : v < g.n) : g.mean (fun h => 𝟙 (p.right v h)) ≤ g.chance v := by
  simpa [Game.mean_const colors] using
    p.mean_right_mul_le colors player (f := fun _ => 1) (fun _ => by decide) fun _ _ => rfl

/-- The union bound. -/
theorem mean_some_right_le (colors : g.HasColors) {team : List Nat} (players : ∀ v ∈ team, v < g.n) :
    g.mean (fun h => 𝟙 (∃ v ∈ team, p.right v h)) ≤ sum team g.chance := by
  refine Rat.le_trans (Game.mean_mono fun h _ => ?_)
    (Game.mean_sum ▸ sum_le_sum fun v mem => p.mean_right_le colors (players v mem))
  exact Rat.le_trans (le_sum_indicator id) (sum_le_sum fun _ _ => indicator_mono And.right)

/-- Each player uses all their guesses on every view. -/
def IsFull : Prop :=
  ∀ i < g.n, ∀ h, tally (List.range (g.colors i)) (fun c => p.right i (put h i c)) = min (g.guesses i) (g.colors i)

/-- On each view, each player names only `useful` colors, and as many of those as they can. -/
def Fills (useful : Nat → List Nat → Nat → Prop) : Prop :=
  ∀ i < g.n, ∀ h,
    tally (List.range (g.colors i)) (fun c => p.right i (put h i c)) =
      min (g.guesses i) (tally (List.range (g.colors i)) (useful i ((g.seen i).map h))) ∧
    ∀ c, p.right i (put h i c) → useful i ((g.seen i).map h) c

/-- Useless guesses can be dropped, and those that are left over can be spent. -/
theorem exists_fills (useful : Nat → List Nat → Nat → Prop) : ∃ full : Plan g, full.Fills useful ∧
    ∀ i < g.n, ∀ h, p.right i h → useful i ((g.seen i).map h) (h i) → full.right i h := by
  have fill (i : Nat) (named allowed : Nat → Prop) : ∃ more : Nat → Prop,
      tally (List.range (g.colors i)) named ≤ g.guesses i →
      tally (List.range (g.colors i)) more = min (g.guesses i) (tally (List.range (g.colors i)) allowed) ∧
        (∀ c, named c ∧ allowed c → more c) ∧ ∀ c, more c → allowed c := by
    by_cases few : tally (List.range (g.colors i)) named ≤ g.guesses i
    · refine (exists_between List.nodup_range (fun _ => And.right) ?_ (Nat.min_le_right ..)).imp fun _ has _ => has
      exact Nat.le_min.2 ⟨Nat.le_trans (tally_mono fun _ _ => And.left) few, tally_mono fun _ _ => And.right⟩
    · exact ⟨named, fun yes => absurd yes few⟩
  obtain ⟨more, spec⟩ := Classical.skolem.1 fun i => Classical.skolem.1 fun named => Classical.skolem.1 (fill i named)
  let cell (i : Nat) (h : Hats) := more i (fun c => p.right i (put h i c)) (useful i ((g.seen i).map h))
  have filled {i} (player : i < g.n) (h : Hats) := spec i _ (useful i ((g.seen i).map h)) (p.few i player h)
  have same {i h h'} (player : i < g.n) (view : g.SameView i h h') : cell i h = cell i h' := by
    simp only [cell, p.names_congr player view, Game.sameView_iff.1 view]
  refine ⟨⟨fun i h => cell i h (h i), fun i player h => ?_,
      fun i player h h' own view => by rw [own, same player view]⟩,
    fun i player h => ?_, fun i player h right isUseful => (filled player h).2.1 _ ⟨by simpa, isUseful⟩⟩
  all_goals simp only [same player Game.sameView_put, put_same]
  · exact (filled player h).1 ▸ Nat.min_le_left ..
  · exact ⟨(filled player h).1, (filled player h).2.2⟩

theorem exists_full : ∃ full : Plan g, full.IsFull ∧ ∀ i < g.n, ∀ h, p.right i h → full.right i h := by
  obtain ⟨full, fills, more⟩ := p.exists_fills fun _ _ _ => True
  exact ⟨full, fun i player h => by simpa [tally_eq_length.2] using (fills i player h).1, by simpa using more⟩

end Plan

/-- As the hats of `i` and `v` vary, `i` is right on no more deals than their guesses for each color of `v`. -/
theorem Plan.sum_right_le (p : Plan g) (player : i < g.n) (other : i ≠ v) (h : Hats) :
    ((List.range (g.colors i)).map fun c =>
      tally (List.range (g.colors v)) fun d => p.right i (put (put h i c) v d)).sum ≤
      min (g.guesses i) (g.colors i) * g.colors v := by
  rw [← Rat.natCast_le_natCast, cast_sum]
  simp only [cast_tally, put_comm other]
  rw [sum_comm]
  simpa [← cast_tally, sum_const, Rat.mul_comm] using
    sum_le_sum (l := List.range (g.colors v)) fun d _ => Rat.natCast_le_natCast.2 (p.few_min player (put h v d))

/-- Whether a player is right depends on their own hat and those that they see. -/
theorem right_of_same {p : Plan g} (right : p.right i h) (player : i < g.n) (own : h i = h' i)
    (same : ∀ j ∈ g.seen i, h j = h' j) : p.right i h' :=
  (p.fair i player h h' own (Game.sameView_iff.2 (List.map_congr_left same))).1 right

theorem exists_wrong (lost : ¬Won deals g) (p : Plan g) : ∃ h, g.Occurs deals h ∧ ∀ i < g.n, ¬p.right i h := by
  simpa [Plan.Wins] using fun wins : p.Wins deals => lost ⟨p, wins⟩

/-- A game in which someone has no color has no deals. -/
theorem won_of_not_hasColors (none : ¬g.HasColors) : Won deals g :=
  ⟨⟨fun _ _ => False, by simp [tally_eq_zero.2], by simp⟩,
    fun _ occurs => absurd (fun i player => Nat.zero_lt_of_lt (occurs.1 i player)) none⟩

theorem Won.exists_full (won : Won deals g) : ∃ p : Plan g, p.IsFull ∧ p.Wins deals := by
  obtain ⟨p, wins⟩ := won
  obtain ⟨full, isFull, more⟩ := p.exists_full
  refine ⟨full, isFull, fun h occurs => ?_⟩
  obtain ⟨i, player, right⟩ := wins h occurs
  exact ⟨i, player, more i player h right⟩

/-! ## Plans and strategies are the same -/

def Strategy.plan (s : Strategy g) : Plan g where
  right i h := h i ∈ s.say i h
  few i player h := by
    simp only [put_same, s.fair i player _ h Game.sameView_put]
    exact Nat.le_trans (tally_mem_le List.nodup_range _) (s.few i player h)
  fair i player h h' own same := by rw [own, s.fair i player h h' same]

theorem Plan.exists_strategy (p : Plan g) :
    ∃ s : Strategy g, ∀ h, g.IsDeal h → ∀ i < g.n, (h i ∈ s.say i h ↔ p.right i h) := by
  classical
  refine ⟨⟨fun i h => (List.range (g.colors i)).filter fun c => p.right i (put h i c), ?_, ?_⟩, ?_⟩
  · exact fun i player h => List.countP_eq_length_filter ▸ p.few i player h
  · exact fun i player h h' same => by simp only [p.names_congr player same]
  · exact fun h deal i player => by simp [deal i player]

theorem won_iff : Won deals g ↔ ∃ s : Strategy g, ∀ h, g.Occurs deals h → ∃ i < g.n, h i ∈ s.say i h := by
  refine ⟨fun ⟨p, wins⟩ => ?_, fun ⟨s, wins⟩ => ⟨s.plan, wins⟩⟩
  obtain ⟨s, same⟩ := p.exists_strategy
  refine ⟨s, fun h occurs => ?_⟩
  obtain ⟨i, player, right⟩ := wins h occurs
  exact ⟨i, player, (same h occurs.1 i player).2 right⟩

theorem winnable_iff : Winnable g ↔ Won .all g := by
  simp [won_iff, Winnable]

theorem WinnableBy.won {property : Strategy g → Prop} (winnable : WinnableBy g property) : Won .all g :=
  winnable_iff.1 (winnable.imp fun _ => And.right)

theorem Feasible.won {demand : Nat} {constraints : List Constraint} (feasible : Feasible g (demand + 1) constraints) :
    Won .all g :=
  winnable_iff.1 <| feasible.imp fun _ ⟨_, plays, _⟩ h deal => by
    simpa [count] using Nat.lt_of_lt_of_le demand.succ_pos (plays h deal).1

theorem properlyWinnable_iff : ProperlyWinnable g ↔ Won .proper g := by
  simp [won_iff, ProperlyWinnable, Game.Occurs]

end Hat
