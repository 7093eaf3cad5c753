import Hat
import Lean
/-! Fails if any declaration of the library rests on an axiom but Lean's three, or has code other than its definition. -/
open Lean

run_meta do
  let env ← getEnv
  let mut checked := 0
  for (module, data) in env.header.moduleNames.zip env.header.moduleData do
    if module.getRoot == `Hat then
      for name in data.constNames do
        checked := checked + 1
        if isExtern env name || (Compiler.getImplementedBy? env name).isSome then
          throwError "{name} is compiled from other code"
        for used in ← collectAxioms name do
          unless [``propext, ``Classical.choice, ``Quot.sound].contains used do
            throwError "{name} rests on {used}"
  IO.println s!"checked {checked}"
