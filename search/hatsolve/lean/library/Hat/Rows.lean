import Hat.Lines
/-! # The cost of a part's lines, by counting rows

Only one player of the part, the hinge, sees the hat of the last. Fix all other hats. That leaves a grid, with a row for
each color of the hinge and a column for each color of the last player. The other players win whole rows, and too few
of them for the two to keep the lines cheap. -/
namespace Hat
namespace Rows

variable {g : Game} {hinge last : Nat}

/-- The two win at most so many columns of a grid with `left` rows that nobody else wins. -/
abbrev CanWin (g : Game) (hinge last left columns : Nat) : Prop :=
  columns * (left - g.guesses hinge) ≤ left * g.guesses last

/-- In a won column, the last player is right on each open row that the hinge does not name. -/
theorem canWin (p : Plan g) (first : hinge < g.n) (second : last < g.n) (apart : hinge ≠ last) (h : Hats)
    {isOpen isWon : Nat → Prop} (won : ∀ a < g.colors hinge, ∀ b < g.colors last, isOpen a → isWon b →
      p.right hinge (put (put h hinge a) last b) ∨ p.right last (put (put h hinge a) last b)) :
    CanWin g hinge last (tally (List.range (g.colors hinge)) isOpen) (tally (List.range (g.colors last)) isWon) := by
  let hit (a b : Nat) := isOpen a ∧ p.right last (put (put h hinge a) last b)
  have column (b) (color : b < g.colors last) (wonColumn : isWon b) :
      tally (List.range (g.colors hinge)) isOpen - g.guesses hinge ≤ tally (List.range (g.colors hinge)) (hit · b) := by
    have few := p.few hinge first (put h last b)
    have := Nat.le_trans (tally_mono (l := List.range (g.colors hinge)) (p := isOpen)
      (q := fun a => p.right hinge (put (put h last b) hinge a) ∨ hit a b) fun a mem isOpen =>
        (won a (List.mem_range.1 mem) b color isOpen wonColumn).imp (put_comm apart ▸ id) (⟨isOpen, ·⟩)) tally_or_le
    omega
  rw [CanWin, ← Rat.natCast_le_natCast, Rat.natCast_mul, Rat.natCast_mul, Rat.mul_comm,
    Rat.mul_comm _ (g.guesses last : Rat),
    cast_tally, cast_tally, ← sum_mul_left, ← sum_mul_left]
  calc _ ≤ ∑ b < g.colors last, ∑ a < g.colors hinge, 𝟙 (hit a b) := sum_le_sum fun b color => by
        rw [← cast_tally]
        by_cases wonColumn : isWon b
        · simpa [indicator_of wonColumn, Rat.natCast_le_natCast] using column b (List.mem_range.1 color) wonColumn
        · simpa [indicator_of_not wonColumn] using Rat.natCast_nonneg
    _ = ∑ a < g.colors hinge, ∑ b < g.colors last, 𝟙 (hit a b) := sum_comm
    _ ≤ _ := sum_le_sum fun a _ => by
        by_cases openRow : isOpen a
        · simpa [hit, openRow, indicator_of, ← cast_tally, Rat.natCast_le_natCast] using p.few last second
            (put h hinge a)
        · simp [hit, openRow, indicator_of_not, sum_const]

/-- The least that a grid's line can cost, if the others win so many of its rows. -/
def cost (g : Game) (pricing : Pricing) (hinge won : Nat) : Nat :=
  let possible := (allMarks (g.colors pricing.last)).filter fun lost =>
    CanWin g hinge pricing.last (g.colors hinge - won) (g.colors pricing.last - lost.count true)
  (possible.map (pricing.price [])).min?.getD 0

def others (g : Game) (hinge last : Nat) : List Nat := g.players.filter fun v => v ≠ hinge ∧ v ≠ last

/-- The conditions of `rowCount`. -/
abbrev Fits (g : Game) (pricing : Pricing) (hinge budget : Nat) : Prop :=
  let others := others g hinge pricing.last
  let most := (g.size others * (g.colors hinge * sum others g.chance)).floor.toNat
  let costs := (List.range (g.colors hinge + 1)).map (cost g pricing hinge)
  let least := (cheapest (costs.getD · 0) (g.colors hinge) most (g.size others)).getD most 0
  g.HasColors ∧ g.Lists (hinge :: pricing.boundary) ∧ pricing.steady = none ∧ (∀ v ∈ others, ¬g.sees v pricing.last) ∧
    budget / g.size pricing.others < (least : Rat) / g.size others

/-- The rows of the grid through `h` on which another player is right. -/
noncomputable def won (p : Plan g) (hinge last : Nat) (h : Hats) : Nat :=
  tally (List.range (g.colors hinge)) fun a => ∃ v ∈ others g hinge last, p.right v (put h hinge a)

theorem mem_others {v : Nat} : v ∈ others g hinge last ↔ v < g.n ∧ v ≠ hinge ∧ v ≠ last := by simp [others]

theorem won_le (p : Plan g) (h : Hats) : won p hinge last h ≤ g.colors hinge :=
  Nat.le_trans tally_le_length (Nat.le_of_eq List.length_range)

theorem mean_won_le (p : Plan g) (colors : g.HasColors) (player : hinge < g.n) :
    g.mean (fun h => won p hinge last h) ≤ g.colors hinge * sum (others g hinge last) g.chance := by
  calc g.mean (fun h => won p hinge last h)
    _ ≤ g.mean fun h => g.colors hinge * 𝟙 (∃ v ∈ others g hinge last, p.right v h) :=
      Game.mean_le_by_lines colors player fun h _ => by
        simp only [won, put_put, sum_const, sum_mul_left, cast_tally, List.length_range, Rat.le_refl]
    _ ≤ _ := Game.mean_mul_left ▸ Rat.mul_le_mul_of_nonneg_left
      (p.mean_some_right_le colors fun _ mem => (mem_others.1 mem).1) Rat.natCast_nonneg

/-- A lost column is a lost point, so a line costs at least as much as each of its grids. -/
theorem cost_le (p : Plan g) {pricing : Pricing} {budget : Nat} (fits : Fits g pricing hinge budget) {h : Hats}
    (deal : g.IsDeal h) : cost g pricing hinge (won p hinge pricing.last h) ≤ pricing.cost p h := by
  obtain ⟨_, ⟨nodup, players⟩, steady, unseen, _⟩ := fits
  have inner := (List.nodup_cons.1 nodup).1
  have apart : hinge ≠ pricing.last := fun same => inner (by simp [Pricing.boundary, same])
  rw [cost, Pricing.cost, steady]
  refine List.min?_getD_le_of_mem (List.mem_map_of_mem (List.mem_filter.2 ⟨marks_mem, decide_eq_true ?_⟩))
  have complement (n : Nat) (P : Nat → Prop) : n - tally (List.range n) P = tally (List.range n) (¬P ·) := by
    have := tally_add_not (l := List.range n) (p := P)
    rw [List.length_range] at this
    omega
  rw [count_marks, won, complement, complement]
  refine canWin p (players _ (by simp)) (players _ (by simp [Pricing.boundary])) apart h
    fun a row b column isOpen isWon => ?_
  refine Classical.byContradiction fun wrong =>
    isWon ⟨_, (deal.put row).put column, List.map_congr_left fun v mem => ?_, ?_⟩
  · rw [put_comm apart, put_other fun same : v = hinge => inner (same ▸ mem)]
  · intro v player right
    have mem : v ∈ others g hinge pricing.last :=
      mem_others.2 ⟨player, fun same => wrong (.inl (same ▸ right)), fun same => wrong (.inr (same ▸ right))⟩
    exact isOpen ⟨v, mem, (p.right_put player (mem_others.1 mem).2.2.symm (unseen v mem)).1 right⟩

end Rows

open Rows in
/-- The cheapest way to share the won rows among the grids costs more than the budget allows. -/
theorem rowCount {g : Game} {pricing : Pricing} {budget : Nat} (hinge : Nat) (ok : Fits g pricing hinge budget) :
    CostsMore g pricing budget := by
  intro p _
  have ⟨colors, ⟨nodup, players⟩, steady, unseen, dear⟩ := ok
  let grid := others g hinge pricing.last
  have inGame (v) (mem : v ∈ grid) := (mem_others.1 mem).1
  have size := Game.size_pos colors inGame
  have depends (h h' : Hats) (same : ∀ v ∈ grid, h v = h' v) :
    won p hinge pricing.last h = won p hinge pricing.last h' :=
    tally_congr fun a _ => exists_congr fun v => and_congr_right fun mem =>
      p.fair v (inGame v mem) _ _ (by simp [put, same v mem]) fun j lt _ sees => by
        by_cases own : j = hinge
        · simp [own]
        · simpa [put, own] using same j (mem_others.2 ⟨lt, own, fun last => unseen v mem (last ▸ sees)⟩)
  have few := mean_won_le (last := pricing.last) p colors (players hinge (by simp))
  rw [Game.mean_eq_total colors inGame depends, div_le_iff size, Rat.mul_comm, ← Rat.intCast_natCast,
    ← Rat.le_floor_iff] at few
  have shared := cheapest_le (cost := (((List.range (g.colors hinge + 1)).map (cost g pricing hinge)).getD · 0))
    (won_le p) (Int.toNat_le_toNat few) (Nat.le_refl _)
  conv at shared => rhs; simp [Nat.lt_succ_of_le (won_le p _)]
  rw [Game.length_coloringsOf] at shared
  refine pricing.costs_more colors (fun v mem => players v (by simp [Pricing.boundary, mem]))
    (fun h h' same => ?_) (Std.lt_of_lt_of_le dear ?_)
  · have point (x) : pricing.boundary.map (put h pricing.last x) = pricing.boundary.map (put h' pricing.last x) := by
      simpa [Pricing.boundary, put] using fun v mem => by rw [same v mem]
    simp only [Pricing.cost, steady, Plan.classes, Plan.Loses, point]
  · refine Rat.le_trans ?_ (Game.mean_mono fun h deal => Rat.natCast_le_natCast.2 (cost_le p ok deal))
    rw [Game.mean_eq_total colors inGame fun h h' same => by rw [depends h h' same]]
    exact div_le_div_right (Rat.natCast_le_natCast.2 shared) size

end Hat
