/-! # Sets of numbers as bitmasks

Lean's kernel is slow with lists and quick with big numbers, so a check that treats a whole set at once can be left to
the kernel alone. -/
namespace Hat.Bitmasks

variable {x : Nat}

theorem digits_lt {low high base top : Nat} (digit : low < base) (rest : high < top) :
    low + base * high < base * top :=
  calc low + base * high
    _ < base * (high + 1) := by rw [Nat.mul_succ]; omega
    _ ≤ base * top := Nat.mul_le_mul_left _ rest

/-- The first `width` bits in each of `2 ^ doublings` blocks of bits. -/
def stripes (block width : Nat) : (doublings : Nat) → Nat
  | 0 => 2 ^ width - 1
  | k + 1 =>
    let half := stripes block width k
    half ||| half <<< (block * 2 ^ k)

theorem testBit_stripes {block width : Nat} (fits : width ≤ block) (k x : Nat) :
    (stripes block width k).testBit x ↔ x < block * 2 ^ k ∧ x % block < width := by
  induction k generalizing x with
  | zero =>
    have small := @Nat.mod_eq_of_lt x block
    simp only [stripes, Nat.testBit_two_pow_sub_one, decide_eq_true_eq]
    omega
  | succ k ih =>
    have periodic := @Nat.sub_mul_mod x (2 ^ k) block
    simp only [stripes, Nat.testBit_or, Nat.testBit_shiftLeft, Bool.or_eq_true, Bool.and_eq_true, decide_eq_true_eq,
      ih, Nat.pow_succ, ← Nat.mul_assoc]
    omega

/-- Takes each point that is not in `spared` out of the first set that has it. -/
def peel (spared : Nat) : List Nat → List Nat
  | [] => []
  | mask :: sets => (mask &&& spared) :: peel (spared ||| mask) sets

theorem countP_peel (spared : Nat) (sets : List Nat) :
    sets.countP (·.testBit x) ≤ (peel spared sets).countP (·.testBit x) + if spared.testBit x then 0 else 1 := by
  induction sets generalizing spared with
  | nil => simp
  | cons mask sets ih =>
    have rest := ih (spared ||| mask)
    simp only [peel, List.countP_cons, Nat.testBit_and, Nat.testBit_or] at rest ⊢
    revert rest
    cases mask.testBit x <;> cases spared.testBit x <;> simp

/-- No point lies in more than so many of the sets. -/
def overlapAtMost : Nat → List Nat → Bool
  | 0, sets => sets.all (· = 0)
  | most + 1, sets => overlapAtMost most (peel 0 sets)

theorem countP_le_of_overlap {most : Nat} {sets : List Nat} (thin : overlapAtMost most sets) (x : Nat) :
    sets.countP (·.testBit x) ≤ most := by
  induction most generalizing sets with
  | zero =>
    have empty : ∀ mask ∈ sets, mask = 0 := by simpa [overlapAtMost] using thin
    exact Nat.le_of_eq (List.countP_eq_zero.2 fun mask mem => by simp [empty mask mem])
  | succ most ih => exact Nat.le_trans (countP_peel 0 sets) (by simpa using ih thin)

def union (sets : List Nat) : Nat := sets.foldr (· ||| ·) 0

theorem testBit_union_map {α : Type} {l : List α} {set : α → Nat} :
    (union (l.map set)).testBit x ↔ ∃ i ∈ l, (set i).testBit x := by
  induction l <;> simp_all [union]

end Hat.Bitmasks
