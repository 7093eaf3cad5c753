import Hat.Parts
/-! # Cliques, and the sum rule

Players who all see each other win if their chances add up to 1. Their hats add up to a point on a circle, and each
player bets on an arc of it. With `n` players and `n` colors this is the sum rule, which is also Latin. -/
namespace Hat

variable {g : Game} {deals : Deals} {h h' : Hats} {players : List Nat} {n i c d : Nat}

theorem eq_of_add_mod_eq {shift : Nat} (hc : c < n) (hd : d < n) (same : (c + shift) % n = (d + shift) % n) :
    c = d := by
  have up := Nat.sub_mod_eq_zero_of_mod_eq same
  have down := Nat.sub_mod_eq_zero_of_mod_eq same.symm
  rw [Nat.mod_eq_of_lt (by omega)] at up down
  omega

namespace Cliques

/-! ## Cliques -/

/-- Arcs that are laid end to end cover all points that lie within their total width of a full turn. -/
theorem exists_arcs (circle : Nat) (width : Nat → Nat) (nodup : players.Nodup) :
    ∃ offset : Nat → Nat, ∀ point < circle, circle ≤ point + (players.map width).sum →
      ∃ i ∈ players, (point + offset i) % circle < width i := by
  induction players with
  | nil => exact ⟨id, by simp⟩
  | cons v players ih =>
    rw [List.nodup_cons] at nodup
    obtain ⟨offset, covers⟩ := ih nodup.2
    refine ⟨put (width v + offset ·) v (width v), fun point on near => ?_⟩
    by_cases beyond : point + width v < circle
    · obtain ⟨i, mem, inside⟩ := covers _ beyond (by simpa [Nat.add_assoc] using near)
      have other : i ≠ v := fun same => nodup.1 (same ▸ mem)
      exact ⟨i, List.mem_cons_of_mem _ mem, by rwa [put_other other, ← Nat.add_assoc]⟩
    · refine ⟨v, List.mem_cons_self, ?_⟩
      rw [put_same, Nat.mod_eq_sub_mod (by omega)]
      exact Nat.lt_of_le_of_lt (Nat.mod_le ..) (by omega)

/-- Of `colors` points that are evenly spaced around a circle, an arc of `guesses` spaces holds at most `guesses`. -/
theorem few_on_arc {step : Nat} (pos : 0 < step) (colors guesses shift : Nat) :
    tally (List.range colors) (fun c => (c * step + shift) % (colors * step) < guesses * step) ≤ guesses := by
  have spaces (c : Nat) : (c * step + shift) % (colors * step) / step = (c + shift / step) % colors := by
    rw [Nat.mod_mul_left_div_self, Nat.add_comm, Nat.add_mul_div_right _ _ pos, Nat.add_comm]
  calc tally (List.range colors) _
    _ ≤ tally (List.range colors) fun c => ∃ k ∈ List.range guesses, (c + shift / step) % colors = k :=
      tally_mono fun c _ inside => by simpa [← spaces, Nat.div_lt_iff_lt_mul pos] using inside
    _ ≤ (List.range guesses).length * 1 := tally_exists_le fun _ _ => tally_le_one List.nodup_range
      fun c hc d hd one two => eq_of_add_mod_eq (List.mem_range.1 hc) (List.mem_range.1 hd) (one.trans two.symm)
    _ = guesses := by simp

/-- On a circle with a point for each coloring of the clique, each color of player `i` counts this many points. -/
def step (g : Game) (players : List Nat) (i : Nat) : Nat := g.size players / g.colors i

theorem colors_mul_step (mem : i ∈ players) : g.colors i * step g players i = g.size players :=
  Nat.mul_div_cancel' ⟨_, ((List.perm_cons_erase mem).map g.colors).prod_nat⟩

/-- The players all see each other, and their chances add up to at least 1. -/
def IsWinning (g : Game) (players : List Nat) : Prop :=
  g.Lists players ∧ (∀ i ∈ players, ∀ j ∈ players.erase i, g.sees i j) ∧
    g.size players ≤ (players.map fun i => g.guesses i * step g players i).sum

instance : Decidable (IsWinning g players) := by unfold IsWinning; infer_instance

end Cliques

open Cliques in
/-- A clique wins if its chances add up to at least 1. -/
theorem clique (players : List Nat) (ok : IsWinning g players) : Won deals g := by
  obtain ⟨⟨nodup, exist⟩, sight, enough⟩ := ok
  by_cases colors : g.HasColors
  case neg => exact won_of_not_hasColors colors
  have circle : 0 < g.size players := Rat.natCast_pos.1 (Game.size_pos colors exist)
  obtain ⟨offset, covers⟩ := exists_arcs (g.size players) (fun i => g.guesses i * step g players i) nodup
  let total (l : List Nat) (h : Hats) := (l.map fun j => h j * step g players j).sum
  have split {i} (mem : i ∈ players) {h h'} (same : g.SameView i h h') :
      total players h = h i * step g players i + total (players.erase i) h' := by
    refine (sum_map_erase _ mem).trans (congrArg (_ + List.sum ·) (List.map_congr_left fun j other => ?_))
    have ⟨ne, member⟩ := nodup.mem_erase_iff.1 other
    rw [same j (exist j member) ne (sight i mem j other)]
  let right (i : Nat) (h : Hats) :=
    i ∈ players ∧ (total players h + offset i) % g.size players < g.guesses i * step g players i
  refine ⟨⟨right, fun i _ h => ?few, fun i _ h h' own same => ?fair⟩, fun h _ => ?wins⟩
  case few =>
    by_cases mem : i ∈ players
    case neg => simp [right, mem, tally_eq_zero.2]
    simp only [right, mem, true_and, split mem Game.sameView_put, put_same, Nat.add_assoc]
    rw [← colors_mul_step mem] at circle ⊢
    exact few_on_arc (Nat.pos_of_mul_pos_left circle) ..
  case fair =>
    refine and_congr_right fun mem => ?_
    rw [split mem same, split mem (h := h') fun _ _ _ _ => rfl, own]
  case wins =>
    obtain ⟨i, mem, inside⟩ := covers _ (Nat.mod_lt (total players h) circle) (Nat.le_add_left_of_le enough)
    exact ⟨i, exist i mem, mem, by simpa using inside⟩

/-! ## The sum rule -/

/-- The sum of the hats of the first `n` players. -/
def hatSum (n : Nat) (h : Hats) : Nat := ((List.range n).map h).sum

/-- The sum of those hats but the one of player `i`. -/
def hatSumWithout (n i : Nat) (h : Hats) : Nat := (((List.range n).erase i).map h).sum

theorem hatSum_eq (player : i < n) : hatSum n h = h i + hatSumWithout n i h :=
  sum_map_erase h (List.mem_range.2 player)

theorem hatSumWithout_congr (same : ∀ j < n, j ≠ i → h j = h' j) : hatSumWithout n i h = hatSumWithout n i h' :=
  congrArg List.sum (List.map_congr_left fun j mem =>
    have ⟨other, player⟩ := List.nodup_range.mem_erase_iff.1 mem
    same j (List.mem_range.1 player) other)

/-- Player `i` names the color that makes the sum of all hats `i`, modulo `n`. -/
def sumRule (n : Nat) : Strategy (suits n) where
  say i h := [(i + n - hatSumWithout n i h % n) % n]
  few _ _ _ := Nat.le_refl 1
  fair _ _ _ _ same := by rw [hatSumWithout_congr (n := n) fun j player other => same j player other rfl]

/-- Player `i` is right exactly if the hats add up to `i`, modulo `n`. -/
theorem sumRule_right (deal : (suits n).IsDeal h) (player : i < n) :
    h i ∈ (sumRule n).say i h ↔ hatSum n h % n = i := by
  simp only [sumRule, List.mem_singleton, hatSum_eq player]
  generalize hatSumWithout n i h = others
  have pos : 0 < n := by omega
  have aims : ((i + n - others % n) % n + others) % n = i := by
    have := Nat.mod_lt others pos
    rw [Nat.mod_add_mod, ← Nat.add_mod_mod, Nat.sub_add_cancel (by omega), Nat.add_mod_right, Nat.mod_eq_of_lt player]
  exact ⟨fun right => right ▸ aims,
    fun sum => eq_of_add_mod_eq (deal i player) (Nat.mod_lt _ pos) (sum.trans aims.symm)⟩

/-- Changing one hat changes the sum, and so who is right. -/
theorem sumRule_isLatin : (sumRule n).IsLatin := by
  intro h h' deal deal' one i player ⟨right, right'⟩
  obtain ⟨v, wearer, differs, only⟩ := exists_unique_of_count (n := n) one
  have others : hatSumWithout n v h = hatSumWithout n v h' :=
    hatSumWithout_congr fun j lt ne => by simpa using mt (only j lt) ne
  have sums := ((sumRule_right deal player).1 right).trans ((sumRule_right deal' player).1 right').symm
  rw [hatSum_eq wearer, hatSum_eq wearer, others] at sums
  exact of_decide_eq_true differs (eq_of_add_mod_eq (deal v wearer) (deal' v wearer) sums)

/-- A Latin strategy wins the N-suit game, for every N. -/
theorem sum_rule (n : Nat) (pos : 0 < n) : WinnableBy (suits n) Strategy.IsLatin :=
  ⟨sumRule n, sumRule_isLatin, fun h deal =>
    ⟨hatSum n h % n, Nat.mod_lt _ pos, (sumRule_right deal (Nat.mod_lt _ pos)).2 rfl⟩⟩

theorem suits_winnable (n : Nat) (pos : 0 < n) : Winnable (suits n) :=
  (sum_rule n pos).imp fun _ both => both.2

end Hat
