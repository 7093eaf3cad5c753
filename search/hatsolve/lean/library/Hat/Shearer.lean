import Hat.Sums
/-! # Shearer's bound

Vertices have weights `p`, and some are `near` each other. If the independence polynomial `Z` is positive on every
prefix of an order, it is a lower bound for any `Q` that obeys its recurrence as an inequality. The bound is
Shearer's. A set of vertices is a list here, and its subsets are the sublists. -/
namespace Hat.Shearer
open List (Sublist)

variable {α : Type} (p : α → Rat) (near : α → α → Bool)

/-- The listed vertices that are not near `v`. -/
def far (v : α) (l : List α) : List α := l.filter (!near v ·)

/-- The sum, over the independent sets, of the product of their `-p v`. -/
def Z : List α → Rat
  | [] => 1
  | v :: l => Z l - p v * Z (far near v l)
termination_by l => l.length
decreasing_by all_goals simp [far, Nat.lt_succ_iff, List.length_filter_le]

/-- `Z` is positive on every subset. -/
def Good (S : List α) : Prop := ∀ T : List α, T.Sublist S → 0 < Z p near T

/-- Within `S`, adding a vertex lowers `Q` by no more than the recurrence of `Z` says. -/
def Obeys (Q : List α → Rat) (S : List α) : Prop :=
  ∀ a v b, (a ++ v :: b).Sublist S → Q (a ++ b) - p v * Q (far near v (a ++ b)) ≤ Q (a ++ v :: b)

/-- The weights are not negative, and nearness is mutual. -/
structure IsGraph : Prop where
  nonneg : ∀ v, 0 ≤ p v
  symm : ∀ u v, near u v = near v u

variable {p near} {Q : List α → Rat} {S T l : List α} {u v : α}

theorem far_sublist : (far near v l).Sublist l := List.filter_sublist

theorem far_comm : far near u (far near v l) = far near v (far near u l) := by
  simp [far, Bool.and_comm]

theorem far_insert (a b : List α) : far near u (a ++ v :: b) =
    if near u v then far near u (a ++ b) else far near u a ++ v :: far near u b := by
  cases close : near u v <;> simp [far, close]

theorem far_append (a b : List α) : far near u a ++ far near u b = far near u (a ++ b) := (List.filter_append ..).symm

theorem sublist_insert (a b : List α) : (a ++ b).Sublist (a ++ v :: b) := by simp

/-- A proper subset leaves out some vertex. -/
theorem exists_left_out (sub : T.Sublist S) : T = S ∨ ∃ a v b, S = a ++ v :: b ∧ T.Sublist (a ++ b) := by
  induction sub with
  | slnil => exact .inl rfl
  | cons v sub _ => exact .inr ⟨[], v, _, rfl, sub⟩
  | cons_cons u _ ih =>
    rcases ih with rfl | ⟨a, v, b, rfl, sub⟩
    · exact .inl rfl
    · exact .inr ⟨u :: a, v, b, rfl, sub.cons_cons u⟩

namespace IsGraph
variable (graph : IsGraph p near)
include graph

/-- The recurrence holds at every vertex, and not only the first. -/
theorem Z_insert (a : List α) (v : α) (b : List α) :
    Z p near (a ++ v :: b) = Z p near (a ++ b) - p v * Z p near (far near v (a ++ b)) := by
  induction size : a.length using Nat.strongRecOn generalizing a b with | _ _ ih
  match a with
  | [] => simp [Z]
  | u :: a =>
    have whole := ih _ (by simp [← size]) a b rfl
    have rest := ih _ (size ▸ Nat.lt_succ_of_le far_sublist.length_le) (far near u a) (far near u b) rfl
    have first := far_insert (near := near) (u := v) (v := u) [] (a ++ b)
    rw [far_append, far_comm] at rest
    rw [List.nil_append, graph.symm] at first
    simp only [List.cons_append, Z, whole, far_insert, first]
    clear ih first whole
    split
    · simp only [List.nil_append]; grind
    · simp only [rest, show far near v [] = [] from rfl, List.nil_append, Z]; grind

/-- Within a good set, `Q / Z` never falls as vertices are added. -/
theorem ratio_mono (good : Good p near S) (obeys : Obeys p near Q S) (sub : T.Sublist S) :
    Q T / Z p near T ≤ Q S / Z p near S := by
  induction size : S.length using Nat.strongRecOn generalizing S T with | _ _ ih
  rcases exists_left_out sub with rfl | ⟨a, v, b, rfl, within⟩
  · exact Rat.le_refl
  have less := sublist_insert (v := v) a b
  have earlier {T} (sub : Sublist T (a ++ b)) := ih _ (by simp [← size]) (fun X sub => good X (sub.trans less))
    (fun _ _ _ sub => obeys _ _ _ (sub.trans less)) sub rfl
  refine Rat.le_trans (earlier within) ((le_div_iff (good _ (.refl _))).2 ?_)
  have apart := Rat.mul_le_mul_of_nonneg_left
    ((div_le_iff (good _ (far_sublist.trans less))).1 (earlier (far_sublist (near := near) (v := v)))) (graph.nonneg v)
  have before := Rat.div_mul_cancel (a := Q (a ++ b)) (Rat.ne_of_gt (good _ less))
  have step := obeys a v b (.refl _)
  rw [graph.Z_insert]
  generalize Q (a ++ b) / Z p near (a ++ b) = ratio at apart before
  clear ih earlier
  grind

/-- Within a good set, `Z` of the vertices far from `u` is itself such a `Q`. -/
theorem obeys_far (good : Good p near S) (u : α) : Obeys p near (fun X => Z p near (far near u X)) S := by
  intro a v b sub
  simp only [far_insert]
  split
  · have := Rat.mul_nonneg (graph.nonneg v) (Rat.le_of_lt (good (far near u (far near v (a ++ b)))
      (far_sublist.trans (far_sublist.trans ((sublist_insert a b).trans sub)))))
    grind
  · rw [graph.Z_insert, far_append, far_comm]
    exact Rat.le_refl

/-- A good set stays good with one more vertex, if `Z` of the whole stays positive. -/
theorem good_concat (good : Good p near S) (pos : 0 < Z p near (S ++ [v])) : Good p near (S ++ [v]) := by
  intro X sub
  obtain ⟨T, last, rfl, old, new⟩ := List.sublist_append_iff.1 sub
  obtain rfl | rfl : last = [] ∨ last = [v] := by simpa [List.sublist_cons_iff] using new
  · simpa using good T old
  rw [graph.Z_insert, List.append_nil, ← Rat.lt_iff_sub_pos] at pos ⊢
  have quotient {X} (sub : Sublist X S) :
      p v * Z p near (far near v X) < Z p near X ↔ p v * (Z p near (far near v X) / Z p near X) < 1 := by
    rw [Rat.div_def, ← Rat.mul_assoc, ← Rat.div_def, Rat.div_lt_iff (good X sub), Rat.one_mul]
  have smaller := Rat.mul_le_mul_of_nonneg_left (graph.ratio_mono good (graph.obeys_far good v) old) (graph.nonneg v)
  exact (quotient old).2 (Std.lt_of_le_of_lt smaller ((quotient (.refl S)).1 pos))

/-- One chain is enough. -/
theorem good_of_prefixes (pos : ∀ k, 0 < Z p near (S.take k)) : Good p near S := by
  suffices ∀ k, Good p near (S.take k) by simpa using this S.length
  intro k
  induction k with
  | zero => simp +decide [Good, Z]
  | succ k ih =>
    have next := pos (k + 1)
    rw [List.take_add_one] at next ⊢
    cases last : S[k]? with
    | none => simpa using ih
    | some v => exact graph.good_concat ih (by simpa [last] using next)

/-- Shearer's bound. -/
theorem Z_le (good : Good p near S) (obeys : Obeys p near Q S) (empty : Q [] = 1) : Z p near S ≤ Q S := by
  have ratio := graph.ratio_mono good obeys (List.nil_sublist S)
  rw [le_div_iff (good S (.refl _)), empty, Z] at ratio
  grind

end IsGraph

/-! ## Evaluation

The vertices are taken in order. The independent sets so far are grouped by the later vertices that they block, so
a narrow order has few groups. Bit `i` of a mask stands for the vertex that is `i` places ahead. -/

/-- A sum of terms, each a mask and a coefficient, as a search tree. -/
inductive Terms
  | nil
  | node (left : Terms) (mask : Nat) (coefficient : Int) (right : Terms)

namespace Terms

/-- Adds a term. The masks are compared in a scrambled order, which keeps the tree shallow. -/
def add (mask : Nat) (coefficient : Int) : Terms → Terms
  | nil => node nil mask coefficient nil
  | node left m c right =>
    bif Nat.beq mask m then node left m (c + coefficient) right
    else bif Nat.ble (mask * 2654435761 % 4294967291) (m * 2654435761 % 4294967291) then
      node (left.add mask coefficient) m c right
    else node left m c (right.add mask coefficient)

def fold {β : Type} (f : Nat → Int → β → β) : Terms → β → β
  | nil, start => start
  | node left m c right, start => left.fold f (f m c (right.fold f start))

/-- The sum, if each mask has this worth. -/
def value (worth : Nat → Rat) : Terms → Rat
  | nil => 0
  | node left m c right => left.value worth + c * worth m + right.value worth

def total (terms : Terms) : Int := terms.fold (fun _ c sum => c + sum) 0

variable {worth : Nat → Rat} {terms : Terms}

theorem value_add {m : Nat} {c : Int} : (terms.add m c).value worth = terms.value worth + c * worth m := by
  induction terms with
  | nil => simp only [add, value]; grind
  | node left mask _ right onLeft onRight =>
    simp only [add, cond_eq_ite, Nat.beq_eq, apply_ite (value worth), value, onLeft, onRight, Rat.intCast_add]
    clear onLeft onRight
    grind

/-- If each step of a fold adds its term's worth, so does the whole fold. -/
theorem measure_fold {β : Type} {f : Nat → Int → β → β} (measure : β → Rat) (scale : Rat)
    (each : ∀ m c x, measure (f m c x) = measure x + scale * (c * worth m)) (start : β) :
    measure (terms.fold f start) = measure start + scale * terms.value worth := by
  induction terms generalizing start with
  | nil => simp [fold, value, Rat.add_zero]
  | node _ _ _ _ onLeft onRight =>
    rw [fold, value, onLeft, each, onRight]
    clear each onLeft onRight
    grind

theorem cast_total : terms.total = terms.value fun _ => 1 := by
  simpa [total, Rat.zero_add] using
    terms.measure_fold (worth := fun _ => 1) (f := fun _ c sum => c + sum) Int.cast 1 (by simp [Rat.add_comm]) 0

/-- Passes a vertex with this weight, which blocks these later ones. All is scaled by the weight's denominator. -/
def pass (terms : Terms) (weight : Rat) (blocks : Nat) : Terms :=
  terms.fold (fun m c next =>
    let skipped := next.add (m / 2) (c * weight.den)
    bif Nat.beq (m % 2) 1 then skipped else skipped.add (m / 2 ||| blocks) (-c * weight.num)) nil

end Terms

/-- The mask of the listed vertices that pass the test. -/
def maskOf (test : α → Bool) : List α → Nat
  | [] => 0
  | v :: l => bif test v then 2 * maskOf test l + 1 else 2 * maskOf test l

/-- The listed vertices that are not in the mask. -/
def unblocked (mask : Nat) : List α → List α
  | [] => []
  | v :: l => if mask % 2 = 1 then unblocked (mask / 2) l else v :: unblocked (mask / 2) l

theorem unblocked_zero : unblocked 0 l = l := by
  induction l <;> simp [unblocked, *]

theorem unblocked_or {mask k : Nat} :
    unblocked (mask ||| maskOf (near v) l) (l.take k) = far near v (unblocked mask (l.take k)) := by
  induction l generalizing mask k with
  | nil => simp [unblocked, far]
  | cons u l ih =>
    cases k with
    | zero => rfl
    | succ k =>
      have half : (2 * maskOf (near v) l + 1) / 2 = maskOf (near v) l := by omega
      simp only [List.take_succ_cons, unblocked, Nat.or_div_two, Nat.or_mod_two_eq_one, maskOf]
      cases close : near v u <;> by_cases blocked : mask % 2 = 1 <;> simp [blocked, half, ih, far, close]

theorem value_pass {terms : Terms} {k : Nat} :
    (terms.pass (p v) (maskOf (near v) l)).value (fun m => Z p near (unblocked m (l.take k))) =
      (p v).den * terms.value fun m => Z p near (unblocked m (v :: l.take k)) := by
  refine (Terms.measure_fold (Terms.value _) _ (fun m c next => ?_) _).trans (Rat.zero_add _)
  have numerator : ((p v).num : Rat) = p v * (p v).den := by
    rw [← Rat.div_mul_cancel (a := (p v).num) (b := (p v).den) (by simp [Rat.den_nz]), ← Rat.mkRat_eq_div,
      Rat.mkRat_self]
  simp only [cond_eq_ite, Nat.beq_eq, unblocked]
  split <;> simp only [Terms.value_add, unblocked_or, Z, Rat.intCast_mul, Rat.intCast_neg, Rat.intCast_natCast]
  all_goals grind

variable (p near) in
/-- Whether `Z` stays positive to the end, and there exceeds `floor`, which is scaled along with the terms. -/
def staysAbove (floor : Rat) : List α → Terms → Nat → Bool
  | [], terms, scale => 0 < terms.total && floor * scale < terms.total
  | v :: l, terms, scale =>
    0 < terms.total && staysAbove floor l (terms.pass (p v) (maskOf (near v) l)) (scale * (p v).den)

theorem staysAbove_sound {floor : Rat} {terms : Terms} {scale : Nat} (ok : staysAbove p near floor l terms scale) :
    (∀ k, 0 < terms.value fun m => Z p near (unblocked m (l.take k))) ∧
      floor * scale < terms.value fun m => Z p near (unblocked m l) := by
  induction l generalizing terms scale with
  | nil => simpa [staysAbove, unblocked, Z, ← Terms.cast_total, Rat.intCast_pos] using ok
  | cons v l ih =>
    simp only [staysAbove, Bool.and_eq_true, decide_eq_true_eq] at ok
    obtain ⟨prefixes, whole⟩ := ih ok.2
    have scaled : (0 : Rat) ≤ (p v).den := Rat.natCast_nonneg
    refine ⟨fun k => ?_, Rat.lt_of_mul_lt_mul_left ?_ scaled⟩
    · cases k with
      | zero => simpa [unblocked, Z, ← Terms.cast_total, Rat.intCast_pos] using ok.1
      | succ k => exact Rat.lt_of_mul_lt_mul_left (by simpa [value_pass] using prefixes k) scaled
    · have last := value_pass (p := p) (near := near) (v := v) (l := l) (terms := terms) (k := l.length)
      rw [List.take_length] at last
      rwa [last, Rat.natCast_mul, ← Rat.mul_assoc, Rat.mul_comm] at whole

variable (p near) in
/-- `Z` is positive on every prefix of the order, and exceeds `floor` on the whole. -/
def exceeds (order : List α) (floor : Rat) : Bool := staysAbove p near floor order (.node .nil 0 1 .nil) 1

/-- Shearer's bound, with its conditions checked by evaluation. -/
theorem IsGraph.lt_of_exceeds (graph : IsGraph p near) {floor : Rat} (ok : exceeds p near S floor)
    (obeys : Obeys p near Q S) (empty : Q [] = 1) : floor < Q S := by
  have ⟨prefixes, whole⟩ : (∀ k, 0 < Z p near (S.take k)) ∧ floor < Z p near S := by
    simpa [Terms.value, unblocked_zero, Rat.zero_add, Rat.add_zero] using staysAbove_sound ok
  exact Std.lt_of_lt_of_le whole (graph.Z_le (graph.good_of_prefixes prefixes) obeys empty)

end Hat.Shearer
