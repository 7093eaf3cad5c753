import Hat.Bitmasks
import Hat.Plans
/-! # A win that is checked on a small abelian group

Each color of each player stands for a point of a group, and a deal for the sum of its points. Each player is right on
a set of points that the hats out of their sight cannot leave. If these sets cover the group, the game is won.

A set of points is a bitmask, and the check moves a whole set at once. Its cost does not depend on the deals. -/
namespace Hat.Quotients
open Bitmasks

variable {moduli : List Nat} {x mask : Nat}

/-! ## The group

It is the product of the cyclic groups whose orders are `moduli`. The coordinates of a point are the digits of its
number in that mixed base. Here the lowest digit comes first. -/

/-- The sum of two points, digit by digit with no carries. -/
def add : List Nat → Nat → Nat → Nat
  | [], _, _ => 0
  | m :: moduli, x, y => (x + y) % m + m * add moduli (x / m) (y / m)

theorem add_lt (pos : ∀ m ∈ moduli, 0 < m) (x y : Nat) : add moduli x y < moduli.prod := by
  induction moduli generalizing x y with
  | nil => exact Nat.one_pos
  | cons m moduli ih =>
    rw [List.forall_mem_cons] at pos
    exact digits_lt (Nat.mod_lt _ pos.1) (ih pos.2 ..)

theorem add_right_comm (pos : ∀ m ∈ moduli, 0 < m) (x y z : Nat) :
    add moduli (add moduli x y) z = add moduli (add moduli x z) y := by
  induction moduli generalizing x y z with
  | nil => rfl
  | cons m moduli ih =>
    rw [List.forall_mem_cons] at pos
    have lowest (a b c : Nat) : (a % m + m * b + c) % m = (a + c) % m := by
      rw [Nat.add_right_comm, Nat.add_mul_mod_self_left, Nat.mod_add_mod]
    simp only [add, lowest, Nat.add_mul_div_left _ _ pos.1, Nat.mod_div_self, Nat.zero_add]
    rw [ih pos.2, Nat.add_right_comm x]

/-! ## Sets of points -/

/-- Turns each of the first `blocks` blocks of bits down by `turn` places, cyclically. -/
def rotate (block blocks turn mask : Nat) : Nat :=
  let wrapped := mask <<< (block - turn)
  wrapped ^^^ ((wrapped ^^^ mask >>> turn) &&& stripes block (block - turn) (blocks.log2 + 1))

theorem testBit_rotate {block blocks turn low high : Nat} (short : turn ≤ block) (inBlock : low < block)
    (inBlocks : high < blocks) : (rotate block blocks turn mask).testBit (low + block * high) =
      mask.testBit ((low + turn) % block + block * high) := by
  have stays : (stripes block (block - turn) (blocks.log2 + 1)).testBit (low + block * high) =
      decide (low + turn < block) := by
    have := digits_lt inBlock (Nat.lt_trans inBlocks Nat.lt_log2_self)
    rw [Bool.eq_iff_iff, testBit_stripes (Nat.sub_le ..), Nat.add_mul_mod_self_left, Nat.mod_eq_of_lt inBlock,
      decide_eq_true_eq]
    omega
  simp only [rotate, Nat.testBit_xor, Nat.testBit_and, stays]
  by_cases inside : low + turn < block
  · simp [inside, Nat.mod_eq_of_lt, show turn + (low + block * high) = low + turn + block * high by omega]
  · rw [Nat.mod_eq_sub_mod (by omega), Nat.mod_eq_of_lt (by omega)]
    simp [inside, show block - turn ≤ low + block * high by omega,
      show low + block * high - (block - turn) = low + turn - block + block * high by omega]

/-- Subtracts the point `y` from a set, one coordinate after another. The lowest digit is worth `stride` bits. -/
def subtract : (moduli : List Nat) → (stride y mask : Nat) → Nat
  | [], _, _, mask => mask
  | m :: moduli, stride, y, mask =>
    subtract moduli (stride * m) (y / m) (rotate (stride * m) moduli.prod (stride * (y % m)) mask)

theorem testBit_subtract (pos : ∀ m ∈ moduli, 0 < m) {stride low : Nat} (done : low < stride)
    (point : x < moduli.prod) (y : Nat) :
    (subtract moduli stride y mask).testBit (low + stride * x) = mask.testBit (low + stride * add moduli x y) := by
  induction moduli generalizing stride low x y mask with
  | nil => rw [Nat.lt_one_iff.1 point]; rfl
  | cons m moduli ih =>
    rw [List.forall_mem_cons] at pos
    have regroup (a b : Nat) : low + stride * (a + m * b) = low + stride * a + stride * m * b := by
      rw [Nat.mul_add, Nat.mul_assoc, Nat.add_assoc]
    have inBlock := digits_lt done (Nat.mod_lt x pos.1)
    have turned : (low + stride * (x % m) + stride * (y % m)) % (stride * m) = low + stride * ((x + y) % m) := by
      rw [Nat.add_assoc, ← Nat.mul_add, Nat.mod_mul, Nat.add_mul_mod_self_left, Nat.add_mul_div_left _ _ (by omega),
        Nat.mod_eq_of_lt done, Nat.div_eq_of_lt done, Nat.zero_add, ← Nat.add_mod]
    conv => lhs; rw [← Nat.mod_add_div x m]
    rw [subtract, add, regroup, regroup, ih pos.2 inBlock (Nat.div_lt_of_lt_mul point),
      testBit_rotate (Nat.mul_le_mul_left _ (Nat.le_of_lt (Nat.mod_lt y pos.1))) inBlock (add_lt pos.2 ..), turned]

/-- The points from which adding `y` leads into the set. -/
def leadingInto (moduli : List Nat) (mask y : Nat) : Nat := subtract moduli 1 y mask % 2 ^ moduli.prod

theorem testBit_leadingInto (pos : ∀ m ∈ moduli, 0 < m) (point : x < moduli.prod) (y : Nat) :
    (leadingInto moduli mask y).testBit x = mask.testBit (add moduli x y) := by
  simpa [leadingInto, point] using testBit_subtract pos Nat.one_pos point y

/-! ## The strategy -/

variable {g : Game} {deals : Deals} {point : Nat → Nat → Nat} {rights : Nat → Nat} {h h' : Hats} {l : List Nat}

/-- The sum of the points of these players' hats. -/
def total (moduli : List Nat) (point : Nat → Nat → Nat) (l : List Nat) (h : Hats) : Nat :=
  l.foldr (fun j x => add moduli x (point j (h j))) 0

theorem total_cons {j : Nat} :
    total moduli point (j :: l) h = add moduli (total moduli point l h) (point j (h j)) := rfl

theorem total_lt (pos : ∀ m ∈ moduli, 0 < m) : total moduli point l h < moduli.prod := by
  cases l with
  | nil => exact List.prod_pos_iff_forall_pos_nat.2 pos
  | cons => exact add_lt pos ..

theorem total_seen {i : Nat} (same : g.SameView i h h') :
    total moduli point (g.seen i) h = total moduli point (g.seen i) h' := by
  have agree := List.map_inj_left.1 (Game.sameView_iff.1 same)
  generalize g.seen i = l at agree
  induction l <;> simp_all [total]

/-- The other players whom `i` does not see. -/
def unseen (g : Game) (i : Nat) : List Nat := g.players.filter fun j => j ≠ i && !g.sees i j

theorem players_perm {i : Nat} (player : i < g.n) : g.players.Perm (unseen g i ++ i :: g.seen i) := by
  refine (List.perm_ext_iff_of_nodup List.nodup_range ?_).2 fun j => ?_
  · refine List.nodup_append.2 ⟨List.nodup_range.filter _, ?_, ?_⟩
    · simp [Game.mem_seen, Game.seen_nodup]
    · grind [unseen, Game.mem_seen]
  · grind [unseen, Game.mem_seen, Game.mem_players]

/-- Hats that cannot lead into a set or out of it may be left out of the sum. -/
theorem testBit_total_append (pos : ∀ m ∈ moduli, 0 < m) {idle : List Nat}
    (closed : ∀ j ∈ idle, leadingInto moduli mask (point j (h j)) = mask) :
    mask.testBit (total moduli point (idle ++ l) h) = mask.testBit (total moduli point l h) := by
  induction idle with
  | nil => rfl
  | cons j idle ih =>
    rw [List.forall_mem_cons] at closed
    rw [List.cons_append, total_cons, ← testBit_leadingInto pos (total_lt pos), closed.1, ih closed.2]

/-- Color `c` of player `j` stands for `point j c`, and player `i` is right on the set `rights i`. The hats that `i`
does not see keep that set as it is, from each point few of the colors of `i` lead into it, and the sets cover all. -/
def Covers (g : Game) (moduli : List Nat) (point : Nat → Nat → Nat) (rights : Nat → Nat) : Prop :=
  (∀ m ∈ moduli, 0 < m) ∧
  (∀ i ∈ g.players, ∀ j ∈ unseen g i, ∀ c ∈ List.range (g.colors j),
    leadingInto moduli (rights i) (point j c) = rights i) ∧
  (∀ i ∈ g.players, overlapAtMost (min (g.guesses i) (g.colors i))
    ((List.range (g.colors i)).map fun c => leadingInto moduli (rights i) (point i c))) ∧
  union (g.players.map rights) = 2 ^ moduli.prod - 1

instance : Decidable (Covers g moduli point rights) := by unfold Covers; infer_instance

/-- Each player adds up the hats in view, and names the colors that lead from there into their set. -/
theorem Covers.won (covers : Covers g moduli point rights) : Won deals g := by
  obtain ⟨pos, closed, thin, all⟩ := covers
  let right (i : Nat) (h : Hats) : Prop := (rights i).testBit (total moduli point (i :: g.seen i) h)
  refine ⟨⟨right, fun i player h => ?few, fun i _ h h' own same => ?fair⟩, fun h occurs => ?wins⟩
  case few =>
    have few := countP_le_of_overlap (thin i (Game.mem_players.2 player)) (total moduli point (g.seen i) h)
    rw [List.countP_map] at few
    refine Nat.le_trans (Nat.le_of_eq (tally_eq_countP fun c _ => ?_)) (Nat.le_min.1 few).1
    simp [right, total_cons, total_seen Game.sameView_put, testBit_leadingInto pos (total_lt pos)]
  case fair => simp only [right, total_cons, total_seen same, own]
  case wins =>
    have covered : (union (g.players.map rights)).testBit (total moduli point g.players h) := by
      simp [all, total_lt pos]
    obtain ⟨i, player, inside⟩ := testBit_union_map.1 covered
    rw [Game.mem_players] at player
    have reorder : total moduli point g.players h = total moduli point (unseen g i ++ i :: g.seen i) h :=
      (players_perm player).foldr_eq' (fun _ _ _ _ _ => add_right_comm pos ..) 0
    rw [reorder, testBit_total_append pos fun j mem => ?_] at inside
    · exact ⟨i, player, inside⟩
    · have color := occurs.1 j (Game.mem_players.1 (List.mem_filter.1 mem).1)
      exact closed i (Game.mem_players.2 player) j mem _ (List.mem_range.2 color)

end Quotients

/-- The points of the product of cyclic groups of the orders `moduli` are numbered in lexicographic order.
`maps[j][c]` is the point of color `c` of player `j`, and `rights[i]` has a bit for each point where `i` is right. -/
theorem quotient {g : Game} {deals : Deals} (moduli : List Nat) (maps : List (List Nat)) (rights : List Nat)
    (ok : Quotients.Covers g moduli.reverse (fun j c => (maps.getD j []).getD c 0) (rights.getD · 0)) : Won deals g :=
  ok.won

end Hat
