import Hat.Subgames
/-! # The product of two games

Two won games that share one player make a won game, in which that player's colors and guesses multiply. The theorem
is Kokhas and Latyshev's. -/
namespace Hat.Product

variable {g low high : Game} {v i : Nat}

/-- Read each number as a pair: its remainder and its quotient by `a`. Then counts of pairs multiply. -/
theorem tally_pairs_le {a b size : Nat} (fits : size ≤ a * b) (p q : Nat → Prop) :
    tally (List.range size) (fun c => p (c % a) ∧ q (c / a)) ≤ tally (List.range a) p * tally (List.range b) q := by
  classical
  calc tally (List.range size) _
    _ ≤ tally (List.range size) fun c =>
        ∃ x ∈ (List.range a).filter (p ·), ∃ y ∈ (List.range b).filter (q ·), c = x + a * y := by
      refine tally_mono fun c mem both => ⟨c % a, ?_, c / a, ?_, (Nat.mod_add_div c a).symm⟩
      all_goals have lt := Nat.lt_of_lt_of_le (List.mem_range.1 mem) fits
      · simp [both.1, Nat.mod_lt c (Nat.pos_of_lt_mul_right lt)]
      · simp [both.2, Nat.div_lt_of_lt_mul lt]
    _ ≤ ((List.range a).filter (p ·)).length * (((List.range b).filter (q ·)).length * 1) :=
      tally_exists_le fun _ _ => tally_exists_le fun _ _ =>
        tally_le_one List.nodup_range fun _ _ _ _ one two => one.trans two.symm
    _ = _ := by simp [tally, List.countP_eq_length_filter]

/-- Each hat of `g` is a pair of a hat of `low` and a hat of `high`. Player `v` can name the pairs that are right in
both games, and each other player those that are right in either. -/
structure Factors (g low high : Game) (v : Nat) : Prop where
  players : low.n = g.n ∧ high.n = g.n
  sight : ∀ i j, low.sees i j ∨ high.sees i j → g.sees i j
  colors : ∀ i < g.n, g.colors i ≤ low.colors i * high.colors i
  shared : min (low.guesses v * high.guesses v) (g.colors v) ≤ g.guesses v
  others : ∀ i < g.n, i ≠ v → low.guesses i * high.colors i + low.colors i * high.guesses i ≤ g.guesses i

/-- Both games are played at once. If `v` is not right in both, someone else is right in one. -/
theorem Factors.won (factors : Factors g low high v) (first : Won .all low) (second : Won .all high) : Won .all g := by
  obtain ⟨p, winsLow⟩ := first
  obtain ⟨q, winsHigh⟩ := second
  obtain ⟨⟨lowPlayers, highPlayers⟩, sight, colors, shared, others⟩ := factors
  let lows (h : Hats) : Hats := fun j => h j % low.colors j
  let highs (h : Hats) : Hats := fun j => h j / low.colors j
  let right (i : Nat) (h : Hats) :=
    if i = v then p.right i (lows h) ∧ q.right i (highs h) else p.right i (lows h) ∨ q.right i (highs h)
  refine ⟨⟨right, fun i player h => ?few, fun i player h h' own same => ?fair⟩, fun h occurs => ?wins⟩
  case few =>
    have putLow (c) : lows (put h i c) = put (lows h) i (c % low.colors i) := by
      funext j; by_cases own : j = i <;> simp [lows, put, own]
    have putHigh (c) : highs (put h i c) = put (highs h) i (c / low.colors i) := by
      funext j; by_cases own : j = i <;> simp [highs, put, own]
    have fewLow := p.few i (lowPlayers ▸ player) (lows h)
    have fewHigh := q.few i (highPlayers ▸ player) (highs h)
    have all (n : Nat) : tally (List.range n) (fun _ => True) ≤ n := by simp [tally]
    have pairs {p q x y} (left : tally _ p ≤ x) (right : tally _ q ≤ y) :=
      Nat.le_trans (tally_pairs_le (colors i player) p q) (Nat.mul_le_mul left right)
    simp only [right, putLow, putHigh]
    by_cases isShared : i = v
    · subst isShared
      simp only [if_true]
      exact Nat.le_trans (Nat.le_min.2 ⟨pairs fewLow fewHigh, Nat.le_trans tally_le_length (by simp)⟩) shared
    · simp only [isShared, if_false]
      refine Nat.le_trans tally_or_le (Nat.le_trans (Nat.add_le_add ?_ ?_) (others i player isShared))
      · simpa using pairs fewLow (all _)
      · simpa using pairs (all _) fewHigh
  case fair =>
    have sameLow := p.fair i (lowPlayers ▸ player) (lows h) (lows h') (congrArg (· % _) own)
      fun j lt ne sees => congrArg (· % _) (same j (lowPlayers ▸ lt) ne (sight i j (.inl sees)))
    have sameHigh := q.fair i (highPlayers ▸ player) (highs h) (highs h') (congrArg (· / _) own)
      fun j lt ne sees => congrArg (· / _) (same j (highPlayers ▸ lt) ne (sight i j (.inr sees)))
    simp only [right, sameLow, sameHigh]
  case wins =>
    have fits (j) (player : j < g.n) := Nat.lt_of_lt_of_le (occurs.1 j player) (colors j player)
    obtain ⟨i, inLow, rightLow⟩ := winsLow (lows h)
      (Game.occurs_all.2 fun j lt => Nat.mod_lt _ (Nat.pos_of_lt_mul_right (fits j (lowPlayers ▸ lt))))
    obtain ⟨j, inHigh, rightHigh⟩ := winsHigh (highs h)
      (Game.occurs_all.2 fun j lt => Nat.div_lt_of_lt_mul (fits j (highPlayers ▸ lt)))
    by_cases isShared : i = v
    · refine ⟨j, highPlayers ▸ inHigh, ?_⟩
      simp only [right]
      split
      next too => exact ⟨too ▸ isShared ▸ rightLow, rightHigh⟩
      next => exact .inr rightHigh
    · exact ⟨i, lowPlayers ▸ inLow, by simp [right, isShared, rightLow]⟩

end Product

/-- The team wins when `v` has `a` colors and `ga` guesses. The others win with `v`, when `v` has `b` and `gb`.
Then all win together, when `v` has `a * b` colors and `ga * gb` guesses. -/
theorem product {g : Game} (v : Nat) (team : List Nat) (a ga b gb : Nat)
    (first : Won .all (((g.only team).withColors v a).withGuesses v ga))
    (second : Won .all (((g.without (team.erase v)).withColors v b).withGuesses v gb))
    (ok : g.colors v ≤ a * b ∧ min (ga * gb) (g.colors v) ≤ g.guesses v) : Won .all g := by
  refine Product.Factors.won (v := v) ?_ first second
  refine ⟨⟨rfl, rfl⟩, fun i j => ?_, fun i player => ?_, ?_, fun i player other => ?_⟩
  all_goals simp only [Game.withGuesses, Game.withColors, Game.only, Game.without]
  · rintro (sees | sees) <;> exact (Bool.and_eq_true_iff.1 sees).2
  · by_cases isShared : i = v
    · simpa [isShared] using ok.1
    · by_cases mem : i ∈ team <;> simp [put, isShared, mem, player]
  · simpa using ok.2
  · by_cases mem : i ∈ team <;> simp [put, other, mem, player]

end Hat
