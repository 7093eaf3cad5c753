import Hat.Sums
/-! # Colorings, and means over them

`mean q players f h` is the mean of `f` as the listed players' hats vary and the others stay as in `h`.
`g.mean f` is the mean over all deals. Dealing some hats again does not change it, and that one fact
carries every counting argument in the library. -/
namespace Hat

/-- The hats `h`, but player `v` wears `c`. -/
def put (h : Hats) (v c : Nat) : Hats := fun j => if j = v then c else h j

variable {q : Nat → Nat} {h h' : Hats} {u v c d : Nat} {l : List Nat} {f f' : Hats → Rat}

@[simp] theorem put_same : put h v c v = c := if_pos rfl

theorem put_other (ne : u ≠ v) : put h v c u = h u := if_neg ne

@[simp] theorem put_put : put (put h v c) v d = put h v d := by funext j; grind [put]

@[simp] theorem put_self : put h v (h v) = h := by funext j; grind [put]

theorem put_comm (ne : u ≠ v) : put (put h u c) v d = put (put h v d) u c := by funext j; grind [put]

/-- The hat of `v` makes no difference to `f`. -/
def Ignores {α : Sort _} (f : Hats → α) (v : Nat) : Prop := ∀ h c, f (put h v c) = f h

/-! ## Colorings -/

/-- All ways to color the listed players again. -/
def colorings (q : Nat → Nat) : List Nat → Hats → List Hats
  | [], h => [h]
  | v :: l, h => (List.range (q v)).flatMap fun c => colorings q l (put h v c)

theorem mem_colorings : h' ∈ colorings q l h ↔ (∀ j ∈ l, h' j < q j) ∧ ∀ j, j ∉ l → h' j = h j := by
  induction l generalizing h with
  | nil => simp [colorings, funext_iff]
  | cons v l ih =>
    simp only [colorings, List.mem_flatMap, List.mem_range, ih]
    exact ⟨by grind [put], fun _ => ⟨h' v, by grind [put]⟩⟩

/-- The lists of colors that these players can wear. -/
def views (q : Nat → Nat) (l : List Nat) : List (List Nat) := tuples (l.map fun j => List.range (q j))

theorem map_mem_views : l.map h ∈ views q l ↔ ∀ j ∈ l, h j < q j := by
  simp [views, map_mem_tuples]

theorem views_nodup : (views q l).Nodup :=
  tuples_nodup (List.forall_mem_map.2 fun _ _ => List.nodup_range)

theorem length_views : (views q l).length = (l.map q).prod := by
  induction l <;> simp_all [views, tuples, List.map_const']

theorem views_eq_map (nodup : l.Nodup) (h : Hats) : views q l = (colorings q l h).map l.map := by
  induction l generalizing h with
  | nil => rfl
  | cons v l ih =>
    rw [List.nodup_cons] at nodup
    simp only [views, List.map_cons, tuples, colorings, List.map_flatMap] at ih ⊢
    congr 1; funext c
    rw [ih nodup.2 (put h v c), List.map_map]
    exact List.map_congr_left fun x mem => by simp [(mem_colorings.1 mem).2 v nodup.1]

/-! ## Means over some hats -/

def mean (q : Nat → Nat) : List Nat → (Hats → Rat) → Hats → Rat
  | [], f, h => f h
  | v :: l, f, h => (∑ c < q v, mean q l f (put h v c)) / q v

theorem mean_single : mean q [v] f h = (∑ c < q v, f (put h v c)) / q v := rfl

theorem mean_append {l' : List Nat} : mean q (l ++ l') f h = mean q l (mean q l' f) h := by
  induction l generalizing h <;> simp [mean, *]

theorem mean_eq_sum : mean q l f h = sum (colorings q l h) f / ((l.map q).prod : Nat) := by
  induction l generalizing h with
  | nil => simp [mean, colorings]; grind
  | cons v l ih =>
    simp only [mean, ih, colorings, sum_flatMap, List.map_cons, List.prod_cons, Rat.natCast_mul, Rat.div_def,
      Rat.inv_mul_rev, Rat.mul_comm (sum ..), sum_mul_left]
    grind

theorem mean_add : mean q l (fun h => f h + f' h) h = mean q l f h + mean q l f' h := by
  simp only [mean_eq_sum, sum_add, Rat.div_def, Rat.add_mul]

theorem mean_mul_left {a : Rat} : mean q l (fun h => a * f h) h = a * mean q l f h := by
  simp only [mean_eq_sum, sum_mul_left, Rat.div_def, Rat.mul_assoc]

theorem mean_mono (le : ∀ x ∈ colorings q l h, f x ≤ f' x) : mean q l f h ≤ mean q l f' h := by
  simp only [mean_eq_sum, Rat.div_def]
  exact Rat.mul_le_mul_of_nonneg_right (sum_le_sum le)
    (by simpa [Rat.div_def] using div_nonneg (a := 1) (by decide) Rat.natCast_nonneg)

theorem mean_congr (same : ∀ x ∈ colorings q l h, f x = f' x) : mean q l f h = mean q l f' h := by
  simp only [mean_eq_sum, sum_congr same]

theorem mean_const {a : Rat} (pos : ∀ j ∈ l, 0 < q j) : mean q l (fun _ => a) h = a := by
  induction l generalizing h with
  | nil => rfl
  | cons v l ih =>
    rw [List.forall_mem_cons] at pos
    have := Rat.natCast_pos.2 pos.1
    simp only [mean, ih pos.2, sum_const, List.length_range]
    clear ih pos; grind

/-- Only the hats that do not vary matter to a mean. -/
theorem mean_start (same : ∀ j, j ∉ l → h j = h' j) : mean q l f h = mean q l f h' := by
  induction l generalizing h h' with
  | nil => exact congrArg f (funext (by simpa using same))
  | cons v l ih => exact congrArg (· / _) (sum_congr fun c _ => ih (by clear ih; grind [put]))

/-- Fubini's theorem. -/
theorem mean_perm {l' : List Nat} (perm : l.Perm l') : mean q l f h = mean q l' f h := by
  induction perm generalizing h with
  | nil => rfl
  | cons v _ ih => simp only [mean, ih]
  | swap u v l =>
    by_cases same : u = v
    · rw [same]
    simp only [mean, Rat.div_def, Rat.mul_comm (sum ..), sum_mul_left, put_comm same]
    rw [sum_comm]
    grind
  | trans _ _ first second => exact first.trans second

theorem mean_redeal_one (mem : v ∈ l) (pos : 0 < q v) : mean q l (mean q [v] f) h = mean q l f h := by
  have last : l.Perm (l.erase v ++ [v]) := (List.perm_cons_erase mem).trans (List.perm_append_singleton ..).symm
  rw [mean_perm last, mean_perm last, mean_append, mean_append]
  refine mean_congr fun x _ => ?_
  rw [← mean_const (q := q) (l := [v]) (h := x) (a := mean q [v] f x) (by simpa)]
  exact mean_congr fun y near => mean_start (mem_colorings.1 near).2

theorem eq_of_ignores {α : Sort _} {f : Hats → α} {x : Hats} (blind : ∀ v ∈ l, Ignores f v)
    (mem : x ∈ colorings q l h) : f x = f h := by
  induction l generalizing h with
  | nil => rw [List.mem_singleton.1 mem]
  | cons v l ih =>
    rw [List.forall_mem_cons] at blind
    obtain ⟨c, _, mem⟩ := List.mem_flatMap.1 mem
    rw [ih blind.2 mem, blind.1]

/-- A factor that ignores the hats that vary comes out of the mean. -/
theorem mean_mul_of_ignores (blind : ∀ v ∈ l, Ignores f v) :
    mean q l (fun x => f x * f' x) h = f h * mean q l f' h := by
  rw [← mean_mul_left]
  exact mean_congr fun x mem => by rw [eq_of_ignores blind mem]

theorem Ignores.mean (blind : Ignores f v) : Ignores (mean q l f) v := by
  induction l with
  | nil => exact blind
  | cons u l ih =>
    intro h c
    by_cases same : v = u
    · simp only [Hat.mean, same, put_put]
    · simp only [Hat.mean, put_comm same, ih _ c]

theorem mean_sum {α : Type} {terms : List α} {f : α → Hats → Rat} :
    mean q l (fun h => ∑ x ∈ terms, f x h) h = ∑ x ∈ terms, mean q l (f x) h := by
  induction terms with
  | nil => simp [mean_eq_sum, sum_const, Rat.div_def]
  | cons x terms ih => simp only [sum_cons, mean_add, ih]

theorem mean_nonneg (nonneg : ∀ h, 0 ≤ f h) : 0 ≤ mean q l f h :=
  mean_eq_sum ▸ div_nonneg (sum_nonneg fun x _ => nonneg x) Rat.natCast_nonneg

/-! ## Means over all deals -/

def Game.players (g : Game) : List Nat := List.range g.n

@[simp] theorem Game.mem_players {g : Game} : v ∈ g.players ↔ v < g.n := List.mem_range

/-- A game in which someone has no color has no deals, and is won. -/
abbrev Game.HasColors (g : Game) : Prop := ∀ i < g.n, 0 < g.colors i

def Game.deals (g : Game) : List Hats := colorings g.colors g.players fun _ => 0

/-- One deal for each coloring of these players. -/
def Game.coloringsOf (g : Game) (players : List Nat) : List Hats := colorings g.colors players fun _ => 0

/-- The number of ways to color these players. -/
def Game.size (g : Game) (players : List Nat) : Nat := (players.map g.colors).prod

def Game.mean (g : Game) (f : Hats → Rat) : Rat := Hat.mean g.colors g.players f fun _ => 0

namespace Game
variable {g : Game}

theorem IsDeal.put (deal : g.IsDeal h) (color : c < g.colors v) : g.IsDeal (put h v c) := by
  grind [IsDeal, Hat.put]

theorem IsDeal.of_colorings (deal : g.IsDeal h) (mem : h' ∈ colorings g.colors l h) : g.IsDeal h' := by
  grind [IsDeal, mem_colorings]

theorem isDeal_of_mem (mem : h ∈ g.deals) : g.IsDeal h :=
  fun i lt => (mem_colorings.1 mem).1 i (mem_players.2 lt)

theorem isDeal_of_coloringsOf (colors : g.HasColors) (mem : h ∈ g.coloringsOf l) : g.IsDeal h :=
  IsDeal.of_colorings (h := fun _ => 0) colors mem

theorem length_coloringsOf : (g.coloringsOf l).length = g.size l := by
  suffices ∀ h, (colorings g.colors l h).length = g.size l from this _
  induction l <;> simp_all [colorings, size, List.map_const']

theorem size_pos (colors : g.HasColors) (players : ∀ v ∈ l, v < g.n) : (0 : Rat) < g.size l :=
  Rat.natCast_pos.2 (List.prod_pos_iff_forall_pos_nat.2 (List.forall_mem_map.2 fun v mem => colors v (players v mem)))

/-- The list holds each deal, up to the hats of players who do not exist. -/
theorem exists_mem_deals (deal : g.IsDeal h) : ∃ h' ∈ g.deals, ∀ i < g.n, h' i = h i :=
  ⟨fun i => if i < g.n then h i else 0, mem_colorings.2 (by grind [IsDeal, mem_players]), by grind⟩

theorem mean_add : g.mean (fun h => f h + f' h) = g.mean f + g.mean f' := Hat.mean_add

theorem mean_mul_left {a : Rat} : g.mean (fun h => a * f h) = a * g.mean f := Hat.mean_mul_left

theorem mean_const {a : Rat} (colors : g.HasColors) : g.mean (fun _ => a) = a :=
  Hat.mean_const (by simpa)

theorem mean_sum {α : Type} {l : List α} {f : α → Hats → Rat} :
    g.mean (fun h => ∑ x ∈ l, f x h) = ∑ x ∈ l, g.mean (f x) := Hat.mean_sum

theorem mean_mono (le : ∀ h, g.IsDeal h → f h ≤ f' h) : g.mean f ≤ g.mean f' :=
  Hat.mean_mono fun h mem => le h (isDeal_of_mem mem)

theorem mean_congr (same : ∀ h, g.IsDeal h → f h = f' h) : g.mean f = g.mean f' :=
  Hat.mean_congr fun h mem => same h (isDeal_of_mem mem)

theorem mean_le {a : Rat} (colors : g.HasColors) (le : ∀ h, g.IsDeal h → f h ≤ a) : g.mean f ≤ a :=
  mean_const (a := a) colors ▸ mean_mono le

theorem le_mean {a : Rat} (colors : g.HasColors) (le : ∀ h, g.IsDeal h → a ≤ f h) : a ≤ g.mean f :=
  mean_const (a := a) colors ▸ mean_mono le

/-- Dealing some hats again changes no mean. -/
theorem mean_redeal (colors : g.HasColors) (players : ∀ v ∈ l, v < g.n) :
    g.mean (Hat.mean g.colors l f) = g.mean f := by
  induction l with
  | nil => rfl
  | cons v l ih =>
    rw [List.forall_mem_cons] at players
    rw [← ih players.2]
    exact mean_redeal_one (f := Hat.mean g.colors l f) (mem_players.2 players.1) (colors v players.1)

/-- To compare two means, compare the sums along each line of deals that differ in one hat. -/
theorem mean_le_by_lines (colors : g.HasColors) (player : v < g.n)
    (le : ∀ h, g.IsDeal h → ∑ c < g.colors v, f (Hat.put h v c) ≤ ∑ c < g.colors v, f' (Hat.put h v c)) :
    g.mean f ≤ g.mean f' := by
  rw [← mean_redeal (l := [v]) (f := f) colors (by simpa), ← mean_redeal (l := [v]) (f := f') colors (by simpa)]
  have pos := Rat.natCast_pos.2 (colors v player)
  refine mean_mono fun h deal => (div_le_iff pos).2 ?_
  rw [mean_single, Rat.div_mul_cancel (Rat.ne_of_gt pos)]
  exact le h deal

/-- A function of some hats only has the same mean over those. -/
theorem mean_of_depends (colors : g.HasColors) (players : ∀ v ∈ l, v < g.n)
    (depends : ∀ h h', (∀ v ∈ l, h v = h' v) → f h = f h') (start : Hats) :
    g.mean f = Hat.mean g.colors l f start := by
  rw [← mean_redeal colors players, ← mean_const (a := Hat.mean g.colors l f start) colors]
  refine mean_congr fun h _ => ?_
  suffices ∀ todo h h', (∀ v ∈ l, v ∉ todo → h v = h' v) →
      Hat.mean g.colors todo f h = Hat.mean g.colors todo f h' from this l _ _ (by grind)
  intro todo
  induction todo with
  | nil => exact fun h h' same => depends h h' (by simpa using same)
  | cons v todo ih =>
    exact fun h h' same => congrArg (· / _) (sum_congr fun c _ => ih _ _ (by clear ih depends; grind [Hat.put]))

theorem mean_eq_total {f : Hats → Nat} (colors : g.HasColors) (players : ∀ v ∈ l, v < g.n)
    (depends : ∀ h h', (∀ v ∈ l, h v = h' v) → f h = f h') :
    g.mean (fun h => f h) = (((g.coloringsOf l).map f).sum : Nat) / g.size l := by
  rw [mean_of_depends colors players (fun h h' same => by rw [depends h h' same]) fun _ => 0, mean_eq_sum, cast_sum]
  rfl

/-- If what is never negative has no positive mean, it is zero on every deal. -/
theorem eq_zero_of_mean (colors : g.HasColors) (nonneg : ∀ h, g.IsDeal h → 0 ≤ f h) (low : g.mean f ≤ 0)
    (mem : h ∈ g.deals) : f h = 0 := by
  rw [mean, mean_eq_sum, ← size, div_le_iff (size_pos colors (by simp)), Rat.zero_mul] at low
  exact Rat.le_antisymm (Rat.le_trans (single_le_sum (fun x mem => nonneg x (isDeal_of_mem mem)) mem) low)
    (nonneg h (isDeal_of_mem mem))

/-- The same for deals that are not in the list, if the hats of players who do not exist make no difference. -/
theorem eq_zero_on_deals (colors : g.HasColors) (nonneg : ∀ h, g.IsDeal h → 0 ≤ f h)
    (low : g.mean f ≤ 0) (depends : ∀ h', (∀ i < g.n, h' i = h i) → f h' = f h) (deal : g.IsDeal h) : f h = 0 := by
  obtain ⟨h', listed, same⟩ := exists_mem_deals deal
  exact depends h' same ▸ eq_zero_of_mean colors nonneg low listed

theorem deals_nodup : g.deals.Nodup := by
  have views := views_nodup (q := g.colors) (l := g.players)
  rw [views_eq_map (l := g.players) List.nodup_range fun _ => 0] at views
  exact List.Pairwise.of_map _ (fun _ _ differ same => differ (same ▸ rfl)) views

theorem sum_le_of_mean_le (colors : g.HasColors) (le : g.mean f ≤ g.mean f') :
    sum g.deals f ≤ sum g.deals f' := by
  have pos := size_pos (l := g.players) colors (by simp)
  rwa [mean, mean, mean_eq_sum, mean_eq_sum, ← size, div_le_iff pos, Rat.div_mul_cancel (Rat.ne_of_gt pos)] at le

/-- Some deal reaches the mean. -/
theorem exists_mean_le (colors : g.HasColors) : ∃ h, g.IsDeal h ∧ g.mean f ≤ f h := by
  obtain ⟨first, mem, _⟩ := exists_mem_deals (h := fun _ => 0) colors
  refine Classical.byContradiction fun none => ?_
  have zero := eq_zero_of_mean (f := fun h => g.mean f + -1 * f h) colors (by grind)
    (by rw [mean_add, mean_const colors, mean_mul_left]; grind) mem
  exact none ⟨first, isDeal_of_mem mem, by clear none; grind⟩

end Game
end Hat
