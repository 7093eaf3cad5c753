import Std.Data.HashMap
import Std.Data.HashSet
import Hat.Plans
import Hat.Packing
/-! # Prices on slices

Choose a hub and some leaves, none of whom sees a leaf. The other players are fixed, and each sees at most one leaf. A
slice is a coloring of the fixed players, and its profile says how often each of them is right, for each color of the
hub. In a win, the hub covers what the others leave, so the boxes of each profile can be packed.

A round puts prices on profiles so that their mean is at most zero, although no profile that is left costs less than
zero. Then only those that cost nothing can occur. If none is left after the last round, the game is lost. -/
namespace Hat.Slices

/-! ## Enumerating -/

section
variable {α : Type}

/-- The ways to choose `n` of the candidates, with repeats and without regard to order. -/
def multisets : (candidates : List α) → (n : Nat) → List (List α)
  | _, 0 => [[]]
  | [], _ + 1 => []
  | x :: rest, n + 1 => (multisets (x :: rest) n).map (x :: ·) ++ multisets rest (n + 1)

/-- The values of a function, taken in a suitable order, are one of the multisets. -/
theorem exists_mem_multisets {candidates : List α} {n : Nat} {l : List Nat} {f : Nat → α} (length : l.length = n)
    (among : ∀ i ∈ l, f i ∈ candidates) :
    ∃ sorted : List Nat, sorted.Perm l ∧ sorted.map f ∈ multisets candidates n := by
  fun_induction multisets candidates n generalizing l with
  | case1 => exact ⟨l, .rfl, by simpa using length⟩
  | case2 =>
    obtain ⟨i, mem⟩ := List.exists_mem_of_length_eq_add_one length
    simpa using among i mem
  | case3 x rest n withFirst withoutFirst =>
    by_cases occurs : ∃ i ∈ l, f i = x
    · obtain ⟨i, mem, value⟩ := occurs
      obtain ⟨sorted, perm, listed⟩ :=
        withFirst (l := l.erase i) (by simp [mem, length]) fun j mem => among j (List.mem_of_mem_erase mem)
      exact ⟨i :: sorted, List.cons_perm_iff_perm_erase.2 ⟨mem, perm⟩, by simp [value, listed]⟩
    · obtain ⟨sorted, perm, listed⟩ :=
        withoutFirst length fun i mem => (List.mem_cons.1 (among i mem)).resolve_left fun is => occurs ⟨i, mem, is⟩
      exact ⟨sorted, perm, List.mem_append_right _ listed⟩

/-- The different orders of a list with `n` members. -/
def orders [DecidableEq α] : (n : Nat) → List α → List (List α)
  | 0, _ => [[]]
  | n + 1, l => l.eraseDups.flatMap fun x => (orders n (l.erase x)).map (x :: ·)

theorem mem_orders [DecidableEq α] {l m : List α} (perm : l.Perm m) : l ∈ orders l.length m := by
  induction l generalizing m with
  | nil => simp [orders]
  | cons x l ih =>
    have ⟨mem, rest⟩ := List.cons_perm_iff_perm_erase.1 perm
    exact List.mem_flatMap.2 ⟨x, List.mem_eraseDups.2 mem, List.mem_map_of_mem (ih rest)⟩

variable [BEq α] [Hashable α]

/-- The members of a long list, each once. -/
def distinct (l : List α) : List α := (Std.HashSet.ofList l).toList

@[simp] theorem mem_distinct [LawfulBEq α] {l : List α} {x : α} : x ∈ distinct l ↔ x ∈ l := by
  simp [distinct]

/-- The greatest value that each key has in the list. -/
def dearest (l : List (α × Rat)) : Std.HashMap α Rat :=
  l.foldr (fun (key, x) table => table.insert key (max x (table[key]?.getD x))) ∅

theorem le_dearest [LawfulBEq α] {l : List (α × Rat)} {key : α} {x : Rat} (mem : (key, x) ∈ l) :
    ∃ y, (dearest l)[key]? = some y ∧ x ≤ y := by
  induction l with
  | nil => simp at mem
  | cons first l ih =>
    rw [dearest, List.foldr_cons, ← dearest, Std.HashMap.getElem?_insert]
    rcases List.mem_cons.1 mem with rfl | later
    · exact ⟨_, if_pos BEq.rfl, by clear ih; grind⟩
    · obtain ⟨y, found, le⟩ := ih later
      clear ih mem later
      by_cases same : first.1 = key
      · exact ⟨max first.2 y, by simp [same, found], by grind⟩
      · exact ⟨y, by simp [same, found], le⟩

end

/-! ## The dearest line -/

/-- An option is a list of `length` counts, with a price. This lists what `n` options can add up to, with no count
above `total`, and the most that each such sum can cost. -/
def sums (options : List (List Nat × Rat)) (length total : Nat) : (n : Nat) → List (List Nat × Rat)
  | 0 => [(List.replicate length 0, 0)]
  | n + 1 => Std.HashMap.toList <| dearest <| (sums options length total n).flatMap fun (counts, cost) =>
    options.filterMap fun (own, price) =>
      let added := List.zipWith (· + ·) own counts
      if added.all (· ≤ total) then some (added, price + cost) else none

/-- A line takes an option for each `d`, whose count at the place `c` is `own c d`. Its sum is listed, at its cost or
more. -/
theorem exists_mem_sums {options : List (List Nat × Rat)} {total : Nat} {places line : List Nat} {own : Nat → Nat → Nat}
    {price : Nat → Rat} (listed : ∀ d ∈ line, (places.map (own · d), price d) ∈ options)
    (few : ∀ c ∈ places, (line.map (own c)).sum ≤ total) :
    ∃ cost, (places.map fun c => (line.map (own c)).sum, cost) ∈ sums options places.length total line.length ∧
      sum line price ≤ cost := by
  induction line with
  | nil => exact ⟨0, by simp [sums, List.map_const'], Rat.le_refl⟩
  | cons d line ih =>
    rw [List.forall_mem_cons] at listed
    obtain ⟨cost, reached, le⟩ := ih listed.2 fun c mem => Nat.le_trans (Nat.le_add_left ..) (few c mem)
    simp only [List.length_cons, sums, Std.HashMap.mem_toList_iff_getElem?_eq_some]
    refine (le_dearest (x := price d + cost) ?_).imp fun _ ⟨found, more⟩ =>
      ⟨found, Rat.le_trans (Rat.add_le_add_left.2 le) more⟩
    exact List.mem_flatMap.2 ⟨_, reached, List.mem_filterMap.2 ⟨_, listed.1, by simpa using few⟩⟩

/-! ## The check -/

/-- For one color of the hub, the count of each fixed player: on how many colors of the leaf in view they are right. -/
abbrev State := List Nat

/-- A state for each of the hub's colors, in their order. -/
abbrev Profile := List State

/-- What one player's price depends on: of each state, the counts of those who do not see them, and their own. -/
abbrev Aspect := List (List Nat × Nat)

/-- Each entry is a fixed player, an aspect in any order, and its price. Aspects that are not listed are free. -/
abbrev Round := List (Nat × Aspect × Int)

/-- The same for every order of an aspect. -/
def key (v : Nat) (aspect : Aspect) : Nat × List (List Nat) :=
  (v, (aspect.map fun (others, own) => own :: others).mergeSort)

/-- Runs a test with the prices of a round. The proofs hold for any prices, so they never look inside. -/
def withPrices (round : Round) (test : (Nat → Aspect → Rat) → Bool) : Bool :=
  let table := Std.HashMap.ofList (round.map fun (v, aspect, price) => (key v aspect, (price : Rat)))
  test fun v aspect => table.getD (key v aspect) 0

/-- The states that share a box: the least that one of them costs, and those that cost just that. -/
structure Kind where
  box : Option (List Nat)
  least : Rat
  cheapest : List State
  deriving DecidableEq

/-- A choice of a hub and some leaves. -/
structure Slicing (g : Game) where
  hub : Nat
  leaves : List Nat

namespace Slicing
variable {g : Game} (s : Slicing g) (price : Nat → Aspect → Rat)

/-- The players whose hats a slice settles. -/
def fixed : List Nat := g.players.filter fun v => v ≠ s.hub ∧ v ∉ s.leaves

/-- The leaf whom `v` sees. If there is none, it is `g.n`, who does not play. -/
def leaf (v : Nat) : Nat := (s.leaves.find? (g.sees v)).getD g.n

/-- The colors of the leaf in view, or 1. -/
def width (v : Nat) : Nat := if s.leaf v ∈ s.leaves then g.colors (s.leaf v) else 1

/-- The hub and the leaves are different players, no leaf sees a leaf, and no fixed player sees two. -/
structure IsValid : Prop where
  colors : g.HasColors
  hub : s.hub < g.n ∧ s.hub ∉ s.leaves
  leaves : s.leaves.Nodup ∧ ∀ a ∈ s.leaves, a < g.n
  apart : ∀ a ∈ s.leaves, ∀ b ∈ s.leaves, g.sees a b → b = a
  single : ∀ v ∈ s.fixed, ∀ a ∈ s.leaves, g.sees v a → a = s.leaf v

set_option synthInstance.maxSize 1024 in
instance : Decidable s.IsValid :=
  decidable_of_iff (_ ∧ _ ∧ _ ∧ _ ∧ _) ⟨fun ⟨a, b, c, d, e⟩ => ⟨a, b, c, d, e⟩, fun ⟨a, b, c, d, e⟩ => ⟨a, b, c, d, e⟩⟩

/-- Every list of counts that are in range. -/
def states : List State := tuples (s.fixed.map fun v => List.range (s.width v + 1))

/-- The count of the fixed player `v`. -/
def countIn (state : State) (v : Nat) : Nat := state.getD (s.fixed.idxOf v) 0

/-- At least so many colors of the leaf `a` make that leaf wrong, and all the fixed players who see it. -/
def side (state : State) (a : Nat) : Nat :=
  g.colors a - g.guesses a - ((s.fixed.filter (s.leaf · = a)).map (s.countIn state)).sum

/-- Nobody who sees no leaf is right, and no side is zero. -/
def hasBox (state : State) : Bool :=
  s.fixed.all (fun v => s.leaf v ∈ s.leaves ∨ s.countIn state v = 0) && s.leaves.all (0 < s.side state ·)

/-- The sides of the box, if there is one, in the order of the leaves. -/
def box (state : State) : Option (List Nat) := if s.hasBox state then some (s.leaves.map (s.side state)) else none

/-- The other fixed players who do not see `v`. -/
def unaware (v : Nat) : List Nat := s.fixed.filter fun u => u ≠ v ∧ ¬g.sees u v

/-- The aspect of a profile for the fixed player `v`. -/
def aspect (v : Nat) (profile : Profile) : Aspect :=
  profile.map fun state => ((s.unaware v).map (s.countIn state), s.countIn state v)

/-- A profile costs the sum of its aspects' prices. -/
def cost (profile : Profile) : Rat := ∑ v ∈ s.fixed, price v (s.aspect v profile)

/-- What the counts of `v` add up to, as their own hat takes each color. -/
def total (v : Nat) : Nat := s.width v * min (g.guesses v) (g.colors v)

/-- No line of these profiles costs more than zero. Along a line of `v`, the others' counts in the aspect stay the
same, and for each color of the hub those of `v` add up to `total v`. -/
def linesHold (profiles : List Profile) : Bool :=
  s.fixed.all fun v =>
    let aspects := distinct (profiles.map (s.aspect v))
    (distinct (aspects.map (·.map (·.1)))).all fun others =>
      let options := (aspects.filter (·.map (·.1) = others)).map fun aspect => (aspect.map (·.2), price v aspect)
      let whole := List.replicate others.length (s.total v)
      (sums options others.length (s.total v) (g.colors v)).all fun (counts, cost) => counts = whole → cost ≤ 0

/-- The kind of the states that have this box. -/
def kind (box : Option (List Nat)) : Kind :=
  let alike := s.states.filter (s.box · = box)
  let least := (alike.map fun state => s.cost price [state]).min?.getD 0
  { box, least, cheapest := alike.filter fun state => s.cost price [state] = least }

/-- The choices of a kind for each color of the hub that may cost no more than zero, and whose boxes may be packed. -/
def cheapPackings : List (List Kind) :=
  (multisets ((distinct (s.states.map s.box)).map (s.kind price)) (g.colors s.hub)).filter fun kinds =>
    sum kinds (·.least) ≤ 0 && Packing.canPack g.colors (g.guesses s.hub) s.leaves (kinds.filterMap (·.box))

/-- The profiles that give these kinds, in any order, some of their cheapest states. -/
def cheapestProfiles (packings : List (List Kind)) : List Profile :=
  (packings.flatMap (orders (g.colors s.hub))).flatMap fun kinds => tuples (kinds.map (·.cheapest))

/-- Each round keeps the profiles that cost nothing, and none is left at the end. -/
def rulesOut : List Round → List Profile → Bool
  | [], left => left.isEmpty
  | round :: later, left => withPrices round fun price =>
    s.linesHold price left && left.all (0 ≤ s.cost price ·) && rulesOut later (left.filter (s.cost price · = 0))

/-- The first round prices single states, and starts from every profile whose boxes may be packed. -/
def check : List Round → Bool
  | [] => false
  | first :: later => s.IsValid && withPrices first fun price =>
    let packings := s.cheapPackings price
    s.linesHold price (s.states.map ([·])) && packings.all (0 ≤ sum · (·.least)) &&
      s.rulesOut later (s.cheapestProfiles packings)

/-! ## The slices of a plan -/

variable (p : Plan g)

/-- On how many colors of the leaf in view `v` is right. It is 0 or 1 if they see no leaf. -/
noncomputable def count (v : Nat) (h : Hats) : Nat :=
  tally (List.range (s.width v)) fun x => p.right v (put h (s.leaf v) x)

/-- The state of the slice of `h`, when the hub wears `c`. -/
noncomputable def state (h : Hats) (c : Nat) : State := s.fixed.map (s.count p · (put h s.hub c))

/-- Every slice of the plan has one of these profiles, over the listed colors of the hub. -/
def Within (colors : List Nat) (profiles : List Profile) : Prop :=
  ∀ h, g.IsDeal h → colors.map (s.state p h) ∈ profiles

variable {s p price} {h h' : Hats} {u v a c d : Nat} {colors : List Nat} {profiles : List Profile}

theorem mem_fixed : v ∈ s.fixed ↔ v < g.n ∧ v ≠ s.hub ∧ v ∉ s.leaves := by simp [fixed]

theorem leaf_cases (s : Slicing g) (v : Nat) : s.leaf v ∈ s.leaves ∨ s.leaf v = g.n := by
  unfold leaf
  cases found : s.leaves.find? (g.sees v) with
  | none => exact .inr rfl
  | some a => exact .inl (List.mem_of_find?_eq_some found)

theorem leaf_ne (fixed : v ∈ s.fixed) : v ≠ s.leaf v := by
  grind [mem_fixed.1 fixed, s.leaf_cases v]

theorem countIn_state (fixed : v ∈ s.fixed) : s.countIn (s.state p h c) v = s.count p v (put h s.hub c) := by
  simp [countIn, state, List.idxOf_lt_length_of_mem fixed]

theorem state_mem_states : s.state p h c ∈ s.states :=
  map_mem_tuples.2 fun _ _ => List.mem_range.2 (Nat.lt_succ_of_le (Nat.le_trans tally_le_length (by simp)))

/-- A count depends only on the player's own hat and on those that they see. -/
theorem count_congr (fixed : v ∈ s.fixed) (same : ∀ j < g.n, j = v ∨ g.sees v j → h j = h' j) :
    s.count p v (put h s.hub c) = s.count p v (put h' s.hub c) := by
  have player := (mem_fixed.1 fixed).1
  refine tally_congr fun x _ => p.fair v player _ _ ?_ fun j lt _ sees => ?_
  · simp only [put, same v player (.inl rfl)]
  · simp only [put, same j lt (.inr sees)]

theorem state_congr (same : ∀ i < g.n, h' i = h i) : s.state p h' = s.state p h :=
  funext fun _ => List.map_congr_left fun _ fixed => count_congr fixed fun j lt _ => same j lt

/-- Along a line, a player uses all their guesses on each color of the leaf in view. -/
theorem sum_count (full : p.IsFull) (fixed : v ∈ s.fixed) :
    ((List.range (g.colors v)).map fun d => s.count p v (put (put h v d) s.hub c)).sum = s.total v := by
  have ⟨player, noHub, _⟩ := mem_fixed.1 fixed
  rw [← Rat.natCast_inj, cast_sum]
  simp only [count, cast_tally, put_comm noHub, put_comm (leaf_ne fixed)]
  rw [sum_comm]
  simp only [← cast_tally, full v player, sum_const, List.length_range, total, Rat.natCast_mul]

/-- The check on lines covers each line of the plan. -/
theorem line_le_zero (valid : s.IsValid) (full : p.IsFull) (within : s.Within p colors profiles)
    (lines : s.linesHold price profiles) (fixed : v ∈ s.fixed) (deal : g.IsDeal h) :
    ∑ d < g.colors v, price v (s.aspect v (colors.map (s.state p (put h v d)))) ≤ 0 := by
  let along (d : Nat) := s.aspect v (colors.map (s.state p (put h v d)))
  let others := colors.map fun c => (s.unaware v).map (s.count p · (put h s.hub c))
  have listed {d} (color : d < g.colors v) : along d ∈ distinct (profiles.map (s.aspect v)) :=
    mem_distinct.2 (List.mem_map_of_mem (within _ (deal.put color)))
  have steady (d) : (along d).map (·.1) = others := by
    simp only [along, aspect, List.map_map]
    refine List.map_congr_left fun c _ => List.map_congr_left fun u mem => ?_
    have ⟨alsoFixed, blind⟩ := List.mem_filter.1 mem
    have ⟨other, unseen⟩ := of_decide_eq_true blind
    rw [countIn_state alsoFixed]
    exact count_congr alsoFixed fun j _ matters => put_other fun same => matters.elim (by omega) (same ▸ unseen)
  have own (d) : (along d).map (·.2) = colors.map fun c => s.count p v (put (put h v d) s.hub c) := by
    simp only [along, aspect, List.map_map, Function.comp_def, countIn_state fixed]
  have group := mem_distinct.2 (List.mem_map.2 ⟨_, listed (valid.colors v (mem_fixed.1 fixed).1), steady 0⟩)
  have checked := List.all_eq_true.1 (List.all_eq_true.1 (List.all_eq_true.1 lines v fixed) others group)
  obtain ⟨cost, reached, le⟩ := exists_mem_sums (line := List.range (g.colors v)) (places := colors)
    (options := ((distinct (profiles.map (s.aspect v))).filter (·.map (·.1) = others)).map
      fun aspect => (aspect.map (·.2), price v aspect))
    (price := fun d => price v (along d))
    (fun d color => List.mem_map.2
      ⟨along d, List.mem_filter.2 ⟨listed (List.mem_range.1 color), decide_eq_true (steady d)⟩, by rw [own]⟩)
    fun c _ => Nat.le_of_eq (sum_count (h := h) (c := c) full fixed)
  simp only [sum_count full fixed, List.map_const', List.length_range] at reached
  rw [show others.length = colors.length from List.length_map _] at checked
  exact Rat.le_trans le (of_decide_eq_true (checked _ reached) rfl)

/-- The slices fall into the lines of each fixed player, so their mean cost is at most zero. -/
theorem mean_cost_le (valid : s.IsValid) (full : p.IsFull) (within : s.Within p colors profiles)
    (lines : s.linesHold price profiles) : g.mean (fun h => s.cost price (colors.map (s.state p h))) ≤ 0 :=
  calc g.mean fun h => s.cost price (colors.map (s.state p h))
    _ = ∑ v ∈ s.fixed, g.mean fun h => price v (s.aspect v (colors.map (s.state p h))) := Game.mean_sum
    _ ≤ ∑ _v ∈ s.fixed, g.mean fun _ => 0 := sum_le_sum fun v fixed =>
      Game.mean_le_by_lines valid.colors (mem_fixed.1 fixed).1 fun h deal => by
        simpa [sum_const] using line_le_zero valid full within lines fixed deal
    _ = 0 := by simp [Game.mean_const valid.colors, sum_const]

/-! ## The boxes of a won slice -/

/-- With the hub in color `c` and the leaf `a` in color `x`, that leaf is wrong, and so is each fixed player who sees
it. -/
def Spans (s : Slicing g) (p : Plan g) (h : Hats) (c a x : Nat) : Prop :=
  ¬(p.right a (put (put h s.hub c) a x) ∨ ∃ v ∈ s.fixed.filter (s.leaf · = a), p.right v (put (put h s.hub c) a x))

/-- No side is overstated, by the union bound. -/
theorem side_le (valid : s.IsValid) (isLeaf : a ∈ s.leaves) :
    s.side (s.state p h c) a ≤ tally (List.range (g.colors a)) (s.Spans p h c a) := by
  let right (v x : Nat) := p.right v (put (put h s.hub c) a x)
  let watchers := s.fixed.filter (s.leaf · = a)
  have counts : watchers.map (s.countIn (s.state p h c)) = watchers.map (tally (List.range (g.colors a)) <| right ·) :=
    List.map_congr_left fun v mem => by
      have ⟨fixed, sees⟩ := List.mem_filter.1 mem
      simp only [countIn_state fixed, count, width, of_decide_eq_true sees, isLeaf, if_true, right]
  have taken : tally (List.range (g.colors a)) (fun x => right a x ∨ ∃ v ∈ watchers, right v x) ≤
      g.guesses a + (watchers.map (s.countIn (s.state p h c))).sum :=
    Nat.le_trans tally_or_le (Nat.add_le_add (p.few a (valid.leaves.2 a isLeaf) _) 
      (counts ▸ tally_le_sum right (fun _ _ => id) fun _ _ => Nat.le_refl _))
  have rest : _ + tally _ (s.Spans p h c a) = _ := tally_add_not (l := List.range (g.colors a))
  rw [List.length_range] at rest
  simp only [side, watchers, right] at taken ⊢
  omega

/-- On a point of a box, only the hub can be right. -/
theorem eq_hub_of_right (valid : s.IsValid) (has : s.hasBox (s.state p h c)) (slice : ∀ j, j ∉ s.leaves → h' j = h j)
    (spans : ∀ a ∈ s.leaves, s.Spans p h c a (h' a)) (player : v < g.n) (right : p.right v (put h' s.hub c)) :
    v = s.hub := by
  -- A player who can tell the color of no leaf but `a` is still right when the other leaves wear their hats in `h`.
  have still (a x : Nat) (color : a < g.n → a ∈ s.leaves ∧ x = h' a)
      (only : ∀ b ∈ s.leaves, b = v ∨ g.sees v b → b = a) : p.right v (put (put h s.hub c) a x) := by
    have same (j) (lt : j < g.n) (matters : j = v ∨ g.sees v j) : put h' s.hub c j = put (put h s.hub c) a x j := by
      have := slice j
      have := only j
      have := valid.hub.2
      clear slice only spans
      grind [put]
    exact (p.fair v player _ _ (same v player (.inl rfl)) fun j lt _ sees => same j lt (.inr sees)).1 right
  refine Classical.byContradiction fun noHub => ?_
  by_cases isLeaf : v ∈ s.leaves
  · refine spans v isLeaf (.inl (still v _ (fun _ => ⟨isLeaf, rfl⟩) fun b mem matters => ?_))
    exact matters.elim id (valid.apart v isLeaf b mem)
  have fixed : v ∈ s.fixed := mem_fixed.2 ⟨player, noHub, isLeaf⟩
  have only (b) (mem : b ∈ s.leaves) (matters : b = v ∨ g.sees v b) : b = s.leaf v :=
    valid.single v fixed b mem (matters.resolve_left fun same => isLeaf (same ▸ mem))
  by_cases watches : s.leaf v ∈ s.leaves
  · exact spans _ watches (.inr ⟨v, by simpa, still _ _ (fun _ => ⟨watches, rfl⟩) only⟩)
  have nobody : s.leaf v = g.n := (s.leaf_cases v).resolve_left watches
  have wrong := (of_decide_eq_true (List.all_eq_true.1 (Bool.and_eq_true_iff.1 has).1 v fixed)).resolve_left watches
  rw [countIn_state fixed, count, tally_eq_zero] at wrong
  exact wrong 0 (by simp [width, watches]) (still _ 0 (by omega) only)

/-- The hub must name a color on all of its box. So in a win, the boxes of a slice are packed. -/
theorem canPack_boxes (valid : s.IsValid) (wins : p.Wins .all) (deal : g.IsDeal h)
    (perm : colors.Perm (List.range (g.colors s.hub))) :
    Packing.canPack g.colors (g.guesses s.hub) s.leaves (colors.filterMap fun c => s.box (s.state p h c)) := by
  have boxes (l : List Nat) : l.filterMap (fun c => s.box (s.state p h c)) =
      (l.filter fun c => s.hasBox (s.state p h c)).map fun c => s.leaves.map (s.side (s.state p h c)) := by
    rw [← List.filterMap_eq_map, List.filterMap_filter]
    rfl
  rw [boxes]
  refine Packing.Packed.canPack (spans := s.Spans p h) (fun x inside => ?_) valid.leaves.1
    fun c _ a isLeaf => side_le valid isLeaf
  let point : Hats := fun j => if j ∈ s.leaves then x j else h j
  have isDeal : g.IsDeal point := fun j lt => by
    by_cases isLeaf : j ∈ s.leaves <;> simp [point, isLeaf, inside, deal j lt]
  calc tally _ _
    _ ≤ tally (colors.filter fun c => s.hasBox (s.state p h c)) fun c => p.right s.hub (put point s.hub c) :=
      tally_mono fun c mem spans => by
        have ⟨color, has⟩ := List.mem_filter.1 mem
        obtain ⟨v, player, right⟩ := wins _ (Game.occurs_all.2 (isDeal.put (List.mem_range.1 (perm.subset color))))
        obtain rfl := eq_hub_of_right (h' := point) valid has (fun _ noLeaf => if_neg noLeaf)
          (fun a isLeaf => by simpa only [point, isLeaf, if_true] using spans a isLeaf) player right
        exact right
    _ ≤ tally colors fun c => p.right s.hub (put point s.hub c) := List.filter_sublist.countP_le
    _ = tally (List.range (g.colors s.hub)) fun c => p.right s.hub (put point s.hub c) := perm.countP_eq _
    _ ≤ g.guesses s.hub := p.few _ valid.hub.1 _

/-! ## The rounds -/

theorem least_le {state : State} (listed : state ∈ s.states) :
    (s.kind price (s.box state)).least ≤ s.cost price [state] :=
  min?_le (List.mem_map.2 ⟨state, List.mem_filter.2 ⟨listed, decide_eq_true rfl⟩, rfl⟩)

/-- If the kinds of a won slice may cost no more than zero, they are listed in some order. -/
theorem exists_packing (valid : s.IsValid) (wins : p.Wins .all) (deal : g.IsDeal h)
    (low : ∑ c < g.colors s.hub, (s.kind price (s.box (s.state p h c))).least ≤ 0) :
    ∃ kinds ∈ s.cheapPackings price,
      kinds.Perm ((List.range (g.colors s.hub)).map fun c => s.kind price (s.box (s.state p h c))) := by
  obtain ⟨colors, perm, listed⟩ := exists_mem_multisets (f := fun c => s.kind price (s.box (s.state p h c)))
    (List.length_range (n := g.colors s.hub))
    fun c _ => List.mem_map_of_mem (mem_distinct.2 (List.mem_map_of_mem state_mem_states))
  refine ⟨_, List.mem_filter.2 ⟨listed, Bool.and_eq_true_iff.2 ⟨decide_eq_true ?_, ?_⟩⟩, perm.map _⟩
  · rwa [sum_map, sum_perm perm]
  · rw [List.filterMap_map]
    exact canPack_boxes valid wins deal perm

/-- After the first round, each slice costs nothing, and has only states that are the cheapest of their kind. -/
theorem first_round (valid : s.IsValid) (full : p.IsFull) (wins : p.Wins .all)
    (lines : s.linesHold price (s.states.map ([·])))
    (nonneg : ∀ kinds ∈ s.cheapPackings price, 0 ≤ sum kinds (·.least)) :
    s.Within p (List.range (g.colors s.hub)) (s.cheapestProfiles (s.cheapPackings price)) := by
  let paid (h : Hats) (c : Nat) := s.cost price [s.state p h c]
  let least (h : Hats) (c : Nat) := (s.kind price (s.box (s.state p h c))).least
  have above (h) : ∑ c < g.colors s.hub, least h c ≤ ∑ c < g.colors s.hub, paid h c :=
    sum_le_sum fun _ _ => least_le state_mem_states
  have floor {h} (deal : g.IsDeal h) : 0 ≤ ∑ c < g.colors s.hub, least h c :=
    Rat.le_total.elim id fun low => by
      obtain ⟨kinds, listed, perm⟩ := exists_packing valid wins deal low
      simpa only [sum_perm perm, sum_map] using nonneg kinds listed
  have low : g.mean (fun h => ∑ c < g.colors s.hub, paid h c) ≤ 0 := by
    have each (c) : g.mean (paid · c) ≤ 0 :=
      mean_cost_le (colors := [c]) valid full (fun _ _ => List.mem_map_of_mem state_mem_states) lines
    simpa [Game.mean_sum, sum_const] using sum_le_sum (l := List.range (g.colors s.hub)) fun c _ => each c
  intro h deal
  have free : ∑ c < g.colors s.hub, paid h c = 0 :=
    Game.eq_zero_on_deals valid.colors (fun h deal => Rat.le_trans (floor deal) (above h)) low
      (fun _ same => by simp only [paid, state_congr same]) deal
  have cheapest : ∀ c ∈ List.range (g.colors s.hub), paid h c = least h c :=
    eq_of_sum_le (fun _ _ => least_le state_mem_states) (free ▸ floor deal)
  obtain ⟨kinds, listed, perm⟩ := exists_packing valid wins deal (free ▸ above h)
  refine List.mem_flatMap.2 ⟨_, List.mem_flatMap.2 ⟨kinds, listed, by simpa using mem_orders perm.symm⟩, ?_⟩
  rw [List.map_map]
  exact map_mem_tuples.2 fun c color =>
    List.mem_filter.2 ⟨List.mem_filter.2 ⟨state_mem_states, decide_eq_true rfl⟩, decide_eq_true (cheapest c color)⟩

/-- A later round keeps the profile of every slice, so some profile is left. -/
theorem not_rulesOut (valid : s.IsValid) (full : p.IsFull) (within : s.Within p colors profiles) (rounds : List Round) :
    ¬s.rulesOut rounds profiles := by
  induction rounds generalizing profiles with
  | nil => simpa [rulesOut] using List.ne_nil_of_mem (within (fun _ => 0) valid.colors)
  | cons round later ih =>
    simp only [rulesOut, withPrices, Bool.and_eq_true, List.all_eq_true, decide_eq_true_eq]
    refine fun ⟨⟨lines, nonneg⟩, rest⟩ => ih (fun h deal => List.mem_filter.2 ⟨within h deal, decide_eq_true ?_⟩) rest
    exact Game.eq_zero_on_deals valid.colors (fun h deal => nonneg _ (within h deal))
      (mean_cost_le valid full within lines)
      (fun _ same => by rw [state_congr same]) deal

end Slicing
end Slices

/-- If rounds of prices rule out every profile that a won slice may have, the game is lost. -/
theorem slices {g : Game} (hub : Nat) (leaves : List Nat) (rounds : List Slices.Round)
    (ok : Slices.Slicing.check (g := g) ⟨hub, leaves⟩ rounds = true) : ¬Won .all g := by
  intro won
  obtain ⟨p, full, wins⟩ := won.exists_full
  obtain _ | ⟨first, later⟩ := rounds
  · contradiction
  simp only [Slices.Slicing.check, Slices.withPrices, Bool.and_eq_true, List.all_eq_true, decide_eq_true_eq] at ok
  obtain ⟨valid, ⟨lines, nonneg⟩, rest⟩ := ok
  exact Slices.Slicing.not_rulesOut valid full (Slices.Slicing.first_round valid full wins lines nonneg) later rest

end Hat
