import Std.Data.HashSet
/-! # Linear inequalities on Booleans

A game is stated as inequalities, but a SAT solver refutes clauses, with counters and other variables of its own. This
file checks a derivation of the clauses from the inequalities, so Lean need not know how they were encoded. -/
namespace Hat

variable {α β : Type}

abbrev Literal (α : Type) := α × Bool

/-- One of the `literals` is true, or else the true variables of the `terms` weigh at least `least`. -/
structure Fact (α : Type) where
  literals : List (Literal α) := []
  terms : List (Int × α) := []
  least : Int := 1
  deriving DecidableEq, Hashable, Inhabited

def weight (a : α → Bool) (terms : List (Int × α)) : Int := (terms.map fun (w, x) => if a x then w else 0).sum

def Fact.Holds (fact : Fact α) (a : α → Bool) : Prop :=
  (∃ l ∈ fact.literals, a l.1 = l.2) ∨ fact.least ≤ weight a fact.terms

def Satisfies (a : α → Bool) (facts : List (Fact α)) : Prop := ∀ fact ∈ facts, fact.Holds a

def scale (factor : Int) (terms : List (Int × α)) : List (Int × α) := terms.map fun (w, x) => (factor * w, x)

section
variable {a : α → Bool} {terms more : List (Int × α)}

@[simp] theorem weight_nil : weight a [] = 0 := rfl

@[simp] theorem weight_cons {w : Int} {x : α} :
    weight a ((w, x) :: terms) = (if a x then w else 0) + weight a terms := rfl

@[simp] theorem weight_append : weight a (terms ++ more) = weight a terms + weight a more := by simp [weight]

@[simp] theorem weight_scale {factor : Int} : weight a (scale factor terms) = factor * weight a terms := by
  induction terms with
  | nil => simp [scale]
  | cons term terms ih => simp only [scale, weight, List.map_cons, List.sum_cons] at ih ⊢; grind

theorem weight_perm (perm : terms.Perm more) : weight a terms = weight a more := by
  induction perm <;> grind [weight]

@[simp] theorem satisfies_append {facts others : List (Fact α)} :
    Satisfies a (facts ++ others) ↔ Satisfies a facts ∧ Satisfies a others := List.forall_mem_append

end

namespace Fact

def clause [DecidableEq α] (literals : List (Literal α)) : Fact α := { literals := literals.eraseDups }

def atLeast (least : Nat) (variables : List α) : Fact α := { terms := variables.map (1, ·), least }

def atMost (most : Nat) (variables : List α) : Fact α := { terms := variables.map (-1, ·), least := -most }

def variables (fact : Fact α) : List α := fact.literals.map (·.1) ++ fact.terms.map (·.2)

def rename (name : α → β) (fact : Fact α) : Fact β :=
  ⟨fact.literals.map fun l => (name l.1, l.2), fact.terms.map fun t => (t.1, name t.2), fact.least⟩

variable {a b : α → Bool} {fact : Fact α}

theorem holds_clause [DecidableEq α] {literals : List (Literal α)} :
    (clause literals).Holds a ↔ ∃ l ∈ literals, a l.1 = l.2 := by
  simp [clause, Holds]

theorem weight_alike {w : Int} {variables : List α} : weight a (variables.map (w, ·)) = w * variables.countP a := by
  induction variables <;> simp [List.countP_cons, *]; grind

theorem holds_atLeast {least : Nat} {variables : List α} :
    (atLeast least variables).Holds a ↔ least ≤ variables.countP a := by
  simp [atLeast, Holds, weight_alike]

theorem holds_atMost {most : Nat} {variables : List α} :
    (atMost most variables).Holds a ↔ variables.countP a ≤ most := by
  simp [atMost, Holds, weight_alike]

theorem holds_rename {name : α → β} {b : β → Bool} : (fact.rename name).Holds b ↔ fact.Holds (b ∘ name) := by
  simp only [Holds, rename, weight, List.map_map, List.mem_map]
  exact or_congr (by grind) Iff.rfl

theorem weight_congr {terms : List (Int × α)} (same : ∀ t ∈ terms, a t.2 = b t.2) : weight a terms = weight b terms :=
  congrArg List.sum (List.map_congr_left fun t mem => by simp only [same t mem])

theorem holds_congr (same : ∀ x ∈ fact.variables, a x = b x) : fact.Holds a ↔ fact.Holds b := by
  simp only [variables, List.forall_mem_append, List.forall_mem_map] at same
  rw [Holds, Holds, weight_congr same.2]
  exact or_congr_left (exists_congr fun l => and_congr_right fun mem => by rw [same.1 l mem])

end Fact

/-! ## Normal form -/

variable {a : Nat → Bool}

def addTerm (term : Int × Nat) : List (Int × Nat) → List (Int × Nat)
  | (w, x) :: rest => if term.2 = x then (term.1 + w, x) :: rest else term :: (w, x) :: rest
  | [] => [term]

/-- The same sum, with each variable once and in order. -/
def collect (terms : List (Int × Nat)) : List (Int × Nat) :=
  ((terms.mergeSort (·.2 ≤ ·.2)).foldr addTerm []).filter (·.1 ≠ 0)

@[simp] theorem weight_collect {terms : List (Int × Nat)} : weight a (collect terms) = weight a terms := by
  have nonzero (terms : List (Int × Nat)) : weight a (terms.filter (·.1 ≠ 0)) = weight a terms := by
    induction terms <;> grind [weight]
  have added (term rest) : weight a (addTerm term rest) = weight a (term :: rest) := by
    fun_cases addTerm term rest <;> grind [weight]
  rw [collect, nonzero, ← weight_perm (List.mergeSort_perm terms (·.2 ≤ ·.2))]
  induction terms.mergeSort _ with
  | nil => rfl
  | cons term rest ih => rw [List.foldr_cons, added, weight_cons, weight_cons, ih]

def Fact.tidy (fact : Fact Nat) : Fact Nat := ⟨fact.literals.mergeSort (·.1 ≤ ·.1), collect fact.terms, fact.least⟩

theorem Fact.holds_tidy {fact : Fact Nat} : fact.tidy.Holds a ↔ fact.Holds a := by simp [tidy, Holds]

/-- Facts to look up, whatever the order of their variables. -/
def index (facts : List (Fact Nat)) : Std.HashSet (Fact Nat) := .ofList (facts.map (·.tidy))

theorem holds_of_index {facts : List (Fact Nat)} {fact : Fact Nat} (satisfies : Satisfies a facts)
    (found : (index facts).contains fact.tidy) : fact.Holds a := by
  obtain ⟨known, mem, same⟩ : ∃ known ∈ facts, known.tidy = fact.tidy := by simpa [index] using found
  exact Fact.holds_tidy.1 (same ▸ Fact.holds_tidy.2 (satisfies known mem))

/-! ## New variables -/

/-- The variable `name` says that the terms weigh at least `least`. -/
structure Definition where
  name : Nat
  terms : List (Int × Nat)
  least : Int

def Definition.facts (d : Definition) : List (Fact Nat) :=
  [⟨[(d.name, false)], d.terms, d.least⟩, ⟨[(d.name, true)], scale (-1) d.terms, 1 - d.least⟩]

/-- The names rise from `first` on, and each is defined by lower variables. -/
def Definition.inOrder (first : Nat) : List Definition → Bool
  | [] => true
  | d :: rest => first ≤ d.name && d.terms.all (·.2 < d.name) && inOrder (d.name + 1) rest

theorem Definition.extend {first : Nat} {definitions : List Definition} (ordered : inOrder first definitions)
    (a : Nat → Bool) :
    ∃ b, Satisfies b (definitions.flatMap facts) ∧ ∀ x, x < first ∨ x ∉ definitions.map name → b x = a x := by
  induction definitions generalizing first a with
  | nil => exact ⟨a, by simp [Satisfies]⟩
  | cons d rest ih =>
    simp only [inOrder, Bool.and_eq_true, decide_eq_true_eq, List.all_eq_true] at ordered
    obtain ⟨b, later, same⟩ := ih ordered.2 fun x => if x = d.name then d.least ≤ weight a d.terms else a x
    refine ⟨b, satisfies_append.2 ⟨?_, later⟩, by clear ih later; grind⟩
    have own := same d.name (.inl (Nat.lt_succ_self _))
    have lower : weight b d.terms = weight a d.terms := Fact.weight_congr fun t mem => by
      have := ordered.1.2 t mem
      rw [same t.2 (.inl (by omega)), if_neg (by omega)]
    simp [Satisfies, facts, Fact.Holds, own, lower]
    omega

def Definition.areNew (definitions : List Definition) (facts : List (Fact Nat)) : Bool :=
  let names := Std.HashSet.ofList (definitions.map name)
  inOrder 0 definitions && facts.all fun fact => fact.variables.all (!names.contains ·)

theorem Definition.satisfiable {definitions : List Definition} {known : List (Fact Nat)}
    (new : areNew definitions known)
    (satisfies : Satisfies a known) : ∃ b, Satisfies b (known ++ definitions.flatMap facts) := by
  simp only [areNew, Bool.and_eq_true, List.all_eq_true] at new
  obtain ⟨b, defined, same⟩ := extend new.1 a
  refine ⟨b, satisfies_append.2 ⟨fun fact mem => (Fact.holds_congr fun x occurs => ?_).2 (satisfies fact mem), defined⟩⟩
  exact same x (.inr (by simpa using new.2 fact mem x occurs))

/-! ## Derivations -/

/-- Multiples of earlier facts, each by its place. -/
abbrev Combination := List (Nat × Nat)

/-- The most that the terms can weigh while these literals are false. -/
def heaviest (denied : List (Literal Nat)) (terms : List (Int × Nat)) : Int :=
  (terms.map fun (w, x) => if (x, true) ∈ denied then 0 else if (x, false) ∈ denied then w else max w 0).sum

theorem weight_le_heaviest {denied : List (Literal Nat)} (areFalse : ∀ l ∈ denied, a l.1 ≠ l.2)
    (terms : List (Int × Nat)) : weight a terms ≤ heaviest denied terms := by
  induction terms with
  | nil => exact Int.le_refl 0
  | cons term terms ih =>
    have := areFalse (term.2, true)
    have := areFalse (term.2, false)
    simp only [weight, heaviest, List.map_cons, List.sum_cons] at ih ⊢
    clear areFalse; grind

/-- While these literals are false, the combination of the facts, added to the inequality `sum`, cannot hold. -/
def conflicts (known : Array (Fact Nat)) (denied : List (Literal Nat)) (terms : List (Int × Nat)) (least : Int) :
    Combination → Bool
  | [] => heaviest denied (collect terms) < least
  | (times, place) :: rest =>
    known[place]?.any fun fact => fact.literals.all (· ∈ denied) &&
      conflicts known denied (scale times fact.terms ++ terms) (times * fact.least + least) rest

theorem conflicts_sound {known : Array (Fact Nat)} {denied : List (Literal Nat)} {terms : List (Int × Nat)}
    {least : Int}
    {combination : Combination} (hold : ∀ fact ∈ known, fact.Holds a) (areFalse : ∀ l ∈ denied, a l.1 ≠ l.2)
    (ok : conflicts known denied terms least combination) : weight a terms < least := by
  induction combination generalizing terms least with
  | nil => exact Int.lt_of_le_of_lt (weight_collect (a := a) ▸ weight_le_heaviest areFalse _) (of_decide_eq_true ok)
  | cons hint rest ih =>
    simp only [conflicts, Option.any_eq_true, Bool.and_eq_true, List.all_eq_true, decide_eq_true_eq] at ok
    obtain ⟨fact, found, applies, ok⟩ := ok
    have heavy := (hold fact (Array.mem_of_getElem? found)).resolve_left
      fun ⟨l, mem, holds⟩ => areFalse l (applies l mem) holds
    have := Int.mul_le_mul_of_nonneg_left heavy (Int.natCast_nonneg hint.1)
    have := ih ok
    rw [weight_append, weight_scale] at this
    omega

/-- A fact and its proof by contradiction. Each case supposes some literals false, and finds a conflict. There is one
case, or one for each value of a variable. A fact that is given needs none. -/
structure Step where
  fact : Fact Nat
  cases : List (List (Literal Nat) × Combination)
  /-- Whether this is a clause of the formula, and not just a step toward one. -/
  isClause : Bool

def Step.follows (known : Array (Fact Nat)) (step : Step) : Bool :=
  let isCover := match step.cases.map (·.1) with
    | [[]] => true
    | [[(x, true)], [(y, false)]] => x = y
    | _ => false
  isCover && step.cases.all fun (supposed, combination) =>
    conflicts known (supposed ++ step.fact.literals) (scale (-1) step.fact.terms) (1 - step.fact.least) combination

theorem Step.sound {known : Array (Fact Nat)} {step : Step} (hold : ∀ fact ∈ known, fact.Holds a)
    (ok : step.follows known) : step.fact.Holds a := by
  simp only [follows, Bool.and_eq_true, List.all_eq_true] at ok
  have ⟨supposed, mem, areFalse⟩ : ∃ supposed ∈ step.cases.map (·.1), ∀ l ∈ supposed, a l.1 ≠ l.2 := by
    have cover := ok.1
    split at cover
    next one => simp [one]
    next x y two => cases value : a y <;> simp_all
    next => contradiction
  obtain ⟨case, listed, rfl⟩ := List.mem_map.1 mem
  refine Classical.or_iff_not_imp_left.2 fun none => ?_
  have := conflicts_sound hold (List.forall_mem_append.2 ⟨areFalse, fun l mem holds => none ⟨l, mem, holds⟩⟩)
    (ok.2 case listed)
  rw [weight_scale] at this
  omega

/-- Each step is one of the `given` facts, or follows from those before it. -/
def derives (given : Std.HashSet (Fact Nat)) (known : Array (Fact Nat)) : List Step → Bool
  | [] => true
  | step :: rest => (step.follows known || given.contains step.fact.tidy) && derives given (known.push step.fact) rest

theorem derives_sound {given : List (Fact Nat)} {known : Array (Fact Nat)} {steps : List Step}
    (satisfies : Satisfies a given) (hold : ∀ fact ∈ known, fact.Holds a) (ok : derives (index given) known steps) :
      ∀ step ∈ steps, step.fact.Holds a := by
  induction steps generalizing known with
  | nil => simp
  | cons step rest ih =>
    simp only [derives, Bool.and_eq_true, Bool.or_eq_true] at ok
    have holds := ok.1.elim (Step.sound hold) (holds_of_index satisfies)
    exact List.forall_mem_cons.2 ⟨holds, ih (by simpa [or_imp, forall_and] using ⟨hold, holds⟩) ok.2⟩

end Hat
