import Hat.Spec
import Hat.Symmetry
import Std.Data.HashMap
import Std.Tactic.BVDecide.LRAT
/-! # From facts to a contradiction

The variables are numbered, symmetry is broken, new variables are defined, clauses are derived, and the LRAT checker of
Lean's standard library refutes those. Each stage checks its input, so the code that reads it needs no proof. -/
namespace Hat
open Std.Tactic.BVDecide

/-- The variables in which a game is stated. A point is a coloring of the boundary, and a line is a point without its
last hat. -/
inductive Variable
  | says (player : Nat) (view : List Nat) (color : Nat)
  | own (number : Nat)
  | won (point : List Nat)
  | costs (line : List Nat) (level : Nat)
  | alike (line : List Nat) (a b : Nat)
  deriving DecidableEq, Hashable, Inhabited

structure Derivation where
  numbers : List (Variable × Nat)
  order : List (Literal Nat)
  symmetries : List Symmetry
  definitions : List Definition
  steps : List Step

/-! ## Reading

A derivation is written as whole numbers. A list starts with its length, and a literal has its sign as in DIMACS. -/

namespace Derivation

abbrev Reader := ReaderT (Array Int) (StateM Nat)

def int : Reader Int := fun numbers => modifyGet fun place => (numbers.getD place 0, place + 1)

def nat : Reader Nat := Int.toNat <$> int

def list {α : Type} (item : Reader α) : Reader (List α) := do (List.range (← nat)).mapM fun _ => item

def literal : Reader (Literal Nat) := do
  let signed ← int
  return (signed.natAbs, 0 < signed)

def terms : Reader (List (Int × Nat)) := list do return (← int, ← nat)

def «variable» : Reader Variable := do
  match ← nat with
  | 0 => return .says (← nat) (← list nat) (← nat)
  | 1 => return .own (← nat)
  | 2 => return .won (← list nat)
  | 3 => return .costs (← list nat) (← nat)
  | _ => return .alike (← list nat) (← nat) (← nat)

def step : Reader Step := do
  let fact : Fact Nat := ⟨← list literal, ← terms, ← int⟩
  return ⟨fact, ← list (do return (← list literal, ← list do return (← nat, ← nat))), (← nat) = 1⟩

def reader : Reader Derivation := do
  return {
    numbers := ← list do return (← «variable», ← nat)
    order := ← list literal
    symmetries := ← list do return ⟨(← list nat).toArray, ← nat⟩
    definitions := ← list do return ⟨← nat, ← terms, ← int⟩
    steps := ← list step }

def read (text : String) : Derivation :=
  ((reader.run ((text.split Char.isWhitespace).filterMap (·.toInt?)).toArray).run' 0).run

/-- The checker wants the new clauses of a proof numbered without gaps, from `next` on. -/
def withoutGaps (next : Nat) (proof : Array LRAT.IntAction) : Array LRAT.IntAction := Id.run do
  let mut moved : Std.HashMap Nat Nat := {}
  let mut next := next
  let mut renumbered := #[]
  for action in proof do
    match action with
    | .addEmpty _ hints => renumbered := renumbered.push (.addEmpty next (hints.map fun k => moved.getD k k))
    | .addRup id clause hints =>
      renumbered := renumbered.push (.addRup next clause (hints.map fun k => moved.getD k k))
      moved := moved.insert id next
      next := next + 1
    | .del ids => renumbered := renumbered.push (.del (ids.map fun k => moved.getD k k))
    | .addRat .. => pure ()
  return renumbered

/-! ## Checking -/

/-- The clauses among the steps. The checker numbers variables from 0, where the proof does from 1. -/
def cnf (steps : List Step) : Std.Sat.CNF Nat :=
  ⟨((steps.filter fun step =>
    step.isClause ∧ step.fact.terms = [] ∧ 0 < step.fact.least ∧ ∀ l ∈ step.fact.literals, 0 < l.1).map
      fun step => step.fact.literals.map fun l => (l.1 - 1, l.2)).toArray⟩

theorem cnf_eval {a : Nat → Bool} {steps : List Step} (hold : ∀ step ∈ steps, step.fact.Holds a) :
    (cnf steps).eval fun x => a (x + 1) := by
  simp only [Std.Sat.CNF.eval, cnf, List.all_toArray, List.all_map, List.all_eq_true, List.mem_filter,
    decide_eq_true_eq]
  intro step ⟨mem, _, plain, pos, numbered⟩
  obtain ⟨l, mem, holds⟩ := (hold step mem).resolve_right (by simpa [plain])
  exact List.any_eq_true.2 ⟨_, List.mem_map_of_mem mem, by simpa [Nat.sub_add_cancel (numbered l mem)]⟩

end Derivation

/-- Whether the derivation and the LRAT proof show that the facts cannot all hold. -/
def refutes (facts : List (Fact Variable)) (derivation proof : String) : Bool :=
  let data := Derivation.read derivation
  let numbers := Std.HashMap.ofList data.numbers
  let names := Std.HashMap.ofList (data.numbers.map Prod.swap)
  let numbered := facts.map (·.rename (numbers.getD · 0))
  let ordered := numbered ++ data.symmetries.map (·.broken data.order)
  let cnf := Derivation.cnf data.steps
  facts.all (·.variables.all fun x => names.getD (numbers.getD x 0) default = x) &&
  Symmetry.keep data.symmetries numbered &&
  Definition.areNew data.definitions ordered &&
  derives (index (ordered ++ data.definitions.flatMap (·.facts))) #[] data.steps &&
  LRAT.check (Derivation.withoutGaps (cnf.clauses.size + 1) ((LRAT.parseLRATProof proof.toUTF8).toOption.getD #[])) cnf

theorem not_satisfies {facts : List (Fact Variable)} {derivation proof : String} (ok : refutes facts derivation proof)
    (a : Variable → Bool) : ¬Satisfies a facts := by
  intro satisfies
  simp only [refutes, Bool.and_eq_true, List.all_eq_true, decide_eq_true_eq] at ok
  generalize Derivation.read derivation = data at ok
  obtain ⟨⟨⟨⟨named, symmetric⟩, new⟩, derived⟩, refuted⟩ := ok
  obtain ⟨_, leader⟩ := Symmetry.satisfiable
    (a := fun k => a ((Std.HashMap.ofList (data.numbers.map Prod.swap)).getD k default))
    data.order symmetric (List.forall_mem_map.2 fun fact mem => Fact.holds_rename.2
      ((Fact.holds_congr fun x occurs => congrArg a (named fact mem x occurs)).2 (satisfies fact mem)))
  obtain ⟨_, extended⟩ := Definition.satisfiable new leader
  have solved := Derivation.cnf_eval (derives_sound extended (by simp) derived)
  rw [LRAT.check_sound _ _ refuted] at solved
  contradiction

end Hat
