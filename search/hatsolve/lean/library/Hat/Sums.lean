import Hat.Spec
/-! # Finite sums and counts

The library needs no Mathlib, so the few facts about sums that it uses are proved here. -/
namespace Hat

variable {α β : Type} {l m : List α} {f g : α → Rat} {p q : α → Prop}

def sum (l : List α) (f : α → Rat) : Rat := (l.map f).sum

scoped macro "∑ " x:ident " ∈ " l:term ", " body:term:67 : term => `(sum $l fun $x => $body)
scoped macro "∑ " x:ident " < " n:term ", " body:term:67 : term => `(sum (List.range $n) fun $x => $body)

@[simp] theorem sum_nil : sum [] f = 0 := rfl

@[simp] theorem sum_cons {x : α} : sum (x :: l) f = f x + sum l f := rfl

theorem sum_append : sum (l ++ m) f = sum l f + sum m f := by
  induction l <;> simp <;> grind

theorem sum_range_succ {n : Nat} {f : Nat → Rat} : sum (List.range (n + 1)) f = sum (List.range n) f + f n := by
  simp [List.range_succ, sum_append, Rat.add_zero]

theorem sum_map {l : List β} {e : β → α} : sum (l.map e) f = ∑ x ∈ l, f (e x) := by
  simp [sum, Function.comp_def]

theorem sum_flatMap {l : List β} {e : β → List α} : sum (l.flatMap e) f = ∑ x ∈ l, sum (e x) f := by
  induction l <;> simp [sum_append, *]

theorem sum_const {c : Rat} : sum l (fun _ => c) = l.length * c := by
  induction l <;> simp <;> grind

theorem sum_add : ∑ x ∈ l, (f x + g x) = sum l f + sum l g := by
  induction l <;> simp <;> grind

theorem sum_mul_left {c : Rat} : ∑ x ∈ l, c * f x = c * sum l f := by
  induction l <;> simp <;> grind

theorem sum_congr (same : ∀ x ∈ l, f x = g x) : sum l f = sum l g :=
  congrArg List.sum (List.map_congr_left same)

theorem sum_le_sum (le : ∀ x ∈ l, f x ≤ g x) : sum l f ≤ sum l g := by
  induction l <;> simp at * <;> grind

theorem sum_nonneg (nonneg : ∀ x ∈ l, 0 ≤ f x) : 0 ≤ sum l f := by
  simpa [sum_const] using sum_le_sum nonneg

theorem single_le_sum {x : α} (nonneg : ∀ x ∈ l, 0 ≤ f x) (mem : x ∈ l) : f x ≤ sum l f := by
  induction l with
  | nil => simp at mem
  | cons y l ih =>
    rw [List.forall_mem_cons] at nonneg
    have := sum_nonneg nonneg.2
    rw [sum_cons]
    grind

theorem sum_comm {m : List β} {f : α → β → Rat} : ∑ x ∈ l, ∑ y ∈ m, f x y = ∑ y ∈ m, ∑ x ∈ l, f x y := by
  induction l <;> simp [sum_const, sum_add, *]

theorem sum_perm (perm : l.Perm m) : sum l f = sum m f := by
  induction perm <;> grind [sum_cons]

theorem cast_sum {f : α → Nat} : (((l.map f).sum : Nat) : Rat) = ∑ x ∈ l, (f x : Rat) := by
  induction l <;> simp [*]

theorem div_nonneg {a b : Rat} (ha : 0 ≤ a) (hb : 0 ≤ b) : 0 ≤ a / b := by
  rcases Rat.le_iff_lt_or_eq.1 hb with pos | rfl
  · exact Rat.mul_nonneg ha (Rat.le_of_lt (Rat.inv_pos.2 pos))
  · simp [Rat.div_def]

theorem div_le_iff {a b c : Rat} (pos : 0 < b) : a / b ≤ c ↔ a ≤ c * b := by
  rw [← Rat.not_lt, ← Rat.not_lt, Rat.lt_div_iff pos]

theorem le_div_iff {a b c : Rat} (pos : 0 < b) : c ≤ a / b ↔ c * b ≤ a := by
  rw [← Rat.not_lt, ← Rat.not_lt, Rat.div_lt_iff pos]

theorem div_le_div_right {a b c : Rat} (le : a ≤ b) (pos : 0 < c) : a / c ≤ b / c := by
  rwa [div_le_iff pos, Rat.div_mul_cancel (Rat.ne_of_gt pos)]

/-! ## Indicators and tallies

They take any statement, decidable or not, so they occur in proofs and never in checks. -/

open Classical in
noncomputable def indicator (p : Prop) : Rat := if p then 1 else 0

scoped notation "𝟙" => indicator

theorem indicator_of {p : Prop} (holds : p) : 𝟙 p = 1 := if_pos holds

theorem indicator_of_not {p : Prop} (fails : ¬p) : 𝟙 p = 0 := if_neg fails

/-- With this fact at hand, `grind` settles any linear inequality between indicators. -/
theorem indicator_cases (p : Prop) : p ∧ 𝟙 p = 1 ∨ ¬p ∧ 𝟙 p = 0 := by
  by_cases holds : p <;> simp [indicator, holds]

grind_pattern indicator_cases => 𝟙 p

theorem indicator_nonneg (p : Prop) : 0 ≤ 𝟙 p := by grind

theorem indicator_mono {p q : Prop} (implies : p → q) : 𝟙 p ≤ 𝟙 q := by grind

theorem indicator_and (p q : Prop) : 𝟙 (p ∧ q) = 𝟙 p * 𝟙 q := by
  by_cases hp : p <;> by_cases hq : q <;> simp [indicator, hp, hq]

open Classical in
/-- How many members of the list have the property. -/
noncomputable def tally (l : List α) (p : α → Prop) : Nat := l.countP fun x => p x

@[simp] theorem tally_nil : tally [] p = 0 := rfl

theorem tally_cons_of {x : α} (holds : p x) : tally (x :: l) p = tally l p + 1 := by
  simp [tally, holds]

theorem tally_cons_of_not {x : α} (fails : ¬p x) : tally (x :: l) p = tally l p := by
  simp [tally, fails]

theorem tally_eq_countP {b : α → Bool} (same : ∀ x ∈ l, p x ↔ b x) : tally l p = l.countP b :=
  List.countP_congr (by simpa using same)

theorem cast_tally : (tally l p : Rat) = ∑ x ∈ l, 𝟙 (p x) := by
  induction l with
  | nil => rfl
  | cons x l ih => by_cases holds : p x <;> simp [tally_cons_of, tally_cons_of_not, holds, ih] <;> grind

theorem tally_mono (implies : ∀ x ∈ l, p x → q x) : tally l p ≤ tally l q :=
  List.countP_mono_left (by simpa using implies)

theorem tally_congr (same : ∀ x ∈ l, p x ↔ q x) : tally l p = tally l q :=
  List.countP_congr (by simpa using same)

theorem tally_map {l : List β} {e : β → α} : tally (l.map e) p = tally l fun x => p (e x) :=
  List.countP_map

theorem tally_le_length : tally l p ≤ l.length := List.countP_le_length

theorem tally_pos : 0 < tally l p ↔ ∃ x ∈ l, p x := by simp [tally]

theorem tally_eq_zero : tally l p = 0 ↔ ∀ x ∈ l, ¬p x := by simp [tally]

theorem tally_eq_length : tally l p = l.length ↔ ∀ x ∈ l, p x := by simp [tally]

theorem tally_add_not : tally l p + tally l (fun x => ¬p x) = l.length := by
  induction l with
  | nil => rfl
  | cons x l ih => by_cases holds : p x <;> simp [tally_cons_of, tally_cons_of_not, holds] <;> omega

theorem tally_or_le : tally l (fun x => p x ∨ q x) ≤ tally l p + tally l q := by
  rw [← Rat.natCast_le_natCast, Rat.natCast_add, cast_tally, cast_tally, cast_tally, ← sum_add]
  exact sum_le_sum (by grind)

/-- The union bound. -/
theorem tally_exists_le {cases : List β} {p : β → α → Prop} {most : Nat}
    (each : ∀ k ∈ cases, tally l (p k) ≤ most) : tally l (fun x => ∃ k ∈ cases, p k x) ≤ cases.length * most := by
  induction cases with
  | nil => simp [tally_eq_zero]
  | cons k cases ih =>
    rw [List.forall_mem_cons] at each
    have union := tally_or_le (l := l) (p := p k) (q := fun x => ∃ k ∈ cases, p k x)
    have rest := ih each.2
    simp only [List.mem_cons, exists_eq_or_imp, List.length_cons, Nat.succ_mul]
    omega

theorem tally_le_one (nodup : l.Nodup) (unique : ∀ x ∈ l, ∀ y ∈ l, p x → p y → x = y) : tally l p ≤ 1 := by
  induction l with
  | nil => simp
  | cons x l ih =>
    by_cases holds : p x
    · rw [tally_cons_of holds, tally_eq_zero.2 (by grind)]
      exact Nat.le_refl 1
    · rw [tally_cons_of_not holds]
      exact ih (by grind) (by grind)

theorem tally_mem_le (nodup : l.Nodup) (m : List α) : tally l (· ∈ m) ≤ m.length := by
  simpa using tally_exists_le (cases := m) (p := fun k x => x = k) fun _ _ => tally_le_one nodup (by grind)

/-- An injection takes no more members into a set than the set has. -/
theorem tally_comp_le {m : List β} {p : β → Prop} (e : α → β) (nodup : l.Nodup) (into : ∀ x ∈ l, e x ∈ m)
    (injective : ∀ x ∈ l, ∀ y ∈ l, e x = e y → x = y) : tally l (fun x => p (e x)) ≤ tally m p := by
  classical
  calc tally l (fun x => p (e x))
    _ ≤ tally l fun x => ∃ k ∈ m.filter (p ·), e x = k := tally_mono (by grind)
    _ ≤ (m.filter (p ·)).length * 1 := tally_exists_le fun _ _ => tally_le_one nodup (by grind)
    _ = tally m p := by simp [tally, List.countP_eq_length_filter]

/-- Between two nested sets lies a set of every size in between. -/
theorem exists_between {size : Nat} (nodup : l.Nodup) (nested : ∀ x, p x → q x) (low : tally l p ≤ size)
    (high : size ≤ tally l q) : ∃ r : α → Prop, tally l r = size ∧ (∀ x, p x → r x) ∧ ∀ x, r x → q x := by
  induction size with
  | zero => exact ⟨p, by omega, fun _ => id, nested⟩
  | succ size ih =>
    by_cases enough : tally l p = size + 1
    · exact ⟨p, enough, fun _ => id, nested⟩
    obtain ⟨r, has, above, below⟩ := ih (by omega) (by omega)
    have ⟨y, mem, new⟩ : ∃ y ∈ l, q y ∧ ¬r y := Classical.byContradiction fun none => by
      have : tally l q ≤ tally l r := tally_mono (by grind)
      omega
    refine ⟨fun x => r x ∨ x = y, ?_, by grind, by grind⟩
    have one : tally l (· = y) = 1 :=
      Nat.le_antisymm (tally_le_one nodup (by grind)) (tally_pos.2 ⟨y, mem, rfl⟩)
    rw [← has, ← one, ← Rat.natCast_inj, Rat.natCast_add, cast_tally, cast_tally, cast_tally, ← sum_add]
    exact sum_congr fun x _ => by clear ih nested above below; grind

/-! ## Tuples -/

/-- Every way to pick one member from each of the lists, in lexicographic order. -/
def tuples : List (List α) → List (List α)
  | [] => [[]]
  | options :: rest =>
    let tails := tuples rest
    options.flatMap fun x => tails.map (x :: ·)

theorem map_mem_tuples {l : List β} {options : β → List α} {pick : β → α} :
    l.map pick ∈ tuples (l.map options) ↔ ∀ x ∈ l, pick x ∈ options x := by
  induction l <;> simp [tuples, *]

theorem tuples_nodup {options : List (List α)} (nodup : ∀ l ∈ options, l.Nodup) : (tuples options).Nodup := by
  induction options with
  | nil => simp [tuples]
  | cons l rest ih =>
    rw [List.forall_mem_cons] at nodup
    refine List.pairwise_flatMap.2 ⟨fun _ _ => List.pairwise_map.2 ((ih nodup.2).imp (by simp)), ?_⟩
    exact nodup.1.imp (by grind)

/-- The greatest of 0 and the members. -/
def greatest (l : List Rat) : Rat := l.foldl max 0

theorem le_greatest {l : List Rat} {x : Rat} (mem : x = 0 ∨ x ∈ l) : x ≤ greatest l := by
  suffices ∀ start, x ≤ start ∨ x ∈ l → x ≤ l.foldl max start from this 0 (by grind)
  clear mem
  induction l with
  | nil => simp
  | cons y l ih => exact fun start known => ih (max start y) (by clear ih; grind)

end Hat
