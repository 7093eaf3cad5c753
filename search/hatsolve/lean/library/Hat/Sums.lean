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

/-- If no term falls and the sum does not rise, each term stays the same. -/
theorem eq_of_sum_le (le : ∀ x ∈ l, f x ≤ g x) (total : sum l g ≤ sum l f) :
    ∀ x ∈ l, g x = f x := by
  induction l with
  | nil => simp
  | cons y l ih =>
    rw [List.forall_mem_cons] at le ⊢
    have ⟨first, rest⟩ : g y = f y ∧ sum l g ≤ sum l f := by
      have := le.1
      have := sum_le_sum le.2
      clear ih le
      grind [sum_cons]
    exact ⟨first, ih le.2 rest⟩

theorem sum_comm {m : List β} {f : α → β → Rat} : ∑ x ∈ l, ∑ y ∈ m, f x y = ∑ y ∈ m, ∑ x ∈ l, f x y := by
  induction l <;> simp [sum_const, sum_add, *]

theorem sum_perm (perm : l.Perm m) : sum l f = sum m f := by
  induction perm <;> grind [sum_cons]

theorem cast_sum {f : α → Nat} : (((l.map f).sum : Nat) : Rat) = ∑ x ∈ l, (f x : Rat) := by
  induction l <;> simp [*]

theorem sum_map_erase {l : List Nat} {i : Nat} (f : Nat → Nat) (mem : i ∈ l) :
    (l.map f).sum = f i + ((l.erase i).map f).sum :=
  ((List.perm_cons_erase mem).map f).sum_nat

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

theorem cast_count {n : Nat} {p : Nat → Bool} : (count n p : Rat) = ∑ i < n, 𝟙 (p i) := by
  rw [← cast_tally, tally_eq_countP fun _ _ => Iff.rfl, count]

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
theorem tally_le_sum {cases : List β} (p : β → α → Prop) {most : β → Nat}
    (covered : ∀ x ∈ l, q x → ∃ k ∈ cases, p k x) (each : ∀ k ∈ cases, tally l (p k) ≤ most k) :
    tally l q ≤ (cases.map most).sum := by
  refine Nat.le_trans (tally_mono covered) ?_
  clear covered
  induction cases with
  | nil => simp [tally_eq_zero]
  | cons k cases ih =>
    rw [List.forall_mem_cons] at each
    simp only [List.mem_cons, exists_eq_or_imp, List.map_cons, List.sum_cons]
    exact Nat.le_trans tally_or_le (Nat.add_le_add each.1 (ih each.2))

/-- Markov's inequality. -/
theorem tally_mul_le_sum {f : α → Nat} {least : Nat} (large : ∀ x, p x → least ≤ f x) :
    tally l p * least ≤ (l.map f).sum := by
  induction l with
  | nil => simp
  | cons x l ih =>
    have := large x
    by_cases holds : p x <;> simp [tally_cons_of, tally_cons_of_not, holds, Nat.succ_mul] at this ⊢ <;> omega

theorem exists_of_tally_lt (fewer : tally l q < tally l p) : ∃ x ∈ l, p x ∧ ¬q x :=
  Classical.byContradiction fun none => Nat.not_le_of_lt fewer (tally_mono (by simpa using none))

theorem tally_exists_le {cases : List β} {p : β → α → Prop} {most : Nat} (each : ∀ k ∈ cases, tally l (p k) ≤ most) :
    tally l (fun x => ∃ k ∈ cases, p k x) ≤ cases.length * most := by
  simpa [List.map_const'] using tally_le_sum p (most := fun _ => most) (fun _ _ => id) each

theorem le_sum_indicator {holds : α → Prop} {event : Prop}
    (covered : event → ∃ i ∈ l, holds i) : 𝟙 event ≤ ∑ i ∈ l, 𝟙 (event ∧ holds i) := by
  rw [← cast_tally]
  by_cases occurs : event
  · rw [indicator_of occurs]
    exact Rat.natCast_le_natCast.2 (tally_pos.2 (by simpa [occurs] using covered occurs))
  · exact indicator_of_not occurs ▸ Rat.natCast_nonneg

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

theorem eq_of_tally_le_one {x y : α} (few : tally l p ≤ 1) (first : x ∈ l) (second : y ∈ l) (has : p x) (also : p y) :
    x = y := Classical.byContradiction fun differs => by
  have two := tally_comp_le (l := [x, y]) (m := l) (p := p) id (by simpa) (by simp [*]) fun _ _ _ _ => id
  rw [tally_eq_length.2 (by simp [*])] at two
  exact absurd (Nat.le_trans two few) (by simp)

theorem exists_unique_of_count {n : Nat} {p : Nat → Bool} (one : count n p = 1) :
    ∃ v < n, p v ∧ ∀ j < n, p j → j = v := by
  rw [count, List.countP_eq_length_filter, List.length_eq_one_iff] at one
  obtain ⟨v, only⟩ := one
  have mem (j : Nat) : j < n ∧ p j ↔ j = v := by simpa using congrArg (j ∈ ·) only
  exact ⟨v, ((mem v).2 rfl).1, ((mem v).2 rfl).2, fun j lt holds => (mem j).1 ⟨lt, holds⟩⟩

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

/-! ## Extremes -/

theorem exists_greatest (f : α → Rat) (nonempty : l ≠ []) :
    ∃ best ∈ l, ∀ x ∈ l, f x ≤ f best := by
  induction l with
  | nil => exact absurd rfl nonempty
  | cons x l ih =>
    by_cases last : l = []
    · simp [last]
    obtain ⟨best, mem, above⟩ := ih last
    rcases Rat.le_total (a := f x) (b := f best) with less | more
    · exact ⟨best, .tail _ mem, List.forall_mem_cons.2 ⟨less, above⟩⟩
    · exact ⟨x, .head _, List.forall_mem_cons.2 ⟨Rat.le_refl, fun y mem => Rat.le_trans (above y mem) more⟩⟩

theorem min?_le {l : List Rat} {x : Rat} (mem : x ∈ l) : l.min?.getD 0 ≤ x := by
  have : Std.LawfulOrderInf Rat := ⟨by grind⟩
  cases found : l.min? with
  | none => simp_all
  | some least => exact (List.le_min?_iff found).1 Rat.le_refl x mem

/-- The greatest of 0 and the members. -/
def greatest (l : List Rat) : Rat := l.foldl max 0

theorem le_greatest {l : List Rat} {x : Rat} (mem : x = 0 ∨ x ∈ l) : x ≤ greatest l := by
  suffices ∀ start, x ≤ start ∨ x ∈ l → x ≤ l.foldl max start from this 0 (by grind)
  clear mem
  induction l with
  | nil => simp
  | cons y l ih => exact fun start known => ih (max start y) (by clear ih; grind)

/-- Entry `s` is the least total cost of so many numbers, each at most `top`, that add up to at most `s`. -/
def cheapest (cost : Nat → Nat) (top budget : Nat) : Nat → List Nat
  | 0 => []
  | k + 1 =>
    let before := cheapest cost top budget k
    (List.range (budget + 1)).map fun s =>
      ((List.range (min s top + 1)).map fun a => cost a + before.getD (s - a) 0).min?.getD 0

theorem cheapest_le {cost : Nat → Nat} {a : α → Nat} {top budget s : Nat} (each : ∀ x, a x ≤ top)
    (total : (l.map a).sum ≤ s) (within : s ≤ budget) :
    (cheapest cost top budget l.length).getD s 0 ≤ (l.map fun x => cost (a x)).sum := by
  induction l generalizing s with
  | nil => simp [cheapest]
  | cons x l ih =>
    simp only [List.map_cons, List.sum_cons] at total ⊢
    refine Nat.le_trans ?_ (Nat.add_le_add_left (ih (s := s - a x) (by omega) (by omega)) _)
    rw [List.length_cons, cheapest, List.getD_eq_getElem?_getD, List.getElem?_map, List.getElem?_range (by omega)]
    have := each x
    exact List.min?_getD_le_of_mem (List.mem_map.2 ⟨a x, List.mem_range.2 (by omega), rfl⟩)

end Hat
