import Hat.Subgames
/-! # A loss by fixing the hats of two players in a row

In the row `t, u, v, w`, player `u` sees at most `t` and `v`, and `v` at most `u` and `w`. If some hats of `u` and `v`
make both wrong for enough colors of `t` and `w`, the rest can be beaten with those colors. To prevent that for every
pair of hats, `v` needs more guesses than they have. -/
namespace Hat

variable {g : Game} {t u v w : Nat}

namespace FixedPair

/-- The statement holds for each member. It unfolds to a conjunction that ends in `True`. -/
def Each {α : Type} (holds : α → Prop) : List α → Prop
  | [] => True
  | x :: rest => holds x ∧ Each holds rest

theorem each_iff {α : Type} {holds : α → Prop} {l : List α} : Each holds l ↔ ∀ x ∈ l, holds x := by
  induction l <;> simp [Each, *]

/-- Four different players, of whom the middle two see nobody but their neighbors in the row. -/
def InRow (g : Game) (t u v w : Nat) : Prop :=
  [t, u, v, w].Nodup ∧ (t < g.n ∧ u < g.n ∧ v < g.n ∧ w < g.n) ∧
    (∀ j ∈ g.seen u, j = t ∨ j = v) ∧ ∀ j ∈ g.seen v, j = u ∨ j = w
  deriving Decidable

/-- The game without the pair, in which the two ends have so many colors. -/
def rest (g : Game) (t u v w : Nat) (colors : Nat × Nat) : Game :=
  ((g.without [u, v]).withColors t colors.1).withColors w colors.2

/-- The number of colors of `j` that make `i` right. -/
noncomputable def hits (p : Plan g) (i j : Nat) (h : Hats) : Nat :=
  tally (List.range (g.colors j)) fun c => p.right i (put h j c)

/-- Whatever the pair wears, a winning plan leaves one end fewer colors than any lost case has. -/
theorem InRow.avoids (row : InRow g t u v w) {p : Plan g} (wins : p.Wins .all) {colors : Nat × Nat}
    (lost : ¬Won .all (rest g t u v w colors)) {h : Hats} (first : h u < g.colors u) (second : h v < g.colors v)
    (left : colors.1 + hits p u t h ≤ g.colors t) : g.colors w < colors.2 + hits p v w h := by
  refine Nat.lt_of_not_le fun right => ?_
  obtain ⟨distinct, ⟨ht, hu, hv, hw⟩, seenByU, seenByV⟩ := row
  simp only [List.nodup_cons, List.mem_cons, List.not_mem_nil, or_false, not_or] at distinct
  obtain ⟨⟨tu, tv, tw⟩, ⟨uv, uw⟩, vw, _⟩ := distinct
  have spare {i j k} (enough : k + hits p i j h ≤ g.colors j) :
      k ≤ tally (List.range (g.colors j)) fun c => ¬p.right i (put h j c) := by
    have split := tally_add_not (l := List.range (g.colors j)) (p := fun c => p.right i (put h j c))
    simp only [hits, List.length_range] at enough split
    omega
  obtain ⟨x, deal, allowed, beaten⟩ := p.beat_within lost rfl
    (fun i c => if i = w then ¬p.right v (put h w c) else if i = t then ¬p.right u (put h t c) else
      i ∈ [u, v] → c = h i) (· ∉ [u, v])
    (room := fun i _ => by
      simp only [rest, Game.withColors, Game.without, put.eq_1 _ _ _ i]
      split
      · simpa only [‹i = w›] using spare right
      split
      · simpa only [‹i = t›] using spare left
      split
      · exact tally_pos.2 ⟨h i, by clear seenByU seenByV spare; grind, fun _ => rfl⟩
      · rw [tally_eq_length.2 fun _ _ mem => absurd mem ‹_›, List.length_range]
        exact Nat.le_refl _)
    (guesses := fun i _ active => Nat.le_of_eq (if_neg active).symm)
    (sight := fun i _ active j seen => by
      have := (Game.mem_seen.1 seen).2.2
      simp only [rest, Game.withColors, Game.without, put]
      clear seenByU seenByV spare
      grind)
  have fixedU : x u = h u := by simpa [uw, Ne.symm tu] using allowed u hu
  have fixedV : x v = h v := by simpa [vw, Ne.symm tv] using allowed v hv
  have wrongU : ¬p.right u (put h t (x t)) := by simpa [tw] using allowed t ht
  have wrongV : ¬p.right v (put h w (x w)) := by simpa using allowed w hw
  obtain ⟨i, player, isRight⟩ := wins x (Game.occurs_all.2 deal)
  refine beaten i player (fun mem => ?_) isRight
  obtain rfl | rfl : i = u ∨ i = v := by simpa using mem
  · refine wrongU (right_of_same isRight hu (by simp [put, fixedU, Ne.symm tu]) fun j seen => ?_)
    rcases seenByU j seen with rfl | rfl <;> simp [put, fixedV, Ne.symm tv]
  · refine wrongV (right_of_same isRight hv (by simp [put, fixedV, vw]) fun j seen => ?_)
    rcases seenByV j seen with rfl | rfl <;> simp [put, fixedU, uw]

/-- If `u` names their hat for `a` colors of `t`, then `v` must name theirs for so many colors of `w`. -/
def need (colorsT colorsW : Nat) (a : Nat) : List (Nat × Nat) → Nat
  | [] => 0
  | (left, right) :: cases =>
    max (if left + a ≤ colorsT then colorsW + 1 - right else 0) (need colorsT colorsW a cases)

theorem need_le {colorsT colorsW a b : Nat} {cases : List (Nat × Nat)}
    (avoids : ∀ colors ∈ cases, colors.1 + a ≤ colorsT → colorsW < colors.2 + b) :
    need colorsT colorsW a cases ≤ b := by
  induction cases with
  | nil => exact Nat.zero_le b
  | cons colors cases ih =>
    rw [List.forall_mem_cons] at avoids
    have := avoids.1
    exact Nat.max_le.2 ⟨by split <;> omega, ih avoids.2⟩

theorem sum_div_le {b : Nat → Nat} {unit : Nat} {l : List Nat} :
    (l.map fun y => b y / unit).sum ≤ (l.map b).sum / unit := by
  induction l with
  | nil => simp
  | cons y l ih => exact Nat.le_trans (Nat.add_le_add_left ih _) (Nat.div_add_div_le_add_div ..)

/-- The fewest whole units of guesses that `v` needs for one of their hats, over all hats of `u`. -/
def needed (g : Game) (t u w : Nat) (cases : List (Nat × Nat)) (unit : Nat) : Nat :=
  let budget := min (g.guesses u) (g.colors u) * g.colors t
  (cheapest (need (g.colors t) (g.colors w) · cases / unit) (g.colors t) budget (g.colors u)).getD budget 0

end FixedPair
open FixedPair

/-- A game is lost if the rest loses in each of the `cases`, and the pair has too few guesses to avoid them all. -/
theorem fixedPair (t u v w : Nat) (cases : List (Nat × Nat)) (unit : Nat)
    (lost : Each (fun colors => ¬Won .all (rest g t u v w colors)) cases)
    (ok : InRow g t u v w ∧
      g.colors u * (g.guesses v * g.colors w / unit) < g.colors v * needed g t u w cases unit) : ¬Won .all g := by
  intro ⟨p, wins⟩
  obtain ⟨row, short⟩ := ok
  have ⟨distinct, ⟨_, hu, hv, _⟩, _⟩ := row
  have ⟨ut, uv, vw⟩ : u ≠ t ∧ u ≠ v ∧ v ≠ w := by simp at distinct; omega
  let pair (x y : Nat) : Hats := put (put (fun _ => 0) u x) v y
  let units (x y : Nat) : Nat := hits p v w (pair x y) / unit
  have needs (y) (color : y ∈ List.range (g.colors v)) :
      (needed g t u w cases unit : Rat) ≤ ∑ x < g.colors u, (units x y : Rat) := by
    have least := cheapest_le (cost := (need (g.colors t) (g.colors w) · cases / unit)) (top := g.colors t)
      (fun _ => Nat.le_trans tally_le_length (by simp)) (p.sum_right_le hu ut (put (fun _ => 0) v y)) (Nat.le_refl _)
    rw [← Rat.natCast_le_natCast, cast_sum, List.length_range] at least
    refine Rat.le_trans least (sum_le_sum fun x mem => Rat.natCast_le_natCast.2 (Nat.div_le_div_right ?_))
    rw [← put_comm uv]
    exact need_le fun colors listed => row.avoids wins (each_iff.1 lost colors listed)
      (by simpa [put_other uv] using mem) (by simpa using color)
  have has (x) : ∑ y < g.colors v, (units x y : Rat) ≤ (g.guesses v * g.colors w / unit : Nat) := by
    rw [← cast_sum, Rat.natCast_le_natCast]
    refine Nat.le_trans sum_div_le (Nat.div_le_div_right ?_)
    exact Nat.le_trans (p.sum_right_le hv vw _) (Nat.mul_le_mul_right _ (Nat.min_le_left ..))
  -- Add up over all pairs of hats, in both orders.
  have total := Rat.le_trans (sum_comm ▸ sum_le_sum needs) (sum_le_sum (l := List.range (g.colors u)) fun x _ => has x)
  simp only [sum_const, List.length_range, ← Rat.natCast_mul, Rat.natCast_le_natCast] at total
  omega

end Hat
