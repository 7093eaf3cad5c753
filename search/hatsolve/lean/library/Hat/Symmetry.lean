import Hat.Inequalities
/-! # Breaking symmetry

A symmetry is any map of the variables that takes each fact to a fact. Read an assignment as a binary number. The
greatest solution is at least its image under every symmetry, so that may be assumed (the lex-leader method of
Crawford, Ginsberg, Luks and Roy). -/
namespace Hat

section
variable {a b : Nat → Bool} {image : Nat → Nat}

/-- On these literals, `a` is lexicographically at least `b`. -/
def Leads (a b : Nat → Bool) : List (Literal Nat) → Prop
  | [] => True
  | (x, sign) :: rest => (b x = sign → a x = sign) ∧ (a x = b x → Leads a b rest)

theorem exists_leader (order : List (Literal Nat)) (P : (Nat → Bool) → Prop) (some : ∃ a, P a) :
    ∃ a, P a ∧ ∀ b, P b → Leads a b order := by
  induction order generalizing P with
  | nil => simpa [Leads]
  | cons l rest ih =>
    by_cases reached : ∃ a, P a ∧ a l.1 = l.2
    · obtain ⟨a, has, leads⟩ := ih _ reached
      exact ⟨a, has.1, fun b also => ⟨fun _ => has.2, fun same => leads b ⟨also, same ▸ has.2⟩⟩⟩
    · obtain ⟨a, has, leads⟩ := ih _ some
      exact ⟨a, has, fun b also => ⟨fun holds => absurd ⟨b, also, holds⟩ reached, fun _ => leads b also⟩⟩

/-- The first `depth` literals that the symmetry neither fixes nor swaps with an earlier one. -/
def places (image : Nat → Nat) (before : List Nat) : Nat → List (Literal Nat) → List (Literal Nat)
  | depth + 1, (x, sign) :: rest =>
    if image x = x ∨ image (image x) = x ∧ image x ∈ before then places image (x :: before) (depth + 1) rest
    else (x, sign) :: places image (x :: before) depth rest
  | _, _ => []

theorem leads_places {before : List Nat} {depth : Nat} {order : List (Literal Nat)} (leads : Leads a (a ∘ image) order)
    (equal : ∀ y ∈ before, a y = a (image y)) : Leads a (a ∘ image) (places image before depth order) := by
  fun_induction places image before depth order <;> grind [Leads]

/-- The literals as a binary number, less their images as one. -/
def difference (image : Nat → Nat) : List (Literal Nat) → List (Int × Nat)
  | [] => []
  | (x, sign) :: rest =>
    let place : Int := if sign then 2 ^ rest.length else -2 ^ rest.length
    (place, x) :: (-place, image x) :: difference image rest

theorem difference_nonneg {order : List (Literal Nat)} (leads : Leads a (a ∘ image) order) :
    0 ≤ weight a (difference image order) := by
  have small (order : List (Literal Nat)) : 0 < weight a (difference image order) + 2 ^ order.length := by
    induction order with
    | nil => simp [difference]
    | cons l rest ih =>
      have : (0 : Int) < 2 ^ rest.length := Int.pow_pos (by decide)
      simp only [difference, weight_cons, List.length_cons, Int.pow_succ]
      omega
  induction order with
  | nil => simp [difference]
  | cons l rest ih =>
    have := small rest
    simp only [difference, weight_cons]
    simp only [Leads, Function.comp] at leads
    clear small
    cases own : a l.1 <;> cases other : a (image l.1) <;> cases sign : l.2 <;> simp_all <;> omega

end

/-- A symmetry, and how many places are compared with their images. -/
structure Symmetry where
  images : Array Nat
  depth : Nat

def Symmetry.image (symmetry : Symmetry) (x : Nat) : Nat := symmetry.images.getD x x

def Symmetry.broken (order : List (Literal Nat)) (symmetry : Symmetry) : Fact Nat :=
  { terms := difference symmetry.image (places symmetry.image [] symmetry.depth order), least := 0 }

def Symmetry.keep (symmetries : List Symmetry) (facts : List (Fact Nat)) : Bool :=
  let known := index facts
  symmetries.all fun symmetry => facts.all fun fact => known.contains (fact.rename symmetry.image).tidy

theorem Symmetry.satisfiable {a : Nat → Bool} {symmetries : List Symmetry} {facts : List (Fact Nat)}
    (order : List (Literal Nat)) (kept : keep symmetries facts) (satisfies : Satisfies a facts) :
    ∃ b, Satisfies b (facts ++ symmetries.map (broken order)) := by
  simp only [keep, List.all_eq_true] at kept
  obtain ⟨b, solution, leads⟩ := exists_leader order (Satisfies · facts) ⟨a, satisfies⟩
  refine ⟨b, satisfies_append.2 ⟨solution, List.forall_mem_map.2 fun symmetry mem => .inr ?_⟩⟩
  have moved : Satisfies (b ∘ symmetry.image) facts :=
    fun fact known => Fact.holds_rename.1 (holds_of_index solution (kept symmetry mem fact known))
  exact difference_nonneg (leads_places (leads _ moved) (by simp))

end Hat
