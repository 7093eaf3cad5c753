import Hat.Plans
/-! # From shares of a guess to a strategy

With two colors and complete sight, the deals are the corners of a cube. A player with a view is an edge of the cube,
and makes one of its two ends right, so a strategy is an orientation. Suppose that each edge may split its guess
between its ends instead. Whatever whole demands can be met in that way, a true strategy meets too. This follows from
Hakimi's theorem on orientations. -/
namespace Hat

variable {g : Game} {f f' : Hats → Rat} {h h' : Hats} {n i c : Nat}

namespace Rounding

/-! ## Hakimi's theorem

Edge `e` has the two ends `tip e false` and `tip e true`. A set of vertices is a function to `Bool`. -/

section
variable {Edge Vertex : Type} (tip : Edge → Bool → Vertex)

/-- How many of the edges have an end in the set. -/
def touching (edges : List Edge) (X : Vertex → Bool) : Nat := edges.countP fun e => X (tip e false) || X (tip e true)

/-- What a set demands is the sum of what its vertices demand, up to a constant. -/
def Modular (demand : (Vertex → Bool) → Int) : Prop :=
  ∀ X Y, demand X + demand Y = demand (fun v => X v || Y v) + demand (fun v => X v && Y v)

theorem touching_submodular (edges : List Edge) (X Y : Vertex → Bool) :
    touching tip edges (fun v => X v || Y v) + touching tip edges (fun v => X v && Y v) ≤
      touching tip edges X + touching tip edges Y := by
  induction edges with
  | nil => exact Nat.le_refl _
  | cons e edges ih =>
    simp only [touching, List.countP_cons] at ih ⊢
    cases X (tip e false) <;> cases X (tip e true) <;> cases Y (tip e false) <;> cases Y (tip e true) <;> simp <;> omega

/-- One edge can be given to one of its ends so that Hall's condition holds for the rest. If each choice left a set
short, then the union or the intersection of those two sets would have been short before. -/
theorem exists_tip {e : Edge} {edges : List Edge} {demand : (Vertex → Bool) → Int} (modular : Modular demand)
    (hall : ∀ X, demand X ≤ touching tip (e :: edges) X) :
    ∃ side, ∀ X, demand X - (X (tip e side)).toNat ≤ touching tip edges X := by
  refine Classical.byContradiction fun neither => ?_
  simp only [not_exists, Classical.not_forall] at neither
  obtain ⟨X, shortX⟩ := neither false
  obtain ⟨Y, shortY⟩ := neither true
  have submodular := touching_submodular tip edges X Y
  have additive := modular X Y
  have each := And.intro (hall X) (hall Y)
  have combined := And.intro (hall fun v => X v || Y v) (hall fun v => X v && Y v)
  simp only [touching, List.countP_cons] at each combined shortX shortY submodular
  revert each combined shortX shortY
  cases X (tip e false) <;> cases X (tip e true) <;> cases Y (tip e false) <;> cases Y (tip e true) <;> simp <;> omega

/-- Hakimi's theorem: if no set demands more than the edges that touch it, some orientation serves every set. -/
theorem exists_orientation {edges : List Edge} (nodup : edges.Nodup) {demand : (Vertex → Bool) → Int}
    (modular : Modular demand) (hall : ∀ X, demand X ≤ touching tip edges X) :
    ∃ side : Edge → Bool, ∀ X, demand X ≤ edges.countP fun e => X (tip e (side e)) := by
  classical
  induction edges generalizing demand with
  | nil => exact ⟨fun _ => true, hall⟩
  | cons e edges ih =>
    rw [List.nodup_cons] at nodup
    obtain ⟨first, hallRest⟩ := exists_tip tip modular hall
    have modularRest : Modular fun X => demand X - (X (tip e first)).toNat := fun X Y => by
      have additive := modular X Y
      dsimp only
      cases X (tip e first) <;> cases Y (tip e first) <;> simp <;> omega
    obtain ⟨side, serves⟩ := ih nodup.2 modularRest hallRest
    refine ⟨fun x => if x = e then first else side x, fun X => ?_⟩
    have served := serves X
    rw [List.countP_cons, List.countP_congr (q := fun x => X (tip x (side x)))
      fun x mem => by simp [show x ≠ e from fun same => nodup.1 (same ▸ mem)]]
    cases inside : X (tip e first) <;> simp [inside] at served ⊢ <;> omega

end

/-! ## The cube -/

theorem hasColors : (winkler n).HasColors := fun _ _ => Nat.two_pos

theorem sum_line {f : Nat → Rat} : ∑ c < (winkler n).colors i, f c = f 0 + f 1 := by
  simp [winkler, List.range_succ, Rat.add_zero]

/-- `share i h` is the part of their guess that player `i` gives to the color that they wear in `h`. -/
structure AreShares (n : Nat) (share : Nat → Hats → Rat) : Prop where
  nonneg : ∀ i < n, ∀ h, 0 ≤ share i h
  whole : ∀ i < n, ∀ h, share i (put h i 0) + share i (put h i 1) = 1

/-- An edge is a player and the end at which that player wears 0. -/
def edges (n : Nat) : List (Nat × Hats) :=
  (List.range n).flatMap fun i => ((winkler n).deals.filter (· i = 0)).map (i, ·)

/-- The blue end of an edge, or the red one. -/
def tip (e : Nat × Hats) (side : Bool) : Hats := put e.2 e.1 side.toNat

/-- The hats that player `i` sees, with 0 for the others. -/
def view (n i : Nat) (h : Hats) : Hats := fun j => if j < n ∧ j ≠ i then h j else 0

theorem edges_nodup : (edges n).Nodup :=
  List.pairwise_flatMap.2 ⟨fun _ _ => List.pairwise_map.2 ((Game.deals_nodup.filter _).imp (by simp)),
    List.nodup_range.imp (by grind)⟩

theorem count_edges (p : Nat × Hats → Bool) :
    ((edges n).countP p : Rat) = ∑ i < n, (tally (winkler n).deals fun h => p (i, h) ∧ h i = 0 : Nat) := by
  rw [edges, List.countP_flatMap, cast_sum]
  refine sum_congr fun i _ => ?_
  rw [Function.comp, List.countP_map, List.countP_filter, tally_eq_countP fun _ _ => ?_]
  simp

/-- Hall's condition: a set of deals receives no more in shares than the number of edges that touch it. -/
theorem AreShares.le_touching {share : Nat → Hats → Rat} (shares : AreShares n share) (X : Hats → Bool) :
    ∑ h ∈ (winkler n).deals, ∑ i < n, 𝟙 (X h) * share i h ≤ touching tip (edges n) X := by
  rw [touching, count_edges, sum_comm]
  refine sum_le_sum fun i mem => ?_
  have player := List.mem_range.1 mem
  rw [cast_tally]
  refine Game.sum_le_of_mean_le hasColors (Game.mean_le_by_lines hasColors player fun h _ => ?_)
  have whole := shares.whole i player h
  have blue := shares.nonneg i player (put h i 0)
  have red := shares.nonneg i player (put h i 1)
  simp only [sum_line, tip, put_put, put_same, Bool.toNat_false, Bool.toNat_true]
  cases X (put h i 0) <;> cases X (put h i 1) <;> simp [indicator] <;> grind

/-- Each player names the end that their edge points to. -/
def strategy (n : Nat) (side : Nat × Hats → Bool) : Strategy (winkler n) where
  say i h := [(side (i, view n i h)).toNat]
  few _ _ _ := Nat.le_refl 1
  fair i _ h h' same := by
    have views : view n i h = view n i h' :=
      funext fun j => ite_congr rfl (fun seen => same j seen.1 seen.2 rfl) fun _ => rfl
    rw [views]

open Classical in
/-- The edges that point to a deal belong to different players, who are right on it. -/
theorem pointing_le_right (side : Nat × Hats → Bool) (mem : h ∈ (winkler n).deals) :
    (edges n).countP (fun e => tip e (side e) = h) ≤ count n fun i => h i ∈ (strategy n side).say i h := by
  rw [← Rat.natCast_le_natCast, count_edges, cast_count]
  refine sum_le_sum fun i _ => ?_
  have only {x : Hats} (points : decide (tip (i, x) (side (i, x)) = h) ∧ x i = 0) : x = view n i h := by
    funext j
    have here := congrFun (of_decide_eq_true points.1) j
    have beyond : ¬j < n → h j = 0 := fun absent => (mem_colorings.1 mem).2 j (mt Game.mem_players.1 absent)
    have own := points.2
    clear points mem
    simp only [tip, put, view] at here ⊢
    grind
  by_cases right : h i ∈ (strategy n side).say i h
  · rw [indicator_of (decide_eq_true right)]
    exact Rat.natCast_le_natCast.2 (tally_le_one Game.deals_nodup fun _ _ _ _ x y => (only x).trans (only y).symm)
  · rw [tally_eq_zero.2 fun x _ points => right ?_]
    · exact indicator_nonneg _
    · simpa [strategy, ← only points, tip] using (congrFun (of_decide_eq_true points.1) i).symm

/-- If shares meet a whole demand on every deal, then so does some strategy. -/
theorem AreShares.exists_strategy {share : Nat → Hats → Rat} (shares : AreShares n share) (demand : Hats → Nat)
    (enough : ∀ h, (winkler n).IsDeal h → demand h ≤ ∑ i < n, share i h) :
    ∃ s : Strategy (winkler n), ∀ h ∈ (winkler n).deals, demand h ≤ count n fun i => h i ∈ s.say i h := by
  classical
  let total (X : Hats → Bool) : Nat := ((winkler n).deals.map fun h => if X h then demand h else 0).sum
  have cast_total (X) : (total X : Rat) = ∑ h ∈ (winkler n).deals, 𝟙 (X h) * demand h :=
    cast_sum.trans (sum_congr fun h _ => by cases X h <;> simp [indicator])
  have modular : Modular fun X => total X := fun X Y => by
    simp only [← Int.natCast_add, Int.natCast_inj]
    simp only [← Rat.natCast_inj, Rat.natCast_add, cast_total, ← sum_add]
    exact sum_congr fun h _ => by cases X h <;> cases Y h <;> simp [indicator, Rat.add_comm]
  have hall (X) : total X ≤ touching tip (edges n) X := by
    rw [← Rat.natCast_le_natCast, cast_total]
    refine Rat.le_trans (sum_le_sum fun h mem => ?_) (shares.le_touching X)
    rw [sum_mul_left]
    exact Rat.mul_le_mul_of_nonneg_left (enough h (Game.isDeal_of_mem mem)) (indicator_nonneg _)
  obtain ⟨side, serves⟩ := exists_orientation tip edges_nodup modular fun X => Int.ofNat_le.2 (hall X)
  refine ⟨strategy n side, fun h mem => ?_⟩
  calc demand h
    _ ≤ total (· = h) := by
      rw [← Rat.natCast_le_natCast, cast_total]
      refine Rat.le_trans ?_ (single_le_sum (fun _ _ => Rat.mul_nonneg (indicator_nonneg _) Rat.natCast_nonneg) mem)
      simp [indicator]
    _ ≤ (edges n).countP fun e => tip e (side e) = h := Int.ofNat_le.1 (serves _)
    _ ≤ _ := pointing_le_right side mem

/-- Conversely, no strategy is right more often, on average, than any shares are. -/
theorem AreShares.mean_right_le {share : Nat → Hats → Rat} (shares : AreShares n share) (s : Strategy (winkler n)) :
    (winkler n).mean (fun h => (count n fun i => h i ∈ s.say i h : Nat)) ≤
      (winkler n).mean fun h => ∑ i < n, share i h := by
  simp only [cast_count, decide_eq_true_eq]
  rw [Game.mean_sum, Game.mean_sum]
  refine sum_le_sum fun i mem => ?_
  have player := List.mem_range.1 mem
  refine Game.mean_le_by_lines hasColors player fun h _ => ?_
  rw [← cast_tally, sum_line, shares.whole i player]
  exact Rat.natCast_le_natCast.2 (s.plan.few i player h)

end Rounding
end Hat
