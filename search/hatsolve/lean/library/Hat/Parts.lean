import Hat.Plans
/-! # A part of a game, playing alone

Once the outsiders' hats are fixed, a part plays a game of its own. Outsiders see only its boundary, so the part
has to win a coloring of the boundary whatever its other hats are. -/
namespace Hat

variable {g small : Game} {part boundary : List Nat} {h z : Hats} {i j c : Nat}

/-- Some deal with these hats on the boundary makes everyone wrong. -/
def Plan.Loses (p : Plan g) (boundary : List Nat) (h : Hats) : Prop :=
  ∃ x, g.IsDeal x ∧ boundary.map x = boundary.map h ∧ ∀ i < g.n, ¬p.right i x

/-- No plan wins on more than `most` colorings of the boundary. -/
def WinsAtMost (g : Game) (boundary : List Nat) (most : Nat) : Prop :=
  ∀ p : Plan g, g.mean (fun h => 𝟙 ¬p.Loses boundary h) ≤ most / g.size boundary

/-- A list of different players. -/
abbrev Game.Lists (g : Game) (players : List Nat) : Prop := players.Nodup ∧ ∀ v ∈ players, v < g.n

/-- Player `i` of the part is this player of the whole game. -/
def seat (part : List Nat) (i : Nat) : Nat := part.getD i 0

/-- The part wears the hats `h`, in its own numbering, and the outsiders those of `z`. -/
def place (part : List Nat) (z h : Hats) : Hats := fun j => if j ∈ part then h (part.idxOf j) else z j

/-- The hats in which these players wear these colors. -/
def hatsOf (players colors : List Nat) : Hats := place players (fun _ => 0) (colors.getD · 0)

theorem map_hatsOf {players : List Nat} : players.map (hatsOf players (players.map h)) = players.map h :=
  List.map_congr_left fun v mem => by simp [hatsOf, place, mem, List.idxOf_lt_length_of_mem mem]

/-- `small` is the game of these players alone, and outsiders see no more of it than the boundary. -/
structure IsPart (g : Game) (part : List Nat) (small : Game) (boundary : List Nat) : Prop where
  lists : g.Lists part
  length : small.n = part.length
  alike : ∀ i < small.n, small.colors i = g.colors (seat part i) ∧ small.guesses i = g.guesses (seat part i)
  sight : ∀ i < small.n, ∀ j < small.n, j ≠ i → g.sees (seat part i) (seat part j) → small.sees i j
  hidden : ∀ j < small.n, j ∉ boundary → ∀ v < g.n, v ∉ part → ¬g.sees v (seat part j)
  boundary : small.Lists boundary

set_option synthInstance.maxSize 1024 in
instance : Decidable (IsPart g part small boundary) :=
  decidable_of_iff (_ ∧ _ ∧ _ ∧ _ ∧ _ ∧ _)
    ⟨fun ⟨a, b, c, d, e, f⟩ => ⟨a, b, c, d, e, f⟩, fun ⟨a, b, c, d, e, f⟩ => ⟨a, b, c, d, e, f⟩⟩

theorem place_outside (outside : j ∉ part) : place part z h j = z j := if_neg outside

@[simp] theorem place_place {h' : Hats} : place part (place part z h') h = place part z h := by
  funext j; grind [place]

namespace IsPart
variable (is : IsPart g part small boundary)
include is

theorem seat_mem (player : i < small.n) : seat part i ∈ part := by
  simp [seat, is.length ▸ player]

theorem seat_lt (player : i < small.n) : seat part i < g.n := is.lists.2 _ (is.seat_mem player)

theorem idxOf_seat (player : i < small.n) : part.idxOf (seat part i) = i := by
  simp [seat, is.length ▸ player, is.lists.1.idxOf_getElem]

theorem exists_seat (mem : j ∈ part) : ∃ i < small.n, seat part i = j := by
  obtain ⟨i, lt, same⟩ := List.getElem_of_mem mem
  exact ⟨i, is.length ▸ lt, by simp [seat, lt, same]⟩

theorem place_seat (player : i < small.n) : place part z h (seat part i) = h i := by
  simp [place, is.seat_mem player, is.idxOf_seat player]

theorem place_put (player : i < small.n) : place part z (put h i c) = put (place part z h) (seat part i) c := by
  funext j
  by_cases mem : j ∈ part
  · obtain ⟨k, lt, rfl⟩ := is.exists_seat mem
    have : seat part k = seat part i ↔ k = i := by grind [is.idxOf_seat lt, is.idxOf_seat player]
    simp [is.place_seat lt, put, this]
  · rw [put_other (by grind [is.seat_mem player]), place_outside mem, place_outside mem]

theorem isDeal_place (outside : g.IsDeal z) (inside : small.IsDeal h) : g.IsDeal (place part z h) := by
  intro j player
  by_cases mem : j ∈ part
  · obtain ⟨i, lt, rfl⟩ := is.exists_seat mem
    rw [is.place_seat lt, ← (is.alike i lt).1]
    exact inside i lt
  · exact place_outside mem ▸ outside j player

theorem hasColors (colors : g.HasColors) : small.HasColors :=
  fun i player => (is.alike i player).1 ▸ colors _ (is.seat_lt player)

/-- How the part plays when the outsiders wear the hats `z`. -/
def alone (p : Plan g) (z : Hats) : Plan small where
  right i h := p.right (seat part i) (place part z h)
  few i player h := by
    simpa only [is.place_put player, is.alike i player] using p.few _ (is.seat_lt player) (place part z h)
  fair i player h h' own same := by
    refine p.fair _ (is.seat_lt player) _ _ (by simpa only [is.place_seat player]) fun j _ ne sees => ?_
    by_cases mem : j ∈ part
    · obtain ⟨k, lt, rfl⟩ := is.exists_seat mem
      have ne : k ≠ i := fun same => ne (same ▸ rfl)
      simpa only [is.place_seat lt] using same k lt ne (is.sight i player k lt ne sees)
    · rw [place_outside mem, place_outside mem]

@[simp] theorem alone_place (p : Plan g) : is.alone p (place part z h) = is.alone p z := by
  simp [alone]

/-- The mean over the part's hats, taken in the part's own numbering. -/
theorem mean_place (f : Hats → Rat) (z : Hats) :
    small.mean (fun h => f (place part z h)) = mean g.colors part f z := by
  have renumber (l : List Nat) (players : ∀ i ∈ l, i < small.n) (h : Hats) :
      mean small.colors l (fun h => f (place part z h)) h = mean g.colors (l.map (seat part)) f (place part z h) := by
    induction l generalizing h with
    | nil => rfl
    | cons i l ih =>
      rw [List.forall_mem_cons] at players
      simp only [mean, List.map_cons, ih players.2, is.place_put players.1, is.alike i players.1]
  have all : small.players.map (seat part) = part :=
    List.ext_getElem (by simp [Game.players, is.length]) fun i _ lt => by simp [Game.players, seat, lt]
  rw [Game.mean, renumber _ (by simp), all]
  exact mean_start fun _ => place_outside

/-- Some hats of the part, with the boundary's as in `z`, make the whole part wrong. -/
def Loses (p : Plan g) (z : Hats) : Prop := (is.alone p z).Loses boundary fun i => z (seat part i)

theorem loses_place (p : Plan g) : is.Loses p (place part z h) ↔ (is.alone p z).Loses boundary h := by
  have same : boundary.map (fun i => place part z h (seat part i)) = boundary.map h :=
    List.map_congr_left fun i mem => is.place_seat (is.boundary.2 i mem)
  simp only [Loses, alone_place, Plan.Loses, same]

/-- If the part loses, its hats can be changed to make it all wrong, and no outsider can tell. -/
theorem exists_wrong {p : Plan g} (deal : g.IsDeal z) (loses : is.Loses p z) :
    ∃ x, g.IsDeal x ∧ (∀ v ∈ part, ¬p.right v x) ∧ (∀ v, v ∉ part → x v = z v) ∧
      ∀ v < g.n, v ∉ part → g.SameView v x z := by
  obtain ⟨x, inside, same, wrong⟩ := loses
  refine ⟨place part z x, is.isDeal_place deal inside, fun v mem => ?_, fun _ => place_outside, ?_⟩
  · obtain ⟨i, lt, rfl⟩ := is.exists_seat mem
    exact wrong i lt
  · intro v player outside j _ _ sees
    by_cases mem : j ∈ part
    · obtain ⟨i, lt, rfl⟩ := is.exists_seat mem
      rw [is.place_seat lt]
      exact List.map_inj_left.1 same i (Classical.byContradiction fun inner =>
        is.hidden i lt inner v player outside sees)
    · exact place_outside mem

end IsPart
end Hat
