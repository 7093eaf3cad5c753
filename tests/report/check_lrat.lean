-- Checks STEM.lrat against STEM.cnf with the verified checker of Lean: lean --run check_lrat.lean STEM...
import Std.Tactic.BVDecide
open Std.Sat Std.Tactic.BVDecide

def clauseOf (line : String) : List (Nat × Bool) :=
  ((line.splitOn " ").filterMap String.toInt?).filterMap fun literal =>
    if literal = 0 then none else some (literal.natAbs - 1, decide (literal > 0))

def main (stems : List String) : IO UInt32 := do
  let mut code := 0
  for stem in stems do
    let lines := (← IO.FS.lines (stem ++ ".cnf")).filter fun line => !line.startsWith "c" && !line.startsWith "p"
    let formula : CNF Nat := ⟨lines.map clauseOf⟩
    let refuted := LRAT.check (← LRAT.loadLRATProof (stem ++ ".lrat")) formula
    IO.println s!"{stem}: {if refuted then "refuted" else "REJECTED"}"
    if !refuted then code := 1
  return code
