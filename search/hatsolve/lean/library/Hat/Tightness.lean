import Hat.Polynomial
/-! # Tight games

A game is tight if its independence polynomial is zero on all the players and positive on every smaller set. A winning
plan then has nothing to spare, and never has two neighbors right on one deal. -/
namespace Hat
open Shearer

/-! ## Tight graphs -/

namespace Shearer
variable {α : Type} {p : α → Rat} {near : α → α → Bool} {Q : List α → Rat} {S V : List α} {w : α}

def sublists : List α → List (List α)
  | [] => [[]]
  | v :: l => (sublists l).flatMap fun S => [S, v :: S]

theorem mem_sublists : S ∈ sublists V ↔ S.Sublist V := by
  induction V generalizing S with
  | nil => simp [sublists]
  | cons v l ih =>
    simp only [sublists, List.mem_flatMap, ih, List.sublist_cons_iff, List.mem_cons, List.not_mem_nil, or_false]
    clear ih
    grind

/-- A vertex that a subset lacks can be put in its place. -/
theorem exists_insert (sub : S.Sublist V) (mem : w ∈ V) (new : w ∉ S) :
    ∃ a b, S = a ++ b ∧ (a ++ w :: b).Sublist V := by
  obtain ⟨before, after, rfl⟩ := List.append_of_mem mem
  obtain ⟨a, b, rfl, left, right⟩ := List.sublist_append_iff.1 sub
  rcases List.sublist_cons_iff.1 right with right | ⟨_, rfl, _⟩
  · exact ⟨a, b, rfl, left.append (right.cons_cons w)⟩
  · simp at new

variable (p near) in
/-- `Z` is zero on `V` and positive on its proper subsets. It follows that the weights are positive and the graph is
connected, but that is quicker to check than to prove. -/
def Tight (V : List α) : Prop :=
  Z p near V = 0 ∧ ∀ S ∈ sublists V, S ≠ V → 0 < Z p near S ∧ (S ≠ [] → ∃ w ∈ V, w ∉ S ∧ 0 < p w ∧ S.any (near w))

/-- If `Q` meets Shearer's bound on the whole of a tight graph, it does so on every subset. -/
theorem IsGraph.le_Z_of_tight (graph : IsGraph p near) (tight : Tight p near V) (obeys : Obeys p near Q V)
    (empty : Q [] = 1) (whole : Q V ≤ 0) (sub : S.Sublist V) (proper : S ≠ V) : Q S ≤ Z p near S := by
  classical
  obtain ⟨zero, smaller⟩ := tight
  simp only [mem_sublists] at smaller
  -- Let `M` be the largest ratio `Q / Z` on a proper subset.
  obtain ⟨best, mem, largest⟩ := exists_greatest (fun X => Q X / Z p near X) (l := (sublists V).filter (· ≠ V))
    (List.ne_nil_of_mem (a := S) (by simp [mem_sublists, sub, proper]))
  simp only [List.mem_filter, mem_sublists, decide_eq_true_eq] at mem largest
  have attained := Rat.div_mul_cancel (a := Q best) (Rat.ne_of_gt (smaller best mem.1 mem.2).1)
  generalize Q best / Z p near best = M at largest attained
  have bound (X : List α) (sub : X.Sublist V) : Q X ≤ M * Z p near X := by
    by_cases all : X = V
    · rwa [all, zero, Rat.mul_zero]
    · exact (div_le_iff (smaller X sub all).1).1 (largest X ⟨sub, all⟩)
  -- If a set attains it, so does what is left without the neighbors of an outsider, and in the end the empty set.
  have descend (X : List α) (sub : X.Sublist V) (proper : X ≠ V) (attains : M * Z p near X ≤ Q X) : M ≤ 1 := by
    induction size : X.length using Nat.strongRecOn generalizing X with | _ _ ih
    by_cases none : X = []
    · simpa [none, Z, empty] using attains
    obtain ⟨w, mem, new, weight, touches⟩ := (smaller X sub proper).2 none
    have shorter : (far near w X).length < X.length :=
      List.length_filter_lt_length_iff_exists.2 (by simpa using touches)
    refine ih _ (size ▸ shorter) _ (far_sublist.trans sub) (fun all => Nat.not_lt.2 sub.length_le (all ▸ shorter))
      (Rat.le_of_mul_le_mul_left ?_ weight) rfl
    obtain ⟨a, b, rfl, larger⟩ := exists_insert sub mem new
    have step := Rat.le_trans (obeys a w b larger) (bound _ larger)
    rw [graph.Z_insert] at step
    clear ih smaller largest bound touches
    grind
  have one := descend best mem.1 mem.2 (attained ▸ Rat.le_refl)
  simpa using Rat.le_trans (bound S sub) (Rat.mul_le_mul_of_nonneg_right one (Rat.le_of_lt (smaller S sub proper).1))

end Shearer

/-! ## Tight games -/

/-- This looks at every set of players, so it is for small games and compiled code. -/
def isTight (g : Game) : Bool :=
  have : Decidable (Tight g.chance g.near g.players) := by unfold Tight; infer_instance
  Tight g.chance g.near g.players

/-- In a tight game, a winning plan never has two neighbors right on one deal. -/
theorem neighbors_not_both_right {g : Game} {h : Hats} {u v : Nat} (tight : isTight g) (p : Plan g)
    (wins : p.Wins .all) (deal : g.IsDeal h) (first : u < g.n) (second : v < g.n) (other : v ≠ u) (sees : g.sees u v) :
    ¬(p.right u h ∧ p.right v h) := by
  have tight : Tight g.chance g.near g.players := by simpa [isTight] using tight
  have colors : g.HasColors := fun i player => Nat.zero_lt_of_lt (deal i player)
  have whole : g.avoids p.right g.players ≤ 0 := Rat.not_lt.1 fun pos => by
    obtain ⟨x, deal, wrong⟩ := Game.exists_of_avoids_pos colors pos
    obtain ⟨i, player, right⟩ := wins x (Game.occurs_all.2 deal)
    exact wrong i (Game.mem_players.2 player) right
  obtain ⟨a, b, single, pair⟩ := exists_insert (S := [v]) (V := g.players) (w := u) (by simpa) (by simpa)
    (by simpa using other.symm)
  have meets : g.avoids p.right (a ++ u :: b) ≤ Z g.chance g.near (a ++ u :: b) := by
    by_cases all : a ++ u :: b = g.players
    · rwa [all, tight.1]
    · exact g.isGraph.le_Z_of_tight tight (p.obeys colors (by simp)) (Game.avoids_nil colors) whole pair all
  have close : g.near u v := by simp [Game.near, sees]
  simp only [g.isGraph.Z_insert, ← single, far, List.filter, close, Bool.not_true, Z] at meets
  have inclusion : g.mean (fun x => 1 + 𝟙 (p.right u x ∧ p.right v x)) =
      g.avoids p.right (a ++ u :: b) + (g.mean (fun x => 𝟙 (p.right u x)) + g.mean fun x => 𝟙 (p.right v x)) := by
    simp only [Game.avoids, ← Game.mean_add, List.perm_middle.mem_iff, ← single, List.forall_mem_cons,
      List.not_mem_nil, false_imp_iff, implies_true]
    exact Game.mean_congr fun x _ => by clear colors; grind
  rw [Game.mean_add, Game.mean_const colors] at inclusion
  have never : g.mean (fun x => 𝟙 (p.right u x ∧ p.right v x)) ≤ 0 := by
    have one := p.mean_right_le colors first
    have two := p.mean_right_le colors second
    clear colors pair single
    grind
  obtain ⟨x, mem, same⟩ := Game.exists_mem_deals deal
  have zero := Game.eq_zero_of_mean colors (fun _ _ => indicator_nonneg _) never mem
  rw [p.congr first same, p.congr second same] at zero
  exact fun both => absurd zero (indicator_of both ▸ by decide)

end Hat
