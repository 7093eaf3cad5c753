import Hat.Counting
import Hat.Shearer
/-! # Losses by the independence polynomial

Shearer's bound, which Blažej, Dvořák and Opler applied to hat games, gives a chance that nobody is right. It holds
just as well for the parts of a game, where the events are that a part wins the coloring of its boundary. -/
namespace Hat
open Shearer

variable {g : Game} {α : Type}

/-! ## Events on deals -/

/-- The chance that none of the listed events occurs. -/
noncomputable def Game.avoids (g : Game) (event : α → Hats → Prop) (l : List α) : Rat :=
  g.mean fun h => 𝟙 (∀ u ∈ l, ¬event u h)

theorem Game.avoids_nil {event : α → Hats → Prop} (colors : g.HasColors) : g.avoids event [] = 1 := by
  simp [avoids, mean_const colors, indicator_of]

theorem Game.exists_of_avoids_pos {event : α → Hats → Prop} {l : List α} (colors : g.HasColors)
    (pos : 0 < g.avoids event l) : ∃ h, g.IsDeal h ∧ ∀ u ∈ l, ¬event u h :=
  Classical.byContradiction fun none => Rat.not_le.2 pos <| mean_le colors fun h deal =>
    indicator_of_not (fun avoided => none ⟨h, deal, avoided⟩) ▸ Rat.le_refl

/-- The chances obey the recurrence, if avoiding far events never makes an event likelier than its weight. -/
theorem Game.avoids_obeys {event : α → Hats → Prop} {weight : α → Rat} {near : α → α → Bool} {S : List α}
    (rare : ∀ v ∈ S, ∀ l : List α, (∀ u ∈ l, u ∈ S ∧ near v u = false) →
      g.mean (fun h => 𝟙 (∀ u ∈ l, ¬event u h) * 𝟙 (event v h)) ≤ weight v * g.avoids event l) :
    Obeys weight near (g.avoids event) S := by
  intro a v b sub
  have rare := rare v (sub.subset (by simp)) (far near v (a ++ b)) fun u mem =>
    ⟨((far_sublist.trans (sublist_insert a b)).trans sub).subset mem, by simpa using (List.mem_filter.1 mem).2⟩
  have cases : g.avoids event (a ++ b) ≤ g.avoids event (a ++ v :: b) +
      g.mean fun h => 𝟙 (∀ u ∈ far near v (a ++ b), ¬event u h) * 𝟙 (event v h) := by
    rw [avoids, avoids, ← mean_add]
    refine mean_mono fun h _ => ?_
    have fewer : (∀ u ∈ a ++ b, ¬event u h) → ∀ u ∈ far near v (a ++ b), ¬event u h :=
      fun all u mem => all u (far_sublist.subset mem)
    have more : (∀ u ∈ a ++ v :: b, ¬event u h) ↔ ¬event v h ∧ ∀ u ∈ a ++ b, ¬event u h := by
      simp only [List.forall_mem_append, List.forall_mem_cons, and_left_comm]
    rw [← indicator_and, more]
    clear more
    generalize (∀ u ∈ a ++ b, ¬event u h) = all, (∀ u ∈ far near v (a ++ b), ¬event u h) = distant at fewer
    grind
  grind

/-! ## Players -/

theorem Game.isGraph (g : Game) : IsGraph g.chance g.near := ⟨g.chance_nonneg, g.near_comm⟩

/-- Whether the players far from `v` are right does not depend on `v`'s hat. -/
theorem Plan.obeys (p : Plan g) (colors : g.HasColors) {S : List Nat} (players : ∀ v ∈ S, v < g.n) :
    Obeys g.chance g.near (g.avoids p.right) S := by
  refine Game.avoids_obeys fun v mem l distant => ?_
  refine p.mean_right_mul_le colors (players v mem) (fun _ => indicator_nonneg _) fun h c => ?_
  refine congrArg 𝟙 (propext (forall₂_congr fun u mem => not_congr ?_))
  have apart : (v ≠ u ∧ g.sees v u = false) ∧ g.sees u v = false := by simpa [Game.near] using (distant u mem).2
  exact p.right_put (players u (distant u mem).1) apart.1.1 (by simp [apart.2])

/-- The independence polynomial is positive on every prefix of an order of the players. -/
theorem polynomial (order : List Nat)
    (ok : g.HasColors ∧ order.Perm g.players ∧ exceeds g.chance g.near order 0) : ¬Won .all g := by
  intro ⟨p, wins⟩
  obtain ⟨colors, everyone, positive⟩ := ok
  obtain ⟨h, deal, wrong⟩ := Game.exists_of_avoids_pos colors <|
    g.isGraph.lt_of_exceeds positive (p.obeys colors (by simp [everyone.mem_iff])) (Game.avoids_nil colors)
  obtain ⟨i, player, right⟩ := wins h (Game.occurs_all.2 deal)
  exact wrong i (by simpa [everyone.mem_iff]) right

/-- Nobody is right on too many deals for the part to win more colorings of its boundary. -/
theorem polynomialPart {boundary : List Nat} {most : Nat} (order : List Nat)
    (ok : g.HasColors ∧ (∀ v ∈ boundary, v < g.n) ∧ order.Perm g.players ∧
      exceeds g.chance g.near order (1 - (most + 1 : Nat) / g.size boundary)) : WinsAtMost g boundary most := by
  obtain ⟨colors, players, everyone, large⟩ := ok
  refine .of_lt colors players fun p => ?_
  have often := g.isGraph.lt_of_exceeds large (p.obeys colors (by simp [everyone.mem_iff])) (Game.avoids_nil colors)
  have disjoint : g.mean (fun h => 𝟙 ¬p.Loses boundary h) + g.avoids p.right order ≤ 1 := by
    rw [Game.avoids, ← Game.mean_add]
    refine Game.mean_le colors fun h deal => ?_
    have loses : (∀ u ∈ order, ¬p.right u h) → p.Loses boundary h :=
      fun wrong => ⟨h, deal, rfl, by simpa [everyone.mem_iff] using wrong⟩
    generalize (∀ u ∈ order, ¬p.right u h) = wrong at loses
    clear colors players
    grind
  clear colors players
  grind

/-! ## Parts -/

/-- Some players, and a proof that alone they win on at most `most` colorings of their boundary. The game and the
boundary are in the part's own numbering. -/
structure Part where
  players : List Nat
  {game : Game}
  {boundary : List Nat}
  {most : Nat}
  bound : WinsAtMost game boundary most

/-- Whether a part loses depends only on the hats that it wears or sees. -/
theorem IsPart.loses_congr {part boundary : List Nat} {small : Game} (is : IsPart g part small boundary) (p : Plan g)
    {z z' : Hats} (same : ∀ v ∈ part, z v = z' v ∧ g.SameView v z z') : is.Loses p z ↔ is.Loses p z' := by
  have edge : boundary.map (fun i => z (seat part i)) = boundary.map fun i => z' (seat part i) :=
    List.map_congr_left fun i mem => (same _ (is.seat_mem (is.boundary.2 i mem))).1
  simp only [IsPart.Loses, Plan.Loses, edge]
  refine exists_congr fun x => and_congr_right fun _ => and_congr_right fun _ => forall₂_congr fun i player => ?_
  refine not_congr (p.fair _ (is.seat_lt player) _ _ (by simp only [is.place_seat player]) fun j lt ne sees => ?_)
  simp only [place, (same _ (is.seat_mem player)).2 j lt ne sees]

namespace Part

def share (part : Part) : Rat := part.most / part.game.size part.boundary

/-- Two parts are near if they hold players who are. -/
def near (g : Game) (a b : Part) : Bool := a.players.any fun u => b.players.any (g.near u)

abbrev Fits (g : Game) (part : Part) : Prop := IsPart g part.players part.game part.boundary

/-- With these hats on its boundary and outside, the part wins whatever its other hats are. -/
def Safe (p : Plan g) (part : Part) (z : Hats) : Prop := ∀ is : part.Fits g, ¬is.Loses p z

theorem safe_iff {p : Plan g} {part : Part} {z : Hats} (is : part.Fits g) : Safe p part z ↔ ¬is.Loses p z :=
  ⟨fun safe => safe is, fun won _ => won⟩

theorem isGraph (g : Game) : IsGraph share (near g) where
  nonneg _ := div_nonneg Rat.natCast_nonneg Rat.natCast_nonneg
  symm a b := by
    rw [Bool.eq_iff_iff]
    simp only [near, List.any_eq_true]
    constructor <;> exact fun ⟨u, hu, v, hv, close⟩ => ⟨v, hv, u, hu, g.near_comm u v ▸ close⟩

/-- A part cannot aim its wins at what does not depend on its own hats. -/
theorem mean_safe_mul_le (p : Plan g) (colors : g.HasColors) {part : Part} (is : part.Fits g) {f : Hats → Rat}
    (nonneg : ∀ h, 0 ≤ f h) (blind : ∀ v ∈ part.players, Ignores f v) :
    g.mean (fun h => f h * 𝟙 (Safe p part h)) ≤ part.share * g.mean f := by
  rw [← Game.mean_redeal colors is.lists.2, ← Game.mean_mul_left]
  refine Game.mean_mono fun z _ => ?_
  rw [mean_mul_of_ignores blind, ← is.mean_place, Rat.mul_comm]
  simp only [safe_iff is, is.loses_place]
  exact Rat.mul_le_mul_of_nonneg_right (part.bound _) (nonneg z)

/-- Whether the parts far from a part are safe does not depend on its hats. -/
theorem obeys (p : Plan g) (colors : g.HasColors) {parts : List Part} (fit : ∀ part ∈ parts, part.Fits g) :
    Obeys share (near g) (g.avoids (Safe p)) parts := by
  refine Game.avoids_obeys fun part mem l distant => ?_
  refine mean_safe_mul_le p colors (fit part mem) (fun _ => indicator_nonneg _) fun v inside h c => ?_
  refine congrArg 𝟙 (propext (forall₂_congr fun other mem => ?_))
  have is := fit other (distant other mem).1
  rw [safe_iff is, safe_iff is, is.loses_congr p fun u member => ?_]
  have apart : ∀ v ∈ part.players, ∀ u ∈ other.players, (v ≠ u ∧ g.sees v u = false) ∧ g.sees u v = false := by
    simpa [near, Game.near] using (distant other mem).2
  obtain ⟨⟨ne, _⟩, unseen⟩ := apart v inside u member
  exact ⟨put_other ne.symm, fun j _ _ sees => put_other fun same => by simp [same, unseen] at sees⟩

/-- If no part is safe, each can be given hats that beat it, and nobody else sees those. -/
theorem exists_all_wrong {p : Plan g} {z : Hats} (deal : g.IsDeal z) {parts : List Part}
    (disjoint : (parts.flatMap players).Nodup) (lose : ∀ part ∈ parts, ∃ is : part.Fits g, is.Loses p z) :
    ∃ x, g.IsDeal x ∧ ∀ v < g.n, (v ∈ parts.flatMap players → ¬p.right v x) ∧
      (v ∉ parts.flatMap players → x v = z v ∧ g.SameView v x z) := by
  induction parts with
  | nil => exact ⟨z, deal, by simp [Game.SameView]⟩
  | cons part parts ih =>
    rw [List.forall_mem_cons] at lose
    rw [List.flatMap_cons, List.nodup_append] at disjoint
    obtain ⟨⟨is, loses⟩, others⟩ := lose
    obtain ⟨y, deal, before⟩ := ih disjoint.2.1 others
    obtain ⟨x, deal, wrong, kept, hidden⟩ := is.exists_wrong deal <| (is.loses_congr p fun v mem =>
      (before v (is.lists.2 v mem)).2 fun twice => disjoint.2.2 v mem v twice rfl).2 loses
    refine ⟨x, deal, fun v player => ?_⟩
    simp only [List.flatMap_cons, List.mem_append]
    by_cases mem : v ∈ part.players
    · exact ⟨fun _ => wrong v mem, fun outside => absurd (.inl mem) outside⟩
    simp only [mem, false_or, p.fair v player x y (kept v mem) (hidden v player mem), kept v mem,
      Game.sameView_iff, Game.sameView_iff.1 (hidden v player mem)] at before ⊢
    exact before v player

end Part

/-- The polynomial of the graph of parts, with their shares as weights, is positive along the list. -/
theorem split (parts : List Part) (ok : g.HasColors ∧ (parts.flatMap Part.players).Perm g.players ∧
    (∀ part ∈ parts, part.Fits g) ∧ exceeds Part.share (Part.near g) parts 0) : ¬Won .all g := by
  intro ⟨p, wins⟩
  obtain ⟨colors, everyone, fit, positive⟩ := ok
  obtain ⟨z, deal, lose⟩ := Game.exists_of_avoids_pos colors <|
    (Part.isGraph g).lt_of_exceeds positive (Part.obeys p colors fit) (Game.avoids_nil colors)
  obtain ⟨x, deal, wrong⟩ := Part.exists_all_wrong (p := p) deal (everyone.nodup_iff.2 List.nodup_range)
    (by simpa [Part.Safe] using lose)
  obtain ⟨i, player, right⟩ := wins x (Game.occurs_all.2 deal)
  exact (wrong i player).1 (everyone.mem_iff.2 (Game.mem_players.2 player)) right

end Hat
