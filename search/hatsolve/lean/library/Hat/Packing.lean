import Hat.Means
/-! # Packing boxes in a grid

A box is a product of sets, one for each axis. Suppose that no point of a grid lies in more than `most` boxes. Then
along each axis, every layer of the grid holds boxes that are packed in the other axes, and each box meets as many
layers as its side. `canPack` tests this from the sides alone, and `Packed.canPack` says that it passes. -/
namespace Hat.Packing

/-! ## The sets of boxes that a layer can hold -/

/-- The sublists that pass the test, as do all their tails. Each comes before its own sublists. -/
def passing (test : List Nat → Bool) : List Nat → List (List Nat)
  | [] => [[]]
  | i :: items =>
    let found := passing test items
    (found.map (i :: ·)).filter test ++ found

theorem mem_passing {test : List Nat → Bool} {layer items : List Nat} (within : layer.Sublist items)
    (passes : ∀ part : List Nat, part.Sublist layer → test part) : layer ∈ passing test items := by
  induction within with
  | slnil => simp [passing]
  | cons i _ ih => exact List.mem_append_right _ (ih passes)
  | cons_cons i _ ih =>
    have tail := ih fun part sublist => passes part (sublist.cons i)
    exact List.mem_append_left _ (List.mem_filter.2 ⟨List.mem_map_of_mem tail, passes _ (.refl _)⟩)

/-- Drops each list that lies within a later one. -/
def largest : List (List Nat) → List (List Nat)
  | [] => []
  | layer :: rest =>
    let kept := largest rest
    if kept.any layer.isSublist then kept else layer :: kept

theorem exists_largest {layer : List Nat} {layers : List (List Nat)} (mem : layer ∈ layers) :
    ∃ larger ∈ largest layers, layer.Sublist larger := by
  induction layers with
  | nil => simp at mem
  | cons first rest ih =>
    simp only [largest, List.any_eq_true, List.isSublist_iff_sublist]
    split
    case isTrue dropped => exact (List.mem_cons.1 mem).elim (· ▸ dropped) ih
    case isFalse =>
      simp only [List.mem_cons, exists_eq_or_imp]
      exact (List.mem_cons.1 mem).imp (fun same => by simp [same]) ih

/-! ## Stacking layers -/

/-- Some boxes, each with the number of layers that it still needs. -/
abbrev Needs := List (Nat × Nat)

/-- What is still needed after one more layer. -/
def lower (needs : Needs) (layer : List Nat) : Needs :=
  needs.filterMap fun (i, need) => if i ∉ layer then some (i, need) else if 1 < need then some (i, need - 1) else none

/-- Whether `room` layers can meet one of these lists of needs. Some layer holds the first box of a list, and it may
as well come next. -/
def canStack (layers : List (List Nat)) : (room : Nat) → List Needs → Bool
  | 0, cases => [] ∈ cases
  | room + 1, cases =>
    let next := cases.flatMap fun needs => (layers.filter ((needs.headD (0, 0)).1 ∈ ·)).map (lower needs)
    [] ∈ cases || canStack layers room (next.filter (·.all (·.2 ≤ room))).eraseDups

/-- The search succeeds if there is a stack, in which box `i` meets the layer at the place `c` if `meets i c`. -/
theorem canStack_of_stack {layers : List (List Nat)} {meets : Nat → Nat → Prop} {places : List Nat} {room : Nat}
    {needs : Needs} {cases : List Needs} (length : places.length = room) (mem : needs ∈ cases)
    (listed : ∀ c ∈ places, ∃ layer ∈ layers, ∀ i, meets i c → i ∈ layer)
    (met : ∀ x ∈ needs, 0 < x.2 ∧ x.2 ≤ tally places (meets x.1)) : canStack layers room cases := by
  induction room generalizing places needs cases with
  | zero =>
    have done : needs = [] := List.eq_nil_iff_forall_not_mem.2 fun x mem => by
      have := met x mem
      have := tally_le_length (l := places) (p := meets x.1)
      omega
    simpa [canStack, done] using mem
  | succ room ih =>
    obtain _ | ⟨first, rest⟩ := needs
    · simp [canStack, mem]
    have ⟨needed, enough⟩ := met first List.mem_cons_self
    obtain ⟨c, place, meetsFirst⟩ := tally_pos.1 (Nat.lt_of_lt_of_le needed enough)
    obtain ⟨layer, isLayer, holds⟩ := listed c place
    have shorter : (places.erase c).length = room := by simp [place, length]
    have stillMet : ∀ x ∈ lower (first :: rest) layer, 0 < x.2 ∧ x.2 ≤ tally (places.erase c) (meets x.1) := by
      intro x lowered
      obtain ⟨⟨i, need⟩, old, becomes⟩ := List.mem_filterMap.1 lowered
      have before := met _ old
      have moved : tally places (meets i) = tally (c :: places.erase c) (meets i) :=
        (List.perm_cons_erase place).countP_eq _
      have := holds i
      clear ih met listed holds lowered old mem
      by_cases here : meets i c
      · grind [tally_cons_of (l := places.erase c) here]
      · grind [tally_cons_of_not (l := places.erase c) here]
    refine Bool.or_eq_true_iff.2 (.inr (ih shorter ?_ (fun d mem => listed d (List.mem_of_mem_erase mem)) stillMet))
    refine List.mem_eraseDups.2 (List.mem_filter.2 ⟨List.mem_flatMap.2 ⟨_, mem, List.mem_map_of_mem ?_⟩, ?_⟩)
    · simpa using ⟨isLayer, holds _ meetsFirst⟩
    · exact List.all_eq_true.2 fun x mem =>
        decide_eq_true (shorter ▸ Nat.le_trans (stillMet x mem).2 tally_le_length)

/-! ## Packings -/

/-- Box `i` holds the points `x` with `spans i a (x a)` for each axis `a`. No point lies in more than `most` boxes. -/
def Packed (size : Nat → Nat) (most : Nat) (spans : Nat → Nat → Nat → Prop) (axes items : List Nat) : Prop :=
  ∀ x : Nat → Nat, (∀ a ∈ axes, x a < size a) → tally items (fun i => ∀ a ∈ axes, spans i a (x a)) ≤ most

/-- The test of the layers, where box `i` has the side `side i a` along the axis `a`. -/
def fits (size : Nat → Nat) (most : Nat) (side : Nat → Nat → Nat) : (dimension : Nat) → (axes items : List Nat) → Bool
  | 0, _, items => items.length ≤ most
  | dimension + 1, axes, items =>
    items.length ≤ most || axes.all fun a =>
      let layers := largest (passing (fits size most side dimension (axes.erase a)) items).reverse
      canStack layers (size a) [(items.map fun i => (i, side i a)).filter (0 < ·.2)]

variable {size : Nat → Nat} {most : Nat} {spans : Nat → Nat → Nat → Prop} {side : Nat → Nat → Nat}
  {axes items part : List Nat}

/-- Boxes that meet one layer are packed in the other axes. -/
theorem Packed.layer {a c : Nat} (packed : Packed size most spans axes items) (nodup : axes.Nodup) (place : c < size a)
    (within : part.Sublist items) (meet : ∀ i ∈ part, spans i a c) : Packed size most spans (axes.erase a) part := by
  intro x inside
  simp only [nodup.mem_erase_iff] at inside ⊢
  calc tally part _
    _ ≤ tally part fun i => ∀ b ∈ axes, spans i b (put x a c b) := tally_mono (by clear packed inside; grind [put])
    _ ≤ tally items fun i => ∀ b ∈ axes, spans i b (put x a c b) := within.countP_le
    _ ≤ most := packed _ (by clear packed meet; grind [put])

theorem Packed.fits {dimension : Nat} (packed : Packed size most spans axes items) (nodup : axes.Nodup)
    (length : axes.length = dimension)
    (wide : ∀ i ∈ items, ∀ a ∈ axes, side i a ≤ tally (List.range (size a)) (spans i a)) :
    fits size most side dimension axes items := by
  classical
  induction dimension generalizing axes items with
  | zero =>
    obtain rfl := List.eq_nil_of_length_eq_zero length
    simpa [Packing.fits, tally] using packed (fun _ => 0) (by simp)
  | succ dimension ih =>
    refine Bool.or_eq_true_iff.2 (.inr (List.all_eq_true.2 fun a axis => ?_))
    refine canStack_of_stack (meets := fun i c => i ∈ items ∧ spans i a c) List.length_range List.mem_cons_self
      (fun c place => ?listed) fun x mem => ?met
    case listed =>
      have passes : items.filter (spans · a c) ∈ passing (Packing.fits size most side dimension (axes.erase a)) items :=
        mem_passing List.filter_sublist fun part sublist =>
          have within := sublist.trans List.filter_sublist
          have meet i (mem : i ∈ part) : spans i a c := of_decide_eq_true (List.mem_filter.1 (sublist.mem mem)).2
          ih (packed.layer nodup (List.mem_range.1 place) within meet) (nodup.erase a) (by simp [axis, length])
            fun i item b other => wide i (within.mem item) b (List.mem_of_mem_erase other)
      obtain ⟨layer, isLayer, holds⟩ := exists_largest (List.mem_reverse.2 passes)
      exact ⟨layer, isLayer, fun i meets => holds.mem (by simpa using meets)⟩
    case met =>
      obtain ⟨listed, needed⟩ := List.mem_filter.1 mem
      obtain ⟨i, item, rfl⟩ := List.mem_map.1 listed
      exact ⟨of_decide_eq_true needed, by simpa only [item, true_and] using wide i item a axis⟩

/-- The test for boxes that are given by their sides, in the order of the axes. -/
def canPack (size : Nat → Nat) (most : Nat) (axes : List Nat) (boxes : List (List Nat)) : Bool :=
  fits size most (fun k a => (boxes.getD k []).getD (axes.idxOf a) 0) axes.length axes (List.range boxes.length)

/-- Packed boxes pass the test, even if their sides are understated. -/
theorem Packed.canPack (packed : Packed size most spans axes items) (nodup : axes.Nodup)
    (wide : ∀ i ∈ items, ∀ a ∈ axes, side i a ≤ tally (List.range (size a)) (spans i a)) :
    canPack size most axes (items.map fun i => axes.map (side i)) := by
  have numbered : (List.range items.length).map (items.getD · 0) = items :=
    List.ext_getElem (by simp) fun k _ lt => by simp [lt]
  refine Packed.fits (spans := fun k => spans (items.getD k 0)) (fun x inside => ?_) nodup rfl fun k item a axis => ?_
  · have few := packed x inside
    rw [← numbered, tally_map] at few
    rwa [List.length_map]
  · have lt : k < items.length := by simpa using item
    simpa [lt, List.idxOf_lt_length_of_mem axis] using wide items[k] (List.getElem_mem lt) a axis

end Hat.Packing
