import Hat.Counting
/-! # Counting by teams

The players fall into teams, and each team into parts that do not see each other. With the hats outside a team fixed,
its parts are colored and guess independently, and each cell of a part is right at most as often as its commonest
colors are worn. The game is lost if the teams together cannot win all the deals that occur. With one team of one part,
this is Hall's condition on the set of all those deals. The check goes through the deals one by one. -/
namespace Hat

variable {g : Game} {deals : Deals} {q : Nat → Nat} {l part : List Nat} {h z : Hats} {u v : Nat} {f : Hats → Rat}

namespace Teams

/-! ## One part -/

/-- A bound on the sum of any `k` of the values. It holds for any threshold, and is exact for this one. -/
def topSum (k : Nat) (values : List Rat) : Rat :=
  let threshold := greatest (k.repeat (fun l => l.erase (greatest l)) values)
  k * threshold + ∑ x ∈ values, max (x - threshold) 0

theorem le_topSum {α : Type} {l : List α} {named : α → Prop} {value : α → Rat} {k : Nat} (few : tally l named ≤ k) :
    ∑ c ∈ l, 𝟙 (named c) * value c ≤ topSum k (l.map value) := by
  suffices ∀ t : Rat, 0 ≤ t → ∑ c ∈ l, 𝟙 (named c) * value c ≤ k * t + ∑ x ∈ l.map value, max (x - t) 0 from
    this _ (le_greatest (.inl rfl))
  intro t nonneg
  calc ∑ c ∈ l, 𝟙 (named c) * value c
    _ ≤ ∑ c ∈ l, (t * 𝟙 (named c) + max (value c - t) 0) :=
      sum_le_sum fun c _ => by by_cases yes : named c <;> simp [indicator, yes] <;> grind
    _ ≤ _ := by
      rw [sum_add, sum_mul_left, ← cast_tally, sum_map, Rat.mul_comm, Rat.add_le_add_right]
      exact Rat.mul_le_mul_of_nonneg_right (Rat.natCast_le_natCast.2 few) nonneg

/-- The most that `v` can be right on, of the weight `f`, as the hats of the part vary. -/
def supply (g : Game) (part : List Nat) (f : Hats → Rat) (z : Hats) (v : Nat) : Rat :=
  let hidden (u : Nat) : Bool := u ≠ v && !g.sees v u
  let unseen := (part.erase v).filter hidden
  let colors := List.range (g.colors v)
  mean g.colors ((part.erase v).filter (!hidden ·))
    (fun cell => topSum (g.guesses v) (colors.map fun c => mean g.colors unseen f (put cell v c)) / g.colors v) z

theorem le_supply (p : Plan g) (player : v < g.n) (mem : v ∈ part) :
    mean g.colors part (fun h => 𝟙 (p.right v h) * f h) z ≤ supply g part f z v := by
  have order := (List.perm_cons_erase mem).trans <| .trans
    (.cons v ((List.filter_append_perm (fun u => u ≠ v && !g.sees v u) _).symm.trans List.perm_append_comm))
    List.perm_middle.symm
  rw [mean_perm order, mean_append]
  refine mean_mono fun cell _ => ?_
  have blind : ∀ u ∈ (part.erase v).filter fun u => u ≠ v && !g.sees v u, Ignores (fun h => 𝟙 (p.right v h)) u := by
    intro u mem h c
    have hidden : u ≠ v ∧ ¬g.sees v u := by simpa using (List.mem_filter.1 mem).2
    simp only [p.right_put player hidden.1 hidden.2]
  simp only [mean, mean_mul_of_ignores blind, Rat.div_def]
  exact Rat.mul_le_mul_of_nonneg_right (le_topSum (p.few v player cell))
    (by simpa [Rat.div_def] using div_nonneg (a := 1) (by decide) Rat.natCast_nonneg)

/-- The two players of each pair wear different colors. -/
def differ (pairs : List (Nat × Nat)) (h : Hats) : Bool := pairs.all fun e => h e.1 != h e.2

/-- The indicator of `differ`, in a form that can be computed. -/
def weight (pairs : List (Nat × Nat)) (h : Hats) : Rat := if differ pairs h then 1 else 0

theorem weight_eq {pairs : List (Nat × Nat)} : weight pairs h = 𝟙 (differ pairs h) := by
  simp [weight, indicator]

/-- The pairs differ, and these players are all wrong. -/
def Fails (p : Plan g) (pairs : List (Nat × Nat)) (players : List Nat) (h : Hats) : Prop :=
  differ pairs h ∧ ∀ v ∈ players, ¬p.right v h

/-- The least share of its colorings on which a part fails. -/
def partLoss (g : Game) (pairs : List (Nat × Nat)) (part : List Nat) (z : Hats) : Rat :=
  max (mean g.colors part (weight pairs) z - ∑ v ∈ part, supply g part (weight pairs) z v) 0

theorem partLoss_nonneg {pairs : List (Nat × Nat)} : 0 ≤ partLoss g pairs part z := by grind [partLoss]

theorem partLoss_le (p : Plan g) {pairs : List (Nat × Nat)} (players : ∀ v ∈ part, v < g.n) :
    partLoss g pairs part z ≤ mean g.colors part (fun h => 𝟙 (Fails p pairs part h)) z := by
  have union : mean g.colors part (weight pairs) z ≤ mean g.colors part (fun h => 𝟙 (Fails p pairs part h)) z +
      ∑ v ∈ part, mean g.colors part (fun h => 𝟙 (p.right v h) * weight pairs h) z := by
    rw [← mean_sum, ← mean_add]
    refine mean_mono fun h _ => ?_
    simp only [weight_eq, ← indicator_and, ← cast_tally]
    have someone : differ pairs h → ¬Fails p pairs part h →
        (1 : Nat) ≤ (tally part fun v => p.right v h ∧ differ pairs h : Rat) :=
      fun occurs won => Rat.natCast_le_natCast.2 (tally_pos.2 (by simpa [Fails, occurs] using won))
    have := Rat.natCast_nonneg (a := tally part fun v => p.right v h ∧ differ pairs h)
    clear players
    grind
  have supplied := sum_le_sum fun v mem => le_supply (f := weight pairs) (z := z) p (players v mem) mem
  have nonneg := mean_nonneg (q := g.colors) (l := part) (h := z) fun h => indicator_nonneg (Fails p pairs part h)
  clear players
  grind [partLoss]

/-! ## One team -/

/-- Events on different hats are independent. -/
theorem prod_le_mean {team : List (List Nat)} {event : List Nat → Hats → Prop} {least : List Nat → Rat}
    (disjoint : team.flatten.Nodup) (blind : ∀ part ∈ team, ∀ u ∈ team.flatten, u ∉ part → Ignores (event part) u)
    (each : ∀ part ∈ team, 0 ≤ least part ∧ least part ≤ mean q part (fun h => 𝟙 (event part h)) z) :
    (team.map least).prod ≤ mean q team.flatten (fun h => 𝟙 (∀ part ∈ team, event part h)) z := by
  induction team with
  | nil => simp [mean, indicator_of]
  | cons part team ih =>
    rw [List.flatten_cons, List.nodup_append] at disjoint
    rw [List.forall_mem_cons] at blind each
    have rest := ih disjoint.2.1 (fun other mem u inside => blind.2 other mem u (by simp [inside])) each.2
    have first : ∀ u ∈ team.flatten, Ignores (fun h => 𝟙 (event part h)) u := fun u mem h c =>
      congrArg 𝟙 (blind.1 u (by simp [mem]) (fun twice => disjoint.2.2 u twice u mem rfl) h c)
    have others : ∀ u ∈ part, Ignores (mean q team.flatten fun h => 𝟙 (∀ other ∈ team, event other h)) u :=
      fun u mem => Ignores.mean fun h c => congrArg 𝟙 <| propext <| forall₂_congr fun other inside => .of_eq <|
        blind.2 other inside u (by simp [mem])
          (fun twice => disjoint.2.2 u mem u (List.mem_flatten_of_mem inside twice) rfl) h c
    simp only [List.flatten_cons, mean_append, List.forall_mem_cons, indicator_and, List.map_cons, List.prod_cons]
    rw [mean_congr fun _ _ => (mean_mul_of_ignores first).trans (Rat.mul_comm ..), mean_mul_of_ignores others,
      Rat.mul_comm (mean ..)]
    exact Rat.le_trans (Rat.mul_le_mul_of_nonneg_left rest each.1.1)
      (Rat.mul_le_mul_of_nonneg_right each.1.2 (mean_nonneg fun _ => indicator_nonneg _))

/-- The player is in this part, or not in the team at all. -/
def inScope (team : List (List Nat)) (part : List Nat) (u : Nat) : Bool := u ∈ part || u ∉ team.flatten

/-- The pairs that involve no other part of the team. -/
def pairsOf (pairs : List (Nat × Nat)) (team : List (List Nat)) (part : List Nat) : List (Nat × Nat) :=
  pairs.filter fun e => inScope team part e.1 && inScope team part e.2

/-- The players who are not in the team. -/
def outside (g : Game) (team : List (List Nat)) : List Nat := g.players.filter (· ∉ team.flatten)

/-- The team lists different players, and neither sight nor a pair joins two of its parts. -/
def IsTeam (g : Game) (pairs : List (Nat × Nat)) (team : List (List Nat)) : Prop :=
  (outside g team ++ team.flatten).Perm g.players ∧ (∀ part ∈ team, ∀ v ∈ part, (g.seen v).all (inScope team part)) ∧
    ∀ e ∈ pairs, ∃ part ∈ team, e ∈ pairsOf pairs team part

instance {pairs : List (Nat × Nat)} {team : List (List Nat)} : Decidable (IsTeam g pairs team) := by
  unfold IsTeam; infer_instance

/-- The least share of all deals on which a team fails. -/
def teamLoss (g : Game) (pairs : List (Nat × Nat)) (team : List (List Nat)) : Rat :=
  mean g.colors (outside g team) (fun z => (team.map fun part => partLoss g (pairsOf pairs team part) part z).prod)
    fun _ => 0

theorem teamLoss_le (p : Plan g) {pairs : List (Nat × Nat)} {team : List (List Nat)} (is : IsTeam g pairs team) :
    teamLoss g pairs team ≤ g.mean fun h => 𝟙 (Fails p pairs team.flatten h) := by
  obtain ⟨everyone, sight, covered⟩ := is
  have players (part) (mem : part ∈ team) (v) (inside : v ∈ part) : v < g.n :=
    Game.mem_players.1 (everyone.mem_iff.1 (List.mem_append_right _ (List.mem_flatten_of_mem mem inside)))
  rw [Game.mean, ← mean_perm everyone, mean_append]
  refine mean_mono fun z _ => Rat.le_trans (prod_le_mean (event := fun part => Fails p (pairsOf pairs team part) part)
    (List.nodup_append.1 (everyone.nodup_iff.2 List.nodup_range)).2.1 ?blind
    fun part mem => ⟨partLoss_nonneg, partLoss_le p (players part mem)⟩) (mean_mono fun h _ => indicator_mono ?fails)
  case blind =>
    intro part mem u member stranger h c
    have same {j} (scope : inScope team part j) : put h u c j = h j :=
      put_other fun same => by simp [inScope, same, stranger, member] at scope
    simp only [Fails, differ, List.all_eq_true]
    refine propext (and_congr (forall₂_congr fun e kept => ?_) (forall₂_congr fun v inside => not_congr ?_))
    · have ends := Bool.and_eq_true_iff.1 (List.mem_filter.1 kept).2
      rw [same ends.1, same ends.2]
    · exact p.fair v (players part mem v inside) _ _ (same (by simp [inScope, inside])) fun j lt ne sees =>
        same (List.all_eq_true.1 (sight part mem v inside) j (Game.mem_seen.2 ⟨lt, ne, sees⟩))
  case fails =>
    refine fun each => ⟨List.all_eq_true.2 fun e mem => ?_, List.forall_mem_flatten.2 fun part mem => (each part mem).2⟩
    obtain ⟨part, mem, kept⟩ := covered e mem
    exact List.all_eq_true.1 (each part mem).1 e kept

/-! ## All teams -/

/-- The pairs of players whose hats differ on the deals that occur. -/
def clashes (g : Game) : Deals → List (Nat × Nat)
  | .all => []
  | .proper => g.players.flatMap fun i => (g.seen i).map (i, ·)

theorem occurs_of_differ (deal : g.IsDeal h) (apart : differ (clashes g deals) h) : g.Occurs deals h := by
  refine ⟨deal, fun proper i player j lt ne sees => ?_⟩
  simpa using List.all_eq_true.1 apart (i, j) (by simp [proper, clashes, player, Game.mem_seen, lt, ne, sees])

/-- What the teams can win falls short of the deals that occur. -/
def fallShort (g : Game) (pairs : List (Nat × Nat)) (teams : List (List (List Nat))) : Bool :=
  let occurring := g.mean (weight pairs)
  (∀ team ∈ teams, IsTeam g pairs team) && ∑ team ∈ teams, (occurring - teamLoss g pairs team) < occurring

end Teams
open Teams

/-- Each player is in a team, and the teams together win fewer deals than occur. -/
theorem teamCount (teams : List (List (List Nat)))
    (ok : (∀ i < g.n, ∃ team ∈ teams, i ∈ team.flatten) ∧ fallShort g (clashes g deals) teams) : ¬Won deals g := by
  intro ⟨p, wins⟩
  obtain ⟨everyone, short⟩ := ok
  simp only [fallShort, Bool.and_eq_true, decide_eq_true_eq] at short
  refine Rat.not_lt.2 ?_ short.2
  calc g.mean (weight (clashes g deals))
    _ ≤ g.mean fun h => ∑ team ∈ teams, 𝟙 (differ (clashes g deals) h ∧ ∃ v ∈ team.flatten, p.right v h) := by
      refine Game.mean_mono fun h deal => weight_eq ▸ le_sum_indicator fun apart => ?_
      obtain ⟨i, player, right⟩ := wins h (occurs_of_differ deal apart)
      obtain ⟨team, mem, member⟩ := everyone i player
      exact ⟨team, mem, i, member, right⟩
    _ ≤ _ := by
      rw [Game.mean_sum]
      refine sum_le_sum fun team mem => ?_
      have lost := teamLoss_le p (short.1 team mem)
      have cases : g.mean (weight (clashes g deals)) = g.mean (fun h => 𝟙 (Fails p (clashes g deals) team.flatten h)) +
          g.mean fun h => 𝟙 (differ (clashes g deals) h ∧ ∃ v ∈ team.flatten, p.right v h) := by
        rw [← Game.mean_add]
        refine Game.mean_congr fun h _ => ?_
        simp only [weight_eq, Fails, ← not_and, ← not_exists]
        generalize (∃ v ∈ team.flatten, p.right v h) = someone
        clear everyone short
        grind
      clear everyone short
      grind

/-- The deals that occur demand more right guesses than all the cells supply. -/
theorem hall (ok : fallShort g (clashes g deals) [[g.players]]) : ¬Won deals g :=
  teamCount _ ⟨by simp, ok⟩

end Hat
